/** What the page and the worker both remember. It is in IndexedDB because sites' workers clear caches. */
import type { Config } from "./config";

export interface Member {
  /** The source and the attribution, as `POST /v1/subscribe` takes them. */
  details: { source_id: string; publisher_key: string };
  /** The subscription that the platform last acknowledged. */
  held?: { subscription_id: string; auth: string };
  /** The visitor has asked to subscribe, and the platform has not heard yet. */
  asked?: boolean;
  /** The visitor has left. The record stays, so that a return keeps its identity. */
  left?: "untold" | "told";
}

export interface Report {
  url: string;
  body?: object;
}

interface Stored {
  member: Member;
  config: Config & { at: number };
  refusedAt: number;
  attributes: Record<string, string>;
  unsent: Report[];
}

const NAME = "push-booster";

function transact<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(NAME);
    const fail = () => reject(new Error("IndexedDB is not usable"));
    opening.onupgradeneeded = () => opening.result.createObjectStore(NAME);
    opening.onerror = fail;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(NAME, mode);
      const request = act(transaction.objectStore(NAME));
      transaction.oncomplete = () => resolve(request.result as T);
      transaction.onabort = fail;
      opening.result.close();
    };
  });
}

export const read = <Key extends keyof Stored>(key: Key) =>
  transact<Stored[Key] | undefined>("readonly", (store) => store.get(key));

export const write = <Key extends keyof Stored>(key: Key, value: Stored[Key] | undefined) =>
  transact<unknown>("readwrite", (store) => store.put(value, key));

export const keepConfig = (config: Config) => write("config", { ...config, at: Date.now() });

/** One at a time, across the site's tabs and its worker. */
export const inTurn = async <T>(what: string, work: () => Promise<T>) =>
  await navigator.locks.request(`${NAME} ${what}`, work);

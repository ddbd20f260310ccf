import createClient from "openapi-fetch";
import { answer } from "./errors";
import type { components, paths } from "./schema";
import { accessToken, renewSession } from "./session";

export { answer };
export type Schemas = components["schemas"];

async function signedFetch(request: Request) {
  const send = async () => {
    const copy = request.clone();
    copy.headers.set("Authorization", `Bearer ${await accessToken()}`);
    return fetch(copy);
  };
  const response = await send();
  // The user's role may have changed. Renewing takes the actions that it has lost off the screen.
  if (response.status === 403) await renewSession();
  if (response.status !== 401) return response;
  await renewSession();
  return send();
}

/** Use as `answer(api.GET("/api/v1/settings"))`. */
export const api = createClient<paths>({ fetch: signedFetch });

type LooseCall = (path: string, init: object) => Promise<{ data?: unknown; response: Response }>;

/** For the kit, which builds paths at run time and takes its types from the resource's name. */
export function call<Data>(method: "GET" | "POST" | "PATCH" | "DELETE", path: string, init: object = {}) {
  return answer((api[method] as LooseCall)(`/api/v1/${path}`, init)) as Promise<Data>;
}

/** A plain link cannot carry the token, so the file is fetched first. */
export async function download(path: string, query: object, fileName: string) {
  saveFile(await call<Blob>("GET", path, { params: { query }, parseAs: "blob" }), fileName);
}

export function saveFile(content: Blob, fileName: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}

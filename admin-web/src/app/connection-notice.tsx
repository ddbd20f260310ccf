import { useSyncExternalStore } from "react";
import { notifyManager } from "@tanstack/react-query";
import { queryClient, refreshAll } from "@/api/query-client";
import { Notice } from "@/kit/states";

const cache = queryClient.getQueryCache();
const subscribe = (changed: () => void) => cache.subscribe(notifyManager.batchCalls(changed));
const staleCause = () =>
  cache.getAll().find((query) => query.isActive() && query.state.error && query.state.data)?.state.error
    ?.message;

/** Screens keep their figures when a refresh fails. Without this, old figures would pass for live ones. */
export function ConnectionNotice() {
  const cause = useSyncExternalStore(subscribe, staleCause);
  if (!cause) return null;
  return (
    <div role="status" className="px-3 pt-3 md:px-5">
      <Notice tone="warn">
        What you see may be out of date. {cause}{" "}
        <button type="button" className="font-medium underline" onClick={() => void refreshAll()}>
          Refresh
        </button>
      </Notice>
    </div>
  );
}

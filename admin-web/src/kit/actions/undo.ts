import { refreshAll } from "@/api/query-client";
import { toast, toastError, toastWithUndo } from "../ui/toasts";

/** Call after a change that was made without asking first. */
export function offerUndo(message: string, undo: () => Promise<unknown>, undone = "Undone") {
  toastWithUndo(message, () => {
    void undo()
      .then(() => toast(undone), toastError)
      .then(refreshAll);
  });
  return refreshAll();
}

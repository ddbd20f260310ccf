import { CircleAlert, CircleCheck, X } from "lucide-react";
import { create } from "zustand";
import { messageOf } from "@/api/errors";
import { Button, IconButton } from "./button";

interface Toast {
  message: string;
  failed: boolean;
  undo?: () => void;
}

const useToast = create<{ shown?: Toast }>(() => ({}));

function show(shown: Toast, seconds: number) {
  useToast.setState({ shown });
  setTimeout(() => useToast.setState((now) => (now.shown === shown ? {} : now), true), seconds * 1000);
}

export const toast = (message: string) => show({ message, failed: false }, 3);
export const toastWithUndo = (message: string, undo: () => void) =>
  show({ message, failed: false, undo }, 20);
export const toastError = (error: unknown) => show({ message: messageOf(error), failed: true }, 12);

const dismiss = () => useToast.setState({}, true);

export function Toasts() {
  const { shown } = useToast();
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-3 bottom-16 z-60 flex justify-center"
    >
      {shown && (
        <div className="bg-card pointer-events-auto flex max-w-xl items-center gap-2 rounded-lg border py-1.5 pr-1.5 pl-3 shadow-lg">
          {shown.failed ? <CircleAlert className="text-bad" /> : <CircleCheck className="text-good" />}
          <span className="wrap-anywhere">{shown.message}</span>
          {shown.undo && (
            <Button
              size="small"
              onClick={() => {
                dismiss();
                shown.undo?.();
              }}
            >
              Undo
            </Button>
          )}
          <IconButton label="Dismiss" icon={X} onClick={dismiss} />
        </div>
      )}
    </div>
  );
}

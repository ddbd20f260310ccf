import { CircleAlert, CircleCheck, X } from "lucide-react";
import { create } from "zustand";
import { messageOf } from "@/api/errors";
import { IconButton } from "./button";

interface Toast {
  message: string;
  failed: boolean;
}

const useToast = create<{ shown?: Toast }>(() => ({}));

function show(shown: Toast, seconds: number) {
  useToast.setState({ shown });
  setTimeout(() => useToast.setState((now) => (now.shown === shown ? {} : now), true), seconds * 1000);
}

export const toast = (message: string) => show({ message, failed: false }, 3);
export const toastError = (error: unknown) => show({ message: messageOf(error), failed: true }, 12);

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
          <IconButton label="Dismiss" icon={X} onClick={() => useToast.setState({}, true)} />
        </div>
      )}
    </div>
  );
}

import { Copy } from "lucide-react";
import { IconButton } from "./button";
import { toast, toastError } from "./toasts";

export async function copyText(text: string) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied");
  } catch {
    toastError("The browser refused to copy, as it does on plain http. Select the text and copy it.");
  }
}

/** A key or an id, on one line. */
export function Copyable({ text, label }: { text: string; label: string }) {
  return (
    <span className="inline-flex max-w-full items-center gap-1 align-top">
      <code className="truncate text-xs">{text}</code>
      <IconButton
        label={`Copy ${label}`}
        icon={Copy}
        className="-my-2 md:-my-1"
        onClick={() => void copyText(text)}
      />
    </span>
  );
}

export function CodeBlock({ text, label }: { text: string; label: string }) {
  return (
    <div className="bg-muted flex items-start gap-2 rounded-md p-1.5 pl-3">
      <pre className="min-w-0 flex-1 py-1.5 text-xs/5 break-all whitespace-break-spaces">{text}</pre>
      <IconButton label={`Copy ${label}`} icon={Copy} onClick={() => void copyText(text)} />
    </div>
  );
}

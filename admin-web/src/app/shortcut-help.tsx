import { useCan } from "@/api/session";
import { Kbd } from "@/kit/ui/badge";
import { Dialog, DialogBody } from "@/kit/ui/dialog";
import { destinations } from "./screens";

const GENERAL = {
  "Search and commands": ["Ctrl", "K"],
  "Search the table": ["/"],
  "New item": ["N"],
  "Next row": ["J"],
  "Previous row": ["K"],
  "Select the row": ["X"],
  "Save the form": ["Ctrl", "Enter"],
  "Close a dialog": ["Esc"],
};

export default function ShortcutHelp({ onClose }: { onClose: () => void }) {
  const jumps = destinations(useCan()).flatMap(({ title, key }) =>
    key ? [[title, ["G", key.toUpperCase()]] as const] : [],
  );
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <DialogBody className="grid gap-x-10 pt-0 sm:grid-cols-2">
        {[Object.entries(GENERAL), jumps].map((shortcuts, column) => (
          <dl key={column} className="space-y-2">
            {shortcuts.map(([meaning, keys]) => (
              <div key={meaning} className="flex items-center justify-between">
                <dt>{meaning}</dt>
                <dd className="flex gap-1">
                  {keys.map((key) => (
                    <Kbd key={key}>{key}</Kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        ))}
      </DialogBody>
    </Dialog>
  );
}

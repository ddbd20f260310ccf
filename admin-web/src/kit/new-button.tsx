import { Plus } from "lucide-react";
import { useCan, type Permission } from "@/api/session";
import { useKey } from "./keyboard";
import { Button } from "./ui/button";
import { useUrlState } from "./url-state";

interface NewButtonProps {
  resource: { noun: string; write?: Permission };
  label?: string;
  size?: "small";
}

/** Opens the screen's `Editor` on a new record, as does the N key. */
export function NewButton({ resource, size, label = `New ${resource.noun}` }: NewButtonProps) {
  const allowed = useCan()(resource.write);
  const [, change] = useUrlState();
  const open = () => change({ edit: "new" }, true);
  useKey("n", () => allowed && open());
  return allowed ? (
    <Button variant="primary" size={size} icon={Plus} aria-keyshortcuts="n" onClick={open}>
      {label}
    </Button>
  ) : null;
}

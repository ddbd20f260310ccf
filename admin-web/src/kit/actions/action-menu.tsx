import { Ellipsis } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { IconButton } from "../ui/button";
import { cn } from "../ui/cn";
import { FLOATING, ITEM } from "../ui/popover";
import { useOffered, type Action } from "./action";

interface ActionMenuProps<Subject> {
  label: string;
  actions: Action<Subject>[];
  subject: Subject;
}

export function ActionMenu<Subject>({ label, actions, subject }: ActionMenuProps<Subject>) {
  const offered = useOffered(actions, subject);
  if (!offered.length) return null;
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton label={label} icon={Ellipsis} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align="end" sideOffset={4} className={cn(FLOATING, "min-w-40 p-1")}>
          {offered.map(({ label, icon: Icon, destructive, perform }) => (
            <DropdownMenu.Item
              key={label}
              className={cn(ITEM, destructive && "text-bad")}
              onSelect={() => void perform()}
            >
              <Icon className={destructive ? undefined : "text-muted-foreground"} />
              {label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

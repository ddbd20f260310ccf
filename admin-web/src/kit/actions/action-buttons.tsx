import { useState } from "react";
import { Button } from "../ui/button";
import { useOffered, type Action } from "./action";

interface ActionButtonsProps<Subject> {
  actions: Action<Subject>[];
  subject: Subject;
  size?: "small";
}

export function ActionButtons<Subject>({ actions, subject, size }: ActionButtonsProps<Subject>) {
  const [running, setRunning] = useState<string>();
  return useOffered(actions, subject).map(({ label, icon, destructive, perform }) => (
    <Button
      key={label}
      icon={icon}
      size={size}
      className={destructive ? "text-bad" : undefined}
      busy={running === label}
      onClick={() => {
        setRunning(label);
        void perform().finally(() => setRunning(undefined));
      }}
    >
      {label}
    </Button>
  ));
}

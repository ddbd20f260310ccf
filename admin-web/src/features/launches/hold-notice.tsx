import type { Schemas } from "@/api/client";
import { Notice } from "@/kit/states";
import { TextLink } from "@/kit/ui/button";

export function HoldNotice({ hold }: { hold: Schemas["Hold"] }) {
  return (
    <Notice tone="warn">
      Nothing is being sent. {hold.reason}{" "}
      {hold.launch_id && (
        <TextLink to={`/launches/${hold.launch_id}`} className="underline">
          Open the launch
        </TextLink>
      )}
    </Notice>
  );
}

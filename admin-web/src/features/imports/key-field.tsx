import { VAPID_KEYS } from "@/features/vapid-keys/resource";
import { PickerField } from "@/kit/form/list-fields";
import { recordsOf } from "@/kit/pickers/choices";
import { TextLink } from "@/kit/ui/button";

const USABLE_KEYS = recordsOf(VAPID_KEYS, { status: ["active", "deprecated"] });

export function KeyField() {
  return (
    <PickerField
      name="vapid_key_id"
      label="VAPID key"
      choices={USABLE_KEYS}
      empty={null}
      hint={
        <>
          The one that they subscribed under; no other can reach them.{" "}
          <TextLink to="/vapid-keys?import=key" className="text-link underline">
            Import it from the old system
          </TextLink>{" "}
          if it is not here.
        </>
      }
    />
  );
}

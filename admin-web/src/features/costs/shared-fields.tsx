import { useSettings } from "@/api/settings";
import { FieldRow } from "@/kit/form/field";
import { TextField } from "@/kit/form/fields";
import { PickerField } from "@/kit/form/list-fields";
import { TIME_ZONES } from "@/kit/pickers/standard-choices";
import { useAccounts } from "./resource";

export const RESTATING =
  "This replaces what the same traffic account has for each source and day that it names. It never adds to it.";

export function SharedFields() {
  const settings = useSettings().data;
  return (
    <>
      <PickerField
        name="account"
        label="Traffic account"
        choices={useAccounts()}
        placeholder="None"
        empty=""
        hint="Type the ad network’s name if you buy for one source from several."
      />
      <FieldRow>
        <TextField name="currency" label="Currency" placeholder={settings?.reporting_currency} />
        <PickerField
          name="timezone"
          label="Time zone"
          choices={TIME_ZONES}
          placeholder={settings?.default_timezone}
          empty=""
        />
      </FieldRow>
    </>
  );
}

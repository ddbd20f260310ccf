import { PUBLISHERS } from "@/features/publishers/resource";
import { FieldRow } from "@/kit/form/field";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { PickerField, TagsField } from "@/kit/form/list-fields";
import { recordsOf } from "@/kit/pickers/choices";

export const BLANK_SOURCE = {
  name: "",
  publisher_id: "",
  domain_allowlist: [],
  channel: "",
  subid_template: "",
};
export const SOURCE_RULES = {
  name: required(),
  publisher_id: required("Choose a publisher, or type the name of a new one."),
};

export function SourceFields() {
  return (
    <>
      <TextField name="name" label="Name" />
      <PickerField name="publisher_id" label="Publisher" choices={recordsOf(PUBLISHERS)} creatable />
      <TagsField
        name="domain_allowlist"
        label="Allowed domains"
        placeholder="news.example.com"
        hint="Only these sites can subscribe visitors. Paste hosts or URLs; *.example.com covers subdomains."
      />
      <FieldRow>
        <TextField name="channel" label="Default channel" hint="Optional. For targeting and reports." />
        <TextField
          name="subid_template"
          label="Subid"
          placeholder="{subid}"
          hint="{name} is filled from the landing URL."
        />
      </FieldRow>
    </>
  );
}

import { TemplatePicker } from "@/features/templates/picker";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { useUrlState } from "@/kit/url-state";
import { BLANK_DEFINITION, DefinitionFields } from "./fields";
import { RULES } from "./resource";

export function RuleEditor() {
  const creating = useUrlState()[0].get("edit") === "new";
  return (
    <Editor
      resource={RULES}
      placement="wide"
      description={
        creating && "It starts as a dry run, and only records what it would do until you activate it."
      }
      blank={{ name: "", ...BLANK_DEFINITION }}
      rules={{ name: required() }}
      afterCreating={RULES.link}
    >
      <TemplatePicker kind="rule" lendsName />
      <TextField name="name" label="Name" />
      <DefinitionFields />
    </Editor>
  );
}

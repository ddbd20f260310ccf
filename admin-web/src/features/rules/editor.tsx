import { TemplatePicker } from "@/features/templates/picker";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { BLANK_DEFINITION, DefinitionFields } from "./fields";
import { RULES } from "./resource";

export function RuleEditor() {
  return (
    <Editor
      resource={RULES}
      placement="wide"
      description="A new rule is a dry run: it records what it would do until you activate it."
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

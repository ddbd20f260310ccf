import { TemplatePicker } from "@/features/templates/picker";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { PresetField } from "./mapping-fields";
import { CONFIGS } from "./resource";

export function ConfigEditor({ campaignId }: { campaignId?: string }) {
  return (
    <Editor
      resource={CONFIGS}
      placement="center"
      description="One for each network. You get its URL next."
      blank={{ name: "", preset: "generic", campaign_ids: campaignId ? [campaignId] : [] }}
      rules={{ name: required() }}
      afterCreating={CONFIGS.link}
    >
      <TemplatePicker kind="postback_mapping" />
      <TextField name="name" label="Name" />
      <PresetField />
    </Editor>
  );
}

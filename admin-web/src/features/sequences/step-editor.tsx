import { useWatch } from "react-hook-form";
import { useSearchParams } from "react-router";
import { NotificationPreview } from "@/features/creatives/preview";
import { TargetUrlField } from "@/features/creatives/target-url-field";
import { Editor } from "@/kit/form/editor";
import { FieldRow } from "@/kit/form/field";
import { DurationField, SelectField, TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { DURATION_UNITS } from "@/kit/format";
import { STEPS, type Sequence } from "./resource";

const TRIGGERS = [
  { value: "age", label: "Subscribing" },
  { value: "inactivity", label: "The last click, to win them back" },
];

export function StepEditor({ sequence, suggested }: { sequence: Sequence; suggested: number }) {
  const waits = { after_seconds: suggested, late_seconds: 2 * DURATION_UNITS.day };
  if (useSearchParams()[0].get("edit") !== "new") {
    return (
      <Editor resource={STEPS} blank={waits} description="Nobody who has had this step gets it again.">
        <Waits />
      </Editor>
    );
  }
  const content = { title: "", body: "", icon_url: null, target_url: "" };
  return (
    <Editor
      resource={STEPS}
      placement="wide"
      blank={{ sequence_id: sequence.id, trigger: "age", ...waits, ...content }}
      rules={{ title: required(), target_url: required() }}
    >
      <div className="grid grid-cols-1 items-start gap-6 md:grid-cols-[minmax(0,1fr)_minmax(0,24rem)]">
        <div className="space-y-4">
          <SelectField name="trigger" label="Count from" options={TRIGGERS} />
          <Waits />
          <TextField name="title" label="Title" />
          <TextField name="body" label="Text" multiline />
          <TargetUrlField />
          <TextField name="icon_url" label="Icon URL" type="url" nullable />
        </div>
        <Preview />
      </div>
    </Editor>
  );
}

function Waits() {
  return (
    <FieldRow>
      <DurationField name="after_seconds" label="Wait" hint="0 sends it within a minute." />
      <DurationField
        name="late_seconds"
        label="Late by at most"
        hint="Quiet hours and caps delay a step. After this long it is given up."
      />
    </FieldRow>
  );
}

function Preview() {
  const [title, body, icon_url] = useWatch({ name: ["title", "body", "icon_url"] }) as string[];
  return (
    <NotificationPreview
      notification={{
        title: title ?? "",
        body: body ?? "",
        icon_url: icon_url ?? null,
        image_url: null,
        buttons: [],
      }}
    />
  );
}

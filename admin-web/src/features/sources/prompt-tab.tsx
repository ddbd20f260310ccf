import { useWatch } from "react-hook-form";
import { FieldGroup, FieldRow } from "@/kit/form/field";
import { NumberField, SelectField, TextField } from "@/kit/form/fields";
import { RecordForm } from "@/kit/form/record-form";
import { Card } from "@/kit/ui/card";
import { CodeBlock } from "@/kit/ui/copy";
import { drawCard } from "../../../../sdk_js/src/page/card";
import { SOURCES, type Source } from "./resource";

type Settings = Source["sdk_config"];

const EDITED = {
  sdk_config: {},
  post_subscribe_redirect_url: null,
  post_denied_redirect_url: null,
  post_error_redirect_url: null,
};
const PROMPTS = [
  { value: "soft", label: "Soft prompt, then the browser’s" },
  { value: "native", label: "The browser’s prompt at once" },
  { value: "button", label: "The site’s own button" },
];
const REDIRECTS = { subscribe: "After subscribing", denied: "After refusing", error: "After an error" };

const useSettings = () => useWatch({ name: "sdk_config" }) as Settings;

export function PromptTab({ source }: { source: Source }) {
  return (
    <RecordForm resource={SOURCES} record={source} blank={EDITED}>
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
        <PromptCard />
        <Preview />
      </div>
    </RecordForm>
  );
}

export function PromptCard() {
  const { prompt } = useSettings();
  return (
    <Card title="Asking visitors">
      <SelectField name="sdk_config.prompt" label="How to ask" options={PROMPTS} />
      {prompt !== "button" && (
        <FieldRow>
          <NumberField name="sdk_config.delay_seconds" label="Seconds before asking" />
          <NumberField name="sdk_config.ask_again_days" label="Days that a refusal holds" />
        </FieldRow>
      )}
      <TextField name="sdk_config.title" label="Title" />
      {prompt === "soft" && (
        <>
          <TextField name="sdk_config.text" label="Text" />
          <FieldRow>
            <TextField name="sdk_config.decline_label" label="Decline button" />
            <TextField name="sdk_config.accept_label" label="Accept button" />
          </FieldRow>
        </>
      )}
      <TextField
        name="sdk_config.home_screen_text"
        label="Text on iPhone and iPad"
        hint="They get notifications only from sites on the Home Screen. Leave it empty to say nothing."
      />
      <FieldGroup title="Redirects">
        {Object.entries(REDIRECTS).map(([name, label]) => (
          <TextField
            key={name}
            name={`post_${name}_redirect_url`}
            label={label}
            type="url"
            nullable
            placeholder="Stay on the page"
          />
        ))}
      </FieldGroup>
    </Card>
  );
}

function Preview() {
  const { prompt, title, text, accept_label, decline_label, home_screen_text } = useSettings();
  return (
    <Card title="Preview">
      {prompt === "soft" && <Drawn title={title} text={text} labels={[decline_label, accept_label]} />}
      {prompt === "native" && (
        <p>
          The browser asks in its own words. Chrome and Edge do so at once; Firefox and Safari at the
          visitor’s first click. A visitor who blocks it cannot be asked again.
        </p>
      )}
      {prompt === "button" && (
        <>
          <p>Nobody is asked until they click an element with this attribute.</p>
          <CodeBlock
            text="<button data-push-booster-subscribe>Get notifications</button>"
            label="the button"
          />
        </>
      )}
      {home_screen_text && (
        <>
          <p className="text-muted-foreground">On iPhone and iPad</p>
          <Drawn title={title} text={home_screen_text} labels={["OK"]} />
        </>
      )}
    </Card>
  );
}

function Drawn({ title, text, labels }: { title: string; text: string; labels: string[] }) {
  const choices = labels.map((label) => ({ label }));
  return (
    <div className="bg-muted rounded-md p-3 sm:p-6">
      <div
        inert
        className="mx-auto max-w-[380px]"
        ref={(box) => box?.replaceChildren(drawCard(title, text, choices))}
      />
    </div>
  );
}

import { answer, api } from "@/api/client";
import { useCan } from "@/api/session";
import { useSettings } from "@/api/settings";
import { valuesFrom } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { Form, required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { Page } from "@/kit/page";
import { TIME_ZONES } from "@/kit/pickers/standard-choices";
import { Loaded } from "@/kit/states";
import { Card, Facts } from "@/kit/ui/card";
import { Copyable } from "@/kit/ui/copy";
import { toast } from "@/kit/ui/toasts";

const EDITED = { installation_name: "", default_timezone: "" };

async function save(_: unknown, body: Partial<typeof EDITED>) {
  await answer(api.PATCH("/api/v1/settings", { body }));
  toast("Saved");
}

const outsideLink = (url: string) =>
  url && (
    <a href={url} target="_blank" rel="noreferrer" className="text-link hover:underline">
      {url}
    </a>
  );

export default function SettingsPage() {
  const readOnly = !useCan()("settings:write");
  return (
    <Page title="Settings">
      <Loaded query={useSettings()}>
        {(settings) => (
          <div className="grid items-start gap-3 lg:grid-cols-2">
            <Form
              defaults={valuesFrom(EDITED, settings)}
              rules={{ installation_name: required() }}
              readOnly={readOnly}
              onSubmit={save}
            >
              <Card title="General">
                <TextField
                  name="installation_name"
                  label="Installation name"
                  hint="Shown at the top of the navigation."
                />
                <PickerField
                  name="default_timezone"
                  label="Default time zone"
                  choices={TIME_ZONES}
                  hint="Days and times use it until a user chooses another beside a date range."
                />
              </Card>
            </Form>
            <Card title="This installation">
              <Facts
                facts={{
                  Version: settings.version,
                  Data: settings.simulated ? "Simulated for the demo" : "Real",
                  "Public URL": <Copyable text={settings.public_url} label="the public URL" />,
                  "Temporal Web": outsideLink(settings.temporal_web_url),
                  "Temporal namespace": settings.temporal_namespace,
                  "API description": outsideLink(`${location.origin}/openapi.json`),
                }}
              />
              <p className="text-muted-foreground text-xs">
                Addresses are set by environment variables when the services start.
              </p>
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

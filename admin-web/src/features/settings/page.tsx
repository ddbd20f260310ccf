import { answer, api } from "@/api/client";
import { useCan } from "@/api/session";
import { useSettings } from "@/api/settings";
import { LimitField, ListedLimitsField } from "@/features/caps/fields";
import { PROVIDERS } from "@/features/subscribers/traits";
import { valuesFrom } from "@/kit/form/editor";
import { FieldRow } from "@/kit/form/field";
import { DurationField, TextField } from "@/kit/form/fields";
import { Form, required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { Page } from "@/kit/page";
import { TIME_ZONES } from "@/kit/pickers/standard-choices";
import { Loaded } from "@/kit/states";
import { Card, Facts } from "@/kit/ui/card";
import { Copyable } from "@/kit/ui/copy";
import { toast } from "@/kit/ui/toasts";

const EDITED = {
  installation_name: "",
  default_timezone: "",
  subscriber_daily_cap: 0,
  subscriber_gap_minutes: 0,
  provider_rate_limits: {},
  min_sync_interval: 0,
};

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
              <div className="grid gap-3">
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
                  <DurationField
                    name="min_sync_interval"
                    label="Least time between provider syncs"
                    hint="For each campaign, whether a schedule or a user asks."
                  />
                </Card>
                <Card title="Sending limits">
                  <FieldRow>
                    <LimitField
                      name="subscriber_daily_cap"
                      label="Pushes a day to a subscriber"
                      hint="Across campaigns, in the subscriber’s own day. Browsers may revoke a site that sends many."
                    />
                    <LimitField
                      name="subscriber_gap_minutes"
                      label="Minutes between pushes"
                      hint="A push that would come sooner is skipped."
                    />
                  </FieldRow>
                  <ListedLimitsField
                    name="provider_rate_limits"
                    label="Pushes a second to a push service"
                    noun="push service"
                    choices={PROVIDERS}
                    hint="For each of its hosts, from all senders together. Sending also slows by itself when a service asks."
                  />
                </Card>
              </div>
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

import { CircleCheck, RotateCw } from "lucide-react";
import { answer, api } from "@/api/client";
import { refreshAll } from "@/api/query-client";
import { updateRecord, useList, type RowOf } from "@/api/resources";
import { useSettings } from "@/api/settings";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import type { Action } from "@/kit/actions/action";
import { Editor } from "@/kit/form/editor";
import { CheckboxField, TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { counted } from "@/kit/format";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { recordsOf } from "@/kit/pickers/choices";
import { defineResource, deleteAction, editAction, editLink } from "@/kit/resource";
import { Notice } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Badge } from "@/kit/ui/badge";
import { toast } from "@/kit/ui/toasts";
import { useUrlState } from "@/kit/url-state";

type Domain = RowOf<"click-domains">;

const CLICK_DOMAINS = defineResource({
  name: "click-domains",
  noun: "click domain",
  read: "settings:read",
  write: "settings:write",
  label: (domain) => domain.url,
  link: (domain) => `/click-domains?edit=${domain.id}`,
});

const usesOf = ({ is_default, campaign_ids }: Domain) =>
  [is_default && "The default", campaign_ids.length && counted(campaign_ids.length, "campaign")]
    .filter(Boolean)
    .join(", and ") || "No new links";

const column = columnsFor<Domain>();
const COLUMNS = [
  column.link("url", "Domain", (domain) => editLink(domain.id)),
  column.custom("is_default", "Use", usesOf, { exports: ["is_default", "campaign_ids"] }),
  column.custom("problem", "Latest check", ({ problem }) => (
    <span title={problem}>
      <Badge tone={problem ? "bad" : "good"}>{problem ? "Failed" : "Reaches us"}</Badge> {problem}
    </span>
  )),
  column.time("checked_at", "Checked"),
];

const ACTIONS: Action<Domain>[] = [
  {
    label: "Make the default",
    icon: CircleCheck,
    permission: "settings:write",
    when: (domain) => !domain.is_default,
    confirm: (domain) => ({
      title: `Use ${domain.url} for new links?`,
      consequence:
        "It is checked first. Notifications already shown keep their domain, so leave that one pointing here.",
      button: "Check and use",
    }),
    run: (domain) => updateRecord("click-domains", domain.id, { is_default: true }),
    done: "New links use this domain",
  },
  {
    label: "Check now",
    icon: RotateCw,
    permission: "settings:write",
    async run({ id }) {
      const checked = await answer(
        api.POST("/api/v1/click-domains/{id}/check", { params: { path: { id } } }),
      );
      await refreshAll();
      if (checked.problem) throw new Error(checked.problem);
      toast("It reaches this installation");
    },
  },
  editAction(CLICK_DOMAINS),
  deleteAction(
    CLICK_DOMAINS,
    "No new link will use it. Links already sent work for as long as it points here.",
  ),
];

function InUse() {
  const publicUrl = useSettings().data?.public_url;
  const domains = useList("click-domains", { sort: "-is_default", limit: 1 }).data?.items;
  if (!domains || !publicUrl) return null;
  const chosen = domains.find((domain) => domain.is_default);
  return (
    <Notice tone={chosen?.problem ? "warn" : "info"}>
      {chosen?.problem && "The default domain failed its latest check. "}
      New notifications link to <strong>{chosen && !chosen.problem ? chosen.url : publicUrl}</strong>, unless
      their campaign has a domain of its own. Each domain is checked every five minutes.
    </Notice>
  );
}

export default function ClickDomainsPage() {
  const creating = useUrlState()[0].get("edit") === "new";
  return (
    <Page title="Click domains" actions={<NewButton resource={CLICK_DOMAINS} />}>
      <InUse />
      <ResourceTable
        resource={CLICK_DOMAINS}
        columns={COLUMNS}
        rowActions={ACTIONS}
        empty="A click domain keeps your main address out of notifications’ links, and can be replaced at any time."
      />
      <Editor
        resource={CLICK_DOMAINS}
        placement="center"
        blank={{ url: "", is_default: false, campaign_ids: [] }}
        rules={{ url: required() }}
      >
        {creating && (
          <TextField
            name="url"
            label="Domain"
            placeholder="go.example.com"
            hint="Point it at your proxy, give it a certificate, and pass /v1/events/click/ on to the public API."
          />
        )}
        <CheckboxField name="is_default" label="Use as the default" hint="It has to pass a check first." />
        <PickerField
          name="campaign_ids"
          label="Campaigns"
          choices={recordsOf(CAMPAIGNS)}
          multiple
          placeholder="None"
          hint="These use it instead of the default, or of the domain that they have now."
        />
      </Editor>
    </Page>
  );
}

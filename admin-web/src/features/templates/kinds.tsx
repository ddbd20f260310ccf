/** Each kind of template is edited with the fields of its record's own forms. */
import type { ComponentType } from "react";
import { AudienceFields } from "@/features/audiences/fields";
import { DeliveryCard } from "@/features/campaigns/settings-tab";
import { LimitsCards } from "@/features/caps/tab";
import {
  mappingBody,
  MappingFields,
  mappingValues,
  type MappingValues,
} from "@/features/postback-configs/mapping-fields";
import type { Config } from "@/features/postback-configs/resource";
import { BLANK_PROVIDER, ProviderFields } from "@/features/providers/fields";
import { PUBLISHERS } from "@/features/publishers/resource";
import { BLANK_DEFINITION, DefinitionFields } from "@/features/rules/fields";
import { PromptCard } from "@/features/sources/prompt-tab";
import { LocaleFields, ScriptCards } from "@/features/sources/settings-tab";
import { ProviderChoice, TypeFields } from "@/features/supply/campaign-fields";
import { FieldRow } from "@/kit/form/field";
import { TextField } from "@/kit/form/fields";
import { PickerField, TagsField } from "@/kit/form/list-fields";
import { recordsOf } from "@/kit/pickers/choices";
import type { TemplateKind } from "./resource";

export type Values = Record<string, unknown>;

interface Kind {
  label: string;
  holds: string;
  /** The screen whose create form offers it. */
  screen: string;
  Fields: ComponentType;
  /** For the fields that have no default. A new template always keeps these. */
  blank?: Values;
  toForm?: (values: Values) => Values;
  fromForm?: (values: Values) => Values;
}

function SourceFields() {
  return (
    <>
      <FieldRow>
        <PickerField
          name="publisher_id"
          label="Publisher"
          choices={recordsOf(PUBLISHERS)}
          empty={null}
          placeholder="Ask each time"
        />
        <TagsField name="domain_allowlist" label="Allowed domains" />
        <TextField name="channel" label="Default channel" />
        <TextField name="subid_template" label="Subid" placeholder="{subid}" />
      </FieldRow>
      <LocaleFields />
      <PromptCard />
      <ScriptCards />
    </>
  );
}

function CampaignFields() {
  return (
    <>
      <TypeFields />
      <ProviderChoice />
      <AudienceFields />
      <DeliveryCard />
      <LimitsCards />
    </>
  );
}

export const KINDS: Record<TemplateKind, Kind> = {
  source: {
    label: "Source",
    holds: "Prompt, tracking parameters and service worker",
    screen: "/sources",
    Fields: SourceFields,
  },
  campaign: {
    label: "Campaign",
    holds: "Audience, delivery and limits",
    screen: "/campaigns",
    Fields: CampaignFields,
  },
  caps: {
    label: "Caps and frequency",
    holds: "Caps, quiet hours and pace",
    screen: "/campaigns",
    Fields: LimitsCards,
  },
  postback_mapping: {
    label: "Postback mapping",
    holds: "A network’s parameters and statuses",
    screen: "/postback-configs",
    Fields: MappingFields,
    toForm: (values) => mappingValues(values as unknown as Config),
    fromForm: (values) => mappingBody(values as MappingValues),
  },
  provider: {
    label: "Creative provider",
    holds: "Endpoint and mappings, with no secret",
    screen: "/creative-provider-configs",
    Fields: () => <ProviderFields ofTemplate />,
    blank: { endpoint_config: BLANK_PROVIDER.endpoint_config },
  },
  rule: {
    label: "Rule or alert",
    holds: "Conditions and an action",
    screen: "/automation-rules",
    Fields: DefinitionFields,
    blank: BLANK_DEFINITION,
  },
};

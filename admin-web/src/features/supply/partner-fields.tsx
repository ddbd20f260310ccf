/** Fields and actions that providers and DSPs share. */
import { useState } from "react";
import { useWatch } from "react-hook-form";
import type { ResourceName } from "@/api/resources";
import { Field, FieldRow, type FieldProps } from "@/kit/form/field";
import { SelectField, TextField } from "@/kit/form/fields";
import { oneOf } from "@/kit/pickers/choices";
import { ACTIVATE, archive, PAUSE, statusActions, type Resource } from "@/kit/resource";
import { Input, Textarea } from "@/kit/ui/input";

export const NO_AUTH = {
  kind: "none",
  name: "",
  token_url: null,
  client_id: "",
  scope: "",
  client_auth: "client_secret_post",
} as const;

export const STATUS_FILTER = {
  id: "status",
  label: "Status",
  choices: oneOf("active", "paused", "archived"),
};

export const partnerStatusActions = <Name extends ResourceName>(resource: Resource<Name>, effect: string) =>
  statusActions(resource, [ACTIVATE, { ...PAUSE, done: `Paused. ${effect}` }, archive(effect)]);

const AUTH_KINDS = [
  { value: "none", label: "None" },
  { value: "header", label: "Key in a header" },
  { value: "query", label: "Key in a query parameter" },
  { value: "url", label: "Key at {secret} in the URL" },
  { value: "oauth2", label: "OAuth 2 client credentials" },
];
const CLIENT_AUTH = [
  { value: "client_secret_post", label: "In the form" },
  { value: "client_secret_basic", label: "As HTTP Basic" },
];

export function AuthFields({
  oauth,
  hasSecret,
  secretless,
}: {
  oauth?: boolean;
  hasSecret: boolean;
  secretless?: boolean;
}) {
  const kind = useWatch({ name: "endpoint_config.auth.kind" }) as string;
  const named = { header: "Header name", query: "Parameter name" }[kind];
  return (
    <>
      <FieldRow>
        <SelectField
          name="endpoint_config.auth.kind"
          label="Authentication"
          options={oauth ? AUTH_KINDS : AUTH_KINDS.slice(0, -1)}
        />
        {named && <TextField name="endpoint_config.auth.name" label={named} />}
        {kind === "oauth2" && <TextField name="endpoint_config.auth.client_id" label="Client ID" />}
      </FieldRow>
      {kind !== "none" && !secretless && (
        <Field<string | undefined>
          name="secret"
          label={kind === "oauth2" ? "Client secret" : "Secret"}
          hint={`Stored encrypted, and never shown again.${kind === "header" ? " Start it with Bearer if the header needs that." : ""}`}
        >
          {(control, value, onChange) => (
            <Input
              {...control}
              type="password"
              autoComplete="new-password"
              placeholder={hasSecret ? "Saved. Leave empty to keep it." : undefined}
              value={value ?? ""}
              onChange={({ target }) => onChange(target.value)}
            />
          )}
        </Field>
      )}
      {kind === "oauth2" && (
        <>
          <TextField name="endpoint_config.auth.token_url" label="Token URL" nullable />
          <FieldRow>
            <TextField name="endpoint_config.auth.scope" label="Scope" />
            <SelectField
              name="endpoint_config.auth.client_auth"
              label="Send the secret"
              options={CLIENT_AUTH}
            />
          </FieldRow>
        </>
      )}
    </>
  );
}

interface ParsedFieldProps extends FieldProps {
  placeholder: string;
  write: (value: object) => string;
  /** What it cannot read is sent as text, for the server to refuse. */
  read: (text: string) => unknown;
}

function ParsedField({ placeholder, write, read, ...field }: ParsedFieldProps) {
  const [typed, setTyped] = useState("");
  return (
    <Field<unknown> {...field}>
      {(control, value, onChange) => (
        <Textarea
          {...control}
          placeholder={placeholder}
          value={JSON.stringify(read(typed)) === JSON.stringify(value) ? typed : write(value as object)}
          onChange={({ target }) => {
            setTyped(target.value);
            onChange(read(target.value));
          }}
        />
      )}
    </Field>
  );
}

type TextProps = FieldProps & { placeholder: string };

/** A line for each entry of an object. */
export function PairsField({ separator, ...field }: TextProps & { separator: string }) {
  const read = (text: string) =>
    Object.fromEntries(
      text
        .split("\n")
        .filter((line) => line.trim())
        .map((line) => {
          const [name = "", ...rest] = line.split(separator.trim());
          return [name.trim(), rest.join(separator.trim()).trim()];
        }),
    );
  const write = (pairs: object) =>
    Object.entries(pairs)
      .map((pair) => pair.join(separator))
      .join("\n");
  return <ParsedField {...field} read={read} write={write} />;
}

export function JsonField(field: TextProps) {
  function read(text: string): unknown {
    try {
      return JSON.parse(text.trim() || "{}");
    } catch {
      return text;
    }
  }
  return <ParsedField {...field} read={read} write={(value) => JSON.stringify(value)} />;
}

/** Fields for the paths of a mapping, by their labels. */
export function PathFields({ labels }: { labels: Record<string, string> }) {
  return (
    <FieldRow>
      {Object.entries(labels).map(([name, label]) => (
        <TextField key={name} name={`response_mapping.${name}`} label={label} />
      ))}
    </FieldRow>
  );
}

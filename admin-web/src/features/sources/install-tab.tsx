import { useSettings } from "@/api/settings";
import { Notice } from "@/kit/states";
import { TextLink } from "@/kit/ui/button";
import { Card, Facts } from "@/kit/ui/card";
import { CodeBlock, Copyable } from "@/kit/ui/copy";
import type { Source } from "./resource";

export function InstallTab({ source }: { source: Source }) {
  const publicUrl = useSettings().data?.public_url.replace(/\/$/, "") ?? "";
  const snippet = [
    "<script async",
    `  src="${publicUrl}/sdk/push-booster.js"`,
    `  data-source-id="${source.id}"`,
    `  data-public-key="${source.public_key}"></script>`,
  ].join("\n");
  return (
    <div className="grid items-start gap-3 lg:grid-cols-2">
      <Card title="Snippet">
        <p className="text-muted-foreground">Put this on every page that should ask visitors to subscribe.</p>
        <CodeBlock text={snippet} label="the snippet" />
        {!source.domain_allowlist.length && (
          <Notice tone="warn">
            No site can subscribe visitors yet.{" "}
            <TextLink to={`/sources/${source.id}/settings`} className="underline">
              Add an allowed domain.
            </TextLink>
          </Notice>
        )}
      </Card>
      <Card title="Details">
        <Facts
          facts={{
            "Source ID": <Copyable text={source.id} label="the source ID" />,
            "Public key": <Copyable text={source.public_key} label="the public key" />,
            "Allowed domains": source.domain_allowlist.join(", "),
            Publisher: source.publisher_name,
            "VAPID key": source.vapid_key_name,
          }}
        />
      </Card>
    </div>
  );
}

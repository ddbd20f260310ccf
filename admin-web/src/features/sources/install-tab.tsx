import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { useCan } from "@/api/session";
import { Loaded, Notice } from "@/kit/states";
import { TextLink } from "@/kit/ui/button";
import { Card, Facts } from "@/kit/ui/card";
import { CodeBlock, Copyable } from "@/kit/ui/copy";
import type { Source } from "./resource";
import { TestPush } from "./test-push";

type Installation = Schemas["Installation"];

const GEO_METHODS = {
  headers: "the proxy’s headers",
  file: "the GeoIP file",
  time_zone: "the browser’s time zone",
};

export function InstallTab({ source }: { source: Source }) {
  const query = useQuery(readQuery<Installation>(`sources/${source.id}/installation`));
  const canTest = useCan()("triggers:create");
  return (
    <Loaded query={query}>
      {(installation) => (
        <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
          <Steps source={source} installation={installation} />
          <div className="grid grid-cols-1 gap-3">
            {canTest && <TestPush source={source} />}
            <Details source={source} installation={installation} />
          </div>
        </div>
      )}
    </Loaded>
  );
}

interface Props {
  source: Source;
  installation: Installation;
}

function Steps({ source, installation }: Props) {
  return (
    <Card title="Install on the site">
      {!source.domain_allowlist.length && (
        <Notice tone="warn">
          No site can subscribe visitors yet.{" "}
          <TextLink to={`/sources/${source.id}/settings`} className="underline">
            Add an allowed domain.
          </TextLink>
        </Notice>
      )}
      {source.status !== "active" && (
        <Notice tone="warn">This source is {source.status}, so the snippet asks nobody new.</Notice>
      )}
      <p>1. Put this snippet on every page that should ask visitors to subscribe.</p>
      <CodeBlock text={installation.snippet} label="the snippet" />
      <p>
        2. Serve this line at <code className="wrap-anywhere">{installation.worker_path}</code> on the same
        site. A service worker that the site already has keeps working.
      </p>
      <CodeBlock text={installation.worker_file.trim()} label="the worker file" />
      <p>3. Open the site over https, subscribe, and send yourself a test push.</p>
      <p className="text-muted-foreground">
        Add <code>?push-booster-debug</code> to a page’s address to see each step in the browser’s console.
      </p>
    </Card>
  );
}

function Details({ source, installation: { geo_methods } }: Props) {
  return (
    <Card title="Details">
      <Facts
        facts={{
          "Source ID": <Copyable text={source.id} label="the source ID" />,
          "Public key": <Copyable text={source.public_key} label="the public key" />,
          "Allowed domains": source.domain_allowlist.join(", "),
          Publisher: source.publisher_name,
          "VAPID key": source.vapid_key_name,
          Country: `From ${geo_methods.map((method) => GEO_METHODS[method]).join(", or else ")}`,
        }}
      />
      {geo_methods.length === 1 && (
        <Notice>
          Countries are a guess from each browser’s time zone, and regions and cities stay empty. Set
          PUSHBOOSTER_GEOIP_FILE or PUSHBOOSTER_GEO_HEADERS to locate visitors by address.
        </Notice>
      )}
    </Card>
  );
}

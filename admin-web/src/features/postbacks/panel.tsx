import { useQuery } from "@tanstack/react-query";
import { Coins, Wrench } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { useCan } from "@/api/session";
import { Amount } from "@/features/currencies/money";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { humanize } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { Button, ButtonLink, TextLink } from "@/kit/ui/button";
import { Card, Facts } from "@/kit/ui/card";
import { CodeBlock } from "@/kit/ui/copy";
import { Dialog, DialogBody, DialogFooter } from "@/kit/ui/dialog";
import { REPROCESS } from "./actions";
import { FixDialog } from "./fix-dialog";
import { Mapped, OutcomeBadge, Parameters, Verdict } from "./reading";
import { openLink } from "./resource";
import { Trace } from "./trace";

type Detail = Schemas["PostbackDetail"];

export function PostbackPanel({ id, close }: { id: string; close: () => void }) {
  const can = useCan();
  const [fixing, setFixing] = useState(false);
  const query = useQuery({
    ...readQuery<Detail>(`postbacks/${encodeURIComponent(id)}`),
    refetchInterval: 3000,
  });
  const postback = query.data;
  if (postback && fixing) return <FixDialog postback={postback} close={() => setFixing(false)} />;
  return (
    <Dialog
      title={postback ? `Postback from ${postback.config_name}` : "Postback"}
      placement="wide"
      onClose={close}
    >
      <DialogBody className="max-md:p-3">
        <Loaded query={query}>{(loaded) => <Inside postback={loaded} />}</Loaded>
      </DialogBody>
      {postback && (
        <DialogFooter>
          {postback.reason === "unknown_currency" && (
            <ButtonLink icon={Coins} to="/exchange-rates">
              Exchange rates
            </ButtonLink>
          )}
          <ActionButtons actions={[REPROCESS]} subject={[postback]} />
          {can("postbacks:write") && (
            <Button variant="primary" icon={Wrench} onClick={() => setFixing(true)}>
              Fix the mapping
            </Button>
          )}
        </DialogFooter>
      )}
    </Dialog>
  );
}

function Inside({ postback }: { postback: Detail }) {
  const { request, conversion } = postback;
  const head = [`${request.method} ${request.query && `?${request.query}`}`, request.content_type]
    .filter(Boolean)
    .join("\n");
  return (
    <>
      <Verdict postback={postback} />
      <div className="grid grid-cols-1 gap-3 md:grid-cols-2">
        <Card title="Raw request">
          <CodeBlock label="request" text={request.body ? `${head}\n\n${request.body}` : head} />
          <Parameters parameters={postback.parameters} />
        </Card>
        <Card title="Mapped fields">
          <Mapped postback={postback} />
          <div className="border-t pt-3">
            <Facts
              facts={{
                "Traced to":
                  postback.attribution === "unresolved" ? "Nothing" : `Its ${postback.attribution}`,
                "Sent from": request.address,
              }}
            />
          </div>
        </Card>
      </div>
      <Card title="Trace">
        <Trace postback={postback} />
      </Card>
      {conversion && (
        <Card
          title="Conversion"
          actions={
            <span className="font-medium">
              {humanize(conversion.status)}, <Amount amount={conversion.amount && conversion.value} />
            </span>
          }
        >
          <ol>
            {postback.history.map((step) => (
              <li key={step.id} className="flex flex-wrap items-center gap-x-4 gap-y-1 border-t py-1.5">
                <TextLink
                  to={openLink(step.id)}
                  className={step.id === postback.id ? "font-semibold" : "text-link"}
                >
                  <Time at={step.created_at} seconds />
                </TextLink>
                <span>{humanize(step.status ?? "")}</span>
                <Amount amount={step.payout} currency={step.currency} />
                <span className="ml-auto">
                  <OutcomeBadge postback={step} />
                </span>
              </li>
            ))}
          </ol>
        </Card>
      )}
    </>
  );
}

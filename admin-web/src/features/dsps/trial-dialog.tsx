import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "@/api/client";
import { messageOf } from "@/api/errors";
import { Amount } from "@/features/currencies/money";
import { RawText, SampleAd } from "@/features/supply/sample-ad";
import { counted } from "@/kit/format";
import { Notice } from "@/kit/states";
import { Badge } from "@/kit/ui/badge";
import { Button } from "@/kit/ui/button";
import { Dialog, DialogBody, DialogFooter } from "@/kit/ui/dialog";
import { Input } from "@/kit/ui/input";
import { OUTCOMES } from "./figures";
import type { Dsp } from "./resource";

const LABELS = { ip: "IP address", country: "Country", language: "Language" };

export function TrialDialog({ dsp, close }: { dsp: Dsp; close: () => void }) {
  const [body, setBody] = useState({ ip: "203.0.113.7", country: dsp.countries[0] ?? "US", language: "en" });
  const { data, error, isPending, mutate } = useMutation({
    mutationFn: () =>
      answer(api.POST("/api/v1/dsp-configs/{id}/test", { params: { path: { id: dsp.id } }, body })),
  });
  return (
    <Dialog
      title="Test a bid request"
      description="Asks once, about a made-up subscriber. Most DSPs bid only on a real IP address. Nothing is counted."
      placement="right"
      onClose={close}
    >
      <DialogBody>
        <div className="grid grid-cols-[2fr_1fr_1fr] gap-3">
          {(Object.keys(LABELS) as (keyof typeof LABELS)[]).map((name) => (
            <label key={name} className="flex min-w-0 flex-col gap-1">
              <span className="font-medium">{LABELS[name]}</span>
              <Input
                value={body[name]}
                onChange={({ target }) => setBody({ ...body, [name]: target.value })}
              />
            </label>
          ))}
        </div>
        <div aria-live="polite" className="empty:hidden">
          {error && <Notice tone="bad">{messageOf(error)}</Notice>}
          {data && (
            <Notice tone={data.problem ? "bad" : "info"}>
              {data.problem || `${counted(data.bids.length, "bid")} in ${data.milliseconds} ms.`}
            </Notice>
          )}
        </div>
        {data && (
          <div>
            <ul className="divide-y">
              {data.bids.map((bid, index) => (
                <SampleAd
                  key={index}
                  {...bid}
                  badge={
                    bid.outcome === "won" ? (
                      <Badge tone="good">Eligible</Badge>
                    ) : (
                      <Badge tone="warn">{OUTCOMES[bid.outcome][0]}</Badge>
                    )
                  }
                >
                  <p>
                    <Amount amount={bid.price} currency={`${dsp.currency} ${dsp.pricing.toUpperCase()}`} />,
                    worth <Amount amount={bid.expected_cpm} /> per 1,000 impressions
                  </p>
                </SampleAd>
              ))}
            </ul>
            <RawText label="Request" text={data.request} />
            <RawText label="Answer" text={data.answer} open={!data.bids.length} />
          </div>
        )}
      </DialogBody>
      <DialogFooter>
        <Button onClick={close}>Done</Button>
        <Button variant="primary" busy={isPending} onClick={() => mutate()}>
          Ask
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

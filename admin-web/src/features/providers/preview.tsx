import { useMutation } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import { useState } from "react";
import { useFormContext, useWatch } from "react-hook-form";
import { answer, api } from "@/api/client";
import { messageOf } from "@/api/errors";
import { RawText, SampleAd } from "@/features/supply/sample-ad";
import { counted } from "@/kit/format";
import { Notice } from "@/kit/states";
import { StatusBadge } from "@/kit/ui/badge";
import { Button } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { Input } from "@/kit/ui/input";
import type { BLANK_PROVIDER } from "./fields";

/** Asks the provider with the form's values as they stand. */
export function ProviderPreview({ configId }: { configId?: string }) {
  const form = useFormContext<typeof BLANK_PROVIDER>();
  const needsFeed = (useWatch({ name: "endpoint_config.url" }) as string).includes("{feed}");
  const [feed, setFeed] = useState("");
  const trial = useMutation({
    mutationFn() {
      const {
        provider_type,
        endpoint_config,
        secret,
        request_mapping,
        response_mapping,
        require_body,
        check_images,
      } = form.getValues();
      const asking = { provider_type, endpoint_config, secret, request_mapping, feed, config_id: configId };
      const body = { ...asking, response_mapping, require_body, check_images };
      return answer(api.POST("/api/v1/creative-provider-configs/preview", { body }));
    },
  });
  const { data, error } = trial;
  return (
    <Card
      title="Preview"
      className="lg:sticky lg:top-3 lg:max-h-[80dvh] lg:overflow-y-auto"
      actions={
        <Button icon={Eye} busy={trial.isPending} onClick={() => trial.mutate()}>
          Fetch a preview
        </Button>
      }
    >
      {needsFeed && (
        <Input
          aria-label="Value of {feed}"
          placeholder="A value for {feed}"
          value={feed}
          onChange={({ target }) => setFeed(target.value)}
        />
      )}
      <div aria-live="polite" className="space-y-2">
        {(error ?? data?.error) && <Notice tone="bad">{error ? messageOf(error) : data?.error}</Notice>}
        <p className="text-muted-foreground">
          {data
            ? `${counted(data.listed, "item")} on the first page.`
            : "Reads the first page with these settings, and shows what a sync would make of it."}
        </p>
      </div>
      {data && <RawText label="The provider’s answer" text={data.answer} open={!data.listed} />}
      <ul className="divide-y">
        {data?.items.map((item, index) => (
          <SampleAd
            key={index}
            {...item}
            url={item.target_url}
            icon={item.icon_url ?? item.image_url}
            badge={<StatusBadge status={item.state} />}
          >
            <RawText label={`Raw item ${item.external_id}`} text={JSON.stringify(item.raw, null, 2)} />
          </SampleAd>
        ))}
      </ul>
    </Card>
  );
}

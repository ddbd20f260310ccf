import { useState } from "react";
import { useNavigate } from "react-router";
import { answer, api } from "@/api/client";
import type { Campaign } from "@/features/campaigns/resource";
import { newIdempotencyKey } from "@/features/launches/idempotency";
import { FormDialog } from "@/kit/form/form";
import { TagsField } from "@/kit/form/list-fields";

/** What the API call does, by hand. */
export function SendDialog({ campaign, close }: { campaign: Campaign; close: () => void }) {
  const navigate = useNavigate();
  const [key] = useState(newIdempotencyKey);
  async function send(body: { subscriber_ids: string[] }) {
    const params = { path: { id: campaign.id }, header: { "idempotency-key": key } };
    const launch = await answer(api.POST("/api/v1/campaigns/{id}/sends", { params, body }));
    await navigate(`/launches/${launch.id}`);
  }
  return (
    <FormDialog
      title={`Send “${campaign.name}”`}
      description="It goes at once to those of them who are in the campaign’s audience and under its limits."
      placement="center"
      defaults={{ subscriber_ids: [] }}
      submitLabel="Send now"
      onSubmit={send}
      onClose={close}
    >
      <TagsField name="subscriber_ids" label="Subscriber IDs" placeholder="Paste up to 10,000" />
    </FormDialog>
  );
}

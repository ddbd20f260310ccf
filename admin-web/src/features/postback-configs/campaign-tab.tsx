import { Link2, Unlink } from "lucide-react";
import { answer, api } from "@/api/client";
import { useList } from "@/api/resources";
import { refreshAll } from "@/api/query-client";
import { useCan } from "@/api/session";
import type { Campaign } from "@/features/campaigns/resource";
import { InboxTable } from "@/features/postbacks/table";
import type { Action } from "@/kit/actions/action";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { NewButton } from "@/kit/new-button";
import { recordsOf } from "@/kit/pickers/choices";
import { Picker } from "@/kit/pickers/picker";
import { Loaded, Notice } from "@/kit/states";
import { StatusBadge } from "@/kit/ui/badge";
import { Button, TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { toastError } from "@/kit/ui/toasts";
import { ConfigEditor } from "./editor";
import { CONFIGS, type Config } from "./resource";
import { PostbackUrls } from "./urls";

const BINDING = "/api/v1/postback-configs/{id}/campaigns/{campaign_id}";

export function PostbacksTab({ campaign }: { campaign: Campaign }) {
  const scope = { campaign_id: [campaign.id] };
  const bound = useList("postback-configs", { ...scope, sort: "name" });
  const creatives = useList("creatives", { ...scope, status: ["active"], limit: 200 }).data?.items ?? [];
  const untracked = creatives.filter((creative) => !creative.target_url.includes("{click_id}"));
  const at = (id: string) => ({ params: { path: { id, campaign_id: campaign.id } } });
  const bind = ([id]: string[]) => id && void answer(api.PUT(BINDING, at(id))).then(refreshAll, toastError);
  const unbind: Action<Config> = {
    label: "Unbind",
    icon: Unlink,
    permission: CONFIGS.write,
    run: (config) => answer(api.DELETE(BINDING, at(config.id))),
    done: "Unbound. Its postbacks still count for the clicks that they name.",
  };
  const actions = useCan()(CONFIGS.write) && (
    <div className="flex gap-2">
      <Picker
        label="Postback config"
        choices={recordsOf(CONFIGS, { status: ["active"] })}
        values={[]}
        onChange={bind}
        trigger={
          <Button size="small" icon={Link2}>
            Bind a config
          </Button>
        }
      />
      <NewButton resource={CONFIGS} label="New config" size="small" />
    </div>
  );
  return (
    <>
      {untracked.length > 0 && (
        <Notice tone="warn">
          No conversion can be traced to a creative whose link lacks <code>{"{click_id}"}</code>:{" "}
          {untracked
            .slice(0, 5)
            .map((creative) => `“${creative.title}”`)
            .join(", ")}
          .
        </Notice>
      )}
      <Card title="Networks" actions={actions}>
        <Loaded query={bound} skeleton="h-16">
          {({ items }) =>
            items.length ? (
              items.map((config) => (
                <div key={config.id} className="space-y-2">
                  <div className="flex items-center gap-2">
                    <TextLink to={CONFIGS.link(config)} className="truncate font-medium">
                      {config.name}
                    </TextLink>
                    <StatusBadge status={config.status} />
                    <span className="ml-auto">
                      <ActionButtons size="small" actions={[unbind]} subject={config} />
                    </span>
                  </div>
                  <PostbackUrls configId={config.id} />
                </div>
              ))
            ) : (
              <p className="text-muted-foreground">
                Bind the config of the network that pays for this campaign’s offer.
              </p>
            )
          }
        </Loaded>
      </Card>
      <InboxTable scope={scope} />
      <ConfigEditor campaignId={campaign.id} />
    </>
  );
}

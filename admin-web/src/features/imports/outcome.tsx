import { BadgeCheck, Download, Trash2 } from "lucide-react";
import { call, download } from "@/api/client";
import type { Action } from "@/kit/actions/action";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { Meter } from "@/kit/charts/meter";
import { counted, formatCount } from "@/kit/format";
import { Notice } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { ButtonLink, TextLink } from "@/kit/ui/button";
import { Card, Facts } from "@/kit/ui/card";
import { Counts } from "./counts";
import { causeText, FORMATS, pathOf, type Import } from "./resource";

const CONFIRM: Action<Import> = {
  label: "Confirm the worker",
  icon: BadgeCheck,
  when: (record) => !record.confirmed_at,
  confirm: (record) => ({
    title: `Let launches reach ${counted(record.held_subscribers ?? 0, "subscriber")}?`,
    consequence:
      "Confirm only if the site serves our worker at the old worker’s address. The old worker cannot show our pushes, and browsers cancel a subscription whose pushes show nothing. This cannot be undone.",
    button: "The site serves our worker",
  }),
  run: (record) => call("POST", pathOf(record, "confirm")),
  done: "Confirmed",
};

const REJECTED_ACTIONS: Action<Import>[] = [
  {
    label: "Download CSV",
    icon: Download,
    run: (record) => download(pathOf(record, "rejected-rows"), {}, "rejected-rows.csv"),
  },
  {
    label: "Delete now",
    icon: Trash2,
    destructive: true,
    when: ({ status }) => status === "completed" || status === "cancelled",
    confirm: () => ({
      title: "Delete the rejected rows?",
      consequence: "They can no longer be downloaded. The counts stay. This cannot be undone.",
      button: "Delete rows",
    }),
    run: (record) => call("DELETE", pathOf(record, "rejected-rows")),
    done: "Deleted",
  },
];

export function Outcome({ record }: { record: Import }) {
  return (
    <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-[3fr_2fr]">
      <div className="grid min-w-0 grid-cols-1 gap-3">
        <Progress record={record} />
        {!!record.held_subscribers && <Held record={record} />}
        {record.rejected_rows > 0 && <Rejected record={record} />}
      </div>
      <Card title="Details">
        <Facts
          facts={{
            Source: (
              <TextLink to={`/sources/${record.source_id}`} className="text-link">
                {record.source_name}
              </TextLink>
            ),
            "VAPID key": record.vapid_key_name,
            Format: FORMATS[record.format],
            Started: <Time at={record.started_at} />,
            Ended: <Time at={record.finished_at} />,
            "Worker confirmed": <Time at={record.confirmed_at} />,
          }}
        />
      </Card>
    </div>
  );
}

function Progress({ record }: { record: Import }) {
  const { total_rows: total, processed_rows: done, rejected_rows: rejected } = record;
  const link = (
    <ButtonLink size="small" to={`/subscribers?import_id=${record.id}`}>
      See its subscribers
    </ButtonLink>
  );
  return (
    <Card title="Progress" actions={!!record.added_rows && link}>
      {record.status === "failed" && <Notice tone="bad">The import stopped. {record.status_reason}</Notice>}
      {record.status === "expired" && <Notice>The file was deleted before the import had ended.</Notice>}
      <div role="progressbar" aria-label="Rows read" aria-valuenow={Math.floor((100 * done) / total)}>
        <Meter
          parts={[
            { share: (done - rejected) / total, className: "bg-(--chart-1)" },
            { share: rejected / total, className: "bg-bad" },
          ]}
        />
      </div>
      <Counts
        counts={{
          [`Read, of ${formatCount(total)}`]: done,
          Added: record.added_rows,
          "Known already": record.unchanged_rows,
          Rejected: rejected,
        }}
      />
    </Card>
  );
}

function Held({ record }: { record: Import }) {
  const held = counted(record.held_subscribers ?? 0, "subscriber");
  if (record.confirmed_at) return <Notice>Making them active: {held} to go.</Notice>;
  return (
    <Card
      title={`${held} kept out of launches`}
      actions={<ActionButtons actions={[CONFIRM]} subject={record} />}
    >
      <p className="text-muted-foreground">
        Their browsers still run the old service worker. Replace the content of that file on the site, such as
        OneSignalSDKWorker.js, with{" "}
        <TextLink to={`/sources/${record.source_id}/install`} className="text-link underline">
          this source’s worker line
        </TextLink>
        , then confirm. Whoever comes back to a page with the snippet becomes active before that.
      </p>
    </Card>
  );
}

function Rejected({ record }: { record: Import }) {
  const kept = record.rows_kept_until;
  const causes = Object.entries(record.rejections).sort(([, one], [, other]) => other - one);
  return (
    <Card
      title="Rejected rows"
      actions={
        kept && (
          <div className="flex gap-2">
            <ActionButtons size="small" actions={REJECTED_ACTIONS} subject={record} />
          </div>
        )
      }
    >
      <Facts facts={Object.fromEntries(causes.map(([code, rows]) => [causeText(code), formatCount(rows)]))} />
      <p className="text-muted-foreground text-xs">
        {kept ? (
          <>
            The file gives each row’s cause, and can be imported once corrected. It is kept until{" "}
            <Time at={kept} />.
          </>
        ) : (
          "The rows have been deleted."
        )}
      </p>
    </Card>
  );
}

import { useMutation, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { call, type Schemas } from "@/api/client";
import { queryClient } from "@/api/query-client";
import { readQuery } from "@/api/resources";
import { useUnsaved } from "@/kit/form/unsaved";
import { counted, DASH, formatCount, humanize } from "@/kit/format";
import { Loaded, Notice } from "@/kit/states";
import { PlainTable } from "@/kit/table/plain-table";
import { Time } from "@/kit/time/zone";
import { Button } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { toastError } from "@/kit/ui/toasts";
import { Counts } from "./counts";
import { causeText, IMPORTS, pathOf, type Import } from "./resource";

type Sample = Schemas["ImportPreview"];

const OUTCOMES: Record<string, string> = { new: "New", left: "Has left", unchanged: "Known already" };
const HEADERS = ["Line", "Outcome", "Subscribed", "Country", "Language", "Time zone", "Browser", "Subid"];

export function Preview({ record }: { record: Import }) {
  const query = useQuery(readQuery<Sample>(pathOf(record, "preview")));
  const hasUnsavedChoices = useUnsaved() > 0;
  const start = useMutation({
    mutationFn: () => call("POST", pathOf(record, "start")),
    // Not everything is refreshed: an import that has started has no preview.
    onSuccess: () => queryClient.invalidateQueries({ queryKey: [`${IMPORTS.name}/${record.id}`] }),
    onError: toastError,
  });
  const isReady = query.data?.obstacles.length === 0 && !query.isFetching && !hasUnsavedChoices;
  const button = (
    <Button
      variant="primary"
      icon={Play}
      disabled={!isReady}
      busy={start.isPending}
      onClick={() => start.mutate()}
    >
      Import {counted(record.total_rows, "row")}
    </Button>
  );
  return (
    <Card title="Preview" actions={button}>
      <Loaded query={query}>
        {(sample) => (
          <>
            {hasUnsavedChoices && <Notice>Save your changes to see them here.</Notice>}
            {sample.obstacles.map((obstacle) => (
              <Notice key={obstacle} tone="warn">
                {obstacle}
              </Notice>
            ))}
            {sample.warnings.map((warning) => (
              <Notice key={warning}>{warning}</Notice>
            ))}
            <p className="text-muted-foreground">
              {sample.sampled_rows < record.total_rows &&
                `These are the first ${formatCount(sample.sampled_rows)} rows. `}
              Nobody has been added yet. New subscribers stay out of launches until you confirm the site’s
              service worker.
            </p>
            <Counts
              counts={{
                New: sample.new_rows,
                "Marked as having left": sample.left_rows,
                "Known already": sample.unchanged_rows,
                Rejected: sample.rejected_rows,
              }}
            />
            {sample.rows.length > 0 && <Rows rows={sample.rows} />}
            {sample.rejections.map(({ code, rows, line, message }) => (
              <div key={code} className="wrap-anywhere">
                <p className="font-medium">
                  {causeText(code)}: {counted(rows, "row")}
                </p>
                <p className="text-muted-foreground">
                  Line {formatCount(line)}: {message}
                </p>
              </div>
            ))}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Rows({ rows }: { rows: Sample["rows"] }) {
  const cells = rows.map((row) => [
    row.line,
    OUTCOMES[row.outcome],
    <Time key="at" at={row.subscribed_at} />,
    ...[row.country, row.language, row.timezone, humanize(row.browser), row.subid].map(
      (text) => text || DASH,
    ),
  ]);
  return <PlainTable label="First accepted rows" headers={HEADERS} rows={cells} />;
}

import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { counted, formatDuration } from "@/kit/format";
import { Loaded, Notice } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { JudgedTable } from "./judged-table";
import type { Level, Rule } from "./resource";
import { describeChange } from "./words";

type Backtest = Schemas["Backtest"];

export function BacktestTab({ rule }: { rule: Rule }) {
  const query = useQuery({
    ...readQuery<Backtest>(`automation-rules/${rule.id}/backtest`),
    refetchOnWindowFocus: false,
  });
  return (
    <Loaded query={query}>{(backtest) => <BacktestResult backtest={backtest} level={rule.level} />}</Loaded>
  );
}

export function BacktestResult({ backtest, level }: { backtest: Backtest; level: Level }) {
  const { firings, total, checks, step_seconds, problem } = backtest;
  return (
    <>
      <p>
        <strong className="font-semibold">
          Over the last 7 days it would {total ? `have fired ${counted(total, "time")}` : "not have fired"}.
        </strong>{" "}
        <span className="text-muted-foreground">
          {counted(checks, "check")} were replayed, {formatDuration(step_seconds)} apart, with the figures as
          they are known now.{total > firings.length && ` These are the first ${firings.length}.`}
        </span>
      </p>
      {problem && <Notice tone="warn">Some of it could not be judged. {problem}</Notice>}
      {total > 0 && (
        <JudgedTable
          label="What it would have done"
          level={level}
          rows={firings}
          columns={{
            When: ({ at }) => <Time at={at} />,
            Action: ({ change, cleared_at }) => (
              <>
                {describeChange(change)}
                {cleared_at && (
                  <>
                    , until <Time at={cleared_at} />
                  </>
                )}
              </>
            ),
          }}
        />
      )}
    </>
  );
}

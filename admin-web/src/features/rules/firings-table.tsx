import { useRecord, type QueryOf } from "@/api/resources";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { Loaded } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Time } from "@/kit/time/zone";
import { StatusBadge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { Facts } from "@/kit/ui/card";
import { Dialog, DialogBody } from "@/kit/ui/dialog";
import { useUrlState, withParams } from "@/kit/url-state";
import { UNDO } from "./actions";
import { FIRINGS, RULES, subjectLink, useMeasures, type Figure, type Firing } from "./resource";
import { describeChange, describeMeasured, describeTest, formatAmount } from "./words";

const ruleLink = ({ rule_id, rule_name }: Firing) =>
  rule_id ? <TextLink to={`/automation-rules/${rule_id}`}>{rule_name}</TextLink> : `${rule_name} (deleted)`;

const column = columnsFor<Firing>();
const COLUMNS = [
  column.time("created_at", "Fired", {
    cell: (firing) => (
      <TextLink to={withParams(location.search, { firing: firing.id })}>
        <Time at={firing.created_at} />
      </TextLink>
    ),
  }),
  column.link("subject_name", "Subject", (firing) => subjectLink(firing.level, firing.subject_id)),
  column.status(),
  column.custom("action", "Action", (firing) => describeChange(firing.change)),
  column.custom("rule_name", "Rule", ruleLink),
  column.link("summary", "Why", (firing) => withParams(location.search, { firing: firing.id })),
  column.time("ended_at", "Ended", { hidden: true }),
  column.text("id", "ID", { hidden: true }),
];

const FILTERS = [
  {
    id: "status",
    label: "Status",
    choices: oneOf("applied", "undone", "overridden", "open", "cleared", "dry_run"),
  },
  { id: "action", label: "Action", choices: oneOf("pause", "block_subid", "change_cap", "alert") },
  { id: "rule_id", label: "Rule", choices: recordsOf(RULES) },
];

interface FiringsTableProps {
  scope?: QueryOf<"rule-firings">;
  noun?: string;
  empty?: string;
}

export function FiringsTable({ scope, noun = FIRINGS.noun, empty }: FiringsTableProps) {
  const [params, change] = useUrlState();
  const opened = params.get("firing");
  return (
    <>
      <ResourceTable
        resource={{ ...FIRINGS, noun }}
        columns={COLUMNS}
        filters={FILTERS.filter(({ id }) => !(id in (scope ?? {})))}
        scope={scope}
        quickActions={[UNDO]}
        refreshSeconds={15}
        empty={empty ?? "Each time that a rule fires, it is listed here with the numbers that caused it."}
      />
      {opened && <FiringPanel id={opened} onClose={() => change({ firing: undefined })} />}
    </>
  );
}

function FiringPanel({ id, onClose }: { id: string; onClose: () => void }) {
  const query = useRecord(FIRINGS.name, id);
  return (
    <Dialog title={query.data?.subject_name ?? "Firing"} placement="right" onClose={onClose}>
      <DialogBody>
        <Loaded query={query}>
          {(firing) => (
            <>
              <Facts
                facts={{
                  Status: <StatusBadge status={firing.status} />,
                  Action: describeChange(firing.change),
                  Rule: ruleLink(firing),
                  Fired: <Time at={firing.created_at} seconds />,
                  ...(firing.ended_at && { Ended: <Time at={firing.ended_at} seconds /> }),
                  ...(firing.held_until && { "Left alone until": <Time at={firing.held_until} /> }),
                }}
              />
              <ActionButtons actions={[UNDO]} subject={firing} />
              <h3 className="font-semibold">The numbers that caused it</h3>
              {firing.figures.map((figure, index) => (
                <FigureCard key={index} figure={figure} />
              ))}
            </>
          )}
        </Loaded>
      </DialogBody>
    </Dialog>
  );
}

function FigureCard({ figure }: { figure: Figure }) {
  const measures = useMeasures();
  const measure = measures[figure.metric];
  return (
    <div className="rounded-md border p-3">
      <p>{describeMeasured(figure, measures)}</p>
      <p>
        <span className="text-lg font-semibold tabular-nums">
          {formatAmount(figure.value, measure?.unit)}
        </span>{" "}
        <span className="text-muted-foreground">
          {describeTest(figure.operator, figure.threshold, measure)}
        </span>
      </p>
      {figure.start && (
        <p className="text-muted-foreground text-xs">
          From <Time at={figure.start} /> until <Time at={figure.end} />
        </p>
      )}
    </div>
  );
}

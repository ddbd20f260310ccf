import { AuditTable } from "@/features/audit/audit-table";
import { saveAsTemplate } from "@/features/templates/resource";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { ActionMenu } from "@/kit/actions/action-menu";
import { counted } from "@/kit/format";
import { Page, Tabs, type Tab } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { editAction, forOne } from "@/kit/resource";
import { Notice } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { StatusBadge } from "@/kit/ui/badge";
import { Card, Facts } from "@/kit/ui/card";
import { CHECK_NOW, STATUS_ACTIONS } from "./actions";
import { BacktestTab } from "./backtest";
import { RuleEditor } from "./editor";
import { FiringsTable } from "./firings-table";
import { RULES, useMeasures, type Rule } from "./resource";
import { StandingsTab } from "./standings";
import { describeAction, describeConditions, describePace, describeSamples, LEVELS } from "./words";

const TABS: Tab<{ rule: Rule }>[] = [
  { path: "", title: "Right now", view: StandingsTab },
  { path: "firings", title: "Firings", view: ({ rule }) => <FiringsTable scope={{ rule_id: [rule.id] }} /> },
  { path: "backtest", title: "Backtest", view: BacktestTab },
  {
    path: "history",
    title: "History",
    view: ({ rule }) => <AuditTable of={rule.id} />,
    permission: "audit:read",
  },
];
const STATUS_CHANGES = STATUS_ACTIONS.map(forOne);

export default function RulePage() {
  return (
    <RecordPage resource={RULES}>
      {(rule, parent) => (
        <Page
          title={rule.name}
          parent={parent}
          badge={<StatusBadge status={rule.status} />}
          actions={
            <>
              <ActionButtons
                actions={[editAction(RULES), CHECK_NOW, ...STATUS_CHANGES.slice(0, 1)]}
                subject={rule}
              />
              <ActionMenu
                label="Rule actions"
                actions={[...STATUS_CHANGES.slice(1), saveAsTemplate("rule")]}
                subject={rule}
              />
            </>
          }
        >
          {rule.problem && <Notice tone="warn">Its last check was held up. {rule.problem}</Notice>}
          <Summary rule={rule} />
          <Tabs base={RULES.link(rule)} tabs={TABS} props={{ rule }} />
          <RuleEditor />
        </Page>
      )}
    </RecordPage>
  );
}

function Summary({ rule }: { rule: Rule }) {
  const measures = useMeasures();
  const narrowed = Object.entries(rule.scope)
    .filter(([, values]) => values.length)
    .map(([name, { length }]) =>
      name === "countries"
        ? counted(length, "country", "countries")
        : counted(length, name.replace(/(_id)?s$/, "").replace("_", " ")),
    );
  return (
    <Card title="The rule">
      <Facts
        facts={{
          Judges: LEVELS[rule.level] + (narrowed.length ? `, only for ${narrowed.join(" and ")}` : ""),
          When: describeConditions(rule, measures),
          ...(rule.samples.length > 0 && { Given: describeSamples(rule, measures) }),
          Then: describeAction(rule),
          Checks: describePace(rule),
          "Last check": <Time at={rule.checked_at} seconds />,
        }}
      />
    </Card>
  );
}

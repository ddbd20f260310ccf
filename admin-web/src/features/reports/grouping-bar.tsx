import { ChevronDown, ChevronRight, Plus, X } from "lucide-react";
import { Fragment } from "react";
import { Picker } from "@/kit/pickers/picker";
import { Button } from "@/kit/ui/button";
import { Segmented } from "@/kit/ui/segmented";
import { useUrlState } from "@/kit/url-state";
import { dimension, DIMENSIONS, type Dimension } from "./dimensions";

const COMMON = ["day", "hour", "campaign", "creative", "source", "subid", "country", "device"];

export const dimensionChoices = (except: Dimension[], all = DIMENSIONS) => ({
  options: all.filter((one) => !except.includes(one)).map(({ id, label }) => ({ value: id, label })),
});

/** The groupings that the address asks for, among `all`. */
export function useGroups(fallback: string, all = DIMENSIONS, most = 4) {
  const [params, change] = useUrlState();
  const asked = [...new Set(params.get("group_by")?.split(","))].flatMap(
    (id) => all.find((one) => one.id === id) ?? [],
  );
  return {
    groups: asked.length ? asked.slice(0, most) : [dimension(fallback)!],
    all,
    most,
    onChange: (ids: string[]) => change({ group_by: ids.join(","), page: undefined }, true),
  };
}

export function GroupingBar({ groups, all, most, onChange }: ReturnType<typeof useGroups>) {
  const ids: string[] = groups.map((group) => group.id);
  const [first = "", ...further] = ids;
  const lead = (id = first) => onChange([id, ...further.filter((other) => other !== id)]);
  const offered = all.filter(({ id }) => COMMON.includes(id) || id === first);
  return (
    <div className="flex min-w-0 flex-wrap items-center gap-1.5">
      <span className="text-muted-foreground mr-1 text-xs font-medium">Group by</span>
      <Segmented
        label="Group by"
        options={offered.map(({ id, label }) => ({ value: id, label }))}
        value={first}
        onChange={lead}
      />
      <Picker
        label="Other groupings"
        choices={dimensionChoices(offered, all)}
        values={[]}
        onChange={([id]) => lead(id)}
        trigger={
          <Button variant="ghost" size="small">
            Other <ChevronDown className="size-3.5" />
          </Button>
        }
      />
      {groups.slice(1).map(({ id, label }) => (
        <Fragment key={id}>
          <ChevronRight className="text-muted-foreground" />
          <Button
            size="small"
            aria-label={`Stop grouping by ${label}`}
            onClick={() => onChange(ids.filter((other) => other !== id))}
          >
            {label} <X className="size-3.5" />
          </Button>
        </Fragment>
      ))}
      {groups.length < most && (
        <Picker
          label="Then by"
          choices={dimensionChoices(groups, all)}
          values={[]}
          onChange={(added) => onChange([...ids, ...added])}
          trigger={
            <Button variant="ghost" size="small" icon={Plus}>
              Then by
            </Button>
          }
        />
      )}
    </div>
  );
}

import { ChevronDown, ChevronRight, Plus, X } from "lucide-react";
import { Fragment } from "react";
import { Picker } from "@/kit/pickers/picker";
import { Button } from "@/kit/ui/button";
import { Segmented } from "@/kit/ui/segmented";
import { DIMENSIONS, type Dimension } from "./dimensions";

const MOST_GROUPINGS = 4;
const COMMON = ["day", "hour", "campaign", "creative", "source", "publisher", "country", "device"];

export const dimensionChoices = (except: Dimension[]) => ({
  options: DIMENSIONS.filter((one) => !except.includes(one)).map(({ id, label }) => ({ value: id, label })),
});

export function GroupingBar({
  groups,
  onChange,
}: {
  groups: Dimension[];
  onChange: (ids: string[]) => void;
}) {
  const ids: string[] = groups.map((group) => group.id);
  const [first = "", ...further] = ids;
  const lead = (id = first) => onChange([id, ...further.filter((other) => other !== id)]);
  const offered = DIMENSIONS.filter(({ id }) => COMMON.includes(id) || id === first);
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <span className="text-muted-foreground mr-1 text-xs font-medium">Group by</span>
      <Segmented
        label="Group by"
        options={offered.map(({ id, label }) => ({ value: id, label }))}
        value={first}
        onChange={lead}
      />
      <Picker
        label="Other groupings"
        choices={dimensionChoices(offered)}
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
      {groups.length < MOST_GROUPINGS && (
        <Picker
          label="Then by"
          choices={dimensionChoices(groups)}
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

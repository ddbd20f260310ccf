import { useQuery } from "@tanstack/react-query";
import type { RowOf } from "@/api/resources";
import { EVERYONE, type Filters } from "@/features/audiences/criteria";
import { AudienceFields } from "@/features/audiences/fields";
import { estimate, LiveSize } from "@/features/audiences/size";
import { factsOf } from "@/features/audiences/summary";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { formatCount } from "@/kit/format";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { deleteAction, editAction, editLink } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { SEGMENTS } from "./resource";

const column = columnsFor<RowOf<"segments">>();
const COLUMNS = [
  column.link("name", "Segment", (segment) => editLink(segment.id)),
  {
    id: "subscribers",
    header: "Subscribers",
    cell: ({ filters }: RowOf<"segments">) => <Size filters={filters} />,
    numeric: true,
    sortable: false as const,
    exports: [],
  },
  column.custom("filters", "Filters", ({ filters }) => <InOneLine filters={filters} />, { sortable: false }),
  column.text("description", "Notes"),
  column.time("updated_at", "Changed"),
  column.text("id", "ID", { hidden: true }),
];

export default function SegmentsPage() {
  return (
    <Page title="Segments" actions={<NewButton resource={SEGMENTS} />}>
      <ResourceTable
        resource={SEGMENTS}
        columns={COLUMNS}
        sort="name"
        rowActions={[
          editAction(SEGMENTS),
          deleteAction(SEGMENTS, "Only a segment that no campaign or other segment uses can be deleted."),
        ]}
        empty="A segment is a saved set of filters, such as a list of blocked subids. Campaigns include or exclude it."
      />
      <Editor
        resource={SEGMENTS}
        description="A change applies to every campaign that uses it, from that campaign’s next launch."
        blank={{ name: "", description: "", filters: EVERYONE }}
        rules={{ name: required() }}
      >
        <TextField name="name" label="Name" />
        <TextField name="description" label="Notes" />
        <LiveSize />
        <AudienceFields />
      </Editor>
    </Page>
  );
}

function InOneLine({ filters }: { filters: Filters }) {
  const facts = factsOf(filters);
  if (!facts.length) return "Every active subscriber";
  return facts.map(([label, value]) => (
    <span key={label} className="mr-3">
      <span className="text-muted-foreground">{label}:</span> {value}
    </span>
  ));
}

// Each count reads every subscriber, so the rows take turns.
let counting: Promise<unknown> = Promise.resolve();

function Size({ filters }: { filters: Filters }) {
  const { data } = useQuery({
    queryKey: ["segment size", filters],
    queryFn({ signal }) {
      const own = counting.then(() => estimate({ filters }, signal));
      counting = own.catch(() => {});
      return own;
    },
    staleTime: 60_000,
  });
  return formatCount(data?.subscribers);
}

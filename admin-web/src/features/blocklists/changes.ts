import { answer, api, type Schemas } from "@/api/client";
import { offerUndo } from "@/kit/actions/undo";
import { counted } from "@/kit/format";
import { copyText } from "@/kit/ui/copy";
import { toast } from "@/kit/ui/toasts";

export type PlacementDimension = Schemas["BlockedPlacementView"]["dimension"];

/** In the order in which a row's groupings are taken for its placement. */
export const PLACEMENT_DIMENSIONS: { value: PlacementDimension; label: string }[] = [
  { value: "subid", label: "Subid" },
  ...([1, 2, 3, 4, 5] as const).map((n) => ({ value: `token${n}` as const, label: `Token ${n}` })),
  { value: "channel", label: "Channel" },
];

export interface Placements {
  sourceId: string;
  dimension: PlacementDimension;
  values: string[];
  reason?: string;
}

const pathOf = (id: string) => ({ path: { id } });

const add = ({ sourceId, ...body }: Placements) =>
  answer(api.POST("/api/v1/sources/{id}/block", { params: pathOf(sourceId), body }));

const remove = ({ sourceId, dimension, values }: Placements) =>
  answer(api.POST("/api/v1/sources/{id}/unblock", { params: pathOf(sourceId), body: { dimension, values } }));

const named = (values: string[]) =>
  values.length === 1 ? `“${values[0]}”` : counted(values.length, "placement");

export async function block(placements: Placements) {
  const { changed: values } = await add(placements);
  if (!values.length) return toast("Already on the blocklist");
  await offerUndo(`Blocked ${named(values)}. Copy the blocklist to the ad network to stop the spend.`, () =>
    remove({ ...placements, values }),
  );
}

/** An undo gives each placement its `reason` back. */
export async function unblock(lists: Placements[]) {
  const removed: Placements[] = [];
  for (const list of lists) {
    const { changed: values } = await remove(list);
    if (values.length) removed.push({ ...list, values });
  }
  await offerUndo(`Unblocked ${named(removed.flatMap(({ values }) => values))}`, () =>
    Promise.all(removed.map(add)),
  );
}

export async function copyBlocklist(sourceId: string, dimension: PlacementDimension) {
  const list = await answer(api.GET("/api/v1/sources/{id}/blocklist", { params: pathOf(sourceId) }));
  const values = list.values[dimension];
  return values ? copyText(values.join("\n")) : toast("This source’s blocklist is empty");
}

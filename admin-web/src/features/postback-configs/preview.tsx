import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useWatch } from "react-hook-form";
import { call, type Schemas } from "@/api/client";
import { messageOf } from "@/api/errors";
import { Mapped, Parameters, Verdict } from "@/features/postbacks/reading";
import { DIMMED_WHILE_BUSY, Notice, Skeleton } from "@/kit/states";
import { useDebounced } from "@/kit/use-debounced";
import { mappingBody, type MappingValues } from "./mapping-fields";

export const requestOf = (text: string) => (text.trim().startsWith("{") ? { body: text } : { query: text });

/** How the mapping in the surrounding form would read a request. */
export function MappingPreview({ configId, request }: { configId: string; request: object }) {
  const body = useDebounced(
    JSON.stringify({ ...request, mapping: mappingBody(useWatch() as MappingValues) }),
    300,
  );
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["mapping preview", configId, body],
    queryFn: () =>
      call<Schemas["Inspection"]>("POST", `postback-configs/${configId}/preview`, {
        body: JSON.parse(body) as object,
      }),
    placeholderData: keepPreviousData,
  });
  if (error) return <Notice tone="warn">{messageOf(error)}</Notice>;
  if (!data) return <Skeleton />;
  return (
    <div aria-busy={isPlaceholderData} className={`space-y-4 ${DIMMED_WHILE_BUSY}`}>
      <Verdict postback={data} preview />
      <Mapped postback={data} />
      <Parameters parameters={data.parameters} />
    </div>
  );
}

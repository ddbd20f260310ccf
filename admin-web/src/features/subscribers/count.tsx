import { useQuery } from "@tanstack/react-query";
import { listQuery } from "@/api/resources";
import { formatCount } from "@/kit/format";
import { TextLink } from "@/kit/ui/button";

export function SubscriberCount({ sourceId }: { sourceId: string }) {
  const { data } = useQuery({
    ...listQuery("subscribers", { source_id: [sourceId], status: ["active"], limit: 1 }),
    refetchInterval: 30_000,
  });
  return (
    <TextLink to={`/subscribers?source_id=${sourceId}&status=active`} className="text-link font-medium">
      {formatCount(data?.total)}
    </TextLink>
  );
}

import { useQuery } from "@tanstack/react-query";
import { Fragment, type ReactNode } from "react";
import { useParams } from "react-router";
import { recordQuery, type ResourceName, type RowOf } from "@/api/resources";
import { humanize } from "./format";
import { Page } from "./page";
import { pluralOf, type Resource } from "./resource";
import { Failure, Skeleton } from "./states";
import { ButtonLink } from "./ui/button";

interface RecordPageProps<Name extends ResourceName> {
  resource: Resource<Name>;

  children: (record: RowOf<Name>, parent: { title: string; to: string }) => ReactNode;
}

/** Loads the record that the address's `:id` names. */
export function RecordPage<Name extends ResourceName>({
  resource,

  children,
}: RecordPageProps<Name>) {
  const { id = "" } = useParams();
  const query = useQuery({
    ...recordQuery(resource.name, id),
    refetchInterval: 30_000,
  });
  const parent = { title: humanize(pluralOf(resource)), to: `/${resource.name}` };
  // The key keeps one record's unsaved form from being carried over to the next.
  if (query.data) return <Fragment key={id}>{children(query.data, parent)}</Fragment>;
  const back = <ButtonLink to={parent.to}>See all {pluralOf(resource)}</ButtonLink>;
  return (
    <Page title={humanize(resource.noun)} parent={parent}>
      {query.error ? (
        <Failure error={query.error} retry={query.refetch} action={back} />
      ) : (
        <Skeleton className="h-64" />
      )}
    </Page>
  );
}

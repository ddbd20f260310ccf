/** Any resource that follows the API's shared conventions, typed by its name in the path. */
import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { call } from "./client";
import type { paths } from "./schema";

type Json<Content> = { content: { "application/json": Content } };
type Lists<Item> = { get: { responses: { 200: Json<{ items: Item[] }> } } };
type At<Name extends string> = paths[`/api/v1/${Name}` & keyof paths];

export type ResourceName = {
  [Path in keyof paths]: Path extends `/api/v1/${infer Name}`
    ? paths[Path] extends Lists<{ id: string }>
      ? Name
      : never
    : never;
}[keyof paths];

export type RowOf<Name extends ResourceName> = (At<Name> extends Lists<infer Item> ? Item : never) & {
  id: string;
};
export type QueryOf<Name extends ResourceName> =
  At<Name> extends { get: { parameters: { query?: infer Query } } } ? Query : never;
export type CreateOf<Name extends ResourceName> =
  At<Name> extends { post: { requestBody: Json<infer Body> } } ? Body : never;
export type UpdateOf<Name extends ResourceName> =
  At<`${Name}/{id}`> extends { patch: { requestBody: Json<infer Body> } } ? Body : never;

export interface Page<Row> {
  items: Row[];
  total: number;
}

/** Query options for a GET whose path is only known at run time. */
export const readQuery = <Data>(path: string, query: unknown = {}) =>
  queryOptions({
    queryKey: [path, query],
    queryFn: ({ signal }) => call<Data>("GET", path, { params: { query }, signal }),
  });

export const listQuery = <Name extends ResourceName>(name: Name, query?: QueryOf<Name>) =>
  readQuery<Page<RowOf<Name>>>(name, query);

export const recordQuery = <Name extends ResourceName>(name: Name, id: string) =>
  readQuery<RowOf<Name>>(`${name}/${encodeURIComponent(id)}`);

export const useList = <Name extends ResourceName>(name: Name, query?: QueryOf<Name>) =>
  useQuery({ ...listQuery(name, query), placeholderData: keepPreviousData });

export const useRecord = <Name extends ResourceName>(name: Name, id: string) =>
  useQuery(recordQuery(name, id));

export const createRecord = <Name extends ResourceName>(name: Name, body: CreateOf<Name>) =>
  call<RowOf<Name>>("POST", name, { body });

export const updateRecord = <Name extends ResourceName>(name: Name, id: string, body: UpdateOf<Name>) =>
  call<RowOf<Name>>("PATCH", `${name}/${id}`, { body });

export const deleteRecord = (name: ResourceName, id: string) => call<void>("DELETE", `${name}/${id}`);

export const setStatus = (name: ResourceName, ids: string[], status: string) =>
  call<unknown>("POST", `${name}/bulk-status`, { body: { ids, status } });

import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";

export type Cohorts = Schemas["Cohorts"];
export type CohortRow = Schemas["CohortRow"];
export type CohortTotals = Schemas["CohortTotals"];
export type CohortDay = Schemas["CohortDay"];

export const cohortQuery = (query: object) => ({
  ...readQuery<Cohorts>("cohorts", query),
  refetchInterval: 60_000,
});

export const numberOf = (amount: string | number | null | undefined) =>
  amount == null ? null : Number(amount);

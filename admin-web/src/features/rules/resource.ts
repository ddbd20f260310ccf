import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery, type RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";

export type Rule = RowOf<"automation-rules">;
export type Firing = RowOf<"rule-firings">;
export type Measure = Schemas["Measure"];
export type Measures = Record<string, Measure>;
export type Figure = Schemas["Figure"];
export type Level = Rule["level"];

export const RULES = defineResource({
  name: "automation-rules",
  noun: "rule",
  read: "reports:read",
  write: "autopilot:write",
  label: (rule) => rule.name,
  link: (rule) => `/automation-rules/${rule.id}`,
});

export const FIRINGS = defineResource({
  name: "rule-firings",
  noun: "firing",
  read: "reports:read",
  write: "autopilot:write",
  label: (firing) => firing.subject_name,
  link: (firing) => `/rule-firings?firing=${firing.id}`,
});

export const useMeasures = (): Measures =>
  useQuery({ ...readQuery<Measures>("rule-metrics"), staleTime: Infinity }).data ?? {};

const SCREEN_OF: Record<Level, string> = {
  account: "",
  source: "/sources/",
  subid: "/sources/",
  campaign: "/campaigns/",
  creative: "/creatives?edit=",
  postback_config: "/postback-configs/",
  provider: "/creative-provider-configs/",
};

export const subjectLink = (level: Level, id: string | null) => (id ? SCREEN_OF[level] + id : "/");

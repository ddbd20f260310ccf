import type { RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";

export type Dsp = RowOf<"dsp-configs">;

export const PROTOCOLS = { openrtb: "OpenRTB 2.5", feed: "XML or JSON feed" };

export const DSPS = defineResource({
  name: "dsp-configs",
  noun: "DSP",
  read: "campaigns:read",
  write: "campaigns:write",
  label: (dsp) => dsp.name,
  detail: (dsp) => (dsp.status === "active" ? dsp.pricing.toUpperCase() : dsp.status),
  link: (dsp) => `/dsp-configs/${dsp.id}`,
});

import { PUBLISHERS } from "@/features/publishers/resource";
import { SOURCES } from "@/features/sources/resource";
import { ANY_TEXT, recordsOf } from "@/kit/pickers/choices";
import { COUNTRIES } from "@/kit/pickers/standard-choices";
import type { Filter } from "@/kit/table/table-state";
import { BROWSERS, DEVICES, PLATFORMS, PROVIDERS } from "./traits";

/** Both the subscriber list and reports take these. */
export const SUBSCRIBER_FILTERS: Filter[] = [
  { id: "source_id", label: "Source", choices: recordsOf(SOURCES) },
  { id: "publisher_id", label: "Publisher", choices: recordsOf(PUBLISHERS), tucked: true },
  { id: "country", label: "Country", choices: COUNTRIES },
  { id: "device", label: "Device", choices: DEVICES },
  { id: "platform", label: "Platform", choices: PLATFORMS, tucked: true },
  { id: "browser", label: "Browser", choices: BROWSERS, tucked: true },
  { id: "provider", label: "Push service", choices: PROVIDERS, tucked: true },
  { id: "channel", label: "Channel", choices: ANY_TEXT, tucked: true },
  { id: "subid", label: "Subid", choices: ANY_TEXT, tucked: true },
];

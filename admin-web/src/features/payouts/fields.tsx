import { PUBLISHERS } from "@/features/publishers/resource";
import { required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { recordsOf } from "@/kit/pickers/choices";
import { useUrlState } from "@/kit/url-state";

export const NEEDS_PUBLISHER = { publisher_id: required("Choose a publisher.") };

export const PublisherField = () => (
  <PickerField name="publisher_id" label="Publisher" choices={recordsOf(PUBLISHERS)} />
);

export const todayInUtc = () => new Date().toISOString().slice(0, 10);

/** A new record starts with the publisher that the table is filtered by. */
export function useOpening() {
  const [params, change] = useUrlState();
  return {
    edit: params.get("edit"),
    publisher_id: params.get("publisher_id") ?? "",
    close: () => change({ edit: undefined }),
  };
}

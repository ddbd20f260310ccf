import { useSettings } from "@/api/settings";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { SENDING_ACTIONS } from "./actions";

export function SendingNotice() {
  const settings = useSettings().data;
  if (!settings?.sending_paused) return null;
  return (
    <div
      role="status"
      className="bg-warn-soft flex flex-wrap items-center justify-between gap-2 border-b px-3 py-2 md:px-5"
    >
      <span className="text-warn font-medium">
        All sending is paused. No launch sends until it is resumed.
      </span>
      <ActionButtons size="small" actions={SENDING_ACTIONS} subject={settings} />
    </div>
  );
}

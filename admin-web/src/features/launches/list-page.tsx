import { useSettings } from "@/api/settings";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { Page } from "@/kit/page";
import { SENDING_ACTIONS } from "./actions";
import { RunningLaunches } from "./running";
import { LaunchesTable } from "./table";

export default function LaunchesPage() {
  const settings = useSettings().data;
  return (
    <Page
      title="Launches"
      actions={
        settings && !settings.sending_paused && <ActionButtons actions={SENDING_ACTIONS} subject={settings} />
      }
    >
      <RunningLaunches most={6} optional />
      <LaunchesTable />
    </Page>
  );
}

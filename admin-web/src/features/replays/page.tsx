import { useQuery } from "@tanstack/react-query";
import { recordQuery } from "@/api/resources";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { Meter } from "@/kit/charts/meter";
import { counted, formatCount } from "@/kit/format";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { oneOf } from "@/kit/pickers/choices";
import { Loaded, Notice } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Time } from "@/kit/time/zone";
import { StatusBadge } from "@/kit/ui/badge";
import { ButtonLink } from "@/kit/ui/button";
import { Facts } from "@/kit/ui/card";
import { Dialog, DialogBody } from "@/kit/ui/dialog";
import { useUrlState, withParams } from "@/kit/url-state";
import { NewJob } from "./new-job";
import { CANCEL_ACTIONS, JOBS, KINDS, type Job } from "./resource";

function Progress({ job }: { job: Job }) {
  const share = job.total ? Math.min(job.done / job.total, 1) : Number(job.status === "completed");
  return (
    <div className="flex items-center gap-2 whitespace-nowrap tabular-nums">
      <Meter className="w-20 shrink-0" parts={[{ share, className: "bg-primary" }]} />
      {formatCount(job.done)} of {counted(job.total, KINDS[job.kind].unit)}
    </div>
  );
}

const column = columnsFor<Job>();
const COLUMNS = [
  column.link("summary", "Job", (job) => withParams(location.search, { open: job.id })),
  column.status(),
  column.custom("done", "Progress", (job) => <Progress job={job} />, { exports: ["done", "total"] }),
  column.text("requested_by", "Started by"),
  column.time("created_at", "Started"),
  column.time("finished_at", "Ended"),
];
const FILTERS = [
  {
    id: "kind",
    label: "Kind",
    choices: { options: Object.entries(KINDS).map(([value, { label }]) => ({ value, label })) },
  },
  {
    id: "status",
    label: "Status",
    choices: oneOf("pending", "running", "cancelling", "completed", "cancelled", "failed"),
  },
];

export default function ReplayJobsPage() {
  const [params, change] = useUrlState();
  const opened = params.get("open");
  return (
    <Page title="Replay jobs" actions={<NewButton resource={JOBS} />}>
      <ResourceTable
        resource={JOBS}
        columns={COLUMNS}
        filters={FILTERS}
        quickActions={CANCEL_ACTIONS}
        refreshSeconds={3}
        empty="A replay job mends what went wrong: failed pushes, misread postbacks, or a wrong deactivation."
      />
      {params.get("edit") === "new" && <NewJob />}
      {opened && <JobPanel id={opened} onClose={() => change({ open: undefined })} />}
    </Page>
  );
}

function JobPanel({ id, onClose }: { id: string; onClose: () => void }) {
  const query = useQuery({
    ...recordQuery("replay-jobs", id),
    refetchInterval: ({ state }) => !state.data?.finished_at && 1000,
  });
  return (
    <Dialog title="Replay job" description={query.data?.summary} placement="right" onClose={onClose}>
      <DialogBody>
        <Loaded query={query}>
          {(job) => (
            <>
              {job.status_reason && (
                <Notice tone={job.status === "failed" ? "bad" : "info"}>{job.status_reason}</Notice>
              )}
              <Facts
                facts={{
                  Status: <StatusBadge status={job.status} />,
                  Progress: <Progress job={job} />,
                  "Started by": job.requested_by,
                  Started: <Time at={job.created_at} seconds />,
                  Ended: <Time at={job.finished_at} seconds />,
                }}
              />
              <div className="flex gap-2">
                {job.launch_id && <ButtonLink to={`/launches/${job.launch_id}`}>Open its launch</ButtonLink>}
                <ActionButtons actions={CANCEL_ACTIONS} subject={job} />
              </div>
            </>
          )}
        </Loaded>
      </DialogBody>
    </Dialog>
  );
}

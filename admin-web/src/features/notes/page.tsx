import { useQuery } from "@tanstack/react-query";
import { recordQuery } from "@/api/resources";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { CREATIVES } from "@/features/creatives/resource";
import { LAUNCHES } from "@/features/launches/resource";
import { PROVIDERS } from "@/features/providers/resource";
import { SOURCES } from "@/features/sources/resource";
import { humanize } from "@/kit/format";
import { Page } from "@/kit/page";
import { oneOf } from "@/kit/pickers/choices";
import type { Resource } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Dialog, DialogBody } from "@/kit/ui/dialog";
import { useUrlState, withParams } from "@/kit/url-state";
import { NOTES, type Note, type NoteSubject } from "./resource";
import { NoteThread } from "./thread";

const SUBJECTS = {
  source: SOURCES,
  campaign: CAMPAIGNS,
  creative: CREATIVES,
  launch: LAUNCHES,
  provider: PROVIDERS,
} as Record<NoteSubject, Resource>;

const threadLink = (note: Note) =>
  withParams(location.search, { on: note.subject_type, of: note.subject_id });

const column = columnsFor<Note>();
const COLUMNS = [
  column.link("subject_name", "About", threadLink),
  column.custom("subject_type", "Kind", (note) => humanize(note.subject_type)),
  column.link("text", "Note", threadLink),
  column.text("author_email", "Author"),
  column.time("created_at", "Written"),
];
const FILTERS = [{ id: "subject_type", label: "Kind", choices: oneOf(...Object.keys(SUBJECTS)) }];

export default function NotesPage() {
  const [params, change] = useUrlState();
  const [on, id] = [params.get("on"), params.get("of")];
  return (
    <Page title="Notes">
      <ResourceTable
        resource={NOTES}
        columns={COLUMNS}
        filters={FILTERS}
        empty="Write a note on a source, campaign, creative, launch or provider, and it can be searched here."
      />
      {on && id && Object.hasOwn(SUBJECTS, on) && (
        <ThreadPanel
          on={on as NoteSubject}
          id={id}
          onClose={() => change({ on: undefined, of: undefined })}
        />
      )}
    </Page>
  );
}

function ThreadPanel({ on, id, onClose }: { on: NoteSubject; id: string; onClose: () => void }) {
  const record = useQuery(recordQuery(SUBJECTS[on].name, id)).data;
  return (
    <Dialog
      title={record ? `Notes on “${SUBJECTS[on].label(record)}”` : "Notes"}
      placement="right"
      onClose={onClose}
    >
      <DialogBody>
        <NoteThread on={on} id={id} />
      </DialogBody>
    </Dialog>
  );
}

import { Pencil } from "lucide-react";
import { useState } from "react";
import { createRecord, updateRecord, useList } from "@/api/resources";
import { useCan, useSession } from "@/api/session";
import { ActionMenu } from "@/kit/actions/action-menu";
import { TextField } from "@/kit/form/fields";
import { Form, FormDialog, required } from "@/kit/form/form";
import { deleteAction } from "@/kit/resource";
import { Loaded } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { Card } from "@/kit/ui/card";
import { NOTES, type Note, type NoteSubject } from "./resource";

const WRITTEN = { text: required("Write something first.") };
const SHOWN = 200;

interface NotesProps {
  on: NoteSubject;
  id: string;
}

export function NotesCard(props: NotesProps) {
  return (
    <Card title="Notes">
      <NoteThread {...props} />
    </Card>
  );
}

export function NoteThread({ on, id }: NotesProps) {
  const query = useList(NOTES.name, { subject_id: [id], limit: SHOWN });
  const writes = useCan()(NOTES.write);
  // A new key empties the form.
  const [added, setAdded] = useState(0);

  async function add({ text }: { text: string }) {
    await createRecord(NOTES.name, { text, [`${on}_id`]: id });
    setAdded(added + 1);
  }

  return (
    <div className="max-w-3xl space-y-3">
      {writes && (
        <Form key={added} defaults={{ text: "" }} rules={WRITTEN} submitLabel="Add note" onSubmit={add}>
          <TextField name="text" label="New note" multiline placeholder="What you changed, and why" />
        </Form>
      )}
      <Loaded query={query} skeleton="h-12">
        {({ items, total }) => (
          <>
            {items.map((note) => (
              <Entry key={note.id} note={note} />
            ))}
            {total !== items.length && <p className="text-muted-foreground">Older ones are under Notes.</p>}
            {!total && <p className="text-muted-foreground">No notes yet.</p>}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Entry({ note }: { note: Note }) {
  const user = useSession((session) => session.user);
  const [editing, setEditing] = useState(false);
  const own = note.author_id === user?.id;
  const actions = [
    { label: "Edit", icon: Pencil, permission: NOTES.write, when: () => own, run: () => setEditing(true) },
    { ...deleteAction(NOTES, "The audit log keeps its text."), when: () => own || user?.role === "admin" },
  ];

  async function save(values: { text: string }) {
    await updateRecord(NOTES.name, note.id, values);
    setEditing(false);
  }

  return (
    <article className="border-t pt-2">
      <div className="flex min-h-7 items-center justify-between gap-2">
        <p className="text-muted-foreground text-xs wrap-anywhere">
          {note.author_email ?? "System"} · <Time at={note.created_at} />
          {Date.parse(note.updated_at) - Date.parse(note.created_at) > 1000 && " · edited"}
        </p>
        <ActionMenu label={`Actions for ${NOTES.label(note)}`} actions={actions} subject={note} />
      </div>
      <p className="wrap-anywhere whitespace-pre-wrap">{note.text}</p>
      {editing && (
        <FormDialog
          title="Edit note"
          placement="center"
          defaults={{ text: note.text }}
          rules={WRITTEN}
          onSubmit={save}
          onClose={() => setEditing(false)}
        >
          <TextField name="text" label="Note" multiline />
        </FormDialog>
      )}
    </article>
  );
}

import { StickyNote } from "lucide-react";
import type { RowOf } from "@/api/resources";
import type { Action } from "@/kit/actions/action";
import { defineResource } from "@/kit/resource";

export type Note = RowOf<"notes">;
export type NoteSubject = Note["subject_type"];

export const NOTES = defineResource({
  name: "notes",
  noun: "note",
  read: "campaigns:read",
  write: "notes:write",
  label: (note) => (note.text.length > 40 ? `${note.text.slice(0, 40)}…` : note.text),
  link: (note) => notesLink(note.subject_type, note.subject_id),
});

const notesLink = (on: NoteSubject, id: string) => `/notes?on=${on}&of=${id}`;

/** For a record that has no page of its own to show them on. */
export const showNotes = (on: NoteSubject): Action<{ id: string }> => ({
  label: "Notes",
  icon: StickyNote,
  run: ({ id }, navigate) => navigate(notesLink(on, id)),
});

import { useNavigate } from "react-router";
import * as z from "zod/mini";
import { call } from "@/api/client";
import { SOURCES } from "@/features/sources/resource";
import { FileField } from "@/kit/form/file-field";
import { FormDialog, required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { recordsOf } from "@/kit/pickers/choices";
import { KeyField } from "./key-field";
import { IMPORTS, type Import } from "./resource";

const BLANK = { file: null as File | null, source_id: "", vapid_key_id: null as string | null };
const RULES = {
  file: z.file("Choose a file.").check(z.maxSize(2 ** 30, "The file is larger than 1 GB. Gzip or split it.")),
  source_id: required("Choose the site that they subscribed on."),
};

export function UploadDialog({ close }: { close: () => void }) {
  const navigate = useNavigate();

  async function upload(values: typeof BLANK) {
    const body = new FormData();
    for (const [name, value] of Object.entries(values)) if (value) body.append(name, value);
    const draft = await call<Import>("POST", `${IMPORTS.name}/upload`, { body });
    await navigate(IMPORTS.link(draft), { replace: true });
  }

  return (
    <FormDialog
      title="Import subscribers"
      description="You will see a preview before anybody is added."
      placement="center"
      defaults={BLANK}
      rules={RULES}
      submitLabel="Upload and preview"
      onSubmit={upload}
      onClose={close}
    >
      <FileField
        name="file"
        label="File"
        accept=".csv,.tsv,.txt,.gz"
        hint="CSV or gzipped CSV, up to 1 GB, with each subscriber’s endpoint and two keys."
      />
      <PickerField name="source_id" label="Source" choices={recordsOf(SOURCES)} />
      <KeyField />
    </FormDialog>
  );
}

import { api, answer } from "@/api/client";
import { TextField } from "@/kit/form/fields";
import { FileField } from "@/kit/form/file-field";
import { FormDialog, required } from "@/kit/form/form";
import { toast } from "@/kit/ui/toasts";

const BLANK = { name: "", private_key: "", file: null as File | null, public_key: "" };
// One byte more than the server takes, so that it refuses a wrong file instead of this page reading it all.
const MAX_FILE_BYTES = 10_001;

/** DER is binary, and travels as base64. */
async function textOf(file: File) {
  const text = String.fromCharCode(...new Uint8Array(await file.slice(0, MAX_FILE_BYTES).arrayBuffer()));
  return /^[\s -~]*$/.test(text) ? text : btoa(text);
}

export function ImportKeyDialog({ close }: { close: () => void }) {
  async function save({ name, private_key, file, public_key }: typeof BLANK) {
    const body = {
      name,
      private_key: file ? await textOf(file) : private_key,
      public_key: public_key || null,
    };
    await answer(api.POST("/api/v1/vapid-keys/import", { body }));
    toast(`Imported “${name}”`);
    close();
  }

  return (
    <FormDialog
      title="Import a VAPID key"
      description="Subscribers from another system can be reached only with the key that they subscribed under."
      placement="center"
      defaults={BLANK}
      rules={{ name: required() }}
      submitLabel="Import key"
      onSubmit={save}
      onClose={close}
    >
      <TextField name="name" label="Name" />
      <TextField
        name="private_key"
        label="Private key"
        multiline
        hint="Base64, hex or PEM. It is never shown again."
      />
      <FileField name="file" label="Or a key file" hint="PEM or DER." />
      <TextField name="public_key" label="Public key" hint="Optional. With it, the pair is checked." />
    </FormDialog>
  );
}

import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useRef } from "react";
import { useFormContext } from "react-hook-form";
import { call, type Schemas } from "@/api/client";
import { messageOf } from "@/api/errors";
import { Field } from "@/kit/form/field";
import { formData } from "@/kit/form/spelling-fields";
import { Button } from "@/kit/ui/button";
import { Input } from "@/kit/ui/input";

/** An address, typed or got by uploading a file. */
export function ImageField({ name, noun, hint }: { name: string; noun: string; hint: string }) {
  const form = useFormContext();
  const chooser = useRef<HTMLInputElement>(null);
  const upload = useMutation({
    mutationFn: (file: File) =>
      call<Schemas["UploadedImage"]>("POST", "images", { body: formData({ file }) }),
    onSuccess: ({ url }) => form.setValue(name, url, { shouldDirty: true, shouldValidate: true }),
    onError: (error) => form.setError(name, { message: messageOf(error) }),
  });
  return (
    <Field<string | null> name={name} label={`${noun} URL`} hint={hint}>
      {(control, url, onChange) => (
        <div className="flex gap-2">
          <Input
            {...control}
            type="url"
            autoComplete="off"
            value={url ?? ""}
            onChange={({ target }) => onChange(target.value || null)}
          />
          <Button
            icon={Upload}
            busy={upload.isPending}
            aria-label={`Upload ${noun.toLowerCase()}`}
            onClick={() => chooser.current?.click()}
          >
            Upload
          </Button>
          <input
            ref={chooser}
            hidden
            type="file"
            accept="image/png,image/jpeg,image/webp,image/gif"
            onChange={({ target }) => {
              if (target.files?.[0]) upload.mutate(target.files[0]);
              // So that choosing the same file again counts as a change.
              target.value = "";
            }}
          />
        </div>
      )}
    </Field>
  );
}

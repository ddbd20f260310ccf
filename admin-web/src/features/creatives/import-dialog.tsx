import { useQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useState } from "react";
import { useWatch } from "react-hook-form";
import * as z from "zod/mini";
import { call, saveFile, type Schemas } from "@/api/client";
import { messageOf } from "@/api/errors";
import { useCan } from "@/api/session";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { TextField } from "@/kit/form/fields";
import { FileField } from "@/kit/form/file-field";
import { FormDialog, required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { BLANK_SPELLING, formData, SpellingFields } from "@/kit/form/spelling-fields";
import { counted } from "@/kit/format";
import { recordsOf } from "@/kit/pickers/choices";
import { Notice } from "@/kit/states";
import { Button } from "@/kit/ui/button";
import { toast } from "@/kit/ui/toasts";
import { useDebounced } from "@/kit/use-debounced";
import { CREATIVES } from "./resource";

const BLANK = { file: null as File | null, campaign_id: "", target_url: "", ...BLANK_SPELLING };
type Values = typeof BLANK;

const SAMPLE = `name,language,title,body,target_url,icon_url,image_url,button 1,weight,countries,valid_to
Spring,en,Spring sale in {city|your town},Up to half off.,https://offer.example/?click={click_id},,,Shop,2,DE AT,
Spring,de,Angebote in {city|deiner Stadt},Bis zu 50 % Rabatt.,,,,Kaufen,,,
`;

const send = (values: Values, preview: boolean) =>
  call<Schemas["CreativeImportResult"]>("POST", "creatives/import", {
    body: formData({ ...values, preview }),
  });

export function ImportButton({ campaignId, size }: { campaignId?: string; size?: "small" }) {
  const [open, setOpen] = useState(false);
  if (!useCan()(CREATIVES.write)) return null;

  async function store(values: Values) {
    toast(`Imported ${counted((await send(values, false)).added, "creative")}`);
    setOpen(false);
  }

  return (
    <>
      <Button size={size} icon={Upload} onClick={() => setOpen(true)}>
        Import CSV
      </Button>
      {open && (
        <FormDialog
          title="Import creatives"
          description="All of the file is imported, or none of it."
          defaults={{ ...BLANK, campaign_id: campaignId ?? "" }}
          rules={{ file: z.file("Choose a file."), campaign_id: required("Choose a campaign.") }}
          submitLabel="Import"
          onSubmit={store}
          onClose={() => setOpen(false)}
        >
          {!campaignId && <PickerField name="campaign_id" label="Campaign" choices={recordsOf(CAMPAIGNS)} />}
          <FileField
            name="file"
            label="File"
            accept=".csv,.tsv,.txt"
            hint={
              <>
                A row for each creative, with a title and a target URL.{" "}
                <button
                  type="button"
                  className="text-link underline"
                  onClick={() => saveFile(new Blob([SAMPLE]), "creatives-sample.csv")}
                >
                  Get a sample
                </button>
              </>
            }
          />
          <TextField name="target_url" label="Target URL for rows without one" />
          <SpellingFields />
          <Preview />
        </FormDialog>
      )}
    </>
  );
}

function Preview() {
  const watched = useWatch() as Values;
  const values = { ...watched, target_url: useDebounced(watched.target_url, 500) };
  const { data, error } = useQuery({
    queryKey: ["creative preview", { ...values, file: [values.file?.name, values.file?.lastModified] }],
    queryFn: () => send(values, true),
    enabled: !!values.file && !!values.campaign_id,
    gcTime: 0,
  });
  if (error) return <Notice tone="bad">{messageOf(error)}</Notice>;
  if (!data) return null;
  return (
    <section aria-label="Preview" className="space-y-2 border-t pt-4">
      <p className="font-medium">
        {data.added} new, {data.already_there} there already
      </p>
      {data.ignored_columns.length > 0 && (
        <Notice tone="warn">These columns are ignored: {data.ignored_columns.join(", ")}</Notice>
      )}
      <ul className="space-y-2">
        {data.sample.map(({ title, body, languages }, index) => (
          <li key={index} className="*:truncate">
            <p className="font-medium">
              {title}{" "}
              {languages.length > 1 && (
                <span className="text-muted-foreground font-normal">({languages.join(", ")})</span>
              )}
            </p>
            <p className="text-muted-foreground">{body}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}

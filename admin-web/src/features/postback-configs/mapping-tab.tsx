import { useState } from "react";
import { updateRecord } from "@/api/resources";
import { useCan } from "@/api/session";
import { REPROCESS_MATCHING } from "@/features/postbacks/actions";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { Form } from "@/kit/form/form";
import { Notice } from "@/kit/states";
import { Card } from "@/kit/ui/card";
import { Textarea } from "@/kit/ui/input";
import { toast } from "@/kit/ui/toasts";
import { useDebounced } from "@/kit/use-debounced";
import { mappingBody, MappingFields, mappingValues, type MappingValues } from "./mapping-fields";
import { MappingPreview, requestOf } from "./preview";
import { CONFIGS, type Config } from "./resource";

export function MappingTab({ config }: { config: Config }) {
  const [sample, setSample] = useState("");
  const [saved, setSaved] = useState(false);
  const request = requestOf(useDebounced(sample, 300));

  async function save(values: MappingValues) {
    await updateRecord(CONFIGS.name, config.id, mappingBody(values));
    toast("Saved");
    setSaved(true);
  }

  return (
    <>
      {saved && (
        <Notice tone="warn">
          <p className="mb-2">
            Earlier postbacks keep their old reading. If you changed the click, transaction or event
            parameter, reprocess them, or an update to one of them will count as a new conversion.
          </p>
          <ActionButtons size="small" actions={[REPROCESS_MATCHING]} subject={{ config_id: [config.id] }} />
        </Notice>
      )}
      <Form defaults={mappingValues(config)} readOnly={!useCan()(CONFIGS.write)} onSubmit={save}>
        <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-2">
          <Card title="Mapping">
            <MappingFields />
          </Card>
          <Card title="Preview">
            <Textarea
              aria-label="Sample postback"
              placeholder="Paste a postback’s URL or JSON. Until then, one is made up."
              value={sample}
              onChange={({ target }) => setSample(target.value)}
            />
            <MappingPreview configId={config.id} request={request} />
          </Card>
        </div>
      </Form>
    </>
  );
}

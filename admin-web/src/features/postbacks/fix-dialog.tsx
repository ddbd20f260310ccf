import type { Schemas } from "@/api/client";
import { updateRecord, useRecord } from "@/api/resources";
import {
  mappingBody,
  MappingFields,
  mappingValues,
  type MappingValues,
} from "@/features/postback-configs/mapping-fields";
import { MappingPreview } from "@/features/postback-configs/preview";
import { CONFIGS } from "@/features/postback-configs/resource";
import { FormDialog } from "@/kit/form/form";
import { Card } from "@/kit/ui/card";
import { toast } from "@/kit/ui/toasts";
import { reprocess } from "./actions";

export function FixDialog({ postback, close }: { postback: Schemas["PostbackDetail"]; close: () => void }) {
  const config = useRecord(CONFIGS.name, postback.config_id).data;

  async function save(values: MappingValues) {
    await updateRecord(CONFIGS.name, postback.config_id, mappingBody(values));
    await reprocess({ config_id: [postback.config_id] });
    toast("Saved. Its postbacks are being read again.");
    close();
  }

  return (
    config && (
      <FormDialog
        title={`Mapping of ${config.name}`}
        description="Saving reads all of this config’s postbacks again. If the network changed a name, list the old one too."
        placement="wide"
        defaults={mappingValues(config)}
        submitLabel="Save and reprocess"
        onSubmit={save}
        onClose={close}
      >
        <div className="grid grid-cols-1 items-start gap-5 md:grid-cols-2">
          <MappingFields sent={postback.parameters.map(({ name }) => name)} />
          <Card title="Preview" className="md:sticky md:top-0">
            <MappingPreview configId={config.id} request={{ postback_id: postback.id }} />
          </Card>
        </div>
      </FormDialog>
    )
  );
}

import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { call } from "@/api/client";
import { useCan } from "@/api/session";
import { requestOf } from "@/features/postback-configs/preview";
import { CONFIGS } from "@/features/postback-configs/resource";
import { TextField } from "@/kit/form/fields";
import { FormDialog, required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { recordsOf } from "@/kit/pickers/choices";
import { Button } from "@/kit/ui/button";
import { toast } from "@/kit/ui/toasts";

export function TestButton({ configId }: { configId?: string }) {
  const navigate = useNavigate();
  const [open, setOpen] = useState(false);
  const blank = { config_id: configId ?? "", query: "" };

  async function send({ config_id, query }: typeof blank) {
    await call("POST", `${CONFIGS.name}/${config_id}/test-postbacks`, { body: requestOf(query) });
    toast("Sent. It appears in the list in a moment.");
    setOpen(false);
    if (configId) await navigate(`/postback-configs/${configId}/postbacks`);
  }

  return (
    useCan()(CONFIGS.write) && (
      <>
        <Button icon={FlaskConical} onClick={() => setOpen(true)}>
          Send a test
        </Button>
        {open && (
          <FormDialog
            title="Send a test postback"
            description="It is read like any other, and stays out of reports."
            placement="center"
            defaults={blank}
            rules={{ config_id: required("Choose a config.") }}
            submitLabel="Send"
            onSubmit={send}
            onClose={() => setOpen(false)}
          >
            {!configId && <PickerField name="config_id" label="Config" choices={recordsOf(CONFIGS)} />}
            <TextField
              name="query"
              label="URL, query or JSON"
              multiline
              hint="Leave it empty for a sale of 1.00 on the latest click."
            />
          </FormDialog>
        )}
      </>
    )
  );
}

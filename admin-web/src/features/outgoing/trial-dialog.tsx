import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "@/api/client";
import { messageOf } from "@/api/errors";
import { Notice } from "@/kit/states";
import { Button } from "@/kit/ui/button";
import { Dialog, DialogBody, DialogFooter } from "@/kit/ui/dialog";
import { Input } from "@/kit/ui/input";
import { Attempt } from "./attempt";

export function TrialDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const [clickId, setClickId] = useState("test");
  const trial = useMutation({
    mutationFn: () =>
      answer(
        api.POST("/api/v1/outgoing-rules/{id}/test", {
          params: { path: { id } },
          body: { traffic_click_id: clickId },
        }),
      ),
  });
  return (
    <Dialog
      title="Send a test"
      description="Calls the rule’s URL once, with made-up values. With a real click id, the receiver may count it."
      onClose={onClose}
    >
      <DialogBody className="pt-1">
        <label className="flex flex-col gap-1">
          <span className="font-medium">Traffic click id</span>
          <Input value={clickId} onChange={({ target }) => setClickId(target.value)} />
        </label>
        <div aria-live="polite" className="empty:hidden">
          {trial.error && <Notice tone="bad">{messageOf(trial.error)}</Notice>}
          {trial.data && <Attempt call={trial.data} />}
        </div>
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>Done</Button>
        <Button variant="primary" busy={trial.isPending} onClick={() => trial.mutate()}>
          Send
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

import { useMutation } from "@tanstack/react-query";
import { Notice } from "../states";
import { Button } from "../ui/button";
import { Dialog, DialogBody, DialogFooter } from "../ui/dialog";
import { useQuestion, type Question } from "./action";

const close = () => useQuestion.setState({}, true);

export default function Confirmation({ question }: { question: Question }) {
  const run = useMutation({ mutationFn: async () => question.run?.(), onSuccess: close });
  return (
    <Dialog title={question.title} description={question.consequence} onClose={close}>
      {run.error && (
        <DialogBody className="pt-0">
          <Notice tone="bad">{run.error.message}</Notice>
        </DialogBody>
      )}
      <DialogFooter>
        <Button onClick={close}>Go back</Button>
        <Button
          variant={question.destructive ? "destructive" : "primary"}
          busy={run.isPending}
          onClick={() => run.mutate()}
        >
          {question.button}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { requestCode, signIn, useSession } from "@/api/session";
import { Notice } from "@/kit/states";
import { Button } from "@/kit/ui/button";
import { Input } from "@/kit/ui/input";
import { toast } from "@/kit/ui/toasts";
import { Frame } from "./frame";

const CODE_DIGITS = 6;

export default function SignIn() {
  const notice = useSession((session) => session.notice);
  const [email, setEmail] = useState("");
  const request = useMutation({ mutationFn: requestCode });
  if (request.data) return <EnterCode email={email} exposed={request.data.code} back={request.reset} />;
  return (
    <Frame title="Sign in">
      {notice && <Notice tone="warn">{notice}</Notice>}
      <form
        className="grid gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          request.mutate(email);
        }}
      >
        <label className="grid gap-1">
          <span className="font-medium">Email</span>
          <Input
            autoFocus
            required
            type="email"
            autoComplete="email"
            value={email}
            onChange={(event) => setEmail(event.target.value)}
          />
        </label>
        {request.error && <Notice tone="bad">{request.error.message}</Notice>}
        <Button type="submit" variant="primary" busy={request.isPending}>
          Send a code
        </Button>
        <p className="text-muted-foreground text-xs">No password: you get a six-digit code by email.</p>
      </form>
    </Frame>
  );
}

function EnterCode({ email, exposed, back }: { email: string; exposed: string | null; back: () => void }) {
  const [code, setCode] = useState("");
  const verify = useMutation({
    mutationFn: (digits: string) => signIn(email, digits),
    onError: () => setCode(""),
  });
  const resend = useMutation({ mutationFn: requestCode, onSuccess: () => toast("A new code is on its way") });
  const shownCode = resend.data?.code ?? exposed;
  const error = resend.error ?? verify.error;

  function enter(text: string) {
    const digits = text.replace(/\D/g, "").slice(0, CODE_DIGITS);
    setCode(digits);
    if (digits.length === CODE_DIGITS && !verify.isPending) verify.mutate(digits);
  }

  return (
    <Frame title="Check your email">
      <p className="text-muted-foreground wrap-anywhere">
        A code is on its way to <span className="text-foreground font-medium">{email}</span>. On a local
        stack, <code className="text-xs">pushbooster status</code> shows the address of the mailbox.
      </p>
      {shownCode && <Notice>This installation shows codes to local callers: {shownCode}</Notice>}
      <label className="grid gap-1">
        <span className="font-medium">Code</span>
        <Input
          autoFocus
          inputMode="numeric"
          autoComplete="one-time-code"
          className="h-11 text-center text-xl tracking-[0.4em] tabular-nums md:text-xl"
          readOnly={verify.isPending}
          value={code}
          onChange={(event) => enter(event.target.value)}
        />
      </label>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <div className="-mx-3 flex justify-between">
        <Button variant="ghost" onClick={back}>
          Use another email
        </Button>
        <Button variant="ghost" busy={resend.isPending} onClick={() => resend.mutate(email)}>
          Send again
        </Button>
      </div>
    </Frame>
  );
}

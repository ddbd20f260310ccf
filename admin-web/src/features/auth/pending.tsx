import { useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";
import { renewSession, signOut } from "@/api/session";
import { Button } from "@/kit/ui/button";
import { toastError } from "@/kit/ui/toasts";
import { Frame } from "./frame";

async function checkApproval() {
  const { status } = await answer(api.GET("/api/v1/auth/me"));
  if (status === "active") await renewSession();
  return status;
}

export default function Pending({ email }: { email: string }) {
  useQuery({ queryKey: ["approval"], queryFn: checkApproval, refetchInterval: 3000 });
  return (
    <Frame title="Waiting for approval">
      <p className="text-muted-foreground wrap-anywhere">
        You are signed in as <span className="text-foreground font-medium">{email}</span>. Ask an admin to
        approve you under Users and roles. The console opens here as soon as they do.
      </p>
      <Button onClick={() => void signOut().catch(toastError)}>Sign out</Button>
    </Frame>
  );
}

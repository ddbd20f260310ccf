import { lazy, Suspense } from "react";
import { useSession } from "@/api/session";
import { useQuestion } from "@/kit/actions/action";
import { Toasts } from "@/kit/ui/toasts";
import { CrashGuard } from "./crash-guard";
import { Shell } from "./shell";

const SignIn = lazy(() => import("@/features/auth/sign-in"));
const Pending = lazy(() => import("@/features/auth/pending"));
const Confirmation = lazy(() => import("@/kit/actions/confirmation"));

export function App() {
  const { starting, user } = useSession();
  const { question } = useQuestion();
  if (starting) return null;
  return (
    <CrashGuard>
      {/* Signing in happens at whatever address was asked for, so a shared link survives it. */}
      {user?.status === "active" ? (
        <Shell />
      ) : (
        <Suspense>{user ? <Pending email={user.email} /> : <SignIn />}</Suspense>
      )}
      <Suspense>{user && question && <Confirmation question={question} />}</Suspense>
      <Toasts />
    </CrashGuard>
  );
}

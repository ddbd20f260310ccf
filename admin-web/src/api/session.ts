/** Who is signed in. The access token stays in memory; the refresh token is a cookie that scripts cannot read. */
import createClient from "openapi-fetch";
import { create } from "zustand";
import { answer, ApiError, messageOf } from "./errors";
import { queryClient } from "./query-client";
import type { components, paths } from "./schema";

export type Permission = components["schemas"]["Permission"];

interface Session {
  starting: boolean;
  user?: components["schemas"]["Me"];
  /** Why the user is at the sign-in page, if there is more to say than "not signed in". */
  notice?: string;
}

// Tells tabs that a cookie exists, so a first visit makes no failing request and a sign-out reaches them all.
const MARK = "pushbooster.signed-in";
const RENEW_EARLY_MS = 60_000;

const auth = createClient<paths>();
let access = { token: "", expiresAt: 0 };
let renewal: Promise<void> | undefined;

export const useSession = create<Session>(() => ({ starting: true }));

/** `can(undefined)` is true, for things that need no permission. */
export function useCan() {
  const granted = useSession((session) => session.user?.permissions);
  return (permission?: Permission) => !permission || !!granted?.includes(permission);
}

function begin(tokens: components["schemas"]["Tokens"]) {
  access = { token: tokens.access_token, expiresAt: Date.now() + tokens.expires_in * 1000 };
  localStorage.setItem(MARK, tokens.user.id);
  useSession.setState({ starting: false, user: tokens.user }, true);
}

function end(notice?: string) {
  access = { token: "", expiresAt: 0 };
  localStorage.removeItem(MARK);
  useSession.setState({ starting: false, notice }, true);
  queryClient.clear();
}

/** Also picks up a new role or an approval. Calls made together share one request. */
export function renewSession() {
  renewal ??= answer(auth.POST("/api/v1/auth/refresh"))
    .then(begin, (error: unknown) => {
      if (error instanceof ApiError && error.status === 401) end(error.message);
      throw error;
    })
    .finally(() => (renewal = undefined));
  return renewal;
}

export async function accessToken() {
  if (Date.now() > access.expiresAt - RENEW_EARLY_MS) await renewSession();
  return access.token;
}

export async function startSession() {
  addEventListener("storage", (event) => event.key === MARK && location.reload());
  addEventListener("hashchange", () => linkToken() && location.reload());
  const token = linkToken();
  if (token) history.replaceState(null, "", location.pathname);
  let notice;
  try {
    if (token) return begin(await answer(auth.POST("/api/v1/auth/link", { body: { token } })));
  } catch (error) {
    notice = messageOf(error);
  }
  try {
    if (localStorage.getItem(MARK)) return await renewSession();
  } catch (error) {
    notice ??= messageOf(error);
  }
  useSession.setState({ starting: false, notice });
}

const linkToken = () => new URLSearchParams(location.hash.slice(1)).get("token");

export const requestCode = (email: string) =>
  answer(auth.POST("/api/v1/auth/otp/request", { body: { email } }));

export async function signIn(email: string, code: string) {
  begin(await answer(auth.POST("/api/v1/auth/otp/verify", { body: { email, code } })));
}

export async function signOut() {
  await answer(auth.POST("/api/v1/auth/logout"));
  end();
}

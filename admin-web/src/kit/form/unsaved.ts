/** Keeps edits from being lost, or from being mistaken for saved ones. */
import { useEffect } from "react";
import { useNavigate } from "react-router";
import { create } from "zustand";
import { ask } from "../actions/action";

/** How many forms on screen hold changes that are not saved. */
export const useUnsaved = create<number>(() => 0);

export function confirmDiscarding(leave: () => unknown) {
  ask({
    title: "Discard your changes?",
    consequence: "What you entered has not been saved.",
    button: "Discard",
    destructive: true,
    run: () => Promise.resolve(void leave()),
  });
}

/** `navigate`, but asking first while a form has changes. */
export function useCarefulNavigate() {
  const navigate = useNavigate();
  return (to: string) => (useUnsaved.getState() ? confirmDiscarding(() => navigate(to)) : void navigate(to));
}

export function useLeaveGuard(dirty: boolean) {
  const navigate = useNavigate();
  useEffect(() => {
    if (!dirty) return;
    function interceptLink(event: MouseEvent) {
      const link = (event.target as Element).closest("a");
      const elsewhere = link?.origin === location.origin && link.pathname !== location.pathname;
      if (!elsewhere || link.target || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      confirmDiscarding(() => navigate(link.pathname + link.search));
    }
    const done = new AbortController();
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal: done.signal });
    addEventListener("click", interceptLink, { capture: true, signal: done.signal });
    useUnsaved.setState((count) => count + 1);
    return () => {
      done.abort();
      useUnsaved.setState((count) => count - 1);
    };
  }, [dirty, navigate]);
}

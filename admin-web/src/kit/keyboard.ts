import { useEffect, useEffectEvent } from "react";

/** Hears plain keys, except while the user types or a dialog or menu is open. */
export function useKeys(onKey: (event: KeyboardEvent) => void) {
  const handle = useEffectEvent(onKey);
  useEffect(() => {
    function listen(event: KeyboardEvent) {
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      const busy =
        "input:not([type=checkbox]), textarea, select, [role=dialog], [role=alertdialog], [role=menu]";
      if (!(event.target as Element).closest(busy)) handle(event);
    }
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  }, []);
}

export function useKey(key: string, act: () => void) {
  useKeys((event) => {
    if (event.key !== key) return;
    event.preventDefault();
    act();
  });
}

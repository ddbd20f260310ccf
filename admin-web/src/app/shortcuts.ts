import { useEffect, useRef } from "react";
import { useCan } from "@/api/session";
import { useCarefulNavigate } from "@/kit/form/unsaved";
import { useKeys } from "@/kit/keyboard";
import { destinations } from "./screens";
import type { Overlay } from "./shell";

const CHORD_MS = 1500;

export function useShortcuts(show: (overlay: Overlay) => void) {
  const navigate = useCarefulNavigate();
  const can = useCan();
  const chordUntil = useRef(0);

  useKeys(({ key, timeStamp }) => {
    const target = timeStamp < chordUntil.current && destinations(can).find((one) => one.key === key);
    chordUntil.current = key === "g" ? timeStamp + CHORD_MS : 0;
    if (target) navigate(target.path);
    if (key === "?") show("help");
  });

  useEffect(() => {
    function listen(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      // Leaving the screen from inside a dialog would drop what was typed there.
      if (!document.querySelector("[role=dialog]")) show("palette");
    }
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  }, [show]);
}

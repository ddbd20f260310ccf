/** What this browser remembers between visits. */
import { create } from "zustand";
import { persist } from "zustand/middleware";

export const THEMES = ["system", "light", "dark"] as const;

interface Preferences {
  theme: (typeof THEMES)[number];
  /** The last date range and time zone chosen, which screens start with. */
  range: string;
  timezone?: string;
  reportChart: boolean;
  /** By table, the columns last chosen. */
  columns: Record<string, string[] | undefined>;
  /** The navigation's groups that the user has opened or folded. */
  openGroups?: Record<string, boolean>;
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: "system", range: "7d", reportChart: true, columns: {} }), {
    name: "pushbooster.preferences",
  }),
);

function applyTheme({ theme }: Preferences) {
  document.documentElement.dataset.theme = theme;
}

applyTheme(usePreferences.getState());
usePreferences.subscribe(applyTheme);

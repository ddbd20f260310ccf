import { KeyRound, PenOff } from "lucide-react";
import { call } from "@/api/client";
import { updateRecord } from "@/api/resources";
import type { Action } from "@/kit/actions/action";
import { ACTIVATE, archive, PAUSE, statusActions } from "@/kit/resource";
import { CONFIGS, type Config } from "./resource";

export const STATUS_ACTIONS = statusActions(CONFIGS, [
  ACTIVATE,
  { ...PAUSE, done: "Paused. New postbacks are kept, and count once you reprocess them." },
  archive("Its URL refuses postbacks from now on. Past conversions stay in the reports."),
]);

export const SECRET_ACTIONS: Action<Config>[] = [
  {
    label: "Regenerate token",
    icon: KeyRound,
    permission: CONFIGS.write,
    destructive: true,
    confirm: () => ({
      title: "Regenerate the token?",
      consequence: "The network’s postbacks are refused until you give it the new URL.",
      button: "Regenerate",
    }),
    run: (config) => call("POST", `${CONFIGS.name}/${config.id}/regenerate-token`),
    done: "The URL has a new token",
  },
  {
    label: "Remove signature secret",
    icon: PenOff,
    permission: CONFIGS.write,
    destructive: true,
    when: (config) => config.signed,
    confirm: () => ({
      title: "Remove the signature secret?",
      consequence: "Signed postbacks are refused until you give the network the URL with a token.",
      button: "Remove",
    }),
    run: (config) => updateRecord(CONFIGS.name, config.id, { signature_secret: null }),
    done: "Removed",
  },
];

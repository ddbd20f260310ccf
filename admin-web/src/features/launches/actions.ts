import { CirclePause, Pause, Play, Square } from "lucide-react";
import { answer, api, type Schemas } from "@/api/client";
import type { Action } from "@/kit/actions/action";
import { isUnfinished, LAUNCHES, type Launch } from "./resource";

const permission = "launches:operate";

const command = (name: "pause" | "resume" | "cancel") => (launch: Launch) =>
  answer(api.POST(`/api/v1/launches/{id}/${name}`, { params: { path: { id: launch.id } } }));

const canStop = (launch: Launch) => isUnfinished(launch) && launch.status !== "cancelling";

export const LAUNCH_ACTIONS: Action<Launch>[] = [
  {
    label: "Pause",
    icon: Pause,
    permission,
    when: (launch) => canStop(launch) && launch.status !== "paused",
    run: command("pause"),
    done: "Launch paused",
  },
  {
    label: "Resume",
    icon: Play,
    permission,
    when: (launch) => launch.status === "paused",
    run: command("resume"),
    done: "Launch resumed",
  },
  {
    label: "Cancel",
    icon: Square,
    permission,
    destructive: true,
    when: canStop,
    confirm: (launch) => ({
      title: `Cancel launch ${LAUNCHES.label(launch)}?`,
      consequence:
        "Nobody else gets this push, and a cancelled launch cannot be resumed. Pushes already sent still arrive.",
      button: "Cancel the launch",
    }),
    run: command("cancel"),
    done: "Launch cancelled",
  },
];

export const SENDING_ACTIONS: Action<Schemas["SettingsView"]>[] = [
  {
    label: "Pause all sending",
    icon: CirclePause,
    permission,
    when: (settings) => !settings.sending_paused,
    confirm: () => ({
      title: "Pause all sending?",
      consequence:
        "Every launch is held, as is any that starts later, until someone resumes sending. Nothing is lost.",
      button: "Pause all sending",
      destructive: true,
    }),
    run: () => answer(api.POST("/api/v1/sending/pause")),
    done: "All sending is paused",
  },
  {
    label: "Resume sending",
    icon: Play,
    permission,
    when: (settings) => settings.sending_paused,
    run: () => answer(api.POST("/api/v1/sending/resume")),
    done: "Sending has resumed",
  },
];

import { RotateCw, UsersRound } from "lucide-react";
import { isUnfinished, type Launch } from "@/features/launches/resource";
import type { Action } from "@/kit/actions/action";
import { replayLink } from "./resource";

const SHARED = {
  permission: "launches:operate",
  when: (launch: Launch) => !isUnfinished(launch) && !launch.routine,
} as const;

export const REPLAY_ACTIONS: Action<Launch>[] = [
  {
    ...SHARED,
    label: "Requeue failed",
    icon: RotateCw,
    run: (launch, navigate) => navigate(replayLink("requeue", launch.id)),
  },
  {
    ...SHARED,
    label: "Rebuild audience",
    icon: UsersRound,
    run: (launch, navigate) => navigate(replayLink("audience", launch.id)),
  },
];

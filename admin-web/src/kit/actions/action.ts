/** An action is data, so that a row's menu, a bulk bar and a page header all offer it the same way. */
import type { LucideIcon } from "lucide-react";
import { useNavigate, type NavigateFunction } from "react-router";
import { create } from "zustand";
import { refreshAll } from "@/api/query-client";
import { useCan, type Permission } from "@/api/session";
import { toast, toastError } from "../ui/toasts";

export interface Question {
  title: string;
  /** What will happen, and whether it can be undone. */
  consequence: string;
  button: string;
  destructive?: boolean;
  run?: () => Promise<void>;
}

export interface Action<Subject> {
  label: string;
  icon: LucideIcon;
  permission?: Permission;
  destructive?: boolean;
  when?: (subject: Subject) => boolean;
  confirm?: (subject: Subject) => Question;
  run: (subject: Subject, navigate: NavigateFunction) => unknown;
  /** Said on success. An action without it changes no data, as when it only opens something. */
  done?: string;
}

export const useQuestion = create<{ question?: Question }>(() => ({}));

export const ask = (question: Question) => useQuestion.setState({ question });

/** The actions that this user may take on `subject` as it is now. */
export function useOffered<Subject>(actions: Action<Subject>[], subject: Subject) {
  const can = useCan();
  const navigate = useNavigate();

  async function carryOut(action: Action<Subject>) {
    await action.run(subject, navigate);
    if (!action.done) return;
    toast(action.done);
    await refreshAll();
  }

  async function perform(action: Action<Subject>) {
    if (!action.confirm) return carryOut(action).catch(toastError);
    ask({ destructive: action.destructive, ...action.confirm(subject), run: () => carryOut(action) });
  }

  return actions
    .filter((action) => can(action.permission) && (action.when?.(subject) ?? true))
    .map((action) => ({ ...action, perform: () => perform(action) }));
}

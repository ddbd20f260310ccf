import { useWatch } from "react-hook-form";
import { answer, api } from "@/api/client";
import { updateRecord, type RowOf } from "@/api/resources";
import { renewSession } from "@/api/session";
import { SelectField } from "@/kit/form/fields";
import { FormDialog } from "@/kit/form/form";
import { optionsOf } from "@/kit/pickers/choices";
import { toast } from "@/kit/ui/toasts";

export type User = RowOf<"users">;

export const ROLES: Record<User["role"], string> = {
  admin: "Everything, including users, VAPID keys, settings and the audit log.",
  manager: "Runs publishers, sources, campaigns and launches, and looks up subscribers.",
  finance: "Reads reports. Keeps costs, exchange rates and publishers’ rates, and records payments.",
  viewer: "Reads reports, campaigns and sources, and changes nothing.",
};

export function RoleField() {
  const role = useWatch<User, "role">({ name: "role" });
  return (
    <SelectField name="role" label="Role" options={optionsOf(...Object.keys(ROLES))} hint={ROLES[role]} />
  );
}

/** Approves a pending user with a role, or changes anyone else's. */
export function RoleDialog({ user, onClose }: { user: User; onClose: () => void }) {
  const approving = user.status === "pending";

  async function save(body: Pick<User, "role">) {
    if (approving)
      await answer(api.POST("/api/v1/users/{id}/approve", { params: { path: { id: user.id } }, body }));
    else await updateRecord("users", user.id, body);
    toast(approving ? "Approved" : "Role changed");
    onClose();
    // The role may have been this user's own.
    await renewSession();
  }

  return (
    <FormDialog
      placement="center"
      title={approving ? `Approve ${user.email}` : user.email}
      description="This counts from their next request."
      defaults={{ role: user.role }}
      submitLabel={approving ? "Approve" : "Change role"}
      onSubmit={save}
      onClose={onClose}
    >
      <RoleField />
    </FormDialog>
  );
}

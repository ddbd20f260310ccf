import { Ban, Check, Shield } from "lucide-react";
import { useState } from "react";
import { useList } from "@/api/resources";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { counted, humanize } from "@/kit/format";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { oneOf } from "@/kit/pickers/choices";
import { ACTIVATE, statusActions } from "@/kit/resource";
import { Notice } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { TextLink } from "@/kit/ui/button";
import { Card, Facts } from "@/kit/ui/card";
import { USERS } from "./resource";
import { RoleDialog, RoleField, ROLES, type User } from "./roles";

const column = columnsFor<User>();
const COLUMNS = [
  column.text("email", "Email"),
  column.custom("role", "Role", (user) => humanize(user.role)),
  column.status(),
  column.time("last_login_at", "Last sign-in"),
  column.time("created_at", "Created"),
];

const STATUS_ACTIONS = statusActions(USERS, [
  { ...ACTIVATE, label: "Enable", done: "Enabled", from: ["disabled"] },
  {
    to: "disabled",
    label: "Disable",
    icon: Ban,
    done: "Disabled",
    consequence: "Their sessions end at once, and they cannot sign in until you enable them again.",
  },
]);

export default function UsersPage() {
  const [chosen, choose] = useState<User>();
  const waiting = useList("users", { status: ["pending"], limit: 1 }).data?.total;
  return (
    <Page title="Users and roles" actions={<NewButton resource={USERS} label="Invite a user" />}>
      {!!waiting && (
        <Notice tone="warn">
          <TextLink to="?status=pending" className="underline">
            {counted(waiting, "user is", "users are")} waiting for approval.
          </TextLink>
        </Notice>
      )}
      <ResourceTable
        resource={USERS}
        columns={COLUMNS}
        filters={[
          { id: "status", label: "Status", choices: oneOf("pending", "active", "disabled") },
          { id: "role", label: "Role", choices: oneOf(...Object.keys(ROLES)) },
        ]}
        quickActions={[
          { label: "Approve", icon: Check, when: (user) => user.status === "pending", run: choose },
        ]}
        rowActions={[
          { label: "Change role", icon: Shield, when: (user) => user.status !== "pending", run: choose },
        ]}
        bulkActions={STATUS_ACTIONS}
        empty="Invite a colleague by email."
      />
      <Card title="What each role may do">
        <Facts
          facts={Object.fromEntries(Object.entries(ROLES).map(([role, text]) => [humanize(role), text]))}
        />
      </Card>
      {chosen && <RoleDialog user={chosen} onClose={() => choose(undefined)} />}
      <Editor
        resource={USERS}
        placement="center"
        description="They get an email that says where to sign in, and need no further approval."
        blank={{ email: "", role: "viewer" }}
        rules={{ email: required() }}
      >
        <TextField name="email" label="Email" type="email" />
        <RoleField />
      </Editor>
    </Page>
  );
}

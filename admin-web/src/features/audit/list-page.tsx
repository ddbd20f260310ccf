import { Page } from "@/kit/page";
import { AuditTable } from "./audit-table";

export default function AuditPage() {
  return (
    <Page title="Audit log">
      <AuditTable />
    </Page>
  );
}

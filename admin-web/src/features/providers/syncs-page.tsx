import { Page } from "@/kit/page";
import { SyncsTable } from "./syncs-table";

export default function SyncsPage() {
  return (
    <Page title="Sync history">
      <SyncsTable />
    </Page>
  );
}

import { Page } from "@/kit/page";
import { FiringsTable } from "./firings-table";

export default function FiringsPage() {
  return (
    <Page title="Rule firings">
      <FiringsTable />
    </Page>
  );
}

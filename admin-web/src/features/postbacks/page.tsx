import { Page } from "@/kit/page";
import { InboxTable } from "./table";
import { TestButton } from "./test-button";

export default function InboxPage() {
  return (
    <Page title="Postback Inbox" actions={<TestButton />}>
      <InboxTable />
    </Page>
  );
}

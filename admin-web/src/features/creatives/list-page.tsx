import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { CREATIVES } from "./resource";
import { CreativesTable } from "./table";

export default function CreativesPage() {
  return (
    <Page title="Creatives" actions={<NewButton resource={CREATIVES} />}>
      <CreativesTable />
    </Page>
  );
}

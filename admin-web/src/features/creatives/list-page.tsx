import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { RangePicker } from "@/kit/time/range-picker";
import { CREATIVES } from "./resource";
import { CreativesTable } from "./table";

export default function CreativesPage() {
  return (
    <Page
      title="Creatives"
      actions={
        <>
          <RangePicker />
          <NewButton resource={CREATIVES} />
        </>
      }
    >
      <CreativesTable />
    </Page>
  );
}

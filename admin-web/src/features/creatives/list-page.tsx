import { useParams } from "react-router";
import { CampaignRanking, PauseCandidates } from "@/features/rotation/ranking";
import { NewButton } from "@/kit/new-button";
import { Page, Tabs, type Tab } from "@/kit/page";
import { RangePicker } from "@/kit/time/range-picker";
import { CreativeEditor } from "./editor";
import { ImportButton } from "./import-dialog";
import { CREATIVES } from "./resource";
import { CreativesTable } from "./table";

const TABS: Tab<object>[] = [
  { path: "", title: "Creatives", view: () => <CreativesTable /> },
  {
    path: "ranking",
    title: "Ranking",
    view: () => (
      <>
        <CampaignRanking />
        <CreativeEditor />
      </>
    ),
  },
  {
    path: "to-pause",
    title: "Pause candidates",
    view: () => (
      <>
        <PauseCandidates />
        <CreativeEditor />
      </>
    ),
  },
];

export default function CreativesPage() {
  // The other tabs cover each campaign's own scoring period.
  const { tab } = useParams();
  return (
    <Page
      title="Creative Lab"
      actions={
        <>
          {!tab && <RangePicker />}
          <ImportButton />
          <NewButton resource={CREATIVES} />
        </>
      }
    >
      <Tabs base="/creatives" tabs={TABS} props={{}} />
    </Page>
  );
}

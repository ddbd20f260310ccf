import { PenLine, Upload } from "lucide-react";
import { useParams } from "react-router";
import { useCan } from "@/api/session";
import { Page, Tabs, type Tab } from "@/kit/page";
import { useKey } from "@/kit/keyboard";
import { RangePicker } from "@/kit/time/range-picker";
import { Button } from "@/kit/ui/button";
import { useUrlState } from "@/kit/url-state";
import { EntryDialog } from "./entry-dialog";
import { ImportDialog } from "./import-dialog";
import { COSTS } from "./resource";
import { CostsTable, ImportsTable, MappingsTable } from "./tables";

const TABS: Tab<object>[] = [
  { path: "", title: "In force", view: CostsTable },
  { path: "imports", title: "Imports", view: ImportsTable },
  { path: "mappings", title: "Saved mappings", view: MappingsTable },
];

export default function CostsPage() {
  const writes = useCan()(COSTS.write);
  const { tab } = useParams();
  const [params, change] = useUrlState();
  const open = (edit: string) => change({ edit }, true);
  const close = () => change({ edit: undefined });
  const edit = writes && params.get("edit");
  useKey("n", () => writes && open("file"));
  return (
    <Page
      title="Costs"
      actions={
        <>
          {!tab && <RangePicker />}
          {writes && (
            <>
              <Button icon={PenLine} onClick={() => open("new")}>
                Enter costs
              </Button>
              <Button variant="primary" icon={Upload} aria-keyshortcuts="n" onClick={() => open("file")}>
                Import a file
              </Button>
            </>
          )}
        </>
      }
    >
      <Tabs base="/costs" tabs={TABS} props={{}} />
      {edit === "file" ? <ImportDialog close={close} /> : edit && <EntryDialog id={edit} close={close} />}
    </Page>
  );
}

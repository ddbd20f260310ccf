import { Editor } from "@/kit/form/editor";
import { required } from "@/kit/form/form";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { RangePicker } from "@/kit/time/range-picker";
import { BLANK_DSP, DspFields } from "./fields";
import { DSPS } from "./resource";
import { DspsTable } from "./table";

export default function DspsPage() {
  return (
    <Page
      title="DSPs"
      actions={
        <>
          <RangePicker />
          <NewButton resource={DSPS} />
        </>
      }
    >
      <DspsTable />
      <Editor resource={DSPS} blank={BLANK_DSP} rules={{ name: required() }} afterCreating={DSPS.link}>
        <DspFields hasSecret={false} />
      </Editor>
    </Page>
  );
}

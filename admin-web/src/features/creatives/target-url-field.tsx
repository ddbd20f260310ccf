import { MacroUrlField } from "@/kit/form/macro-url-field";

const MACROS =
  "click_id campaign_id creative_id source_id channel subid country language device os browser days token1 token2 token3 token4 token5".split(
    " ",
  );

export function TargetUrlField() {
  return (
    <MacroUrlField
      name="target_url"
      label="Target URL"
      macros={MACROS}
      placeholder="https://offer.example/?click={click_id}"
      hint="Where a click leads. A macro is inserted at the cursor, and filled in for each click."
    />
  );
}

import { Field } from "@/kit/form/field";
import { Input } from "@/kit/ui/input";

const MACROS =
  "click_id campaign_id creative_id source_id channel subid country language device os browser days token1 token2 token3 token4 token5".split(
    " ",
  );

export function TargetUrlField() {
  return (
    <Field<string>
      name="target_url"
      label="Target URL"
      hint="Where a click leads. A macro is inserted at the cursor, and filled in for each click."
    >
      {(control, url, onChange) => {
        function insert(macro: string) {
          const input = document.getElementById(control.id) as HTMLInputElement;
          input.setRangeText(
            `{${macro}}`,
            input.selectionStart ?? url.length,
            input.selectionEnd ?? url.length,
            "end",
          );
          onChange(input.value);
          input.focus();
        }
        return (
          <>
            <Input
              {...control}
              inputMode="url"
              autoComplete="off"
              placeholder="https://offer.example/?click={click_id}"
              value={url}
              onChange={(event) => onChange(event.target.value)}
            />
            <div className="flex flex-wrap gap-1">
              {MACROS.map((macro) => (
                <button
                  key={macro}
                  type="button"
                  // Seventeen more tab stops would slow down those who simply type the macro.
                  tabIndex={-1}
                  className="bg-muted hover:bg-accent hover:text-link h-6 rounded px-1.5 text-xs"
                  onClick={() => insert(macro)}
                >
                  {macro}
                </button>
              ))}
            </div>
          </>
        );
      }}
    </Field>
  );
}

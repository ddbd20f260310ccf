import { Plus, Trash2 } from "lucide-react";
import { useFieldArray, useWatch } from "react-hook-form";
import { Field, FieldGroup, FieldRow } from "@/kit/form/field";
import { PickerField } from "@/kit/form/list-fields";
import { MacroButtons } from "@/kit/form/macro-buttons";
import { LANGUAGES } from "@/kit/pickers/standard-choices";
import { Button, IconButton } from "@/kit/ui/button";
import { Input, Textarea } from "@/kit/ui/input";
import { fillText, TEXT_MACROS, type Worded } from "./macros";

const MAX_VARIANTS = 50;
const FITS = { title: 35, body: 80 };
const graphemes = new Intl.Segmenter();

function Length({ text, fits }: { text: string; fits: number }) {
  const lengths = [true, false].map((known) => [...graphemes.segment(fillText(text, "en", known))].length);
  const length = Math.max(...lengths);
  if (length <= fits) return `${length} characters. About ${fits} fit on a phone.`;
  return (
    <span className="text-warn">
      {length} characters. A phone may cut it off after about {fits}.
    </span>
  );
}

function Words({ path = "", part, label }: { path?: string; part: "title" | "body"; label: string }) {
  const text = (useWatch({ name: path + part }) as string | undefined) ?? "";
  const Box = part === "body" ? Textarea : Input;
  return (
    <Field<string> name={path + part} label={label} hint={<Length text={text} fits={FITS[part]} />}>
      {(control, _, onChange) => (
        <>
          <Box
            {...control}
            dir="auto"
            autoComplete="off"
            value={text}
            onChange={({ target }) => onChange(target.value)}
          />
          {!path && <MacroButtons inputId={control.id} macros={TEXT_MACROS} onChange={onChange} />}
        </>
      )}
    </Field>
  );
}

export function Wording() {
  return (
    <>
      <Words part="title" label="Title" />
      <Words part="body" label="Body" />
    </>
  );
}

export function Variants() {
  const { fields, append, remove } = useFieldArray<Worded, "variants">({ name: "variants" });
  const buttons = useWatch<Worded, "buttons">({ name: "buttons" });
  return (
    <FieldGroup title="Languages">
      <FieldRow>
        <PickerField
          name="language"
          label="The text above is in"
          choices={LANGUAGES}
          hint="It goes to everyone whose language has no variant."
        />
      </FieldRow>
      {fields.map(({ id }, index) => {
        const [path, number] = [`variants.${index}.`, index + 1];
        return (
          <div key={id} className="space-y-3 rounded-md border p-3">
            <div className="grid grid-cols-[1fr_auto] items-start gap-2">
              <PickerField
                name={`${path}language`}
                label={`Language of variant ${number}`}
                choices={LANGUAGES}
              />
              <IconButton
                label={`Remove variant ${number}`}
                icon={Trash2}
                className="mt-6.5"
                onClick={() => remove(index)}
              />
            </div>
            <Words path={path} part="title" label={`Title of variant ${number}`} />
            <Words path={path} part="body" label={`Body of variant ${number}`} />
            {buttons.length > 0 && (
              <ButtonTitles name={`${path}buttons`} label={`Buttons of variant ${number}`} own={buttons} />
            )}
          </div>
        );
      })}
      {fields.length < MAX_VARIANTS && (
        <Button
          size="small"
          icon={Plus}
          onClick={() => append({ language: "", title: "", body: "", buttons: [] })}
        >
          Add a language
        </Button>
      )}
    </FieldGroup>
  );
}

/** Buttons past the last title keep their own. */
function ButtonTitles({ own, ...field }: { name: string; label: string; own: Worded["buttons"] }) {
  return (
    <Field<string[]> {...field}>
      {(control, titles, onChange) => {
        function change(changed: number, title: string) {
          const typed = own.map((_, at) => (at === changed ? title : (titles[at] ?? "")));
          onChange(typed.slice(0, typed.findLastIndex(Boolean) + 1));
        }
        return (
          <div className="flex gap-2">
            {own.map((button, at) => (
              <Input
                key={at}
                {...(at ? { "aria-label": `${field.label}: second` } : control)}
                dir="auto"
                placeholder={button.title}
                value={titles[at] ?? ""}
                onChange={({ target }) => change(at, target.value)}
              />
            ))}
          </div>
        );
      }}
    </Field>
  );
}

interface MacroButtonsProps {
  inputId: string;
  macros: string[];
  onChange: (text: string) => void;
}

/** Each inserts its macro at the input's cursor. What follows a `|` is left out of its label. */
export function MacroButtons({ inputId, macros, onChange }: MacroButtonsProps) {
  function insert(macro: string) {
    const input = document.getElementById(inputId) as HTMLInputElement;
    const end = input.value.length;
    input.setRangeText(`{${macro}}`, input.selectionStart ?? end, input.selectionEnd ?? end, "end");
    onChange(input.value);
    input.focus();
  }
  return (
    <div className="flex flex-wrap gap-1">
      {macros.map((macro) => (
        <button
          key={macro}
          type="button"
          // So many more tab stops would slow down those who simply type the macro.
          tabIndex={-1}
          className="bg-muted hover:bg-accent hover:text-link h-6 rounded px-1.5 text-xs"
          onClick={() => insert(macro)}
        >
          {macro.split("|")[0]}
        </button>
      ))}
    </div>
  );
}

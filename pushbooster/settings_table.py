"""The table of settings in the manual. `python -m pushbooster.settings_table PAGE` brings it up to date."""

import re
import sys
from pathlib import Path

from pydantic.fields import FieldInfo

from core.settings import Settings
from pushbooster.stack.configuration import variable

_HEADER = "| Variable | Default | Meaning |\n|---|---|---|\n"


def with_current_table(page: str) -> str:
    before, _, rest = page.partition(_HEADER)
    rows = "".join(
        f"| `{variable(name)}` | {_default(field)} | {field.description} |\n"
        for name, field in Settings.model_fields.items()
    )
    return before + _HEADER + rows + re.sub(r"\A(\|.*\n)*", "", rest)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.default
    if isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    if isinstance(value, bool):
        value = str(value).lower()
    return "" if value in ("", None) else f"`{value}`"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_current_table(path.read_text()))

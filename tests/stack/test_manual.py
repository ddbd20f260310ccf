from pathlib import Path

from pushbooster.cli import app
from pushbooster.settings_table import with_current_table

PAGE = (Path(__file__).parents[2] / "docs" / "local-stack.md").read_text()


def test_the_manual_has_every_setting_as_it_is_defined():
    assert with_current_table(PAGE) == PAGE, "Run: python -m pushbooster.settings_table docs/local-stack.md"
    assert "| `PUSHBOOSTER_RETRY_DELAYS` | `60,600,3600` |" in PAGE


def test_a_stale_row_of_the_settings_table_is_put_right():
    assert with_current_table(PAGE.replace("`60,600,3600`", "`1`")) == with_current_table(PAGE)


def test_the_manual_has_every_command():
    names = [command.callback.__name__ for command in app.registered_commands]

    assert [name for name in names if f"| `pushbooster {name}" not in PAGE] == []

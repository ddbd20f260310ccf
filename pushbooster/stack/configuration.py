"""Between `PUSHBOOSTER_*` variables and settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from core.settings import Settings
from pushbooster.stack.errors import StackError
from pushbooster.stack.folder import DataFolder, default_folder

PREFIX = "PUSHBOOSTER_"
SEALING_PRIVATE_KEY = "PUSHBOOSTER_SEALING_PRIVATE_KEY"


def variable(setting: str) -> str:
    return PREFIX + setting.upper()


def own_variables() -> dict[str, str]:
    """The settings in this process's environment. An empty variable counts as unset."""
    return {name.upper(): value for name, value in os.environ.items() if value and _is_setting(name)}


def other_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not _is_setting(name)}


def settings_from(variables: Mapping[str, str]) -> Settings:
    given = {name.removeprefix(PREFIX).lower(): value for name, value in variables.items()}
    known: dict[str, Any] = {name: value for name, value in given.items() if name in Settings.model_fields}
    try:
        return Settings(**known, _env_ignore_empty=True)
    except ValidationError as error:
        problems = {
            variable(str(problem["loc"][0]) if problem["loc"] else "*"): problem["msg"].removeprefix(
                "Value error, "
            )
            for problem in error.errors()
        }
        listed = "; ".join(f"{name}: {message}" for name, message in problems.items())
        raise StackError(f"Bad settings. {listed}") from error


def find_settings(data: Path | None) -> Settings:
    """Those of the stack in `data`; without it, the environment's, or else a default stack's."""
    if data:
        return settings_from(DataFolder(data).environment())
    own, folder = own_variables(), default_folder()
    required = {variable(name) for name, field in Settings.model_fields.items() if field.is_required()}
    if required <= own.keys() or (required & own.keys() and not folder.is_running()):
        return settings_from(own)
    return settings_from(folder.environment())


def _is_setting(name: str) -> bool:
    return name.upper().startswith(PREFIX)

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from sqlalchemy import MetaData
from sqlmodel import SQLModel

import models


@cache
def all_tables() -> MetaData:
    """Every table, including those whose modules this process had no other reason to import."""
    for module in iter_modules(models.__path__, "models."):
        import_module(module.name)
    return SQLModel.metadata

"""Prints the admin API's OpenAPI document, from which the web app's client is generated."""

import json
from typing import cast

from api.admin.role import create_role
from core.service.app import create_app
from core.stores import Stores

if __name__ == "__main__":
    # Describing the routes calls none of them.
    no_stores = cast(Stores, None)
    print(json.dumps(create_app("admin", no_stores, [create_role(no_stores)]).openapi()))

"""What the routes that browsers call from publishers' sites have in common."""

from typing import Any, TypeVar

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from pydantic import BaseModel, ValidationError

ModelT = TypeVar("ModelT", bound=BaseModel)


def allow_any_site(app: FastAPI) -> None:
    """No cookie is involved, and each route checks the origin against its source itself."""
    if not any(middleware.cls is CORSMiddleware for middleware in app.user_middleware):  # type: ignore[comparison-overlap]
        app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], max_age=86_400)


def origin_of(request: Request) -> str | None:
    return request.headers.get("origin") or request.headers.get("referer")


async def read_json(request: Request, model: type[ModelT]) -> ModelT:
    """Whatever its content type: a body sent as plain text spares the browser a preflight."""
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        problems = [{**problem, "loc": ("body", *problem["loc"])} for problem in error.errors()]
        raise RequestValidationError(problems) from error


def json_body(model: type[BaseModel]) -> dict[str, Any]:
    """The `openapi_extra` of a route that uses `read_json`."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, dict):
            if "$ref" in node:
                return inline(definitions[node["$ref"].rpartition("/")[2]])
            return {key: inline(value) for key, value in node.items()}
        return [inline(item) for item in node] if isinstance(node, list) else node

    return {"requestBody": {"required": True, "content": {"application/json": {"schema": inline(schema)}}}}

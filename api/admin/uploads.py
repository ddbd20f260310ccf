"""Forms with a file. Routes read them: a declared body is spooled to disk before the caller is known."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, BinaryIO, TypeVar

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.datastructures import UploadFile

from core.errors import Invalid, TooLarge

FieldsT = TypeVar("FieldsT", bound=BaseModel)

# Room for the other fields and the boundaries.
FORM_BYTES = 65_536


def form_description(fields: type[BaseModel]) -> dict[str, Any]:
    """For the route's `openapi_extra`."""
    schema = fields.model_json_schema()
    schema["properties"]["file"] = {"type": "string", "format": "binary"}
    schema["required"] = [*schema.get("required", []), "file"]
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


@asynccontextmanager
async def uploaded(
    request: Request, fields: type[FieldsT], max_bytes: int, advice: str = "Gzip or split it."
) -> AsyncIterator[tuple[FieldsT, str, BinaryIO]]:
    """The fields, and the file's name and content. The file has no name on disk, and goes with the block."""
    if int(request.headers.get("content-length", 0)) > max_bytes + FORM_BYTES:
        raise TooLarge(f"The file is larger than {max_bytes // 2**20:,} MB. {advice}", field="file")
    async with request.form(max_files=1, max_fields=40) as form:
        file = form.get("file")
        if not isinstance(file, UploadFile):
            raise Invalid("Send the file as the field `file` of a multipart form.", field="file")
        try:
            given = fields.model_validate({name: value for name, value in form.items() if name != "file"})
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from error
        yield given, file.filename or "", file.file

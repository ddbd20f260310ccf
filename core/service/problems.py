"""The one shape of an error answer, and the handlers that produce it."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from core.errors import ProductError


class FieldProblem(BaseModel):
    field: str
    message: str


class Problem(BaseModel):
    code: str
    message: str
    fields: list[FieldProblem]


class ErrorAnswer(BaseModel):
    error: Problem


def error_response(
    status: int,
    code: str,
    message: str,
    fields: Sequence[FieldProblem] = (),
    headers: Mapping[str, str] | None = None,
) -> JSONResponse:
    answer = ErrorAnswer(error=Problem(code=code, message=message, fields=list(fields)))
    return JSONResponse(answer.model_dump(), status, headers)


def install_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(ProductError)
    async def product_error(_: Request, error: ProductError) -> JSONResponse:
        headers = {"WWW-Authenticate": "Bearer"} if error.status == 401 else {}
        if error.retry_after:
            headers["Retry-After"] = str(error.retry_after)
        fields = [FieldProblem(field=error.field, message=error.message)] if error.field else []
        return error_response(error.status, error.code, error.message, fields, headers)

    @app.exception_handler(RequestValidationError)
    async def invalid_request(_: Request, error: RequestValidationError) -> JSONResponse:
        fields = [
            FieldProblem(
                field="body"
                if problem["type"] == "json_invalid"
                else ".".join(map(str, problem["loc"][1:] or problem["loc"])),
                message=problem["msg"].removeprefix("Value error, "),
            )
            for problem in error.errors()[:50]
        ]
        message = "; ".join(f"{problem.field}: {problem.message}" for problem in fields)
        return error_response(422, "invalid", message, fields)

    @app.exception_handler(HTTPException)
    async def http_error(_: Request, error: HTTPException) -> JSONResponse:
        code = HTTPStatus(error.status_code).name.lower()
        return error_response(error.status_code, code, error.detail, headers=error.headers)

"""The errors a caller can act on. `core.service.problems` turns them into HTTP answers."""


class ProductError(Exception):
    status = 500
    default_code = "internal_error"

    def __init__(
        self,
        message: str,
        *,
        code: str | None = None,
        field: str | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.default_code
        self.field = field
        self.retry_after = retry_after


class Unauthenticated(ProductError):
    status = 401
    default_code = "unauthenticated"


class Forbidden(ProductError):
    status = 403
    default_code = "forbidden"


class NotFound(ProductError):
    status = 404
    default_code = "not_found"


class Conflict(ProductError):
    status = 409
    default_code = "conflict"


class TooLarge(ProductError):
    status = 413
    default_code = "too_large"


class Invalid(ProductError):
    status = 422
    default_code = "invalid"


class RateLimited(ProductError):
    status = 429
    default_code = "rate_limited"


class Unavailable(ProductError):
    status = 503
    default_code = "unavailable"

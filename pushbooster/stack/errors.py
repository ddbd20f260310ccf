from core.errors import ProductError


class StackError(ProductError):
    """Something the person at the terminal can put right. The message is all they are shown."""

    default_code = "stack_error"

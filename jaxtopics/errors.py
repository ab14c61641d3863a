"""The one exception that means "the input is at fault"."""


class InputError(ValueError):
    """A user's mistake. Its message is one line that names the cause and the remedy."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)

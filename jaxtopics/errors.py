"""The one exception that means "the input is at fault"."""


class InputError(ValueError):
    """A user's mistake. Its message is one line that names the cause and the remedy."""


def require(condition: object, message: str) -> None:
    """Check something that a user supplied.

    Args:
        condition: True if the input is sound.
        message: One line that names the cause and the remedy.

    Raises:
        InputError: If the condition is false.
    """
    if not condition:
        raise InputError(message)

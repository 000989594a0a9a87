"""The one error that users are meant to see, and what they are told of others."""

from numbers import Integral

OUT_OF_MEMORY = "The machine ran out of memory. Use fewer rows or columns, or a smaller k."
FAULT = "knnviz hit a fault of its own. Change a setting or reload; the terminal has the details."


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the way out.

    It is a `ValueError`, so code that catches scikit-learn's errors catches it too.

    Examples
    --------
    >>> import knnviz as kv
    >>> try:
    ...     kv.KNNClassifier(9).fit([[0], [1], [2], [3]], ["a", "a", "b", "b"]).predict([[1]])
    ... except kv.InputError as error:
    ...     print(error)
    k is 9, but there are only 4 training rows. Choose k from 1 to 4.
    """


class ReadError(InputError):
    """A file that cannot be read as it is, but may be once these of its reading options are set."""

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message)
        self.options = options


def require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    """Raise unless `value` is one of `choices`."""
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise InputError(f"{name} is {value!r}. Choose one of {', '.join(map(repr, choices))}.")


def require_whole(name: str, value: object, least: int) -> None:
    """Raise unless `value` is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}. Give a whole number, {least} or more.")

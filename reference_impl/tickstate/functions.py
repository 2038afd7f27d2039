"""The check on every function that a game hands over."""

from functools import partial
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction, isroutine


def require_plain_function(function: object, role: str, error: type[Exception] = TypeError) -> None:
    """Refuse a function whose body a call would not run."""
    if not callable(function):
        raise error(f"{role} must be a function, not {function!r}.")
    while isinstance(function, partial):
        function = function.func
    called = function if isroutine(function) else type(function).__call__
    if iscoroutinefunction(called) or isasyncgenfunction(called):
        raise error(f"{role} is `async`, so it would never run. Give a plain function that starts a task.")
    if isgeneratorfunction(called):
        raise error(f"{role} has a `yield`, so it would never run. Give a plain function.")

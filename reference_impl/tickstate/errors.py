"""The base of the errors that build their own message."""


class PicklableError(Exception):
    """A copy gets the message and the attributes. By default, Python would pass `__init__` the message."""

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).__new__, (type(self), *self.args), vars(self)

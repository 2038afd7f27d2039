"""The errors that the kit shows to its user as a message, without a traceback."""


class KitError(Exception):
    """There can be no verdict. The message names the cause and the next step."""


class BackendError(KitError):
    """The backend cannot be run, or does not speak the protocol."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log

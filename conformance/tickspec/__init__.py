"""A conformance kit for ECS world states and a ticked gameplay FSM."""

__version__: str


def __getattr__(name: str) -> str:
    """The build takes the version from tickstate. Reading it back is too slow to do at every start."""
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib.metadata import version

    return version(__name__)

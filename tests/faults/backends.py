"""Every fault and variant as a backend: `tickspec check tests.faults.backends:NAME`."""

from tests.faults import FAULTS, VARIANTS


def __getattr__(name):
    planted = FAULTS.get(name) or VARIANTS.get(name)
    if planted is None:
        raise AttributeError(
            f"no fault or variant is named {name!r}; see `python -m tests.faults.score --list`"
        )
    return planted.backend

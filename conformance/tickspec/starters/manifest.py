"""What a starter consists of, as its folder and its `starter.toml` say."""

from dataclasses import dataclass, field
from pathlib import Path

from tickspec.errors import KitError

_STARTERS = Path(__file__).parent
_MANIFEST = "starter.toml"


@dataclass(frozen=True)
class Starter:
    name: str
    command: str
    """Gives a verdict when it is run in the new folder."""
    placeholder: str
    """What that verdict is about, until the adapter is changed."""
    change: list[str]
    """The files that have lines marked REPLACE."""
    note: str = ""
    shared: list[str] = field(default_factory=list)
    """Files or folders of other starters, as `STARTER/PATH`. Each is written to `PATH`."""
    only_if_missing: list[str] = field(default_factory=list)
    """Files that a user's project may have already. Theirs is then kept, and the rest is written."""

    def files(self) -> dict[Path, Path]:
        """The source of each file, by its path in the new folder. A starter's own replaces a shared one."""
        sources = {}
        for entry in map(Path, [*self.shared, self.name]):
            start = _STARTERS / entry
            for source in start.rglob("*") if start.is_dir() else [start]:
                path = source.relative_to(_STARTERS / entry.parts[0])
                if not source.is_dir() and path.name != _MANIFEST and "__pycache__" not in path.parts:
                    sources[path] = source
        return dict(sorted(sources.items()))


def starter_names() -> list[str]:
    return sorted(manifest.parent.name for manifest in _STARTERS.glob(f"*/{_MANIFEST}"))


def load_starter(name: str) -> Starter:
    import tomllib  # Not at the top: every command imports this module, for the names.

    if name not in starter_names():
        raise KitError(f"There is no starter named {name!r}. Choose from: {', '.join(starter_names())}.")
    return Starter(name, **tomllib.loads((_STARTERS / name / _MANIFEST).read_text(encoding="utf-8")))

"""The code in the guide."""

import re
from pathlib import Path

GUIDE = Path(__file__).parents[2] / "docs" / "tickstate.md"


def guide_code():
    """All the Python blocks as one program, with each line at its number in the guide."""
    parts = re.split(r"^```python(\n.*?)^```$", GUIDE.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    return "".join(part if place % 2 else "\n" * part.count("\n") for place, part in enumerate(parts))

import sys
from io import TextIOWrapper
from typing import cast

from tickstate.dev.cli import main

# Redirected output may have an encoding that lacks a character in a state's name.
cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
sys.exit(main())

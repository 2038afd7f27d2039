import sys

from tickstate.dev.cli import main

sys.exit(main())

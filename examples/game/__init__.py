"""Night Shift: a small stealth game on both of tickstate's systems. Run it with `python -m examples.game`."""

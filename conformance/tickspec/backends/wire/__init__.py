"""The messages as bytes: numbering them, reading them, and saying what is wrong with one."""

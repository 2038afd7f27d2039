"""Reports, rules and comparisons in the terminal."""

"""The specification, reports and comparisons as pages."""

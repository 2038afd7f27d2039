"""The specification, as Gherkin. This file lets `importlib.resources` find it."""

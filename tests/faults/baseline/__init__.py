"""A plain implementation of both systems that keeps every rule, cut into small methods to override."""

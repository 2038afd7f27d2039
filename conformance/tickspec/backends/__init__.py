"""Ways to reach an implementation, and the adapters that come with the kit."""

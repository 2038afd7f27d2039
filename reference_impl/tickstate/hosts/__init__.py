"""The state layer on other ECS libraries. Each module needs its library, which is an optional extra."""

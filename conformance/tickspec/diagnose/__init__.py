"""From a failure to its cause: the rule to blame, groups of failures, and hints about adapters."""

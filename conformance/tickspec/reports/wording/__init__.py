"""What every form of a report says, whatever shows it."""

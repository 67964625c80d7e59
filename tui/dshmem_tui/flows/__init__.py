"""What each command does: a few questions to the person, then one call of Memory."""

"""Reading short facts closely enough to tell a repeat from a correction."""

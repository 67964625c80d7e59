"""Findings about what is stored. Nothing here changes memory unless a person asks."""

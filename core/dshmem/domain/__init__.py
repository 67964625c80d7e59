"""The types that everything shares. Nothing here does I/O."""

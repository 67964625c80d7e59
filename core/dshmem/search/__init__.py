"""Finding sections, entries and notes, by words and by meaning."""

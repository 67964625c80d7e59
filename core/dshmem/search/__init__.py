"""Finding notes: terms, ranking and snippets."""

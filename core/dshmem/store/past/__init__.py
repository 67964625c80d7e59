"""The past of an item, followed through renames, moves and merges."""

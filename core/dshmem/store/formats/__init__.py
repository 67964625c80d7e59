"""The text of each kind of file, to records and back."""

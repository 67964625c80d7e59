"""Importing from and exporting to other formats, one module each."""

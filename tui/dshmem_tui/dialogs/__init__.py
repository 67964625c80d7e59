"""Boxes over the main screen that ask for something."""

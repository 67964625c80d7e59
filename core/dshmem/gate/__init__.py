"""The one path that every change takes."""

"""Plain-text views that several front ends share."""

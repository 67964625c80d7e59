"""Brings a home that release 0.1.0 wrote up to the current formats. Loaded only for that."""

"""Brings a home that release 0.1.0 wrote up to the current formats. Loaded only for that.

Each part is durable in its new place before it leaves the old one, so a crash at any point is
finished by the next process. Moving needs the store's lock, which 0.1.0 takes too.
"""

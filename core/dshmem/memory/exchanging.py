"""What front ends know of import and export. It is slow to load, so they import it on use."""

from dshmem.exchange.exporting import ADAPTERS, as_one_text
from dshmem.exchange.finding import Found, find_imports
from dshmem.exchange.formats import entries_in, read_json, unknown_format
from dshmem.exchange.memento import read_entries
from dshmem.exchange.payloads import MAX_DATA_BYTES, json_text, parse_json, read_text
from dshmem.exchange.plan import Fate, Imported, ImportPlan, PlannedItem

__all__ = [
    "ADAPTERS",
    "MAX_DATA_BYTES",
    "Fate",
    "Found",
    "ImportPlan",
    "Imported",
    "PlannedItem",
    "as_one_text",
    "entries_in",
    "find_imports",
    "json_text",
    "parse_json",
    "read_entries",
    "read_json",
    "read_text",
    "unknown_format",
]

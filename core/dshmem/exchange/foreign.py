"""Names the formats that people try to import and that dshmem does not read."""

from pathlib import Path

from dshmem.domain.import_formats import Format
from dshmem.errors import DshmemError
from dshmem.exchange.payloads import bad_payload

_BY_SUFFIX = {
    ".csv": "CSV",
    ".tsv": "TSV",
    ".yaml": "YAML",
    ".yml": "YAML",
    ".toml": "TOML",
    ".xml": "XML",
    ".html": "HTML",
    ".pdf": "PDF",
    ".rtf": "RTF",
    ".org": "Org",
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".doc": "Word",
    ".docx": "Word",
    ".xlsx": "Excel",
    ".enex": "Evernote",
    ".parquet": "Parquet",
    ".zip": "ZIP",
    ".tar": "tar",
    ".gz": "gzip",
    ".tgz": "gzip",
}
# A key that the first record of each has.
_CONVERSATIONS = {
    "mapping": "ChatGPT",
    "chat_messages": "Claude",
    "projectHash": "Gemini CLI",
    "sessionId": "Claude Code",
    "leafUuid": "Claude Code",
}


def unread_format(where: object, name: str) -> DshmemError:
    return bad_payload("exchange.other_format", where, name=name, known=", ".join(Format))


def unread_schema(where: object, name: str) -> DshmemError:
    """For JSON or SQLite, which dshmem reads, as some other program fills it."""
    return bad_payload("exchange.other_schema", where, name=name, known=", ".join(Format))


def refuse_by_suffix(file: Path) -> None:
    if name := _BY_SUFFIX.get(file.suffix.lower()):
        raise unread_format(file, name)


def unread_json(where: object, first: object, name: str) -> DshmemError:
    """`first` is the file's first value, and `name` what to call it if nothing more is known."""
    record = first[0] if isinstance(first, list) and first else first
    if isinstance(record, dict):
        if record.get("type") == "session_meta":
            return bad_payload("exchange.conversations", where, name="Codex")
        for key, product in _CONVERSATIONS.items():
            if key in record:
                return bad_payload("exchange.conversations", where, name=product)
    return unread_schema(where, name)

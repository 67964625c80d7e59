"""Bytes to text and back, and the characters that a person cannot see."""

import codecs
import re
import unicodedata
from hashlib import blake2b

import webencodings

from dshmem.errors import unreadable

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ACCENTS = re.compile("[\u0300-\u036f]+")

# Joiners and direction marks are ordinary beside these: Hebrew to Khmer, symbols, emoji.
_JOINED = "\u0590-\u18af\u2190-\u2bff\ufb1d-\ufdff\ufe0f\ufe70-\ufefc\U0001f000-\U0001faff"
_SUSPECT = re.compile(
    "\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"  # a regional flag, matched to be skipped
    "|[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u2028-\u202e"
    "\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e0fff]"
)
_ORDINARY = (
    "\U0001f3f4"
    f"|(?<=[{_JOINED}])[\u061c\u200c-\u200f]"
    f"|(?<![\u061c\u200c-\u200f])[\u061c\u200e\u200f][{_JOINED}]"
    "|(?<=[#*0-9\xa9\xae\u2030-\u205e\u2070-\ufdff\U0001f000-\U0001faff])[\ufe00-\ufe0f]"
)


def decode(data: bytes, path: str) -> str:
    """UTF-8 unless a BOM says otherwise, with every line end as a line feed."""
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        raise unreadable("error.not_utf8", path=path) from None
    if "\0" in text:
        raise unreadable("error.not_utf8", path=path)
    return line_feeds(text)


def line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encode(text: str, like: bytes | None) -> bytes:
    """Encode an edited text with the encoding, BOM and line ends of the file that it came from."""
    if not like:
        return text.encode()
    old, encoding = webencodings.decode(like, "utf-8", errors="strict")
    if "\r" in old:
        text = _with_line_ends(text, _LINE.findall(old))
    marked = like.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    data: bytes = encoding.codec_info.encode("\ufeff" * marked + text)[0]
    return data


def _with_line_ends(text: str, old: list[str]) -> str:
    ends = [line[len(line.rstrip("\r\n")) :] for line in old]
    usual = max(("\r\n", "\r", "\n"), key=ends.count)
    if set(ends) <= {usual, ""}:
        return text.replace("\n", usual)
    from difflib import SequenceMatcher

    plain = _LINE.findall(text)
    lines = [line.replace("\n", usual) for line in plain]
    matcher = SequenceMatcher(None, list(map(line_feeds, old)), plain)
    for old_at, new_at, size in matcher.get_matching_blocks():
        lines[new_at : new_at + size] = old[old_at : old_at + size]
    return "".join(lines)


def fold(text: str) -> str:
    """The form in which texts are compared: no case, no accents, no full-width forms."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def trim(text: str) -> str:
    """Drop blank lines above and white space below, keeping the first line's indent."""
    text = text.rstrip()
    blank = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, blank) + 1 :]


def one_line(text: str, limit: int | None = None) -> str:
    if limit is None:
        return " ".join(text.split())
    flat = " ".join(text[: limit * 4].split())
    return flat if len(flat) <= limit and len(text) <= limit * 4 else flat[: limit - 1] + "…"


def _is_ordinary(suspect: re.Match[str]) -> bool:
    return bool(re.compile(_ORDINARY).match(suspect.string, suspect.start()))


def has_hidden(text: str) -> bool:
    return any(not _is_ordinary(found) for found in _SUSPECT.finditer(text))


def visible(text: str) -> str:
    """Replace each character that could hide or reorder text with a symbol that names it."""

    def symbol(found: re.Match[str]) -> str:
        if _is_ordinary(found):
            return found[0]
        code = ord(found[0])
        return chr(0x2400 + code) if code < 0x20 else f"‹U+{code:04X}›"

    return _SUSPECT.sub(symbol, text)


def truth(word: str) -> bool | None:
    word = word.lower()
    if word in ("true", "yes", "on", "1", "是"):
        return True
    return False if word in ("false", "no", "off", "0", "否") else None


def indented(text: str) -> str:
    return text.replace("\n", "\n  ")

"""What tidy finds, and what a person can do about it."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from dshmem.domain import times
from dshmem.domain.diff import CharRange
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind, Layer
from dshmem.domain.place import Place
from dshmem.domain.text import digest, one_line
from dshmem.domain.usage import Usage
from dshmem.errors import Json
from dshmem.words import Say

ARCHIVED = "archived"  # the tag of a note that was put away, which tidy then leaves alone

_QUOTED_CHARS = 100


class FindingKind(StrEnum):
    """The most pressing first."""

    DUPLICATE = "duplicate"
    OVERLAP = "overlap"
    DEAD_PATH = "dead-path"
    ORPHANED = "orphaned"
    UNUSED = "unused"
    LARGE = "large"  # never found, but a person can treat what fills a layer like a finding


class Remedy(StrEnum):
    KEEP_FIRST = auto()
    KEEP_SECOND = auto()
    FOLLOW_RENAME = auto()
    REWRITE = auto()  # merges a pair
    ARCHIVE = auto()
    DELETE = auto()
    ACCEPT = auto()


class Part(NamedTuple):
    """An entry, a note or one line of a section, as it was when it was looked at."""

    kind: Kind
    id: str
    text: str  # of a note, only its title and perhaps a passage
    version: str  # the digest of the whole text, or of the line
    layer: Layer | None = None
    place: Place = Place()
    updated: int = 0
    marks: tuple[CharRange, ...] = ()
    is_local: bool = False  # it is kept to this machine

    def where(self, say: Say) -> str:
        title = self.id if self.kind is Kind.CORE else ""
        return Item(self.kind, self.id, "", "", title, (), self.layer, self.place).where(say)

    @property
    def excerpt(self) -> str:
        return one_line(self.text.lstrip("-* "), _QUOTED_CHARS)


class Missing(NamedTuple):
    """A path or a script that is cited, and is not in the project."""

    cited: str
    renamed_to: str = ""

    def line(self, say: Say) -> str:
        if self.renamed_to:
            return say("tidy.renamed", cited=self.cited, to=self.renamed_to)
        return say("tidy.missing", cited=self.cited)


class Finding(NamedTuple):
    kind: FindingKind
    parts: tuple[Part, ...]  # a pair has the older first
    missing: tuple[Missing, ...] = ()
    idle_since: int = 0

    @property
    def key(self) -> str:
        """The same for as long as nothing that it is about has changed."""
        about = sorted(f"{part.id}\n{part.version}" for part in self.parts)
        subject = FindingKind.OVERLAP if self.is_pair else self.kind  # words may judge otherwise
        return digest("\n".join([subject, *about, *(one.cited for one in self.missing)]))

    @property
    def is_pair(self) -> bool:
        return self.kind in (FindingKind.DUPLICATE, FindingKind.OVERLAP)

    @property
    def remedies(self) -> list[Remedy]:
        offered = {
            Remedy.KEEP_FIRST: self.is_pair,
            Remedy.KEEP_SECOND: self.is_pair,
            Remedy.FOLLOW_RENAME: any(one.renamed_to for one in self.missing),
            Remedy.REWRITE: self.kind is not FindingKind.ORPHANED,
            Remedy.ARCHIVE: any(part.kind is not Kind.NOTES for part in self.parts),
            Remedy.DELETE: not self.is_pair,
            Remedy.ACCEPT: self.kind is not FindingKind.LARGE,
        }
        return [remedy for remedy, applies in offered.items() if applies]

    @property
    def further(self) -> list[Part]:
        """Those of a pair that reach sessions which the other does not."""
        if not self.is_pair:
            return []
        pairs = (self.parts, self.parts[::-1])
        return [part for part, other in pairs if not other.place.covers(part.place)]

    @property
    def merged_into(self) -> Part:
        """A note has room for both texts. Otherwise the newer, unless the older reaches further.

        What is kept to this machine never goes into the page, which cannot be.
        """
        return max(
            self.parts[::-1], key=lambda p: (p.kind is Kind.NOTES, p.is_local, p in self.further)
        )

    @property
    def to_archive(self) -> Part:
        """Of a pair: the older, unless that is in the archive already or reaches further."""
        return min(self.parts, key=lambda part: (part.kind is Kind.NOTES, part in self.further))

    def reason(self, say: Say) -> str:
        first = self.parts[0]
        match self.kind:
            case FindingKind.DEAD_PATH:
                return "; ".join(one.line(say) for one in self.missing)
            case FindingKind.LARGE:
                return say("tidy.why_large")
            case FindingKind.UNUSED:
                return say("tidy.why_unused", since=times.local(self.idle_since))
            case FindingKind.ORPHANED:
                notes = sum(part.kind is Kind.NOTES for part in self.parts)
                return say(
                    "tidy.why_orphaned",
                    folder=first.place.workspace,
                    entries=len(self.parts) - notes,
                    notes=notes,
                ) + (say("tidy.clone", origin=first.place.origin) if first.place.origin else "")
        return say(f"tidy.why_{self.kind}", one=first.excerpt, other=self.parts[1].excerpt)

    def advice(self, say: Say) -> str:
        """The reason, for where the parts are shown beside it."""
        if not self.is_pair:
            return self.reason(say)
        first, second = (part in self.further for part in self.parts)
        sentences = [say(f"tidy.advice_{self.kind}")]
        sentences += [say("tidy.first_reaches_further")] if first else []
        sentences += [say("tidy.second_reaches_further")] if second else []
        return " ".join(sentences)

    def to_json(self, say: Say) -> Json:
        ids = list(dict.fromkeys(part.id for part in self.parts))
        return {"kind": self.kind, "ids": ids, "reason": self.reason(say)}


class FullLayer(NamedTuple):
    """A layer, or the page, with little room left."""

    usage: Usage
    parts: Sequence[Part]  # largest first
    freeable: int  # characters, if every finding were settled by removing something

    def line(self, say: Say) -> str:
        usage = self.usage
        return say(
            "tidy.full",
            where=say(f"common.{usage.target}"),
            used=usage.used,
            limit=usage.limit,
            freeable=self.freeable,
        )


class TidyReport(NamedTuple):
    findings: Sequence[Finding] = ()
    full: Sequence[FullLayer] = ()
    by_meaning: bool = True  # False if anything was compared by words only


class TidyTask(NamedTuple):
    findings: int
    text: str  # for the model; empty if there is nothing to do

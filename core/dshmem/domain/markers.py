"""How a forget reaches other machines: as digests, by which each finds its own copy."""

from msgspec import Struct
from msgspec.structs import replace

from dshmem.domain import times
from dshmem.domain.files import TOP_FILES
from dshmem.domain.frontmatter import Document
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind
from dshmem.domain.parts import Part, templates, text_of
from dshmem.domain.screening import masked_under
from dshmem.domain.text import decode, digest, one_line


class Marker(Struct, frozen=True, omit_defaults=True):
    """A name can be used again, so it counts only where both machines had synced that part."""

    id: str
    names: frozenset[str] = frozenset()  # every one that the item has had
    synced: frozenset[str] = frozenset()  # those under which the remote had it
    spared: frozenset[str] = frozenset()  # those that another section has taken since
    versions: frozenset[str] = frozenset()
    dated: bool = False  # each of its files said when it was created
    # These two never leave the machine that forgot. By them it knows the same fact from another.
    facts: frozenset[str] | None = None
    made: int = 0

    @property
    def as_sent(self) -> "Marker":
        return replace(self, facts=None, made=0)

    def is_for_twin(self, item: Item, data: bytes) -> bool:
        """Whether another machine saved the same fact by itself, before it was forgotten here."""
        if not self.facts or fact_of(item) not in self.facts:
            return False
        created = times.parse(created_of(Part(item.path), data))
        return created is not None and created <= self.made

    def covers(self, part: Part, data: bytes) -> bool:
        """Whether a part that the remote has, or had, is the forgotten item."""
        if name_of(part) in self.synced and not self.rules_out(part, data):
            return True
        return self.knows(part, data)

    def knows(self, part: Part, data: bytes) -> bool:
        return name_of(part) in self.names and version_of(part, data) in self.versions

    def rules_out(self, part: Part, data: bytes) -> bool:
        """Whether a file is of another item, which has been given the same id."""
        return self.dated and bool(created_of(part, data)) and not self.knows(part, data)


def fact_of(item: Item) -> str:
    """The same for the entries, or the notes, that two machines have saved of one fact."""
    place = item.place
    project = place.origin or place.first_commit or place.workspace
    text = one_line(item.text) if item.kind is Kind.ENTRY else item.text
    return digest("\0".join((item.target, project, place.preset, item.title, text)))


def name_of(part: Part) -> str:
    return digest("\n".join(part))


def version_of(part: Part, data: bytes) -> str | None:
    """None for a text that any machine may have by itself."""
    if created := created_of(part, data):
        return digest(f"{part.path}\n{created}")
    text = text_of(part, data)
    if not text or data in templates():
        return None
    # Masked, or a secret that was never sent could be guessed from its digest.
    return digest("\n".join([*part, masked_under(part.section, text)]))


def created_of(part: Part, data: bytes) -> str:
    """Tells apart two notes that were given one id."""
    return "" if part.path in TOP_FILES else Document(decode(data, part.path)).get("created")

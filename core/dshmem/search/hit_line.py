"""A hit in one line, as lists show it to a model and to a person."""

from dshmem.domain.kinds import HitKind
from dshmem.domain.note_line import note_line
from dshmem.domain.text import one_line
from dshmem.search.results import Hit
from dshmem.words import Say


def hit_line(hit: Hit, say: Say, *, foreign: bool) -> str:
    if hit.info:
        parts = [note_line(hit.info, say, foreign=foreign, dated=True)]
    elif hit.kind is HitKind.SECTION:
        parts = [f"- [{one_line(hit.id)}] ({say('meaning.section')})"]
    else:
        parts = [f"- [{hit.id}] ({say('meaning.entry', layer=hit.item.layer)})"]
        parts += [say("model.from_project", name=hit.place.name)] * foreign
    return " ".join(parts + [say("meaning.alone")] * hit.by_meaning)

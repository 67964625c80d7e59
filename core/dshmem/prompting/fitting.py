"""Fits the block into what a host takes. No entry or section is cut, and the rest is named."""

from collections import Counter

from dshmem.domain.clients import BLOCK_URI
from dshmem.domain.kinds import Layer
from dshmem.domain.room import Room
from dshmem.domain.sessions import Block
from dshmem.domain.text import indented
from dshmem.prompting.block import NOTE_FACT, SECTION_FACT
from dshmem.words import Say

_CORE, _PERSONA, _NOTES = "core", "persona", "notes"
# What the user asked for comes before what an agent found out.
_BY_NEED = (
    Layer.USER_PROJECT,
    Layer.USER_EVERYWHERE,
    _CORE,
    Layer.AGENT_PROJECT,
    _PERSONA,
    Layer.AGENT_EVERYWHERE,
    _NOTES,
)


def policy_first(block: Block) -> Block:
    first = {name: text for name, text in block.parts.items() if name == "policy"}
    return block._replace(parts=first | block.parts)


def fitted(block: Block, room: Room, say: Say) -> str:
    if room.holds(block.text):
        return block.text
    pieces = {name: _pieces(block, name) for name in _BY_NEED if name in block.parts}
    kept = {name: text for name, text in block.parts.items() if name not in pieces}
    left_out = Counter({name: len(lines) or 1 for name, lines in pieces.items()})
    room = room.beside(*kept.values(), _notice(left_out, say))
    for name, lines in pieces.items():
        if room.holds(block.parts[name]):
            kept[name], left_out[name] = block.parts[name], 0
        else:
            some = [say("clients.part_of", where=_where(name, say))]
            for line in lines:
                if room.holds("\n".join([*some, line])):
                    some.append(line)
            if len(some) > 1:
                kept[name], left_out[name] = "\n".join(some), len(lines) - len(some) + 1
        room = room.beside(kept.get(name, ""))
    texts = [kept[name] for name in block.parts if name in kept]
    return "\n\n".join([*texts, _notice(left_out, say)] if left_out.total() else texts)


def _pieces(block: Block, name: str) -> list[str]:
    """What a part can be divided into."""
    facts = block.facts.items()
    if name == _CORE:
        return [
            f"### {fact.where}\n{fact.text}" for key, fact in facts if key.startswith(SECTION_FACT)
        ]
    if name == _NOTES:
        return [fact.text for key, fact in facts if key.startswith(NOTE_FACT)]
    entries = (fact for key, fact in facts if key.startswith("entry:") and fact.where == name)
    return [f"- {indented(fact.text)}" for fact in entries]


def _where(name: str, say: Say) -> str:
    return say(f"clients.part_{name}") if name in (_CORE, _PERSONA, _NOTES) else name


def _notice(left_out: Counter[str], say: Say) -> str:
    counts = [f"{_where(name, say)} ({count})" for name, count in left_out.items() if count]
    return say("clients.left_out", what=", ".join(counts), id=BLOCK_URI)

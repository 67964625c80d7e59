"""How much of what was planted tidy finds, and how long it and a card take."""

from dshmem import Memory
from dshmem.domain.intent import Intent
from dshmem.domain.kinds import Layer
from dshmem.domain.moves import title_for
from dshmem.domain.place import Place
from dshmem.domain.steps import AddEntry, AddNote
from dshmem.store.ledger.erase import TIDY_DIGEST
from dshmem.system.projects import locate
from tests.bench.model import _embedded
from tests.bench.relations import fact_rows, open_store
from tests.bench.timing import median, p95, report, timed
from tests.support.helpers import Agent, until, write_note

_ROUNDS = 4  # so that each fact is planted once with each of its variants


def _as_entry(text):
    return AddEntry(Layer.AGENT_EVERYWHERE, Place(), text)


def _as_note(text):
    return AddNote(title_for(text), text)


def _round(memory, rows, number, step_for):
    """Every fact is stored, and half of them a second time. Gives the planted, found and right."""
    planted = rows[number % 2 :: 2]
    subject = {row[0]: row[0] for row in rows}
    subject |= {row[1 + (at + number) % 4]: row[0] for at, row in enumerate(planted)}
    memory.as_person().apply(Intent.of(*map(step_for, subject)))
    pairs = [one for one in memory.tidy(locate(), patience=60).findings if one.is_pair]
    subjects = [{subject[memory.whole_text(part)] for part in one.parts} for one in pairs]
    return len(planted), len(pairs), sum(len(one) == 1 for one in subjects)


def figures(model, homes, held_out=True):
    rows = fact_rows(held_out)
    print(f"\n{'Tidy: planted pairs found / findings right':<46}          words        meaning")
    for name, step_for in (("entries", _as_entry), ("notes", _as_note)):
        columns = ""
        for used in (None, model):
            counts = []
            for number in range(_ROUNDS):
                with open_store(homes / f"{name}-{bool(used)}-{number}", used) as memory:
                    counts.append(_round(memory, rows, number, step_for))
            planted, found, right = map(sum, zip(*counts, strict=True))
            columns += f"{right / planted:>9.0%} /{right / found:>4.0%}"
        print(f"  {f'own, as {name}':<38}{planted:>6}{columns}", flush=True)


def speed(bench):
    judged, here = bench.size >= 10_000, locate()
    with _embedded(bench):
        with Memory(bench.home) as memory:
            memory.search("load")
            memory._store.ledger.put(TIDY_DIGEST, None)  # a TUI of another part may have looked
            first = timed(memory.tidy, here)
        with Memory(bench.home) as memory:
            memory.watch()
            until(lambda: memory.search("load").used_meaning)
            later = timed(memory.tidy, here)
            note = write_note(bench.root, "tidy-bench", "One more", "It is new.")
            until(lambda: memory.search("tidy-bench One more", 1).hits[0].id == "tidy-bench")
            changed = timed(memory.tidy, here)
            note.unlink()
            # Another writes, so that each text is new to the one that shows its card.
            with Memory(bench.home) as writer:
                cards, person = [], writer.as_person()
                for row in fact_rows():
                    cards.append(timed(memory.card, Agent(writer).add(row[1]).request))
                person.decide_all(writer.pending(), approve=False)
    report("tidy, the first time", first, at_most=2000 if judged else None)
    report("tidy, in a later process", later)
    report("tidy, after one more note", changed)
    report("a card with its similar items, median", median(cards), at_most=20 if judged else None)
    report("a card, 95th percentile", p95(cards))

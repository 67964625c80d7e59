"""A later look finds the pairs that a first one would, and reads again only what has changed."""

import random

import psutil
import pytest

from dshmem import Memory
from dshmem.domain.intent import Intent, remove
from dshmem.domain.kinds import Layer
from dshmem.domain.place import Place
from dshmem.domain.steps import AddEntry, AddNote
from dshmem.search.facts.reading import read_fact
from dshmem.store.ledger.erase import TIDY_DIGEST
from dshmem.system.projects import locate
from dshmem.tidy import survey

PAIRS = [
    ("Logs are kept for 30 days", "Logs are kept for 90 days"),
    ("The dev server listens on port 3000", "The dev server listens on port 4000"),
    ("用户住在杭州", "用户住在深圳"),
    ("Reply in Chinese", "Please reply in Chinese."),
    ("Background jobs use Temporal", "Background jobs use Celery"),
    ("金额以分为单位存储", "金额以元为单位存储"),
]


def add(memory, text, *, as_note):
    step = AddNote(text, text) if as_note else AddEntry(Layer.AGENT_EVERYWHERE, Place(), text)
    return memory.as_person().apply(Intent.of(step)).row.item


def look(home, *, afresh=False):
    """As a new process would."""
    read_fact.cache_clear()
    with Memory(home) as memory:
        if afresh:
            memory._store.ledger.put(TIDY_DIGEST, None)
        findings = memory.tidy(locate(), patience=60).findings
        return {(finding.kind, frozenset(finding.parts)) for finding in findings}


@pytest.mark.parametrize("by_meaning", [False, True])
def test_later_looks_agree_with_a_first_one(memory, home, request, by_meaning):
    if by_meaning:
        request.getfixturevalue("with_model")
    chance, stored, seen = random.Random(1), {}, set()
    for _ in range(7):
        for text in chance.sample([text for pair in PAIRS for text in pair], 7):
            if text in stored:
                memory.as_person().apply(Intent.of(*remove([memory.item(stored.pop(text))])))
            else:
                stored[text] = add(memory, text, as_note=chance.random() < 0.5)
        later = look(home)
        assert later == look(home, afresh=True)
        assert len(later) == sum(set(pair) <= stored.keys() for pair in PAIRS)
        seen |= later
    assert len(seen) >= len(PAIRS)


@pytest.mark.parametrize("by_meaning", [False, True])
def test_what_has_not_changed_is_not_read_again(memory, home, request, by_meaning):
    if by_meaning:
        request.getfixturevalue("with_model")
    for number, text in enumerate(text for pair in PAIRS for text in pair):
        add(memory, text, as_note=number % 3 == 0)
    first = look(home)
    assert read_fact.cache_info().misses
    memory.as_person().apply(Intent.of(AddNote("Archived", "Put away", ("archived",))))
    assert look(home) == first
    assert not read_fact.cache_info().misses


def test_stored_facts_need_no_model_once_they_are_embedded(with_model, memory, home):
    for text in ("用户弹钢琴", "The user plays the piano"):
        add(memory, text, as_note=False)
    memory.embed()
    before = psutil.Process().children()
    with Memory(home) as again:
        report = again.tidy(locate())
        assert psutil.Process().children() == before
    assert (report.by_meaning, len(report.findings)) == (True, 1)


def test_an_entry_may_go_during_a_look(with_model, memory, home, monkeypatch):
    first, _ = (add(memory, text, as_note=False) for text in PAIRS[0])
    assert look(home)
    short_parts = survey.short_parts

    def after_a_removal(store):
        memory.as_person().apply(Intent.of(*remove([memory.item(first)])))
        return short_parts(store)

    monkeypatch.setattr(survey, "short_parts", after_a_removal)
    assert not look(home)

"""How well search and recall choose, on the project's model-labelled sets and on public ones."""

import random
from collections import Counter
from contextlib import contextmanager

from dshmem import Memory
from dshmem.domain.place import Place
from dshmem.domain.recall import Certainty
from dshmem.domain.records import NoteInfo
from dshmem.search.meaning.documents import Document
from dshmem.search.meaning.model import NO_MODEL
from dshmem.store.formats.notes import render_note
from tests.bench import corpus, labelled
from tests.bench.labelled import Labelled
from tests.support.helpers import configure

TOP = 8
HELD_OUT = 1  # which half of a set; the recall rule was fitted on the other
PUBLIC_SETS = """any of locomo10.json (snap-research/locomo), xquad.en.json and xquad.zh.json
(google-deepmind/xquad), cmrc2018_dev.json (ymcui/cmrc2018, SQuAD style), cosqa-dev.json
(Jun-jie-Huang/CoCLR) and sde-bench/ (vectorize-io/sde-bench)"""


class Store:
    """The documents as notes of a real store, with the search and the recall that users get."""

    def __init__(self, memory, model):
        self._memory, self._model = memory, model

    def search(self, text, *, meaning):
        return [hit.id for hit in self._memory.search(text, TOP, meaning=meaning, wait=False).hits]

    def recall(self, text):
        found = self._memory._parts.retrieval.recall(text, Place(), wait=None)
        return {recollection.note.id: recollection.certainty for recollection in found}

    def use_model(self, wanted):
        configure(self._memory, f"search:\n  model: '{self._model.folder if wanted else NO_MODEL}'")
        self._memory.settings()


class Run:
    def __init__(self, model, homes):
        self._model, self._homes = model, homes

    @contextmanager
    def _store(self, documents, name):
        with Memory(self._homes / name) as memory:
            for document in documents:
                info = NoteInfo(
                    document.id,
                    "",
                    document.title or "·",
                    document.tags,
                    1,
                    1,
                    Place(),
                    "",
                    document.hints,
                )
                (memory.root / f"notes/{document.id}.md").write_text(
                    render_note(info, document.text), encoding="utf-8"
                )
            store = Store(memory, self._model)
            store.use_model(True)
            memory.embed()
            yield store

    def search(self, name, sets):
        counts = Counter()
        for at, (documents, questions) in enumerate(sets):
            with self._store(documents, f"{name} {at}") as store:
                for text, answers in questions:
                    counts["asked"] += 1
                    for meaning in (False, True):
                        hits = store.search(text, meaning=meaning)
                        counts[meaning] += bool(answers.intersection(hits)) if answers else not hits
        words, fused = (counts[meaning] / counts["asked"] for meaning in (False, True))
        print(f"  {name:<52}{counts['asked']:>6}{words:>9.1%}{fused:>9.1%}", flush=True)

    def recall(self, name, stores, groups):
        """A message that needs a note is put only to the store that holds it."""
        counts = {group: Counter() for group in groups}
        for at, documents in enumerate(stores):
            ids = {document.id for document in documents}
            with self._store(documents, f"{name} {at}") as store:
                for meaning in (True, False):
                    store.use_model(meaning)
                    for group, questions in groups.items():
                        for text, answers in questions:
                            if not answers or answers & ids:
                                counts[group] += _outcomes(store.recall(text), answers, meaning)
        for group, count in counts.items():
            figures = "".join(
                f"{count[meaning, 'text'] / count['asked']:>9.0%} /{count[meaning, 'any'] / count['asked']:>4.0%}"
                for meaning in (False, True)
            )
            print(f"  {f'{name}: {group}':<52}{count['asked']:>6}{figures}", flush=True)


def _outcomes(found, answers, meaning):
    counted = [certainty for name, certainty in found.items() if name in answers or not answers]
    return Counter(
        {
            "asked": int(meaning),
            (meaning, "text"): int(Certainty.SURE in counted),
            (meaning, "any"): int(bool(counted)),
        }
    )


def _generated(count):
    notes = corpus.generate(count, 2027)
    return [Document(f"generated-{at}", note.title, note.body) for at, note in enumerate(notes)]


def _split(documents, size):
    mixed = random.Random(2027).sample(documents, len(documents))
    return [mixed[start : start + size] for start in range(0, len(mixed) - size + 1, size)]


def search_figures(run, folder):
    print(f"\n{f'Right note in the top {TOP}':<54} asked    words  meaning")
    own = labelled.own_notes()
    run.search("own, keywords", [Labelled(own, labelled.own_queries())])
    run.search("own, messages", [Labelled(own, labelled.own_needing())])
    if (file := folder / "locomo10.json").exists():
        run.search("LoCoMo observations", labelled.locomo(file, turns=False))
        run.search("LoCoMo turns", labelled.locomo(file, turns=True))
    xquad = {
        code: file for code in ("en", "zh") if (file := folder / f"xquad.{code}.json").exists()
    }
    for written in xquad:
        for asked in xquad:
            run.search(
                f"XQuAD {written}, asked in {asked}", [labelled.squad(xquad[written], xquad[asked])]
            )
    if (file := folder / "cmrc2018_dev.json").exists():
        run.search("CMRC 2018", [labelled.squad(file, file)])
    print("Nothing found")
    for documents in (own[:5], own, own + _generated(1000)):
        for kind in ("gibberish", "elsewhere"):
            questions = labelled.own_needless(kinds=[kind])
            run.search(f"{len(documents):,} notes, {kind}", [Labelled(documents, questions)])


def recall_figures(run, folder):
    print(f"\n{'Recalled: text / text or title':<54} asked          words        meaning")
    own = labelled.own_notes()
    needless = {"needs none": labelled.own_needless(HELD_OUT)}
    if (file := folder / "cosqa-dev.json").exists():
        needless["CoSQA, needs none"] = labelled.cosqa(file)[HELD_OUT::2]
    groups = {
        "a task": labelled.own_needing(HELD_OUT, "tasks"),
        "a symptom": labelled.own_needing(HELD_OUT),
    } | needless
    run.recall("own, 5 notes", _split(own, 5), groups)
    run.recall("own, 16 notes", _split(own, 16), groups)
    run.recall(f"own, {len(own)} notes", [own], groups)
    run.recall("own, without hints", [[note._replace(hints="") for note in own]], groups)
    run.recall("own, among 1,000 generated", [own + _generated(1000)], groups)
    (documents, needing), none_needed = labelled.indirect()
    groups = {"needs a note": needing, **needless, "needs none": none_needed}
    run.recall("indirect", [documents], groups)
    run.recall("indirect, without hints", [[note._replace(hints="") for note in documents]], groups)
    if (folder / "sde-bench").exists():
        for name, conversations in (("decisions", False), ("conversations", True)):
            documents, reports = labelled.sde_bench(
                folder / "sde-bench", conversations=conversations
            )
            run.recall(
                f"sde-bench {name}", [documents], {"needs a note": reports[HELD_OUT::2]} | needless
            )


def figures(model, homes, sets):
    model.fetch()
    run = Run(model, homes)
    search_figures(run, sets)
    recall_figures(run, sets)

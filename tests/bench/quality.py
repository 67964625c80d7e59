"""How well search and recall choose: `python -m tests.bench.meaning [--sets FOLDER]`.

The project's own sets are model-labelled. FOLDER may hold any of these public ones: locomo10.json
(snap-research/locomo), xquad.en.json and xquad.zh.json (google-deepmind/xquad), cmrc2018_dev.json
(ymcui/cmrc2018, SQuAD style), cosqa-dev.json (Jun-jie-Huang/CoCLR), sde-bench/ (vectorize-io).
"""

import argparse
import random
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from dshmem import Memory
from dshmem.domain.place import Place
from dshmem.domain.recall import Certainty
from dshmem.domain.records import NoteInfo
from dshmem.search.meaning.documents import Document
from dshmem.search.meaning.model import Model
from dshmem.store.formats.notes import render_note
from tests.bench import corpus, labelled
from tests.bench.labelled import Labelled
from tests.support.helpers import configure

TOP = 8


class Store:
    """The documents as notes of a real store, with the search and the recall that users get."""

    def __init__(self, memory):
        self._memory = memory

    def search(self, text, *, meaning):
        return [hit.id for hit in self._memory.search(text, TOP, meaning=meaning, wait=False).hits]

    def recall(self, text):
        found = self._memory._parts.retrieval.recall(text, Place(), wait=None)
        return {recollection.note.id: recollection.certainty for recollection in found}

    def use_model(self, wanted):
        configure(self._memory, "" if wanted else "search: {model: none}")
        self._memory.settings()


class Run:
    def __init__(self, homes, held_out):
        self._homes, self._held_out = homes, held_out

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
            store = Store(memory)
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

    def half(self, questions):
        return questions[self._held_out :: 2]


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


def recall_figures(run, folder, held_out):
    print(f"\n{'Recalled: text / text or title':<54} asked          words        meaning")
    own = labelled.own_notes()
    needless = {"needs none": labelled.own_needless(held_out)}
    if (file := folder / "cosqa-dev.json").exists():
        needless["CoSQA, needs none"] = run.half(labelled.cosqa(file))
    groups = {"needs a note": labelled.own_needing(held_out)} | needless
    run.recall("own, 5 notes", _split(own, 5), groups)
    run.recall("own, 16 notes", _split(own, 16), groups)
    run.recall(f"own, {len(own)} notes", [own], groups)
    run.recall("own, without hints", [[note._replace(hints="") for note in own]], groups)
    run.recall("own, among 1,000 generated", [own + _generated(1000)], groups)
    if (folder / "sde-bench").exists():
        for name, conversations in (("decisions", False), ("conversations", True)):
            documents, reports = labelled.sde_bench(
                folder / "sde-bench", conversations=conversations
            )
            run.recall(
                f"sde-bench {name}", [documents], {"needs a note": run.half(reports)} | needless
            )


def main():
    parser = argparse.ArgumentParser(
        "python -m tests.bench.meaning",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--sets", type=Path, metavar="FOLDER", help="where the public sets are")
    parser.add_argument("--homes", type=Path, help="keep the stores here for the next run")
    parser.add_argument("--only", choices=["search", "recall"])
    parser.add_argument(
        "--tuning", action="store_true", help="recall on the halves that were not held out"
    )
    options = parser.parse_args()
    Model.from_setting().fetch()
    held_out = int(not options.tuning)
    with tempfile.TemporaryDirectory(prefix="dshmem-bench-") as scratch:
        run, folder = Run(options.homes or Path(scratch), held_out), options.sets or Path(scratch)
        if options.only != "recall":
            search_figures(run, folder)
        if options.only != "search":
            recall_figures(run, folder, held_out)


if __name__ == "__main__":
    main()

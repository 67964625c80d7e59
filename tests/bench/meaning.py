"""How well search and recall choose: `python -m tests.bench.meaning [--sets FOLDER]`.

The project's own sets are model-labelled. FOLDER may hold any of these public ones: locomo10.json
(snap-research/locomo), xquad.en.json and xquad.zh.json (google-deepmind/xquad), cmrc2018_dev.json
(ymcui/cmrc2018, SQuAD style), cosqa-dev.json (Jun-jie-Huang/CoCLR), sde-bench/ (vectorize-io).
"""

import argparse
import random
import tempfile
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from dshmem.search.meaning.documents import Document
from dshmem.search.meaning.encoder import Encoder
from dshmem.search.meaning.fusion import fuse
from dshmem.search.meaning.index import MeaningIndex
from dshmem.search.meaning.model import Model
from dshmem.search.meaning.recall import Certainty, recall
from tests.bench import corpus, labelled
from tests.bench.labelled import Labelled
from tests.support.word_scores import WordIndex

TOP = 8


class Store:
    def __init__(self, documents, index):
        self._ids = [document.id for document in documents]
        self._index, self._words = index, WordIndex(documents)

    def search(self, text, *, meaning):
        words = self._words.scores(text)
        if meaning:
            places = fuse(words, self._index.nearness(text, wait=None)).best_first()
        else:
            places = [at for at in np.argsort(-words.scores, kind="stable") if words.scores[at]]
        return [self._ids[place] for place in places[:TOP]]

    def recall(self, text, *, meaning):
        nearness = self._index.nearness(text, wait=None) if meaning else None
        found = recall(self._words.scores(text), nearness, np.ones(len(self._ids), bool))
        return {self._ids[note.place]: note.certainty for note in found}


class Run:
    def __init__(self, vectors, held_out):
        self._vectors, self._held_out = vectors, held_out

    @contextmanager
    def _store(self, documents, name):
        by_id = {document.id: document for document in documents}
        index = MeaningIndex(Encoder(Model.from_setting()), self._vectors / name, by_id.get)
        with closing(index):
            index.update([document.listing for document in documents])
            index.fill()
            yield Store(documents, index)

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
                for group, questions in groups.items():
                    for text, answers in questions:
                        if not answers or answers & ids:
                            counts[group] += _outcomes(store, text, answers)
        for group, count in counts.items():
            figures = "".join(
                f"{count[meaning, 'text'] / count['asked']:>9.0%} /{count[meaning, 'any'] / count['asked']:>4.0%}"
                for meaning in (False, True)
            )
            print(f"  {f'{name}: {group}':<52}{count['asked']:>6}{figures}", flush=True)

    def half(self, questions):
        return questions[self._held_out :: 2]


def _outcomes(store, text, answers):
    outcomes = Counter(asked=1)
    for meaning in (False, True):
        found = store.recall(text, meaning=meaning)
        counted = [certainty for name, certainty in found.items() if name in answers or not answers]
        outcomes[meaning, "text"] = int(Certainty.SURE in counted)
        outcomes[meaning, "any"] = int(bool(counted))
    return outcomes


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
    run.recall("own, without hints", [[replace(note, hints="") for note in own]], groups)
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
    parser.add_argument("--vectors", type=Path, help="keep the vectors here for the next run")
    parser.add_argument("--only", choices=["search", "recall"])
    parser.add_argument(
        "--tuning", action="store_true", help="recall on the halves that were not held out"
    )
    options = parser.parse_args()
    Model.from_setting().fetch()
    held_out = int(not options.tuning)
    with tempfile.TemporaryDirectory(prefix="dshmem-bench-") as scratch:
        run, folder = Run(options.vectors or Path(scratch), held_out), options.sets or Path(scratch)
        if options.only != "recall":
            search_figures(run, folder)
        if options.only != "search":
            recall_figures(run, folder, held_out)


if __name__ == "__main__":
    main()

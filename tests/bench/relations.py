"""How well facts are told apart: `python -m tests.bench --only likeness [--sets FOLDER]`.

The project's own pairs are model-labelled. FOLDER may hold stsb-en-test.csv and stsb-zh-test.csv
(PhilipMay/stsb-multi-mt) and ocnli-dev.json (CLUEbenchmark/OCNLI).
"""

import csv
import json
from pathlib import Path

import yaml

from dshmem import Memory
from dshmem.domain.relation import Relation
from dshmem.search.facts.statements import of_text

SETS = Path(__file__).parent / "sets"
VARIANTS = ["reworded", "translated", "changed", "changed, in the other language"]


def fact_rows(held_out=True):
    return yaml.safe_load(
        (SETS / ("held_out_facts.yaml" if held_out else "facts.yaml")).read_bytes()
    )


def own_cases(rows):
    """A case is a new fact, and the stored facts that it is compared with."""
    for at, name in enumerate(VARIANTS, 1):
        yield f"own, {name}", [(row[at], [row[0]]) for row in rows]
    yield "own, changed, against the translation", [(row[3], [row[2]]) for row in rows]
    yield (
        f"own, unrelated to {len(rows) - 1} stored",
        [(text, [other[0] for other in rows if other is not row]) for row in rows for text in row],
    )


def public_cases(folder):
    if (folder / "stsb-en-test.csv").exists():
        rows = {}
        for code in ("en", "zh"):
            lines = (folder / f"stsb-{code}-test.csv").read_text("utf-8").splitlines()
            rows[code] = list(csv.reader(lines))
        bands = (("equivalent", 4.5, 5), ("details differ", 2, 3.2), ("unrelated", 0, 0.5))
        for name, low, high in bands:
            for one, other in (("en", "en"), ("zh", "zh"), ("en", "zh")):
                pairs = zip(rows[one], rows[other], strict=True)
                cases = [(a[0], [b[1]]) for a, b in pairs if low <= float(a[2]) <= high]
                yield f"STSb {one}-{other}, {name}", cases
    if (file := folder / "ocnli-dev.json").exists():
        pairs = map(json.loads, file.read_bytes().splitlines())
        cases = [(p["sentence2"], [p["sentence1"]]) for p in pairs if p["label"] == "contradiction"]
        yield "OCNLI, contradiction", cases


def shares(memory, cases):
    """Of those that are marked, and of those that are called the same."""
    likeness, marked, same = memory._parts.gate.likeness, 0, 0
    for new, stored in cases:
        matches = likeness.among([of_text(new)], list(map(of_text, stored)), wait=True)
        relations = {match.comparison.relation for match in matches}
        marked += bool(relations - {Relation.NEAR})
        same += Relation.SAME in relations
    return marked / len(cases), same / len(cases)


def open_store(home, model=None):
    """With no model, it goes by words."""
    memory = Memory(home)
    setting = f"search:\n  model: '{model.folder if model else 'none'}'\n"
    (memory.root / "config.yaml").write_text(setting, encoding="utf-8")
    memory.settings()
    return memory


def figures(model, homes, sets=None, held_out=True):
    groups = [*own_cases(fact_rows(held_out)), *(public_cases(sets) if sets else ())]
    model.fetch()
    with open_store(homes / "words") as by_words, open_store(homes / "both", model) as by_meaning:
        print(f"\n{'Marked / called the same':<40} cases          words        meaning")
        for name, cases in groups:
            found = [shares(memory, cases) for memory in (by_words, by_meaning)]
            columns = "".join(f"{marked:>9.0%} /{same:>4.0%}" for marked, same in found)
            print(f"  {name:<38}{len(cases):>6}{columns}", flush=True)

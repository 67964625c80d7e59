"""Passages, and the vectors on disk."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dshmem.search.meaning.documents import Document
from dshmem.search.meaning.model import Model
from dshmem.search.meaning.passages import PASSAGE_BYTES, passages, spans
from dshmem.search.meaning.vector_file import Position, VectorFile
from tests.support.helpers import until

CAT = Document("cat", "Pets", "The cat sleeps on the sofa all afternoon.")
KEYS = Document("keys", "Keys", "Rotate the signing key every ninety days.")


def numbered(count):
    return [
        Document(f"n{at}", f"Run {at}", f"Job {at} finished. " * 9, updated=at)
        for at in range(count)
    ]


def records(folder):
    return VectorFile(folder).read(Position())[1]


def keys_on_disk(folder, documents):
    wanted = {document.key: document.id for document in documents}
    return [wanted[key] for key in records(folder)["key"].tolist() if key in wanted]


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.glob("*.vectors"))


def filling_process(model, folder, count):
    program = f"""
from pathlib import Path
from dshmem.search.meaning.model import Model
from tests.search.meaning.test_vectors import numbered
from tests.support.shelf import Shelf
Shelf(numbered({count}), Model(Path({str(model.folder)!r})), Path({str(folder)!r})).filled()
"""
    root = os.path.join(os.path.dirname(__file__), "../../..")
    return subprocess.Popen([sys.executable, "-c", program], cwd=root)


@given(
    st.lists(
        st.sampled_from(
            ["word ", "句子。", "\n\n", "x" * 700, "汉" * 250, "\n## H\n", " " * 700, "😀"]
        )
    )
)
def test_passages_cover_the_text_once_and_fit(pieces):
    text = "".join(pieces)
    found = [text[start:end] for start, end in spans(text)]
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(passage.encode()) <= PASSAGE_BYTES for passage in found)


@pytest.mark.parametrize(
    ("filler", "fact", "query"),
    [
        ("The meeting went over the budget line by line. " * 12, "The spare office key hangs behind the fire extinguisher.", "备用钥匙放在哪里"),
        ("会议逐项讨论了明年的预算安排。" * 13, "办公室的备用钥匙挂在灭火器后面。", "where is the spare key"),
    ],
    ids=["English", "Chinese"],
)  # fmt: skip
def test_a_megabyte_note_is_found_by_a_passage_near_its_end(shelve, filler, fact, query):
    paragraphs = [filler] * (1_000_000 // len(filler.encode()))
    paragraphs[-5] = f"## Misc\n{fact}\n\n## Next\n{filler}"
    long = Document("long", "Minutes", "\n\n".join(paragraphs))
    shelf = shelve([CAT, *numbered(1), long]).filled()
    assert next(iter(shelf.search(query))) == "long"
    start, end = shelf.index.nearness(query, None).match(2).span
    assert fact in long.text[start:end]


def test_vectors_are_private_and_hold_no_text(shelve):
    folder = shelve([CAT]).filled().folder
    assert CAT.key in all_bytes(folder)
    assert b"sofa" not in all_bytes(folder)
    if os.name == "posix":
        assert folder.stat().st_mode & 0o777 == 0o700
        assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}


def test_a_rename_and_a_kept_passage_need_no_model(shelve):
    long = replace(CAT, text="\n\n".join(f"Paragraph {at}. " * 30 for at in range(5)))
    shelve([long]).filled()
    shorter = replace(long, id="shorter", text=long.text[: passages(long)[2].span.end])
    again = shelve([replace(long, id="renamed"), shorter]).filled()
    assert again.index.count_missing() == 0
    assert not again.encoder.loaded


def test_the_background_goes_newest_first_and_others_see_it(shelve):
    documents = numbered(40)
    onlooker, shelf = shelve(documents), shelve(documents)
    assert onlooker.index.nearness("job", None) is None
    shelf.index.fill_in_background()
    until(lambda: onlooker.index.count_missing() == 0)
    assert keys_on_disk(shelf.folder, documents) == [f"n{at}" for at in reversed(range(40))]
    shelf.put([*documents, CAT])
    onlooker.put([*documents, CAT])
    until(lambda: "cat" in onlooker.search("猫在沙发上睡觉"))


def test_each_is_made_once_across_processes_and_a_kill(model, tmp_path):
    folder, documents = tmp_path / "vectors", numbered(400)
    with filling_process(model, folder, 400) as killed:
        until(lambda: keys_on_disk(folder, documents), 60)
        killed.kill()
    assert len(keys_on_disk(folder, documents)) < 400
    with next(folder.glob("*.vectors")).open("ab") as file:
        file.write(b"half a record")
    with filling_process(model, folder, 400) as one, filling_process(model, folder, 400) as other:
        assert (one.wait(), other.wait()) == (0, 0)
    assert sorted(keys_on_disk(folder, documents)) == sorted(d.id for d in documents)


def test_erase_takes_every_version_and_needs_no_model(shelve):
    edited = replace(CAT, text="The cat now sleeps in a box.")
    shelf = shelve([CAT, KEYS]).filled()
    shelf.put([edited, KEYS])
    stored = records(shelf.filled().folder)
    traces = [
        row["vector"].tobytes() for row in stored if bytes(row["key"]) in (CAT.key, edited.key)
    ]
    (shelf.folder / "an-earlier-model.vectors").write_bytes(traces[0])
    shelve([edited, KEYS], Model(None)).index.erase("cat")
    assert len(traces) == 2
    assert not any(trace in all_bytes(shelf.folder) for trace in [*traces, CAT.key, edited.key])
    assert keys_on_disk(shelf.folder, [KEYS]) == ["keys"]
    assert "cat" not in shelf.search("猫在盒子里睡觉")


def test_what_is_erased_while_being_embedded_is_not_written(shelve):
    shelf = shelve([KEYS]).filled()
    shelf.put([KEYS, CAT])
    embed = shelf.encoder.passages

    def forget_meanwhile(texts):
        del shelf.documents["cat"]
        shelve([KEYS, CAT], Model(None)).index.erase("cat")
        return embed(texts)

    shelf.encoder.passages = forget_meanwhile
    assert keys_on_disk(shelf.filled().folder, [KEYS, CAT]) == ["keys"]
    assert "cat" not in shelf.documents


def test_stale_vectors_are_dropped_once_they_are_many(shelve):
    long = Document("long", "Log", "\n\n".join(["The same line again. " * 25] * 600))
    shelf = shelve([long]).filled()
    shelf.put([CAT])
    assert keys_on_disk(shelf.filled().folder, [long, CAT]) == ["cat"]


@pytest.mark.parametrize(
    "damage", [b"", b"\xff" * 5000, bytes(5000)], ids=["empty", "ones", "zeros"]
)
def test_a_ruined_file_is_filled_again(shelve, damage):
    shelf = shelve([CAT, KEYS]).filled()
    next(shelf.folder.glob("*.vectors")).write_bytes(damage)
    assert next(iter(shelf.filled().search("猫在沙发上睡觉"))) == "cat"


def test_rebuild_starts_afresh(shelve):
    shelf = shelve([CAT]).filled()
    shelf.index.rebuild()
    assert shelf.index.count_missing() == 1
    assert shelf.filled().index.count_missing() == 0

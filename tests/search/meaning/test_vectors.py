"""Passages, and the vectors on disk."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dshmem.search.meaning.documents import Document
from dshmem.search.meaning.filling import erase_all_but
from dshmem.search.meaning.passages import PASSAGE_BYTES, passages, spans
from dshmem.search.meaning.table import TableReader
from dshmem.search.meaning.vector_file import VectorFile
from tests.support.helpers import until

CAT = Document("cat", "Pets", "The cat sleeps on the sofa all afternoon.")
KEYS = Document("keys", "Keys", "Rotate the signing key every ninety days.")


def numbered(count):
    return [
        Document(f"n{at}", f"Run {at}", f"Job {at} finished. " * 9, updated=at)
        for at in range(count)
    ]


def records(folder):
    return TableReader(VectorFile(folder)).current().records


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


def test_vectors_are_private_and_hold_no_text(shelve):
    folder = shelve([CAT]).filled().folder
    assert CAT.key in all_bytes(folder)
    assert b"sofa" not in all_bytes(folder)
    if os.name == "posix":
        assert folder.stat().st_mode & 0o777 == 0o700
        assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}


def test_a_rename_and_a_kept_passage_need_no_model(shelve):
    long = CAT._replace(text="\n\n".join(f"Paragraph {at}. " * 30 for at in range(5)))
    shelve([long]).filled()
    shorter = long._replace(id="shorter", text=long.text[: passages(long)[2].span.end])
    again = shelve([long._replace(id="renamed"), shorter]).filled()
    assert again.index.count_missing() == 0
    assert not again.encoder.loaded


def test_the_newest_go_first_and_other_openers_see_them(shelve):
    documents = [*numbered(40), CAT._replace(updated=99)]
    onlooker, shelf = shelve(documents), shelve(documents)
    assert onlooker.index.count_missing() == 41
    shelf.filled()
    assert keys_on_disk(shelf.folder, documents) == [document.id for document in documents[::-1]]
    assert onlooker.index.count_missing() == 0
    assert onlooker.nearest("猫在沙发上睡觉") == "cat"


def test_each_is_made_once_across_processes_and_a_kill(model, tmp_path):
    folder, documents = tmp_path / "vectors", numbered(150)
    with filling_process(model, folder, 150) as killed:
        until(lambda: keys_on_disk(folder, documents), 60)
        killed.kill()
    assert len(keys_on_disk(folder, documents)) < 150
    with next(folder.glob("*.vectors")).open("ab") as file:
        file.write(b"half a record")
    with filling_process(model, folder, 150) as one, filling_process(model, folder, 150) as other:
        assert (one.wait(), other.wait()) == (0, 0)
    assert sorted(keys_on_disk(folder, documents)) == sorted(d.id for d in documents)


def test_erase_takes_every_version_and_needs_no_model(shelve):
    edited = CAT._replace(text="The cat now sleeps in a box.")
    shelf = shelve([CAT, KEYS]).filled()
    shelf.put([edited, KEYS])
    stored = records(shelf.filled().folder)
    traces = [
        row["vector"].tobytes() for row in stored if bytes(row["key"]) in (CAT.key, edited.key)
    ]
    (shelf.folder / "an-earlier-model.vectors").write_bytes(traces[0])
    erase_all_but(shelf.folder, [KEYS.key])
    assert len(traces) == 2
    assert not any(trace in all_bytes(shelf.folder) for trace in [*traces, CAT.key, edited.key])
    assert keys_on_disk(shelf.folder, [KEYS]) == ["keys"]


def test_what_is_erased_while_being_embedded_is_not_written(shelve):
    shelf = shelve([KEYS]).filled()
    shelf.put([KEYS, CAT])
    embed = shelf.encoder.passages

    def forget_meanwhile(texts):
        del shelf.documents["cat"]
        erase_all_but(shelf.folder, [KEYS.key])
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
    assert shelf.filled().nearest("猫在沙发上睡觉") == "cat"

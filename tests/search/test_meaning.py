"""Search and recall with the real model, through the door."""

import subprocess
import sys
import threading

import pytest

from dshmem import Memory
from dshmem.domain.recall import Certainty, Ground
from dshmem.memory import ModelState
from dshmem.search.facts.statements import of_text
from dshmem.search.meaning.dismissals import likeness
from dshmem.search.meaning.model import Model
from dshmem.system.projects import locate
from dshmem.words import knows
from tests.support.helpers import BIN, configure, dshmem, dshmem_json, until, write_note
from tests.support.terminal import Terminal

BACKUP = "Backups are kept for two weeks. Restore into a new instance, never over the live one."
NOTES = {
    "release": ("Shipping a release", "Tag main, wait for the image, then promote it to staging and to production."),
    "backup": ("Restoring the database", BACKUP),
    "money": ("金额的存储", "所有金额都用整数的分来保存，不要用浮点数。"),
    "hooks": ("Webhook retries", "Failed deliveries are retried five times with jitter."),
}  # fmt: skip
LOST_DATA = "数据库被误删了，怎么从备份恢复"


@pytest.fixture
def notes(root):
    for name, (title, text) in NOTES.items():
        write_note(root, name, title, text)


@pytest.fixture
def embedded(memory, notes, with_model):
    memory.embed()
    return memory


def found(memory, query, **options):
    return {hit.id: hit.by_meaning for hit in memory.search(query, **options).hits}


def recalled(memory, message, **options):
    memory.notes()
    recollections = memory._parts.retrieval.recall(message, locate(), wait=None, **options)
    return {recollection.note.id: recollection for recollection in recollections}


def vector_bytes(home):
    return b"".join(path.read_bytes() for path in home.glob("dshmem/vectors/*.vectors"))


def test_the_first_search_of_a_home_goes_by_meaning_in_both_languages(memory, root, with_model):
    steps = "Bump the version, tag main, push the tag, and watch the pipeline roll it out to the servers."
    write_note(root, "release", "Shipping a release", steps)
    assert found(memory, "部署") == found(memory, "deploy") == {"release": True}


def test_what_search_finds(embedded, auto):
    for query, name in [("deploy", "release"), ("部署", "release"), ("数据库备份", "backup"), ("storing prices", "money")]:  # fmt: skip
        assert next(iter(found(embedded, query).items())) == (name, True), query
    assert next(iter(found(embedded, "jitter").items())) == ("hooks", False)
    for nonsense in ["asdfgh", "kjwq zzxv", "魑魅魍魉", "giraffe", "红烧肉", "we"]:
        assert found(embedded, nonsense) == {}, nonsense
    assert found(embedded, "部署", meaning=False) == {}

    embedded.call("memory", {"action": "add", "text": "Prefers tabs over spaces"})
    question = "缩进用制表符还是空格"
    assert "Prefers tabs" in embedded.call("memory", {"action": "query", "text": question}).text
    assert "Prefers tabs" in embedded.call("memory_recall", {"query": question}).text
    assert "(by meaning)" in embedded.call("memory_search", {"query": question}).text


def test_a_literal_match_of_one_word_still_comes_first(embedded, root):
    write_note(root, "aside", "Lunch", "Sandwiches, and someone said deploy.")
    assert list(found(embedded, "deploy"))[:2] == ["aside", "release"]


@pytest.mark.parametrize(
    ("filler", "fact", "query"),
    [
        ("The meeting went over the budget line by line. " * 12, "The spare office key hangs behind the fire extinguisher.", "备用钥匙放在哪里"),
        ("会议逐项讨论了明年的预算安排。" * 13, "办公室的备用钥匙挂在灭火器后面。", "where is the spare key"),
    ],
    ids=["English", "Chinese"],
)  # fmt: skip
def test_a_megabyte_note_is_found_by_a_passage_near_its_end(embedded, root, filler, fact, query):
    paragraphs = [filler] * (980_000 // len(filler.encode()))
    paragraphs[-5] = fact
    write_note(root, "long", "Minutes", "\n\n".join(paragraphs))
    embedded.embed()
    hit = embedded.search(query).hits[0]
    assert (hit.id, fact in hit.snippet) == ("long", True)


def test_what_recall_brings_back(embedded, auto, root, tmp_path):
    (only,) = recalled(embedded, LOST_DATA).values()
    assert (only.note.id, only.text[only.passage]) == ("backup", BACKUP)
    assert (only.certainty, only.ground) == (Certainty.SURE, Ground.MEANING)
    assert "release" in recalled(embedded, "get 3.1 out to production")
    assert recalled(embedded, LOST_DATA, skip=["backup"]) == {}
    for message in ["ok", "继续", "thanks, looks good", "写一个冒泡排序", " ", "x" * 100_000]:
        assert recalled(embedded, message) == {}, message[:20]
    log = "".join(f"step {at} loss=0.{at}\n" for at in range(2000))
    assert "backup" in recalled(embedded, f"{log}\n{LOST_DATA}")
    for at in range(4):
        write_note(root, f"copy-{at}", "Restoring the database", f"{BACKUP} ({at})")
    assert len(recalled(embedded, LOST_DATA)) == 3


def test_hints_bring_a_note_back_and_another_project_s_note_stays(embedded, auto, tmp_path):
    (other := tmp_path / "other").mkdir()
    message, note = (
        "二次验证的动态口令总是提示错误",
        {"title": "NTP", "content": "Run chronyc makestep."},
    )
    hinted = note | {"hints": "two-factor one-time codes are rejected as wrong"}
    embedded.call("memory_write", hinted, workspace=other)
    embedded.call("memory_write", note)
    assert recalled(embedded, message).keys() <= NOTES.keys()
    embedded.call("memory_write", hinted)
    best = next(iter(recalled(embedded, message).values()))
    assert (best.note.place.name, best.ground) == ("project", Ground.HINTS)


def test_not_relevant_holds_for_messages_like_that_one(embedded):
    first, reworded = "create a new database instance for the tests", "为测试新建一个数据库实例"
    dismissed = {"backup": [first]}
    for message in (first, reworded):
        assert "backup" in recalled(embedded, message)
        assert "backup" not in recalled(embedded, message, dismissed=dismissed)
    assert "backup" in recalled(embedded, "how long are backups kept?", dismissed=dismissed)


def test_without_the_model_words_recall_and_can_be_dismissed(memory, notes):
    message = "why are webhook deliveries retried with jitter"
    assert recalled(memory, message)["hooks"].ground is Ground.WORDS
    assert recalled(memory, "ok, go on") == {}
    assert recalled(memory, f"so {message}?", dismissed={"hooks": [message]}) == {}
    assert likeness("重启一下回调服务", ["把回调服务重启一下"], None) == 1
    assert likeness("how are retries spaced", ["restart the webhook worker"], None) == 0
    assert all(knows(f"meaning.by_{ground}") for ground in Ground)


def test_a_watcher_fills_in_the_background_and_never_waits(home, notes, with_model, root):
    improved = threading.Event()
    with Memory(home) as watching:
        watching.watch(improved=improved.set)
        assert not watching.search("数据库备份").used_meaning
        assert improved.wait(30)
        until(lambda: "backup" in found(watching, "数据库备份"))
        write_note(root, "cat", "Pets", "The cat sleeps on the sofa.")
        until(lambda: "cat" in found(watching, "猫在沙发上睡觉"))


def test_the_command_line(memory, notes, with_model, root):
    assert "4" in dshmem("index")
    write_note(root, "cat", "Pets", "The cat sleeps on the sofa.")
    hit = dshmem_json("search", "猫在沙发上睡觉")["hits"][0]
    assert (hit["id"], hit["kind"], hit["byMeaning"]) == ("cat", "note", True)
    configure(memory, "search: {model: none}")
    assert dshmem_json("search", "猫在沙发上睡觉")["total"] == 0
    assert "MODEL_UNAVAILABLE" in dshmem("index", ok=False)


def test_a_broken_model_leaves_words_and_doctor_says_so(embedded):
    (Model.from_setting().converted / "model.bin").unlink()
    assert embedded.model_state() is ModelState.BROKEN
    assert list(found(embedded, "jitter")) == ["hooks"]
    assert "model's files are damaged" in dshmem("doctor", ok=False)


def test_forget_erases_vectors_without_the_model(embedded, home):
    dshmem("add", "--scope", "user-global", "用户喜欢简短的回答")
    embedded.embed()
    keys = {listing.id: listing.key for listing in embedded._parts.retrieval.catalog.listings()}
    gone = [keys["notes/backup.md"], of_text("用户喜欢简短的回答").vector_key]
    assert all(key in vector_bytes(home) for key in gone)
    configure(embedded, "search: {model: none}")
    for name in ("backup", embedded.entries()[0].id):
        dshmem("forget", name, "--yes")
    assert not any(key in vector_bytes(home) for key in gone)
    assert keys["notes/money.md"] in vector_bytes(home)


def test_without_a_model_nothing_heavy_is_imported(memory, notes):
    program = """
import sys
from dshmem import Memory
with Memory() as memory:
    assert memory.search("jitter").total == 1
    memory._store.feed.erase()
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_install_offers_the_model_once_on_a_terminal(memory):
    dshmem("install")
    assert memory.should_offer_model()
    with Terminal("install", program=BIN / "dshmem", size=(250, 40)) as terminal:
        terminal.expect("Download it now (219 MB)?")
        terminal.send("n\n")
        terminal.expect("`dshmem index` fetches the model at any time")
    assert not memory.should_offer_model()

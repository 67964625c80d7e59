"""What search finds and what recall brings back."""

from dataclasses import replace

import pytest

from dshmem.search.meaning.dismissals import likeness
from dshmem.search.meaning.documents import Document
from dshmem.search.meaning.model import Model
from dshmem.search.meaning.recall import MOST_NOTES, Certainty, Ground
from dshmem.words import knows

RELEASE = Document(
    "release",
    "Shipping a release",
    "Tag main, wait for the image, then promote it to staging and to production.",
)
BACKUP = Document(
    "backup",
    "Restoring the database",
    "Backups are kept for two weeks. Restore into a new instance, never over the live one.",
)
NOTES = [
    RELEASE,
    BACKUP,
    Document("money", "金额的存储", "所有金额都用整数的分来保存，不要用浮点数。"),
    Document("entry", "", "Prefers tabs over spaces"),
    Document("hooks", "Webhook retries", "Failed deliveries are retried five times with jitter."),
]  # fmt: skip
LOST_DATA = "数据库被误删了，怎么从备份恢复"


@pytest.fixture
def shelf(shelve):
    return shelve(NOTES).filled()


@pytest.mark.parametrize(
    ("query", "name"),
    [("deploy", "release"), ("部署", "release"), ("数据库备份", "backup"), ("storing prices", "money"), ("缩进用制表符还是空格", "entry")],
)  # fmt: skip
def test_a_hit_with_no_word_in_common_is_marked(shelf, query, name):
    assert next(iter(shelf.search(query).items())) == (name, True)


def test_a_hit_by_words_is_not_marked(shelf):
    assert next(iter(shelf.search("jitter").items())) == ("hooks", False)


@pytest.mark.parametrize("query", ["asdfgh", "kjwq zzxv", "魑魅魍魉", "giraffe", "红烧肉"])
def test_nonsense_finds_nothing(shelf, query):
    assert shelf.search(query) == {}


def test_only_what_is_allowed_comes_back(shelf):
    assert "backup" not in shelf.search("restore the database", without=["backup"])
    assert "backup" not in shelf.recall(LOST_DATA, without=["backup"])
    assert shelf.recall(LOST_DATA, without=shelf.ids) == {}


def test_a_note_without_vectors_yet_competes_by_words(shelf):
    new = Document("new", "Restoring the database from Glacier", "Glacier takes twelve hours.")
    shelf.put([*NOTES, new])
    assert next(iter(shelf.search("restoring the database from glacier"))) == "new"
    assert shelf.recall("how slow is glacier, twelve hours?")["new"].ground is Ground.WORDS


def test_a_chinese_message_brings_back_an_english_note(shelf):
    found = shelf.recall(LOST_DATA)
    assert list(found) == ["backup"]
    assert found["backup"][1:3] == (Certainty.SURE, Ground.MEANING)
    assert found["backup"].passage == (0, len(BACKUP.text))


@pytest.mark.parametrize(
    "message",
    ["ok", "继续", "thanks, looks good", "写一个冒泡排序", " ", "x" * 100_000],
    ids=range(6),
)
def test_most_messages_bring_back_nothing(shelf, message):
    assert shelf.recall(message) == {}


def test_a_request_after_a_long_paste_still_counts(shelf):
    log = "".join(f"step {at} loss=0.{at}\n" for at in range(2000))
    assert "backup" in shelf.recall(f"{log}\n{LOST_DATA}")


def test_hints_bring_a_note_back_for_its_symptoms(shelve):
    note = Document("clock", "NTP on the old rack", "Run chronyc makestep on rack B.")
    message = "二次验证的动态口令总是提示错误"
    assert "clock" not in shelve([*NOTES, note]).filled().recall(message)
    hinted = replace(note, hints="two-factor one-time codes are rejected as wrong")
    assert shelve([*NOTES, hinted]).filled().recall(message)["clock"].ground is Ground.HINTS


def test_no_more_than_three(shelve):
    copies = [replace(BACKUP, id=str(at), text=f"{BACKUP.text} ({at})") for at in range(5)]
    assert len(shelve(copies).filled().recall(LOST_DATA)) == MOST_NOTES


def test_without_the_model_rare_words_recall(shelve):
    shelf = shelve(NOTES, Model(None))
    assert (
        shelf.recall("why are webhook deliveries retried with jitter")["hooks"].ground
        is Ground.WORDS
    )
    assert shelf.recall("ok, go on") == {}


def test_not_relevant_holds_for_messages_like_that_one(shelf):
    def recalled(message):
        return "backup" in shelf.recall(
            message, dismissal=lambda name: likeness(message, [dismissed], shelf.index)
        )

    dismissed = "create a new database instance for the tests"
    reworded = "为测试新建一个数据库实例"
    assert "backup" in shelf.recall(dismissed)
    assert "backup" in shelf.recall(reworded)
    assert not recalled(dismissed)
    assert not recalled(reworded)
    assert recalled("how long are backups kept?")


def test_not_relevant_works_by_words_too():
    assert likeness("restart the webhook worker", [], None) is None
    assert likeness("please restart the webhook worker", ["restart the webhook worker"], None) == 1
    assert likeness("重启一下回调服务", ["把回调服务重启一下"], None) == 1
    assert likeness("how are retries spaced", ["restart the webhook worker"], None) == 0


def test_every_ground_has_a_phrase():
    assert all(knows(f"meaning.by_{ground}") for ground in Ground)

from tests.support.helpers import dshmem


def test_an_option_that_the_item_cannot_take_is_refused(auto):
    entry = auto.add("A fact").data["id"]
    assert "no title" in dshmem("edit", entry, "--title", "Name", ok=False)
    assert "no tags" in dshmem("edit", "User", "--tag", "x", ok=False)

"""An item that is kept to this machine stays so until a person says otherwise."""

from tests.support.helpers import dshmem
from tests.support.machines import ever_pushed


def test_new_tags_from_the_command_line_keep_it(laptop, remote):
    entry = laptop.entry("No GPU here", "this-machine", "old")
    dshmem("--home", laptop.home, "edit", entry, "--tag", "hardware")
    laptop.sync()
    assert "GPU" not in ever_pushed(remote)
    assert laptop.memory.item(entry).tags == ("hardware", "this-machine")

"""Texts that lean toward what front matter and markdown give a meaning."""

from hypothesis import strategies as st

from dshmem.domain.limits import is_tag
from dshmem.domain.text import one_line, trim

_pieces = st.sampled_from(
    [*"\"'[],，、#:：>|-\\ \n", "---", "\n---\n", "deleted: true", "中文", "a", "§"]
)
_characters = st.characters(codec="utf-8", exclude_characters="\0\r")
_texts = st.lists(_pieces | _characters, min_size=1, max_size=20).map("".join)

bodies = _texts.map(trim).filter(bool)
titles = _texts.map(one_line).filter(bool)
tag_lists = st.lists(titles.filter(is_tag), max_size=4, unique=True).map(tuple)

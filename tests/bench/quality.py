"""How often the right note is in the top 8, on a question set in SQuAD's format."""

import json

from dshmem import Memory
from tests.support.helpers import write_note


def _whitespace_ranking(question, bodies):
    """dsh-core-memory's scoring, for notes without titles or tags."""
    words = question.lower().split()
    scores = [
        sum(min(body.count(word), 50) for word in words)
        + 2 * (len(words) > 1 and question.lower() in body)
        for body in bodies
    ]
    return sorted((at for at, score in enumerate(scores) if score), key=lambda at: -scores[at])[:8]


def rank(file, home):
    paragraphs = [
        p for article in json.loads(file.read_bytes())["data"] for p in article["paragraphs"]
    ]
    for at, paragraph in enumerate(paragraphs):
        write_note(home / "memory", str(at), "·", paragraph["context"])
    bodies = [paragraph["context"].lower() for paragraph in paragraphs]
    questions = [
        (at, qa["question"]) for at, paragraph in enumerate(paragraphs) for qa in paragraph["qas"]
    ]
    with Memory(home) as memory:
        ours = sum(
            str(at) in [hit.id for hit in memory.search(text).hits] for at, text in questions
        )
    theirs = sum(at in _whitespace_ranking(text, bodies) for at, text in questions)
    total = len(questions)
    print(
        f"  {file.name}: {len(bodies)} notes, {total} questions: dshmem {ours / total:.1%}, dsh-core-memory's scoring {theirs / total:.1%}"
    )

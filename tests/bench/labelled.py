"""Labelled sets as documents and questions: the project's own, and public ones from a folder."""

import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import yaml

from dshmem.search.meaning.documents import Document

SETS = Path(__file__).parent / "sets"


class Question(NamedTuple):
    text: str
    answers: frozenset  # ids, any of which is right; empty when none is needed


class Labelled(NamedTuple):
    documents: list
    questions: list


def _question(text, *answers):
    return Question(text, frozenset(answers))


def _own(name):
    return yaml.safe_load((SETS / f"{name}.yaml").read_bytes())


def _half(items, held_out):
    """Both halves for None."""
    return items if held_out is None else items[held_out::2]


def own_notes():
    return [
        Document(
            f"own-{at}",
            note["title"],
            note["text"],
            tuple(note.get("tags", ())),
            note.get("hints", ""),
        )
        for at, note in enumerate(_own("notes"))
    ]


def _own_half(held_out):
    """In pairs, since the notes alternate between the languages."""
    notes = enumerate(_own("notes"))
    return [(f"own-{at}", note) for at, note in notes if held_out in (None, at // 2 % 2)]


def own_needing(held_out=None, field="messages"):
    return [_question(text, name) for name, note in _own_half(held_out) for text in note[field]]


def own_queries(held_out=None):
    return [_question(note["query"], name) for name, note in _own_half(held_out)]


def own_needless(held_out=None, kinds=("chat", "tasks", "near", "logs")):
    messages = _own("messages")
    return [_question(text) for kind in kinds for text in _half(messages[kind], held_out)]


def indirect():
    """With the messages that need none of its notes."""
    given = _own("indirect")
    notes = {f"indirect-{at}": note for at, note in enumerate(given["notes"])}
    documents = [
        Document(name, note["title"], note["text"], (), note["hints"])
        for name, note in notes.items()
    ]
    needing = [_question(text, name) for name, note in notes.items() for text in note["messages"]]
    return Labelled(documents, needing), [_question(text) for text in given["needless"]]


def squad(notes_file, questions_file):
    """The two files are one, or translations of one another."""

    def paragraphs(file):
        return [
            p for article in json.loads(file.read_bytes())["data"] for p in article["paragraphs"]
        ]

    return Labelled(
        [Document(str(at), "", p["context"]) for at, p in enumerate(paragraphs(notes_file))],
        [
            _question(qa["question"], str(at))
            for at, paragraph in enumerate(paragraphs(questions_file))
            for qa in paragraph["qas"]
        ],
    )


def _locomo_observations(sample):
    for session in sample["observation"].values():
        for observations in session.values():
            for text, source in observations:
                turns = source if isinstance(source, list) else source.split(",")
                yield text, [turn.strip() for turn in turns]


def _locomo_turns(sample):
    for session in sample["conversation"].values():
        for turn in session if isinstance(session, list) else ():
            yield f"{turn['speaker']}: {turn['text']}", [turn["dia_id"]]


def locomo(file, *, turns):
    """A store for each conversation. Questions with no answer in it are left out."""
    for sample in json.loads(file.read_bytes()):
        documents, citing = [], defaultdict(list)
        for at, (text, sources) in enumerate(
            (_locomo_turns if turns else _locomo_observations)(sample)
        ):
            documents.append(Document(str(at), "", text))
            for source in sources:
                citing[source].append(str(at))
        questions = [
            _question(qa["question"], *(name for turn in qa["evidence"] for name in citing[turn]))
            for qa in sample["qa"]
            if qa["category"] != 5  # adversarial: the conversation does not answer these
        ]
        yield Labelled(documents, [question for question in questions if question.answers])


def _transcript(turns):
    return "\n\n".join(turn["text"] for turn in turns)


def sde_bench(folder, *, conversations=False):
    """Bug reports as messages. The notes are the decisions behind them, as short rationales or as
    the conversations that reached them, among the set's decoy conversations."""
    documents, questions = [], []
    for file in sorted(folder.glob("*/tasks/main/task.json")):
        task = json.loads(file.read_bytes())
        name = task["task_id"]
        if (
            "conversations" if conversations else "decision_rationale"
        ) not in task or "amended" in name:
            continue
        if conversations:
            documents.append(Document(name, "", _transcript(task["conversations"])))
        else:
            documents.append(Document(name, task["decision_subject"], task["decision_rationale"]))
        questions.append(_question(task["bug_report"], name))
    for at, decoy in enumerate(json.loads((folder / "gen/decoy_conversations.json").read_bytes())):
        documents.append(Document(f"decoy-{at}", decoy["topic"], _transcript(decoy["turns"])))
    return Labelled(documents, questions)


def cosqa(file):
    """General coding questions, which need no memory."""
    return [
        _question(text)
        for text in dict.fromkeys(row["doc"] for row in json.loads(file.read_bytes()))
    ]

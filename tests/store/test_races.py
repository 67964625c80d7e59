"""Real processes writing at once."""

import json
import multiprocessing
from contextlib import suppress

from dshmem import DshmemError, Memory
from tests.support.helpers import Agent, configure


def race(home, work, count=4):
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(count) as pool:
        gun = manager.Barrier(count)
        return pool.starmap(_runner, [(home, work, number, gun) for number in range(count)], 1)


def _runner(home, work, number, gun):
    gun.wait()
    with Memory(home) as memory:
        return work(Agent(memory, f"s{number}"), number)


def _notes(agent, number):
    return [agent.note("部署", f"{number}-{n}").data["id"] for n in range(200)]


def _appends(agent, number):
    for n in range(200):
        agent.core("Log", f"- {number}-{n}")


def _fill(agent, number):
    saved = 0
    for n in range(30):
        with suppress(DshmemError):
            agent.add(f"{number}-{n} ".ljust(70, "字"))
            saved += 1
    return saved


def _ask(agent, _number):
    return agent.add("The same from all").request.id


def _decide(agent, number):
    won = []
    for request in agent.memory.pending():
        with suppress(DshmemError):
            (agent.memory.as_person().approve if number % 2 else agent.memory.as_person().reject)(
                request.id
            )
            won.append(request.id)
    return won


def test_notes_with_one_title(auto, memory, home):
    ids = [note_id for ids in race(home, _notes) for note_id in ids]
    assert len(set(ids)) == 800
    index = json.loads((memory.root / "index.json").read_bytes())
    assert {row["id"] for row in index["notes"]} == {note.id for note in memory.notes()} == set(ids)
    assert [row.action for row in memory.audit()].count("note-add") == 800
    assert [row.item for row in memory.audit() if row.action == "external"] == ["config.yaml"]


def test_appends_to_one_section(memory, home):
    configure(memory, "writePolicy: auto\nbudgets: {core: 100000}")
    race(home, _appends)
    lines = memory.page().find("Log").text.split("\n")
    assert sorted(lines) == sorted(f"- {number}-{n}" for number in range(4) for n in range(200))


def test_filling_a_layer(auto, home):
    assert sum(race(home, _fill)) == len(auto.texts) == 2000 // 70


def test_a_first_open_by_all_at_once_and_one_request(home):
    assert len(set(race(home, _ask))) == 1


def test_each_request_is_decided_once(agent, memory, home):
    asked = [agent.add(f"fact {n}").request.id for n in range(40)]
    won = race(home, _decide)
    assert sorted(name for names in won for name in names) == sorted(asked)
    assert len(agent.texts) == len(won[1] + won[3])

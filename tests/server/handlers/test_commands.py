import asyncio
import json
import re
import sqlite3

import pytest

from tests.duelling import AVOID, script
from tests.kit import example
from tests.live import KEY, serving

HELLO = {"type": "say", "text": "Hello."}


async def seated(venue, *seats, name="duel"):
    tokens = (await venue.host.create(example(name), seed=1)).seats
    return [await venue.wire(tokens[seat]) for seat in seats]


async def test_the_contract_s_conversation(venue):
    wire = await venue.wire()
    created = await wire.ask({"type": "create", "key": KEY, "encounter": example("duel")})
    assert (created["type"], set(created["seats"])) == ("created", {"gm", "spectator", "aldo", "bren"})
    state = await wire.ask({"type": "join", "token": created["seats"]["aldo"]})
    assert set(state) == {"type", "seq", "head", "view", "prompts", "entries", "campaign"}
    [prompt] = state["prompts"]
    assert (prompt["kind"], prompt["combatant"]) == ("script", "aldo")
    await wire.send({"type": "command", "id": "any text", "prompt": prompt["id"], "command": prompt["default"]})
    update, accepted = await wire.next(), await wire.next()
    assert set(update) == {"type", "seq", "head", "changes", "prompts", "entries"}
    assert [event["type"] for event in update["entries"][0]["events"]] == ["VolleyScripted"] * 3 + ["ScriptLocked"]
    assert update["prompts"] == []
    assert accepted == {"type": "accepted", "id": "any text", "seq": state["seq"] + 1}


async def test_a_commit_is_on_disk_before_anyone_hears_of_it(venue, tmp_path):
    aldo, bren = await seated(venue, "aldo", "bren")
    await aldo.send({"type": "command", "id": "1", "command": HELLO})
    update = await bren.next()
    with sqlite3.connect(tmp_path / "log.db") as other:
        assert other.execute("select hash from commits where seq = 2").fetchall() == [(update["head"],)]


async def test_a_repeat_gets_its_first_answer_also_after_a_restart(tmp_path):
    async with serving(tmp_path / "log.db") as venue:
        token = (await venue.host.create(example("duel"))).seats["aldo"]
        aldo = await venue.wire(token)
        prompt = aldo.latest["prompts"][0]["id"]
        sent = [(script("aldo", AVOID), "a", prompt), (HELLO, "b")]
        first = [await aldo.command(*each) for each in sent]
        assert [await aldo.command(*each) for each in sent] == first
    async with serving(tmp_path / "log.db") as venue:
        aldo = await venue.wire(token)
        assert [await aldo.command(*each) for each in sent] == first
        assert aldo.latest["seq"] == 3


async def test_an_id_belongs_to_one_command_of_one_seat(venue):
    aldo, bren = await seated(venue, "aldo", "bren")
    await aldo.command(HELLO, "1")
    assert (await aldo.command(HELLO | {"text": "Goodbye."}, "1"))["code"] == "id_reused"
    assert (await bren.command(HELLO, "1"))["seq"] == 3


async def test_two_tabs_of_one_seat_give_one_effect(venue):
    tabs = await seated(venue, "aldo", "aldo")
    prompt = tabs[0].latest["prompts"][0]["id"]
    replies = await asyncio.gather(*(tab.command(script("aldo", AVOID), prompt=prompt) for tab in tabs))
    assert sorted(reply.get("code", "") for reply in replies) == ["", "stale_prompt"]


async def test_scripts_sent_at_once_are_each_accepted_once(venue):
    tokens = (await venue.host.create(example("melee"))).seats
    wires = [await venue.wire(token) for seat, token in tokens.items() if seat != "spectator"]
    prompted = [(wire, wire.latest["prompts"][0]) for wire in wires]
    replies = await asyncio.gather(*(wire.command(prompt["default"], prompt=prompt["id"]) for wire, prompt in prompted))
    assert len({reply["seq"] for reply in replies}) == 6


@pytest.mark.parametrize(
    ("command", "prompt", "code", "words"),
    [
        (script("aldo", "strike / avoid / avoid"), True, None, "4"),
        (script("aldo", "strik / avoid / avoid, avoid"), True, None, "strike"),
        (script("bren", AVOID), True, "wrong_combatant", "Aldo"),
        (script("aldo", AVOID), False, "prompt_needed", "prompt"),
        ({"type": "dance"}, False, "bad_command", "dance"),
        ({"type": "say", "txt": "Hello."}, False, "bad_command", "text"),
        ({"type": "say", "text": "x" * 2001}, False, "bad_command", "2,?000"),
        ({"type": "say", "text": " "}, False, "text_needed", "nothing written"),
        ({"type": "proceed"}, False, "referee_only", "server"),
        ([], False, "bad_command", ""),
    ],
)
async def test_a_bad_command_is_rejected_in_words_and_appends_nothing(venue, command, prompt, code, words):
    [aldo] = await seated(venue, "aldo")
    reply = await aldo.command(command, "1", aldo.latest["prompts"][0]["id"] if prompt else None)
    assert (reply["type"], reply["id"]) == ("rejected", "1")
    assert code in (None, reply["code"])
    assert re.search(words, reply["message"]), reply
    assert (await aldo.command(HELLO, "1"))["seq"] == 2


@pytest.mark.parametrize(
    "frame",
    [
        "",
        "{",
        "[]",
        "null",
        '{"type": "dance"}',
        '{"type": "join"}',
        '{"type": "join", "token": 3}',
        "[" * 100_000,
        b"\xff",
    ],
    ids=lambda frame: repr(frame[:30]),
)
async def test_a_malformed_frame_gets_an_error_and_harms_nobody(venue, frame):
    aldo, bren = await seated(venue, "aldo", "bren")
    assert (await aldo.ask(frame))["type"] == "error"
    assert (await bren.command(HELLO))["seq"] == 2
    assert (await aldo.command(HELLO))["seq"] == 3


async def test_encounters_do_not_hear_each_other(venue):
    [here], [there] = await seated(venue, "aldo"), await seated(venue, "vex", name="alley")
    await here.command(HELLO)
    await there.ask({"type": "ping"})
    assert "Hello." not in json.dumps(there.frames)


async def test_a_draft_is_a_command_that_the_prompt_accepts(venue):
    [aldo] = await seated(venue, "aldo")
    prompt = aldo.latest["prompts"][0]["id"]
    draft = (await aldo.ask({"type": "draft", "prompt": prompt}))["result"]["command"]
    assert (await aldo.command(draft, prompt=prompt))["type"] == "accepted"


@pytest.mark.parametrize(
    "message", [{"type": "explain"}, {"type": "nonsense"}, {"type": "command", "prompt": 5, "command": HELLO}]
)
async def test_the_error_for_a_malformed_message_carries_its_id(venue, message):
    [aldo] = await seated(venue, "aldo")
    reply = await aldo.ask({**message, "id": "mine"})
    assert (reply["type"], reply["code"], reply["id"]) == ("error", "bad_message", "mine")


async def test_a_command_with_no_type_is_offered_only_those_that_a_seat_can_send(venue):
    [aldo] = await seated(venue, "aldo")
    hint = (await aldo.command({}))["message"]
    assert "script" in hint
    assert "play_default" not in hint
    assert (await aldo.command("say"))["message"] == "A command is an object with a `type`."

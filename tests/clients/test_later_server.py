"""The Python client before a later server: a stand-in that sends a real server's frames, with something added."""

import asyncio
import json
from contextlib import asynccontextmanager
from random import Random

import pytest
from websockets.asyncio.server import serve

from tests.kit import example
from tests.live import tiltyard
from tiltyard.clients.bots import play_seat
from tiltyard.clients.client import Client
from tiltyard.domain.narrative.structured.commands import Maneuver
from tiltyard.domain.wheel.commands import Script
from tiltyard.domain.wheel.fight.prompts.details import ScriptDetail
from tiltyard.domain.wheel.fight.view import FightView

HEADER = {"type": "tiltyard-log", "format": 1, "encounter": "e", "seat": "aldo", "commits": 1, "head": "h", "by": "2"}


@pytest.fixture
async def duel(venue):
    """The `state` frame in which Aldo owes a script."""
    return (await venue.wire((await venue.host.create(example("duel"))).seats["aldo"])).latest


@pytest.fixture
async def alley(venue):
    """The `state` frame in which it is Vex's turn."""
    created = await venue.host.create(example("alley"), seed=1, bots=["gm"])
    vex = await venue.seat(created.seats["vex"])
    while vex.prompts[0].kind != "turn":
        await vex.send(vex.prompts[0].default, vex.prompts[0].id)
    return (await venue.wire(created.seats["vex"])).latest


@asynccontextmanager
async def later_server(state):
    """Gives a link, and the commands that it is sent. The first of them ends the encounter."""
    commands = []
    ending = [[["ending"], {"winner": None, "how": "a truce", "terms": "Half each."}]]

    async def attend(socket):
        async for frame in socket:
            message = json.loads(frame)
            if message["type"] == "join":
                replies = [{"type": "weather", "rain": True}, state]
            elif message["type"] == "export":
                replies = [{"type": "answer", "id": message["id"], "result": {"header": HEADER, "lines": ["{}"]}}]
            else:
                commands.append(message["command"])
                update = {"type": "update", "seq": 99, "head": "h", "changes": ending, "prompts": [], "entries": []}
                replies = [update, {"type": "accepted", "id": message["id"], "seq": 99, "took": 3}]
            for reply in replies:
                await socket.send(json.dumps(reply))

    async with serve(attend, "127.0.0.1", 0) as server, asyncio.timeout(30):
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/#token", commands


async def read_and_answered(state):
    """The view and first prompt as the client reads them. Its default must go back unchanged, and a bot must play."""
    async with later_server(state) as (link, commands):
        async with Client(link) as seat:
            view, prompt = seat.view, seat.prompts[0]
            await seat.send(prompt.default, prompt.id)
            assert commands == [state["prompts"][0]["default"]]
            assert (seat.view.ending.how, seat.view.ending.terms) == ("a truce", "Half each.")
        async with Client(link) as seat:
            await play_seat(seat, Random(1))
        assert len(commands) == 2
    return view, prompt


async def test_a_new_field_of_a_command(duel):
    default = duel["prompts"][0]["default"]
    default |= {"flourish": {"kind": "bow"}, "two words": 1, "answers": 2}
    default["volleys"][0][0]["high"] = True
    _, prompt = await read_and_answered(duel)
    assert isinstance(prompt.default, Script)
    assert (prompt.default.flourish.kind, prompt.default.volleys[0][0].high) == ("bow", True)
    assert isinstance(prompt.detail, ScriptDetail)


async def test_a_new_action(duel):
    prompt, aim = duel["prompts"][0], {"action": "aim", "cost": 2, "part": 2}
    prompt["default"]["volleys"][0][0] = aim
    prompt["detail"]["limits"]["finish"] = [aim]
    _, prompt = await read_and_answered(duel)
    assert prompt.detail.limits.finish[0].action == "aim"


async def test_a_new_maneuver_and_a_new_command_among_the_choices(alley):
    use = {"type": "maneuver", "combatant": "vex", "maneuver": "inject", "item": "Painkiller"}
    alley["prompts"][0]["default"] = use
    alley["prompts"][0]["choices"] += [
        {"label": "Inject", "command": use},
        {"label": "Pray", "command": {"type": "pray"}},
    ]
    _, prompt = await read_and_answered(alley)
    assert isinstance(prompt.default, Maneuver)
    assert prompt.default.maneuver == "inject"
    assert prompt.choices[-2].command == prompt.default
    assert prompt.choices[-1].command.type == "pray"


@pytest.mark.parametrize("kind", ["react", "script"])
async def test_a_new_kind_of_prompt_or_detail(duel, kind):
    duel["prompts"][0] |= {"kind": kind, "detail": {"type": "react", "to": {"who": "bren"}}, "urgent": True}
    if kind == "react":
        duel["prompts"][0]["default"] = {"type": "let_pass", "combatant": "aldo"}
    _, prompt = await read_and_answered(duel)
    assert (prompt.kind, prompt.detail.to.who, prompt.detail["type"], prompt.urgent) == (kind, "bren", "react", True)
    assert prompt.default.combatant == "aldo"


async def test_new_fields_and_values_in_the_view(duel):
    duel["view"] |= {"status": "adjourned", "weather": "rain"}
    duel["view"]["disputes"]["7"] = {"seat": "aldo", "commit": 3, "code": "", "verdict": "mooted", "verdict_at": 8}
    duel["view"]["game"] |= {"phase": "parley"}
    duel["view"]["game"]["fighters"]["aldo"]["arrows"] = 12
    view, _ = await read_and_answered(duel)
    assert (view.status, view.weather, view.disputes[7].verdict, view.you.seat) == (
        "adjourned",
        "rain",
        "mooted",
        "aldo",
    )
    assert isinstance(view.game, FightView)
    assert (view.game.phase, view.game.fighters["aldo"].arrows) == ("parley", 12)


def as_a_new_rule_set(state):
    state["view"] |= {"rules": "riddles", "game": {"bodies": {"aldo": {"left": 7}}}}
    default = {"type": "script", "combatant": "aldo", "volleys": ["point", "point", "dismiss"]}
    state["prompts"][0] |= {"default": default, "detail": {"type": "script", "volleys": 3}}
    return state


async def test_a_whole_new_rule_set(duel):
    view, prompt = await read_and_answered(as_a_new_rule_set(duel))
    assert (view.rules, view.game.bodies["aldo"].left, view.seats["aldo"].bot) == ("riddles", 7, False)
    assert (prompt.default.volleys, prompt.detail.volleys) == (["point", "point", "dismiss"], 3)


async def test_the_terminal_names_a_rule_set_that_it_lacks(duel):
    async with later_server(as_a_new_rule_set(duel)) as (link, _):
        played = await asyncio.to_thread(tiltyard, "play", link, input="")
    assert played.stderr.endswith("has no rule set 'riddles'. Upgrade it, or open the link in a browser.\n")


async def test_new_fields_of_an_entry_and_of_an_export(duel):
    duel["entries"][0] |= {"act": 1, "story": [[0, "It begins.", "loud"]]}
    async with later_server(duel) as (link, _), Client(link) as seat:
        assert (seat.entries[0].act, seat.entries[0].story[0].text) == (1, "It begins.")
        assert json.loads((await seat.export()).splitlines()[0]) == HEADER

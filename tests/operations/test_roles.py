"""Who may do what: every message and every command, from every role."""

import asyncio
import hmac
from base64 import b64encode
from random import Random

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from tests.kit import EXAMPLES, example
from tests.live import KEY, ROOT
from tests.operations.kit import say, standoff, stored
from tests.operations.shapes import shaped
from tiltyard.domain.engine.core.commands import TABLE_COMMANDS, Declaration, GmCommand
from tiltyard.domain.engine.registry import rule_set
from tiltyard.server.app import Settings, running
from tiltyard.server.handlers.connection import HANDLERS

ROLES = ("stranger", "invited", "spectator", "player", "gm", "host")
JOINED, SEATED = {"spectator", "player", "gm"}, {"player", "gm"}
FORBIDDEN = {"not_joined", "bad_key", "spectator", "gm_only", "referee_only"}
ROSTER = {"name": "alley.toml", "data": b64encode((EXAMPLES / "alley.toml").read_bytes()).decode()}

# A message, and the roles that may send it. `join` and `pick` go by the token that they carry.
MESSAGES = {
    "ping": ({}, set(ROLES)),
    "command": ({"id": "x", "command": say()}, SEATED),
    "draft": ({"prompt": "none"}, JOINED),
    "weigh": ({"prompt": "none", "command": say()}, JOINED),
    "foresee": ({"command": say()}, JOINED),
    "vet": ({"command": say()}, JOINED),
    "share": ({}, JOINED),
    "history": ({}, JOINED),
    "replay": ({"at": 1}, JOINED),
    "explain": ({"commit": 1}, JOINED),
    "preview": ({"to": 1}, JOINED),
    "timeline": ({}, JOINED),
    "export": ({}, JOINED),
    "recap": ({}, JOINED),
    "luck": ({}, JOINED),
    "viewer": ({}, JOINED),
    "chronicle": ({}, JOINED),
    "search": ({"words": "ford"}, JOINED),
    "rulings": ({}, JOINED),
    "precedents": ({}, JOINED),
    "arrivals": ({"character": "aldo"}, JOINED),
    "fork": ({"at": 1}, SEATED),
    "rematch": ({}, {"gm"}),
    "party": ({}, {"gm"}),
    "preview_party": ({}, {"gm"}),
    "next": ({"encounter": standoff()}, {"gm"}),
    "take_back_next": ({}, {"gm"}),
    "links": ({}, {"gm"}),
    "webhook": ({}, {"gm"}),
    "test_ping": ({}, {"gm"}),
    "library": ({"rules": "fight"}, {"gm", "host"}),
    "library_keep": ({"rules": "fight", "items": []}, {"gm", "host"}),
    "library_remove": ({"rules": "fight"}, {"gm", "host"}),
    "conditions": ({"rules": "fight"}, {"gm", "host"}),
    "condition": ({"rules": "fight", "name": "Mud", "kind": "add_modifier", "command": None}, {"gm", "host"}),
    "house_rules": ({"rules": "fight", "name": "Ours", "options": None}, {"gm", "host"}),
    "import": ({"files": [ROSTER]}, {"gm", "host"}),
    "read": ({"file": ROSTER}, {"gm", "host"}),
    "find_fault": ({"encounter": standoff()}, {"gm", "host"}),
    "work_out": ({"encounter": standoff()}, {"gm", "host"}),
    "form": ({"rules": "fight"}, {*JOINED, "host"}),
    "questions": ({"rules": "fight", "sheets": []}, {"gm", "host"}),
    "spell": ({"name": "Sword"}, {*JOINED, "host"}),
    "simulate": ({"encounter": {"rules": "chess"}}, {"gm", "host"}),
    "create": ({"encounter": standoff()}, {"host"}),
    "examples": ({}, {"host"}),
    "list": ({}, {"host"}),
    "gm_link": ({"encounter": "THIS"}, {"host"}),
    "delete": ({"encounter": "THIS"}, {"host"}),
    "undelete": ({"encounter": "THIS"}, {"host"}),
    "save_campaign": ({"encounter": "THIS"}, {"host"}),
    "bring_campaign": ({"data": "", "size": 0}, {"host"}),
    "load": ({"text": "no log"}, {"host"}),
}
KEYED = {name for name, (_, roles) in MESSAGES.items() if "host" in roles} - {"ping"}

COMMANDS = {
    "say erase add_entropy reveal_seed set_orders seat_bot nudge take_back challenge challenge_refusal": SEATED,
    "roll resume propose": SEATED,
    "start note reissue hand_over move_on act_for set_pace allow_typed_dice open leave": {"gm"},
    "end reopen peek free_seat allow rewind verdict play_again redeclare carry_difference": {"gm"},
    "create proceed pause play_default take_seat fork link_encounters erase_copy extend_deadlines": set(),
    "end_replay hand_back reveal_dice tell_of_earlier set_neighbours carry_seats empty_seats begin_rematch": set(),
}


def tag(kind):
    return kind.__struct_config__.tag


async def in_role(venue, role, created):
    tokens = {**created.seats, "invited": created.invitation, "player": created.seats["aldo"]}
    return await venue.wire(tokens.get(role)), tokens.get(role, "")


def test_these_tables_leave_nothing_out():
    assert {*MESSAGES, "join", "pick"} == set(map(tag, HANDLERS))
    assert set(" ".join(COMMANDS).split()) == set(map(tag, TABLE_COMMANDS))


@pytest.mark.parametrize("role", ROLES)
async def test_every_message_from_every_role(venue, role):
    allowed = set()
    for name, (fields, _) in MESSAGES.items():
        created = await venue.host.create(standoff())
        wire, token = await in_role(venue, role, created)
        message = {"type": name} | {k: created.encounter if value == "THIS" else value for k, value in fields.items()}
        # Whoever lacks the host key tries their own token in its place.
        message |= {"key": KEY if role == "host" else token} if name in KEYED else {}
        before = await venue.host.encounters()
        reply = await wire.ask(message)
        assert reply.get("code") not in ("bad_message", "server_fault")
        if reply.get("code") in FORBIDDEN:
            assert await venue.host.encounters() == before
        else:
            allowed.add(name)
    assert allowed == {name for name, (_, roles) in MESSAGES.items() if role in roles}


@pytest.mark.parametrize("role", ROLES)
async def test_every_table_command_from_every_role(venue, role):
    allowed = set()
    for kind in TABLE_COMMANDS:
        wire, _ = await in_role(venue, role, await venue.host.create(standoff()))
        reply = await wire.command(shaped(kind, Random(1), ["aldo"], optional=0) | {"text": "Because."})
        assert reply.get("code") != "server_fault"
        if reply.get("code") not in FORBIDDEN:
            allowed.add(tag(kind))
    assert allowed == {name for names, roles in COMMANDS.items() if role in roles for name in names.split()}


@pytest.mark.parametrize(("name", "player", "other"), [("duel", "aldo", "bren"), ("alley", "vex", "toughs")])
async def test_a_player_makes_no_ruling_and_plays_nobody_else(venue, tmp_path, name, player, other):
    created = await venue.host.create(example(name), seed=1)
    wire, watcher = await venue.wire(created.seats[player]), await venue.wire(created.seats["spectator"])
    prompts = [*wire.latest["view"]["waiting"]]
    for kind in rule_set(example(name)["rules"]).commands:
        command = shaped(kind, Random(1), [other], optional=0) | {"text": "Because."}
        command |= {"combatant": other} if issubclass(kind, Declaration) else {}
        for prompt in prompts:
            assert (await watcher.command(command, prompt=prompt))["code"] == "spectator"
            if issubclass(kind, GmCommand):
                assert (await wire.command(command, prompt=prompt))["code"] == "gm_only"
            elif issubclass(kind, Declaration):
                code = (await wire.command(command, prompt=prompt))["code"]
                assert code in ("not_yours", "wrong_prompt", "wrong_combatant")
    assert prompts
    assert len(await stored(tmp_path / "log.db", created.encounter)) == wire.frames[0]["seq"]


async def test_only_the_invitation_picks_a_character_and_the_host_key_is_no_token(venue):
    created, wire = await venue.host.create(standoff()), await venue.wire()
    for token in (*created.seats.values(), KEY, ""):
        assert (await wire.ask({"type": "pick", "token": token, "seat": "aldo"}))["code"] == "bad_token"
    for seat in ("gm", "spectator", "referee", "invitation"):
        assert (await wire.ask({"type": "pick", "token": created.invitation, "seat": seat}))["type"] == "error"
    assert (await wire.ask({"type": "join", "token": KEY}))["code"] == "bad_token"
    assert "token" in (await wire.ask({"type": "pick", "token": created.invitation, "seat": "aldo"}))["result"]


async def test_a_seat_of_one_encounter_reaches_no_other(venue, tmp_path):
    ours, theirs = await venue.host.create(standoff()), await venue.host.create(standoff())
    before = await stored(tmp_path / "log.db", theirs.encounter)
    for token in (*ours.seats.values(), ours.invitation):
        assert (await venue.wire(token, encounter=theirs.encounter)).frames[-1]["code"] == "bad_token"
    # One connection that changes seats keeps nothing of the first.
    wire = await venue.wire(theirs.seats["gm"])
    await wire.ask({"type": "join", "token": ours.seats["aldo"]})
    assert (await wire.command({"type": "end", "text": "Because."}))["code"] == "gm_only"
    await wire.command(say())
    assert await stored(tmp_path / "log.db", theirs.encounter) == before
    await (await venue.wire(theirs.seats["gm"])).command(say())
    heard = len(wire.frames)
    await wire.ask({"type": "ping"})
    assert [frame["type"] for frame in wire.frames[heard:]] == ["answer"]


async def test_keys_are_compared_in_constant_time_as_digests_of_one_length(venue, monkeypatch):
    compared, compare = [], hmac.compare_digest
    monkeypatch.setattr(hmac, "compare_digest", lambda *both: compared.append(both) or compare(*both))
    wire = await venue.wire()
    replies = [await wire.ask({"type": "list", "key": key}) for key in ("", KEY[:-1], KEY + "é", KEY)]
    assert [reply.get("code") for reply in replies] == ["bad_key", "bad_key", "bad_key", None]
    assert [tuple(map(len, both)) for both in compared] == [(64, 64)] * 4


async def test_only_pages_of_this_server_or_of_a_named_site_may_connect(tmp_path):
    named = {"origins": ("https://friend.example",), "public_url": "https://table.example/"}
    async with running(Settings(store=str(tmp_path / "log.db"), port=0, **named)) as server:
        own = server.url.rstrip("/")

        async def status(origin):
            try:
                async with connect(f"ws{server.url[4:]}ws", origin=origin):
                    return 101
            except InvalidStatus as refused:
                return refused.response.status_code

        welcome = [None, own, "https://friend.example", "https://table.example"]
        others = ["null", "", f"{own}0", f"{own}.example", "http://friend.example", "https://friend.example.example"]
        assert [await status(origin) for origin in welcome] == [101] * 4
        assert [await status(origin) for origin in others] == [403] * 6


async def test_no_path_leaves_the_browsers_folder(venue):
    async def status(path):
        reader, writer = await asyncio.open_connection("127.0.0.1", int(venue.url.rstrip("/").rpartition(":")[2]))
        writer.write(f"GET {path} HTTP/1.1\r\nHost: table\r\n\r\n".encode())
        line = await reader.readline()
        writer.close()
        return int(line.split()[1])

    paths = ["/../client.py", "/../../pyproject.toml", "/%2e%2e/client.py", "/..%2fclient.py", "/..\\client.py"]
    paths += [f"/{ROOT}/pyproject.toml", "/../web/index.html", "/index.html%00", "../client.py"]
    assert await status("/index.html") == 200
    assert [await status(path) for path in paths] == [404] * len(paths)

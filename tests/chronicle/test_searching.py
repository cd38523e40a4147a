"""Searching a campaign over the wire."""

import json
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.chronicle.kit import ask, bandit, do, go_on, history, hits, pages, register, texts
from tests.duelling import AVOID, script
from tests.kit import example
from tests.live import KEY, ServerProcess, Venue, tiltyard
from tests.operations.kit import nodes_on
from tiltyard.clients.host import Host


async def duel(venue, *seats, name="duel"):
    created = await venue.host.create(example(name), seed=1)
    return created, *[await venue.wire(created.seats[seat]) for seat in seats]


async def require_histories(*wires):
    for wire in wires:
        assert [(hit["commit"], hit["text"]) for hit in await hits(wire, limit=7)] == await history(wire)


async def test_a_word_is_found_in_every_encounter_newest_first(venue):
    created, aldo = await duel(venue, "aldo")
    first = await do(aldo, "say", text="Mind the brazier.")
    gm = await go_on(venue, created, bandit())
    second = await do(gm, "say", text="Another BRÁZIER!")
    contents = await ask(aldo, "chronicle")
    assert [listing["name"] for listing in contents["encounters"]] == ["Duel at the ford", "Ambush"]
    assert {person["id"]: person["player"] for person in contents["characters"]} == {
        "aldo": True,
        "bren": True,
        "bandit": False,
    }
    assert [(hit["encounter"], hit["commit"], hit["text"]) for hit in await hits(aldo, "brazier")] == [
        (gm.frames[0]["view"]["encounter"], second, "GM: Another BRÁZIER!"),
        (created.encounter, first, "Aldo: Mind the brazier."),
    ]
    assert await texts(aldo, "brazier", character="aldo") == ["Aldo: Mind the brazier."]


async def test_pages_neither_skip_nor_repeat_while_play_goes_on(venue):
    _, aldo = await duel(venue, "aldo")
    for number in range(6):
        await do(aldo, "say", text=f"Toast {number}")
    first = await ask(aldo, "search", words="toast", limit=3)
    await do(aldo, "say", text="Toast 6")
    second = await ask(aldo, "search", words="toast", limit=3, before=first["next"])
    assert [hit["text"][-1] for hit in first["hits"] + second["hits"]] == list("543210")
    assert second["next"] is None
    refusal = await aldo.ask({"type": "search", "before": {"encounter": "another", "commit": 1}})
    assert refusal["code"] == "unknown_encounter"


async def test_a_page_of_long_lines_fits_in_a_frame(venue):
    _, aldo = await duel(venue, "aldo")
    for _ in range(150):
        await do(aldo, "say", text="火鉢" * 1000)
    found = await pages(aldo, words="火鉢", limit=500)
    assert [len(json.dumps(page, ensure_ascii=False).encode()) < 2**20 for page in found] == [True, True]
    assert sum(len(page["hits"]) for page in found) == 150


async def test_hidden_foes_and_notes_are_the_gm_s_until_the_encounter_is_opened(venue):
    _, gm, vex, watcher = await duel(venue, "gm", "vex", "spectator", name="firefight")
    sniper = example("firefight")["combatants"][-1]
    await do(gm, "note", text="The butler did it.")
    await do(gm, "adjust", combatant=sniper["id"], value="wounds", to=3, text="A fall from the butler's roof.")
    await require_histories(gm, vex, watcher)
    assert [hit["hidden"] for hit in await hits(gm, "butler")] == [True, True]
    assert (await ask(gm, "precedents", like="butler"))["rulings"] == []
    assert [ruling["reason"] for ruling in await register(gm)] == ["A fall from the butler's roof."]
    nothing = {"hits": [], "next": None, "damaged": []}
    for wire in (vex, watcher):
        for query in ({"words": "butler"}, {"words": sniper["name"]}, {"character": sniper["id"]}):
            assert await ask(wire, "search", **query, limit=1) == nothing
        contents = await ask(wire, "chronicle")
        assert sniper["id"] not in json.dumps(contents)
        assert not {"wounds", "ruling"} & set(contents["kinds"])
        assert await register(wire) == (await ask(wire, "precedents", like="butler"))["rulings"] == []
        assert (await ask(wire, "arrivals", character=sniper["id"]))["arrivals"] == []
    await do(gm, "end", text="Dusk.")
    await do(gm, "open")
    await require_histories(gm, vex, watcher)
    assert len(await hits(watcher, "butler")) == 2
    assert len(await hits(vex, character=sniper["id"], kinds=["wounds"])) == 1


async def test_sealed_scripts_peeks_hand_overs_and_rewinds_are_followed(venue):
    _, gm, aldo, bren, watcher = await duel(venue, "gm", "aldo", "bren", "spectator")
    wires = gm, aldo, bren, watcher
    prompt = aldo.latest["prompts"][0]["id"]
    greedy = script("aldo", "strike, strike / strike, strike / strike, strike")
    await do(aldo, "challenge_refusal", command=greedy, prompt=prompt, text="Let me.")
    locked = (await aldo.command(script("aldo", AVOID.replace("avoid", "feint", 1)), prompt=prompt))["seq"]
    await require_histories(*wires)
    assert [len(await hits(wire, "in secret")) for wire in wires] == [1, 1, 0, 0]
    assert [len(await hits(wire, "rule is a secret")) for wire in wires] == [0, 0, 1, 1]
    assert [await hits(wire, "feint") for wire in wires] == [[], [], [], []]
    await do(gm, "peek", combatant="aldo", text="To settle it.")
    await require_histories(*wires)
    await do(gm, "hand_over", combatant="aldo", seat="bren")
    await require_histories(*wires)
    await do(gm, "adjust", combatant="aldo", name="Aldous", text="His whole name.")
    assert await texts(watcher, "locks") == ["Aldous locks a script."]
    rewind = await do(gm, "rewind", to=locked - 1, text="Back.")
    await require_histories(*wires)
    assert [hit["undone"] for hit in await hits(watcher, "locks")] == [True]
    assert [hit["undone"] for hit in await hits(watcher, "let me")] == [False]
    await do(gm, "rewind", to=rewind - 1, text="No, as it was.")
    assert [hit["undone"] for hit in await hits(watcher, "locks")] == [False]


async def test_a_newcomer_finds_nothing_from_before_they_joined(venue):
    created, aldo = await duel(venue, "aldo")
    await do(aldo, "say", text="Tell nobody of the brazier.")
    reply = await (await venue.wire(created.seats["gm"])).ask({"type": "next", "encounter": bandit(control="player")})
    newcomer = await venue.wire(reply["seats"]["bandit"])
    assert await hits(newcomer, "brazier") == []
    assert [listing["name"] for listing in (await ask(newcomer, "chronicle"))["encounters"]] == ["Ambush"]
    stolen = {"encounter": created.encounter, "commit": 99}
    assert (await newcomer.ask({"type": "search", "before": stolen}))["code"] == "unknown_encounter"


async def test_one_who_sits_out_finds_what_their_history_has_and_returns_unchanged(venue):
    created, gm = await duel(venue, "gm")
    await do(gm, "adjust", combatant="bren", wounds=["light"], text="A cut.")
    aldo, returning = (await ask(gm, "party"))["combatants"]
    gm = await go_on(venue, created, bandit() | {"combatants": [aldo, *bandit()["combatants"]]}, party=False)
    await do(gm, "note", text="The butler did it.")
    bren = await venue.wire(created.seats["bren"])
    here = bren.frames[0]["view"]["encounter"]
    assert [(hit["commit"], hit["text"]) for hit in await hits(bren) if hit["encounter"] == here] == await history(bren)
    assert await hits(bren, "butler") == []
    await go_on(venue, created, bandit("Another ambush") | {"combatants": [returning, *bandit()["combatants"]]})
    assert [each["since"] for each in (await ask(bren, "arrivals", character="bren"))["arrivals"]] == [""]


async def test_a_link_to_one_fight_searches_only_that(venue):
    created, gm = await duel(venue, "gm")
    await do(gm, "say", text="The first toast.")
    link = (await gm.command({"type": "reissue", "seat": "one_fight"}))["token"]
    await do(await go_on(venue, created, bandit()), "say", text="The second toast.")
    assert await texts(await venue.wire(link), "toast") == ["GM: The first toast."]


@pytest.mark.parametrize("kind", ["chronicle", "search", "rulings", "precedents"])
async def test_a_replaced_link_searches_nothing_even_from_an_earlier_encounter_on_another_node(tmp_path, kind):
    async with nodes_on(tmp_path / "log.db", 2) as (here, there):
        created, aldo = await duel(here, "aldo")
        await do(await go_on(there, created, bandit()), "reissue", seat="aldo")
        with suppress(ConnectionClosed):
            await aldo.send({"type": kind})
        with suppress(ConnectionClosed):
            while "code" not in await aldo.next():
                pass
    assert aldo.frames[-1]["code"] in ("bad_token", "link_replaced")
    assert "answer" not in [frame["type"] for frame in aldo.frames]


async def test_the_command_line_gives_every_hit(tmp_path):
    with ServerProcess(tmp_path / "log.db") as server:
        async with Venue(server.url) as venue:
            created, aldo, gm = await duel(venue, "aldo", "gm")
            said = [await do(aldo, "say", text=f"Épée {number}\x1b[2J") for number in range(520)]
            wounded = await do(gm, "adjust", combatant="bren", wounds=["light"], text="A cut.")
            await do(gm, "rewind", to=wounded - 1, text="No cut.")
        link = Host(server.url, KEY).link_to(created.seats["bren"])
        assert json.loads(tiltyard("search", link, "epee", "--json").stdout) == {
            "hits": [
                {"encounter": created.encounter, "commit": commit, "text": f"Aldo: Épée {number}\x1b[2J"}
                for number, commit in reversed(list(enumerate(said)))
            ]
        }
        assert tiltyard("search", link, "epee", "519").stdout.splitlines()[1:] == [
            f"  #{said[-1]} Aldo: Épée 519\\x1b[2J"
        ]
        assert tiltyard("search", link, "--character", "BREN", "--kind", "wounds").stdout.splitlines() == [
            f"Duel at the ford ({created.encounter})",
            f"  #{wounded} The GM changes Bren: wounds from none to light. (undone)",
        ]
        assert tiltyard("search", link, "--kind", "vehicles").stdout == "No line is found.\n"
        assert tiltyard("search", link, "dragon").stdout == "No line is found.\n"
        for words, cause in (([], "Give some words"), (["--kind", "woe"], "no kind"), (["--character", "x"], "aldo")):
            refused = tiltyard("search", link, *words)
            assert (refused.returncode, cause in refused.stderr) == (2, True)

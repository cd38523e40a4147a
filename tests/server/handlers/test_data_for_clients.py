"""The server sends as data what a client would otherwise have to cut out of its sentences, or know of the rules."""

from base64 import b64encode

from tests.duelling import BLOCK_FIRST, STRIKE_FIRST, Duel
from tests.kit import Game, example, plain
from tests.live import KEY


def explained(game, event):
    """The entry and the explanation of the first commit with such an event, as a spectator's JSON."""
    spectator = game.projection("spectator")
    commit = next(each for each in game.journal.commits if event in [type(one).__name__ for one in each.events])
    return plain(spectator.entry(commit)), plain(spectator.explanation(commit, ""))


def test_an_explanation_comes_as_lines_with_their_events_rules_and_dice():
    duel = Duel()
    duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    entry, why = explained(duel, "ActionResolved")
    assert [[line["event"], line["text"]] for line in why["lines"] if "event" in line] == entry["story"]
    depths = [depth for step in why["steps"] for depth in (0, *[1] * len(step["because"]))]
    assert [line.get("depth", 0) for line in why["lines"]] == depths
    versus = duel.rules.book["versus"]
    assert {"depth": 1, "quote": {"rule": "versus", "origin": versus.origin, "text": versus.text}} in why["lines"]
    thrown = next(event for event in entry["events"] if event["type"] == "DiceRolled")
    dice = [["d6", value, str(value)] for _, value, *_ in thrown["faces"]]
    assert {"text": "Dice for Aldo (dice 0 to 3 of the public seed):", "dice": dice, "bookkeeping": True} in why[
        "lines"
    ]


def test_what_a_rule_did_stands_apart_from_the_rules_words():
    game = Game(example("firefight")).play_out()
    _, why = explained(game, "CheckRolled")
    net = next(line for line in why["lines"] if line.get("quote", {}).get("rule") == "net")
    assert net["text"].startswith("Net ")
    sentence = f"{net['text']} {net['quote']['text']} [net, published]"
    assert sentence in [reason for step in why["steps"] for reason in step["because"]]


def test_an_entry_says_when_it_is_only_about_the_table():
    duel = Duel()
    before = duel.table.seq
    duel.send("aldo", {"type": "say", "text": "On guard."})
    duel.gm("end")
    assert [entry.aside for entry in duel.entries("spectator", before)] == [True, False]


def test_the_view_has_the_sides_of_those_in_sight_and_the_rule_sets_own_words():
    encounter = example("firefight")
    view = Game(encounter).view()
    in_sight = [each for each in encounter["combatants"] if not each.get("hidden")]
    assert len(in_sight) < len(encounter["combatants"])
    assert view.sides == {each["id"]: each["side"] for each in in_sight}
    assert (view.round_name, view.kinds["turn"]) == ("round", "your turn passes with nothing done")


async def test_a_rejection_says_whether_the_gm_can_waive_its_rule(venue):
    created = await venue.host.create(example("duel"), seed=1)
    aldo = await venue.wire(created.seats["aldo"])
    [prompt] = aldo.latest["prompts"]
    strikes = [[{"action": "strike"}] * len(volley) for volley in prompt["default"]["volleys"]]
    too_fast = await aldo.command({**prompt["default"], "volleys": strikes}, prompt=prompt["id"])
    assert (too_fast["code"], too_fast["waivable"]) == ("weapon_speed", True)
    late = await aldo.command(prompt["default"], prompt="script:aldo:0:0")
    assert (late["code"], "waivable" in late) == ("stale_prompt", False)


async def test_an_import_says_whom_each_warning_is_about(venue):
    rows = ["Name,Will,Perception,Agility,Speed,Power,Forte,Weapons"]
    rows += [f"Hob,B3,B3,B4,B4,B4,B4,{weapon}" for weapon in ("Sword", "Teapot")]
    file = {"name": "hobs.csv", "data": b64encode("\n".join(rows).encode()).decode()}
    imported = (await (await venue.wire()).ask({"type": "import", "key": KEY, "files": [file]}))["result"]
    about = {who: [imported["warnings"][place] for place in places] for who, places in imported["warned"].items()}
    assert ["Teapot" in str(about.get(sheet["id"])) for sheet in imported["combatants"]] == [False, True]


async def test_a_form_for_one_combatant_gets_a_refusal_that_names_only_the_field(venue):
    encounter = example("duel")
    encounter["combatants"][0]["stats"]["will"] = "B0"
    wire, message = await venue.wire(), {"type": "work_out", "key": KEY, "encounter": encounter}
    assert (await wire.ask(message))["message"].startswith("combatants[")
    assert (await wire.ask(message | {"alone": True}))["message"].startswith("stats.will: B0 cannot fight.")


async def asked(venue, kind, **fields):
    return await (await venue.wire()).ask({"type": kind, "key": KEY, **fields})


async def test_a_structured_form_is_told_its_choices_in_order_with_its_limits_and_defaults(venue):
    form = (await asked(venue, "form", rules="structured"))["result"]
    fields, reference = form["fields"], form["reference"]
    bands = ["engaged", "short", "medium", "long", "extreme"]
    assert fields["StructuredSetup"]["range"] == {"choices": bands, "default": "medium"}
    assert fields["Sheet"]["count"] == {"min": 1, "max": 50, "default": 1}
    assert fields["Sheet"]["motivations"] == {"keys": ["strength", "flaw", "desire", "fear"]}
    assert fields["Weapon"]["damage"]["pattern"] == r"[+\-]?[0-9]{1,3}"
    assert [tier for tier, own in reference["tiers"].items() if "strain" in own] == ["character", "nemesis"]
    assert [reference["presets"][preset]["move_squares"] for preset in ("source", "published")] == [6, 3]
    assert (reference["bands"], reference["skills"]["gunnery"]) == (bands, "agility")
    assert "spectator" in form["reserved_ids"]


async def test_a_fights_form_is_told_the_stats_the_places_for_armor_and_the_usual_options(venue):
    form = (await asked(venue, "form", rules="fight"))["result"]
    fields, reference = form["fields"], form["reference"]
    assert list(fields["Stats"]) == ["will", "perception", "agility", "speed", "power", "forte"]
    assert fields["WeaponEntry"]["speed"] == {"choices": ["X"], "min": 1, "max": 20}
    assert reference["covers"]["arms"] == ["right_arm", "left_arm"]
    assert (reference["options"]["steel_from"], reference["options"]["armor"]["Gambeson"]) == ("light", 1)


async def test_a_sheets_open_questions_come_with_their_paths_candidates_and_entries(venue):
    sword = {"name": "Sword", "damage": "+3 or 3?"}
    sheet = {"name": "?", "count": "?", "talents": ["?"], "weapons": [sword], "criticals": [{"roll": "41?"}]}
    found, none = (await asked(venue, "questions", rules="structured", sheets=[sheet, {}]))["result"]["questions"]
    assert [(each["path"], each["written"], each["candidates"], each["entry"]) for each in found] == [
        (["count"], "?", [], []),
        (["weapons", 0, "damage"], "+3 or 3?", ["+3", 3], ["weapons", 0]),
        (["criticals", 0, "roll"], "41?", [41], []),
    ]
    assert (found[0]["text"], none) == ("How many are in the group?", [])


async def test_a_small_message_cannot_ask_for_a_huge_list_of_questions(venue):
    long_key = await asked(venue, "questions", rules="structured", sheets=[{"k" * 5000: ["?"] * 1000}])
    assert long_key["result"]["questions"] == [[]]
    many = await asked(venue, "questions", rules="structured", sheets=[{"count": ["?"] * 2501}] * 2)
    assert many["code"] == "too_big"


async def test_a_rule_set_that_is_not_installed_has_no_form_and_no_questions(venue):
    assert (await asked(venue, "form", rules="chess"))["code"] == "bad_encounter"
    assert (await asked(venue, "questions", rules="chess", sheets=[]))["code"] == "bad_encounter"


async def test_a_name_is_spelled_as_a_sheets_key(venue):
    keys = [(await asked(venue, "spell", name=name))["result"]["key"] for name in ("Two-Fisted Fighting", "Épée", "?")]
    assert keys == ["two_fisted_fighting", "epee", ""]

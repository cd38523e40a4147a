"""No two combatants read alike, and no side is spelled two ways, wherever they come from."""

import re
from itertools import permutations

import pytest

from tests.kit import Game, example
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.reading.namesakes import numbered_apart
from tiltyard.domain.files.importing.batch import import_files

both_rule_sets = pytest.mark.parametrize("name", ["two-on-one", "alley"])


def cast_of(name):
    """The example's player, and its first foe as a Guard of the gang."""
    hero, foe, *_ = example(name)["combatants"]
    guard = {field: value for field, value in foe.items() if field != "engages"}
    return hero, guard | {"id": "guard", "name": "Guard", "side": "gang"}


def game_of(name, *combatants):
    return Game(example(name) | {"combatants": list(combatants)})


def rule(game, kind, **fields):
    return game.send("gm", {"type": kind, "text": "Because.", **fields})


def names(game, seat="gm"):
    return game.view(seat).names


@pytest.mark.parametrize(
    ("written", "apart"),
    [
        (["Guard", "Guard", "GUARD"], ["Guard", "Guard 2", "GUARD 3"]),
        (["Guard", "Guard", "Guard 2"], ["Guard", "Guard 3", "Guard 2"]),
        (["Guard 2", "Guard 2"], ["Guard 2", "Guard 3"]),
        (["47", "47"], ["47", "47 2"]),
        (["G" * 80] * 2, ["G" * 80, "G" * 77 + " 2"]),
    ],
)
def test_whoever_is_first_with_a_name_keeps_it(written, apart):
    assert numbered_apart(written) == apart


@both_rule_sets
def test_two_guards_in_a_file_and_one_who_joins_later_are_numbered(name):
    hero, guard = cast_of(name)
    game = game_of(name, hero, guard, guard | {"id": "second"})
    rule(game, "add_combatant", sheet=guard | {"id": "third"})
    assert names(game) == {hero["id"]: hero["name"], "guard": "Guard", "second": "Guard 2", "third": "Guard 3"}
    assert [sheet["name"] for sheet in game.projection("gm").party()[1:]] == ["Guard", "Guard 2", "Guard 3"]
    game.play_out()
    rule(game, "open")
    assert verify_text(game.journal.export("gm").decode()).rules == "ok"


@both_rule_sets
def test_a_player_keeps_their_name_though_a_foe_is_listed_first(name):
    hero, guard = cast_of(name)
    game = game_of(name, guard | {"name": "Wolf"}, hero | {"name": "Wolf"})
    assert names(game) == {"guard": "Wolf 2", hero["id"]: "Wolf"}


@both_rule_sets
def test_a_side_typed_in_mid_fight_is_the_side_that_is_there(name):
    hero, guard = cast_of(name)
    game = game_of(name, hero, guard)
    rule(game, "add_combatant", sheet=guard | {"id": "late", "side": "Gang "})
    assert game.view().sides == {hero["id"]: hero["side"], "guard": "gang", "late": "gang"}


def test_five_more_guards_are_6_to_10():
    game = Game(example("melee"))
    rule(game, "remove_combatant", combatant="guard-2")
    rule(game, "add_combatant", sheet=example("melee")["combatants"][-1])
    guards = {who: name for who, name in names(game).items() if who.startswith("guard")}
    assert guards == {f"guard-{n}": f"Guard {n}" for n in (1, 3, 4, 5, 6, 7, 8, 9, 10)}


def test_copies_in_a_file_are_numbered_around_their_namesakes():
    hero, guard = cast_of("two-on-one")
    pair, chief = guard | {"count": 2}, guard | {"id": "chief", "name": "Guard 2"}
    game = game_of("two-on-one", hero, pair, pair | {"id": "relief"}, chief)
    assert list(names(game).items())[1:] == [
        ("guard-1", "Guard 1"),
        ("guard-3", "Guard 3"),
        ("relief-4", "Guard 4"),
        ("relief-5", "Guard 5"),
        ("chief", "Guard 2"),
    ]


def test_a_group_that_is_listed_twice_is_refused():
    hero, guard = cast_of("two-on-one")
    for twice in ([guard | {"count": 2}] * 2, [hero | {"id": "hero-1"}, hero | {"id": "hero", "count": 2}]):
        with pytest.raises(Refusal, match="is taken"):
            game_of("two-on-one", *twice)


def test_a_fighter_who_is_given_another_s_name_is_numbered():
    game = Game(example("two-on-one"))
    rule(game, "adjust", combatant="maul", name="Pike")
    assert names(game)["maul"] == "Pike 2"


def test_no_number_or_spelling_betrays_the_hidden_who_fit_in_when_they_are_seen():
    hero, guard = cast_of("alley")
    lurker = guard | {"id": "lurker", "name": "Sniper", "side": "Raiders", "hidden": True}
    game = game_of("alley", guard | {"id": "spy", "hidden": True}, hero, guard, lurker)
    rule(game, "add_combatant", sheet=guard | {"id": "sniper", "name": "Sniper", "side": "raiders"})
    assert names(game, "vex") == {"vex": "Vex", "guard": "Guard", "sniper": "Sniper"}
    assert game.view("vex").sides["sniper"] == "raiders"
    for who in ("spy", "lurker"):
        rule(game, "reveal", combatant=who)
    view = game.view("vex")
    assert (view.names["spy"], view.names["lurker"], view.sides["lurker"]) == ("Guard 2", "Sniper 2", "raiders")
    game.check_log()


def snipers(*names):
    """A name in brackets hides. The last one's id is the same in every world."""
    _, guard = cast_of("alley")
    return [
        guard | {"id": f"foe{len(names) - place}", "name": name.strip("()"), "hidden": name.startswith("(")}
        for place, name in enumerate(names)
    ]


@pytest.mark.parametrize(
    ("world", "read"),
    [
        (["(Sniper)"], ["Sniper"]),
        (["(Sniper)"] * 3, ["Sniper"]),
        (["(Sniper)", "(Sniper 2)", "(Sniper 3)"], ["Sniper"]),
        (["(Sniper 2)", "(Sniper 1)"], ["Sniper"]),
        (["(Sniper)"] * 25, ["Sniper"]),
        (["Sniper", "(Sniper)"], ["Sniper", "Sniper 2"]),
        (["Sniper", "(Sniper 2)", "(Sniper 3)"], ["Sniper", "Sniper 2"]),
        (["(Sniper)", "Sniper 2", "(Sniper 3)"], ["Sniper", "Sniper 2"]),
        (["Sniper 1", "(Sniper 2)", "Sniper 3", "(Sniper 4)"], ["Sniper 1", "Sniper 2", "Sniper 3"]),
        (["(Unit 7)"], ["Unit 7"]),
        (["Unit 3", "(Unit 7)"], ["Unit 3", "Unit 7"]),
    ],
)
@pytest.mark.parametrize("come_late", [False, True])
def test_what_players_read_does_not_depend_on_who_is_still_hidden(world, read, come_late):
    hero, _ = cast_of("alley")
    game = game_of("alley", hero, *([] if come_late else snipers(*world)))
    for sheet in snipers(*world) if come_late else ():
        rule(game, "add_combatant", sheet=sheet)
    rule(game, "reveal", combatant="foe1")
    assert list(names(game, "vex").values()) == ["Vex", *read]
    assert f"{read[-1]} comes out of hiding, on the side of gang!" in game.story("vex")
    game.check_log()


@pytest.mark.parametrize("order", list(permutations(["foe1", "foe2", "foe3"])))
def test_hidden_copies_are_numbered_as_they_come_out(order):
    hero, _ = cast_of("alley")
    game = game_of("alley", hero, *snipers("(Sniper 1)", "(Sniper 2)", "(Sniper 3)"))
    for who in order:
        rule(game, "reveal", combatant=who)
    assert [names(game, "vex")[who] for who in order] == ["Sniper", "Sniper 2", "Sniper 3"]


def test_no_id_that_an_import_makes_counts_the_hidden():
    rows = [f"Sniper,2,2,2,2,2,2,gm,{hidden}," for hidden in ("yes", "no", "yes", "no")] + [
        "Spy,2,2,2,2,2,2,gm,yes,spy"
    ]
    header = "Name,Brawn,Agility,Intellect,Cunning,Willpower,Presence,Control,Hidden,Id"
    imported = import_files([("snipers.csv", "\n".join([header, *rows]).encode())])
    first, seen, second, also_seen, stated = (each["id"] for each in imported.combatants)
    assert (seen, also_seen, stated) == ("sniper", "sniper-2", "spy")
    assert first != second
    assert import_files([("snipers.csv", "\r\n".join([header, *rows]).encode("utf-8-sig"))]) == imported
    assert all(re.fullmatch("sniper-x[0-9a-f]{6}", each) for each in (first, second))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Name,Brawn,Agility,Intellect,Cunning,Willpower,Presence,Hat", "Guard,2,2,2,2,2,2,tall"),
        ("Name,Will,Perception,Agility,Speed,Power,Forte,Hat", "Guard,B4,B4,B4,B4,B4,B4,tall"),
    ],
)
def test_two_rows_of_one_name_are_numbered_and_so_are_their_warnings(header, row):
    imported = import_files([("guards.csv", f"{header}\n{row}\n{row}\n".encode())])
    assert [(each["id"], each["name"]) for each in imported.combatants] == [("guard", "Guard"), ("guard-2", "Guard 2")]
    assert {imported.warnings[place].partition(":")[0] for place in imported.warned["guard-2"]} == {"Guard 2"}


def test_in_a_fight_a_rewind_brings_a_former_name_back():
    game = Game(example("duel"))
    before = game.table.seq
    game.gm("adjust", combatant="aldo", name="Aldous")
    assert game.view().names["aldo"] == "Aldous"
    game.gm("rewind", to=before)
    assert game.view().names["aldo"] == "Aldo"
    game.check_log()

"""Notes on a GM's combatant are the GM's alone, and nothing tells others that there are any."""

import pytest

from tests.engine.looking import checks, known_to, opened, released, shown_to
from tests.kit import Game, plain
from tests.narrative.structured.kit import crew, gang
from tests.wheel.kit import sheet

SECRET = "Will turn coat for ten crowns."


def a_fight(notes):
    guards = sheet("guard", "road", control="gm", count=2, notes=notes)
    game = Game({"rules": "fight", "combatants": [sheet("aldo", "ford", notes="Owes a debt."), guards]})
    game.send("gm", {"type": "add_combatant", "sheet": sheet("cole", "road", control="gm", notes=notes), "now": True})
    game.gm("adjust", combatant="guard-1", stride=8, wounds=["light"])
    game.gm("recover", combatant="guard-1")
    game.send("gm", {"type": "hand_over", "combatant": "cole", "seat": "aldo"})
    return game


def a_structured_encounter(notes):
    sheets = [crew("aldo", notes="Owes a debt."), gang("boss", notes=notes), gang("sniper", hidden=True, notes=notes)]
    game = Game({"rules": "structured", "combatants": sheets})
    game.send("gm", {"type": "add_combatant", "sheet": gang("cole", notes=notes)})
    game.send("gm", {"type": "add_combatant", "sheet": gang("spy", hidden=True, notes=notes)})
    game.send("gm", {"type": "reveal", "combatant": "sniper"})
    game.gm("adjust", combatant="boss", value="soak", to=3)
    game.send("gm", {"type": "hand_over", "combatant": "cole", "seat": "aldo"})
    return game


def notes_in_view(game, seat):
    shown = plain(game.view(seat).game)
    sheets = shown.get("profiles") or {id: card["sheet"] for id, card in shown["combatants"].items()}
    return {id: each["notes"] for id, each in sheets.items() if each["notes"]}


def notes_in_party(game):
    return {each["id"]: each["notes"] for each in game.projection("gm").party() if each.get("notes")}


@pytest.mark.parametrize("play", [a_fight, a_structured_encounter])
@pytest.mark.parametrize("seat", ["aldo", "spectator"])
def test_an_encounter_with_notes_looks_like_one_without(play, seat):
    assert known_to(play(SECRET), seat) == known_to(play(""), seat)


@pytest.mark.parametrize(
    ("play", "noted"), [(a_fight, "guard-1 guard-2 cole"), (a_structured_encounter, "boss sniper cole spy")]
)
def test_the_gm_reads_them_on_the_sheet_and_in_the_party_file(play, noted):
    game = play(SECRET)
    everything = {"aldo": "Owes a debt."} | dict.fromkeys(noted.split(), SECRET)
    assert notes_in_view(game, "gm") == notes_in_party(game) == everything
    assert notes_in_view(game, "aldo") == notes_in_view(game, "spectator") == {"aldo": "Owes a debt."}
    game.check_log()
    assert notes_in_view(opened(game), "spectator") == everything
    assert checks(game) == ("ok", "ok", "ok")


def test_a_newcomer_with_a_used_id_does_not_inherit_notes():
    game = a_fight(SECRET)
    for control in ("player", "gm"):
        game.send("gm", {"type": "remove_combatant", "combatant": "cole"})
        game.send("gm", {"type": "add_combatant", "sheet": sheet("cole", "road", control=control)})
        assert "cole" not in notes_in_view(game, "gm")


@pytest.mark.parametrize(
    ("name", "upto", "secrets"),
    [
        ("fight", 25, ["Bren fears water.", "Cole will turn coat."]),
        ("structured", 8, ["bluffing", "bought", "brother"]),
    ],
)
def test_notes_that_version_1_left_unsealed_are_shown_to_the_gm_alone(name, upto, secrets):
    game = released(name, upto)
    for secret in secrets:
        assert secret in str(notes_in_view(game, "gm"))
        assert secret not in shown_to(game, "spectator")
    assert "owes a debt" in shown_to(game, "spectator")


@pytest.mark.parametrize(
    ("name", "upto", "command", "secret"),
    [
        ("fight", 4, {"type": "adjust", "combatant": "bren", "stride": 9, "text": "Haste."}, "Bren fears water."),
        ("structured", 6, {"type": "reveal", "combatant": "sniper"}, "The sniper is her brother."),
    ],
)
def test_playing_on_from_version_1_seals_the_notes_that_it_would_have_written_out(name, upto, command, secret):
    game = released(name, upto)
    game.send("gm", command)
    new_lines = game.journal.export("spectator").decode().splitlines()[upto + 1 :]
    assert secret not in "".join(new_lines)
    assert notes_in_view(game, "gm")[command["combatant"]] == secret
    assert checks(opened(game)) == ("ok", "ok", "ok")

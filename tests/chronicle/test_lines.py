"""What an index holds, with no server: exactly each viewer's lines, of the right kinds and about the right people."""

from pathlib import Path
from random import Random

import pytest

from tests.chronicle.kit import found_in, indexed
from tests.conformance.test_example_plugin import ENCOUNTER, created, write
from tests.duelling import AVOID, Duel
from tests.kit import ALL_EXAMPLES, Game, example
from tests.narrative.structured.kit import car, crew
from tiltyard.domain.chronicle import index as indexing
from tiltyard.domain.chronicle.lines import plain
from tiltyard.domain.conformance.random_play import RandomPlayer
from tiltyard.events.corrections import NotKept, PlayedAgain
from tiltyard.events.table import Erased, Said

GOLDEN = sorted((Path(__file__).parents[1] / "golden").glob("*.jsonl"))


def history_of(game, viewer):
    """A repeat that is kept reads with the words of the commit that it repeats."""
    undone, words, history = game.table.scene.undoing_of, {}, []
    for entry in game.entries(viewer):
        texts = [line.text for line in entry.story]
        words[entry.seq] = [line.text for line in entry.story if type(entry.events[line.event]) is Said]
        for repeated in (event.commit for event in entry.events if type(event) is PlayedAgain):
            words[entry.seq] = words[repeated]
            if texts and NotKept not in map(type, entry.events):
                texts += words[repeated]
        history[:0] = [(entry.seq, text, bool(undone(entry.seq)) and not entry.aside) for text in texts]
    return history


def require_every_history(game, index, rng):
    for viewer in (*game.table.house.seats, "spectator", "one-who-sat-out"):
        lines = history_of(game, viewer)
        assert [(hit.commit, hit.text, hit.undone) for hit in found_in(index, viewer)] == lines
        # The words are the GM's, so that some are those of secrets.
        words = rng.sample(plain(" ".join(text for _, text, _ in history_of(game, "gm")[:8])).split(), 2)
        for sought in (words[:1], words):
            expected = [line for line in lines if all(word in plain(line[1]) for word in sought)]
            assert [(hit.commit, hit.text, hit.undone) for hit in found_in(index, viewer, " ".join(sought))] == expected


@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_an_index_that_grows_through_random_play_is_each_viewer_s_history(name, monkeypatch):
    monkeypatch.setattr(indexing, "STRETCH", 16)
    game, rng, index = Game(example(name)), Random(name), None
    player = RandomPlayer(game, rng, leave_out=("seat_bot", "end"))
    for turn in range(12):
        before = game.table.seq
        for _ in range(12):
            player.step()
        if turn == 10:
            if not game.table.scene.ending:
                game.gm("end")
            if not game.table.house.open:
                game.send("gm", {"type": "open"})
        # A store empties the index with an erasure.
        index = indexed(game.journal, None if game.events(Erased, before) else index)
        require_every_history(game, index, rng)


@pytest.mark.parametrize("log", GOLDEN, ids=lambda log: log.stem)
def test_a_log_of_the_first_release_is_each_viewer_s_history(log):
    game = Game.from_log(log.read_text())
    require_every_history(game, indexed(game.journal), Random(0))


def test_case_accents_and_punctuation_do_not_matter():
    duel = Duel()
    for words in ("Touché, l'Épée de STRAẞE!", "Ὀδυσσεύς", "火鉢を倒す", "100% [roll:aldo]"):
        duel.send("aldo", {"type": "say", "text": words})
    index = indexed(duel.journal)

    def commits(words, **filters):
        return [hit.commit for hit in found_in(index, "bren", words, **filters)]

    assert commits("epee TOUCHE") == commits("strasse") == commits("épée, touche\u0301") == [2]
    assert (commits("ΟΔΥΣΣΕΥΣ"), commits("火鉢"), commits("100%")) == ([3], [4], [5])
    assert commits("touche 火鉢") == commits("%") == commits(".*") == commits("100", kinds=["roll"]) == []


def test_a_wound_is_in_the_history_of_whoever_took_it():
    game = Duel().play_out()
    index = indexed(game.journal)
    blows = [line for line in game.story() if "wound from" in line]
    assert blows
    for who, foe in (("aldo", "bren"), ("bren", "aldo")):
        taken = [line for line in blows if line.startswith(who.title())]
        assert sorted(hit.text for hit in found_in(index, "gm", "wound from", who, ["wounds"])) == sorted(taken)
        assert set(taken) <= {hit.text for hit in found_in(index, "gm", "", foe)}


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"wounds": ["light"]}, "wounds"),
        ({"artha": {"fate": 7}}, "artha"),
        ({"weapons": ["Arming sword", "Longsword"]}, "gear"),
        ({"skills": {"shield": "B3"}}, "sheet"),
    ],
)
def test_a_change_to_a_sheet_is_of_the_kind_that_it_changes(change, kind):
    duel = Duel()
    duel.gm("adjust", combatant="aldo", **change)
    [hit] = found_in(indexed(duel.journal), "bren", "longsword" if kind == "gear" else "changes", "aldo")
    assert hit.kinds == ("ruling", kind)


@pytest.mark.parametrize(
    ("name", "who", "edit", "kind"),
    [
        ("duel", "aldo", {"gear": {"add": ["Rope"]}}, "gear"),
        ("duel", "aldo", {"artha": {"fate": 7}}, "artha"),
        ("duel", "aldo", {"shield": 2}, "gear"),
        ("duel", "aldo", {"skills": {"shield": "B3"}}, "sheet"),
        ("alley", "vex", {"gear": {"add": ["Rope"]}}, "gear"),
        ("alley", "vex", {"wound_threshold": 30}, "sheet"),
    ],
)
def test_a_player_s_upkeep_is_in_their_history(name, who, edit, kind):
    game = Game(example(name) | {"start": False})
    game.do(who, "edit_sheet", **edit)
    hit = found_in(indexed(game.journal), "spectator", "", who, [kind])[0]
    assert (hit.commit, hit.kinds) == (game.table.seq, (kind,))


def test_an_item_that_is_handed_over_is_in_both_histories():
    game = Duel(start=False)
    game.do("aldo", "edit_sheet", gear={"add": ["Rope"]})
    game.do("aldo", "hand_item", target="bren", item="Rope")
    index = indexed(game.journal)
    found = {who: [hit.commit for hit in found_in(index, "gm", "rope", who, ["gear"])] for who in ("aldo", "bren")}
    assert found == {"aldo": [3, 2], "bren": [3]}


def test_free_rolls_are_rolls_of_both_sides_and_a_private_one_is_the_gm_s():
    game = Duel(start=False)
    game.send("aldo", {"type": "roll_dice", "ability": "speed", "target": "bren"})
    game.send("bren", {"type": "roll_dice", "pool": "B4"})
    game.send("gm", {"type": "roll_dice", "pool": "B4", "ob": 2, "private": True})
    index = indexed(game.journal)

    def rolls(viewer, character=""):
        return [hit.commit for hit in found_in(index, viewer, "", character, ["roll"])]

    assert (rolls("gm"), rolls("aldo")) == ([4, 3, 2], [3, 2])
    assert (rolls("aldo", "aldo"), rolls("aldo", "bren")) == ([2], [3, 2])


def test_words_say_nothing_of_kinds_or_characters():
    duel = Duel()
    duel.send("aldo", {"type": "say", "text": "bren"})
    duel.send("gm", {"type": "say", "text": "Bren takes a midi wound. The GM makes a ruling."})
    duel.script(bren=AVOID)
    index = indexed(duel.journal)
    assert [hit.commit for hit in found_in(index, "gm", "", "bren") if hit.commit > 1] == [4]
    assert [hit.commit for hit in found_in(index, "gm", "", "aldo", ["talk"])] == [2]
    assert found_in(index, "gm", "", "", ["wounds", "ruling"]) == []


def test_a_value_that_spells_a_hidden_foe_s_id_does_not_tell_of_them():
    document = example("firefight")
    document["combatants"][-1]["id"] = "darkness"
    game = Game(document)
    game.gm("add_modifier", combatant="vex", modifier={"name": "darkness", "setback": 1})
    game.gm("remove_modifier", combatant="vex", name="darkness")
    index = indexed(game.journal)
    assert found_in(index, "gm", "removed", "darkness")
    assert found_in(index, "spectator", "removed")
    assert found_in(index, "spectator", "", "darkness") == []


def test_a_rule_set_that_knows_nothing_of_the_chronicle_is_searched_by_words_and_characters():
    game = created(ENCOUNTER)
    write(game, "ada", "rock paper rock")
    write(game, "ben", "scissors scissors rock")
    index = indexed(game.journal)
    lines = [line.text for commit in game.journal.commits for line in game.projection("ada").entry(commit).story]
    paper = [line for line in lines if "paper" in line.lower()]
    assert paper
    assert sorted(hit.text for hit in found_in(index, "ada", "PAPER", kinds=["play"])) == sorted(paper)
    about_ben = [hit.text for hit in found_in(index, "ada", "", "ben")]
    assert about_ben
    assert all("Ben" in line for line in about_ben)


@pytest.mark.parametrize(
    ("subject", "value", "kind"),
    [
        ("van", "hull", "vehicles"),
        ("van", "strain", "vehicles"),
        ("ada", "strain", "wounds"),
        (None, "story_gm", "story_points"),
    ],
)
def test_an_adjustment_is_of_the_kind_of_what_it_adjusts(subject, value, kind):
    game = Game({"rules": "structured", "combatants": [crew("ada")], "vehicles": [car("van")]})
    game.gm("adjust", value=value, to=3, **({"combatant": subject} if subject else {}))
    assert ("ruling", kind) in [hit.kinds for hit in found_in(indexed(game.journal), "ada")]

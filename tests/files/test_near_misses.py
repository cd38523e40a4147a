"""A slip in a word that the referee acts on is refused in a file. A word of the table's own is not."""

import msgspec
import pytest

from tests.files.reading import refusal
from tests.kit import Game, example
from tests.seeding import salt
from tiltyard.clients.cli.main import main
from tiltyard.clients.client import Refused
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.files.encounter import read_encounter


def alley(**changes):
    encounter = example("alley")
    encounter["combatants"][0] |= changes
    return encounter


def with_quality(quality):
    return alley(weapons=[{"name": "Gun", "skill": "ranged", "damage": 6, "range": "long", "qualities": [quality]}])


def duel(**changes):
    encounter = example("duel")
    encounter["combatants"][0] |= changes
    return encounter


SABRE = {"name": "Sabre", "power": 2, "add": 2, "va": 0, "speed": 3, "length": "long"}


@pytest.mark.parametrize(
    ("encounter", "meant"),
    [
        (with_quality("Peirce 3"), "Pierce 3"),
        (with_quality("Piercing 2"), "Pierce 2"),
        (with_quality("Pierce III"), "Pierce"),
        (with_quality("Pierce 1, Vicious 2"), "Pierce 1"),
        (with_quality("Viscous 2"), "Vicious 2"),
        (alley(talents=["Adversery 2"]), "Adversary 2"),
        (alley(skill_characteristics={"stelth": "cunning"}), "stealth"),
        (alley() | {"environment": [{"name": "Fog", "setback": 1, "skills": ["percepton"]}]}, "perception"),
        (duel(skills={"swrod": "B4"}), "sword"),
        (duel(skills={"knife": "B4"}), "knives"),
        (duel(weapons=[SABRE | {"skill": "swords"}]), "sword"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_near_miss_is_refused_with_what_was_meant(encounter, meant):
    assert f"Did you mean {meant!r}?" in refusal(read_encounter, encounter)


@pytest.mark.parametrize(
    "encounter",
    [
        *map(
            with_quality,
            ("Reach 1", "Fierce", "Blessed 2", "Stun Setting", "auto-fire", "Peirce (custom) 3", "Священный"),
        ),
        alley(talents=["Quick Strike 1", "Adversary (2)"]),
        duel(skills={"sword": "B4", "dance": "B3", "bowyer": "B3", "sewing": "B2", "sword_wise": "B2"}),
        duel(skills={"sabre": "B4"}, weapons=[SABRE | {"skill": "sabre"}]),
    ],
)
def test_a_word_of_the_tables_own_is_kept(encounter):
    assert len(read_encounter(encounter)[1].combatants) == 2


def test_a_log_that_holds_a_near_miss_still_replays_and_verifies(tmp_path):
    game = Game(example("alley"))
    game.journal = Journal(game.rules)
    game.journal.play(creation("old", msgspec.convert(with_quality("Peirce 3"), game.rules.setup), 1), game.now, salt)
    log = tmp_path / "log.jsonl"
    log.write_bytes(game.play_out().journal.export("gm"))
    assert "Peirce 3" in log.read_text("utf-8")
    assert (main(["verify", str(log)]), main(["replay", str(log)])) == (0, 0)


async def test_a_reinforcement_with_a_near_miss_is_refused(venue):
    gm = await venue.seat((await venue.host.create(example("alley"), seed=1)).seats["gm"])
    sheet = with_quality("Peirce 3")["combatants"][0] | {"id": "late"}
    with pytest.raises(Refused, match="Did you mean 'Pierce 3'"):
        await gm.send({"type": "add_combatant", "sheet": sheet})

"""Steel: being forced to test it, the test, and how a character who fails it hesitates."""

from typing import cast

from tiltyard.domain.engine.api import Pick, Play, Reason, count
from tiltyard.domain.wheel import rolling
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools
from tiltyard.domain.wheel.dice.readings import EACH_SHORT
from tiltyard.domain.wheel.state import C
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Reaction

_REACTIONS = (
    Pick("stand", "Stand frozen"),
    Pick("fall", "Fall prone"),
    Pick("run", "Run"),
    Pick("swoon", "Swoon, and leave the fight"),
)


def force(play: Play[C], who: str, why: Reason) -> None:
    if play.game.takes_part(who):
        play.emit(ev.SteelForced(who, why))


def test(play: Play[C]) -> None:
    """For the first of those who are `shaken`."""
    conflict, who = play.game, play.game.shaken[0]
    pool, obstacle = pools.pool_of(conflict, who, "steel"), Reason("steel", conflict.profiles[who].hesitation)
    outcome = rolling.test_alone(OpenStep(play, "steel"), pool, obstacle, worth=EACH_SHORT)
    hesitation = conflict.fighters[who].hesitation + max(outcome.obstacle - outcome.total, 0)
    play.emit(ev.SteelTested(who, outcome, hesitation))
    pools.use_up_modifiers(play, who, ["steel"])


def choose_reaction(play: Play[C], who: str) -> Reaction:
    """What the reaction then costs is the conflict's to say."""
    conflict, step = play.game, OpenStep(play, "hesitate")
    text = f"{conflict.name(who)} hesitates for {count(conflict.fighters[who].hesitation, 'action')}. How?"
    reaction = cast(Reaction, step.choose(who, "hesitate", who, text, _REACTIONS))
    step.wait()
    play.emit(ev.HesitationBegan(who, reaction))
    return reaction

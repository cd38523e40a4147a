"""Why a die that someone expected was not in a pool, from the play that came before."""

from collections.abc import Iterable, Sequence

from tiltyard.domain.engine.api import Event, Names
from tiltyard.domain.narrative.character.figures import has
from tiltyard.domain.narrative.grammar import named
from tiltyard.domain.narrative.structured.state import Game
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.narrative.effects import EffectEnded
from tiltyard.events.narrative.structured.scene import KindChanged
from tiltyard.events.narrative.structured.turns import RoundStarted

Earlier = Iterable[tuple[int, Sequence[Event]]]


def hindsight(game: Game, event: Event, earlier: Earlier, names: Names) -> list[str]:
    """Speaks of cover, for an attack that had no die from it."""
    if type(event) is not CheckRolled or event.purpose != "attack" or event.target not in game.people:
        return []
    if any(reason.rule == "cover" for reason in event.reasons):
        return []
    target, name = game.people[event.target], named(names, event.target)
    is_melee = any(reason.rule == "melee" for reason in event.reasons)
    if "cover" not in target.effects:
        ending = "" if is_melee else _end_of_cover(event.target, earlier, names)
        return [f"{name:'s} cover ended at {ending}."] if ending else []
    if is_melee:
        return [f"{name:'s} cover is no help against a melee attack."]
    if has(target, "no_defense"):
        return [f"{name:'s} cover is no help, since an injury leaves them no defense."]
    return [f"{name:'s} cover adds nothing to a defense that is as good already."]


def _end_of_cover(combatant: str, earlier: Earlier, names: Names) -> str:
    """Where and why it ended, if that was in this round or the last."""
    rounds = 0
    for seq, events in earlier:
        for event in events:
            if type(event) is not EffectEnded or (event.combatant, event.key) != (combatant, "cover"):
                continue
            if any(type(other) is KindChanged for other in events):
                return f"#{seq}, when the scene changed"
            cause = {"lapsed": f"{names[combatant]} moved", "removed": "the GM removed it"}.get(event.why)
            return f"#{seq}, when {cause}" if cause else f"#{seq}"
        rounds += sum(type(event) is RoundStarted for event in events)
        if rounds > 1:
            break
    return ""

"""Every maneuver that someone could name, each with the ways to make it or the reason why there is none."""

from functools import partial

from tiltyard.domain.engine.api import Refusal
from tiltyard.domain.narrative.gear import arms_of
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import ride_of
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.prompts.details import ManeuverMenu, ManeuverOffer
from tiltyard.domain.narrative.structured.prompts.limits import waste_of
from tiltyard.domain.narrative.structured.prompts.trial import refusal_of
from tiltyard.domain.narrative.structured.rules import maneuvers, ranges
from tiltyard.domain.narrative.structured.rules.budget import Budget
from tiltyard.domain.narrative.structured.state import Game, allies, foes
from tiltyard.events.narrative.standing import Combatant

_NOTHING_TO_NAME = {
    "assist": "{:has} no ally left.",
    "engage": "Nobody is left to engage.",
    "move": "Nobody is left to move toward or away from.",
    "draw": "{:has} nothing put away.",
    "stow": "{:holds} nothing.",
    "reload": "Nothing needs reloading.",
    "prepare": "Nothing needs preparing.",
}


def maneuver_menu(game: Game, who: Combatant, budget: Budget | None) -> ManeuverMenu:
    return ManeuverMenu({name: _offer(game, who, name, budget) for name in cmd.MANEUVERS})


def _offer(game: Game, who: Combatant, name: cmd.ManeuverName, budget: Budget | None) -> ManeuverOffer:
    def refusal(way: cmd.Maneuver) -> Refusal | None:
        """Apart from paying for it, which the prompt speaks of."""
        return refusal_of(game, who, partial(maneuvers.maneuver, command=way, free=True), ignoring=("immobilized",))

    tried = [(way, refusal(way)) for way in _candidates(game, who, name)]
    if not tried:
        return ManeuverOffer((), _NOTHING_TO_NAME[name].format(the(who.profile)))
    friends = [ally.profile.id for ally in allies(game, who)] if name == "engage" else []

    def rank(way: cmd.Maneuver, refused: Refusal | None) -> tuple[bool, bool, bool]:
        """An ally can be engaged, but a foe is what is meant, even one who is too far off."""
        return refused is not None and not refused.waivable, way.target in friends, refused is not None

    tried.sort(key=lambda each: rank(*each))
    ways = tuple([way for way, refused in tried if refused is None or refused.waivable])
    if refused := tried[0][1]:
        return ManeuverOffer(ways, refused.message)
    wasted = waste_of(game, who, name, budget)
    return ManeuverOffer(() if wasted else ways, wasted)


def _candidates(game: Game, who: Combatant, name: cmd.ManeuverName) -> list[cmd.Maneuver]:
    """The likeliest come first."""
    way = partial(cmd.Maneuver, who.profile.id, name)
    nearest_first = sorted(foes(game, who), key=lambda foe: ranges.distance(who.at, foe.at))
    others = [other.profile.id for other in (*nearest_first, *allies(game, who))]
    match name:
        case "assist":
            return [way(target=ally.profile.id) for ally in allies(game, who)]
        case "engage":
            return [way(target=other) for other in others]
        case "move" if game.grid:
            return [way(to=ranges.on_grid(who.at[0] + step, who.at[1])) for step in (1, -1)]
        case "move":
            return [way(target=other, away=away) for other in others for away in (False, True)]
        case "mount":
            return [*[way(target=vehicle) for vehicle in game.rides], way()]
        case "change_speed":
            ride = ride_of(game, who.profile.id)
            speed = ride.vehicle.speed if ride else 0
            return [way(speed=speed + 1), way(speed=max(speed - 1, 0))]
    items = maneuvers.items_for(who, arms_of(game, who)).get(name)
    return [way()] if items is None else [way(item=item) for item in items]

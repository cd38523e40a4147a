"""From damage to a wound, and what puts a character down or out."""

from collections.abc import Iterable

from tiltyard.domain.engine.api import Play, Reason, title
from tiltyard.domain.wheel import steel
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.character.abilities import BODY
from tiltyard.domain.wheel.state import C, Conflict
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Fighter, Location, Out, Profile


def wound(play: Play[C], who: str, damage: str, location: Location | None = None, source: str = "") -> None:
    conflict = play.game
    options, profile, fighter = conflict.options, conflict.profiles[who], conflict.fighters[who]
    severity = ratings.wound_from(options, damage, profile.tolerances)
    toll = ratings.toll_of(options, (*fighter.wounds, severity), profile.reflexes) if severity else fighter.toll
    play.emit(ev.DamageApplied(who, damage, severity, profile.tolerances, toll, location, source))
    if severity and ratings.SEVERITIES.index(severity) >= ratings.SEVERITIES.index(options.steel_from):
        steel.force(play, who, Reason("steel", note=f"a {severity} wound"))


def knock_down(play: Play[C], who: str, why: Reason) -> None:
    if not play.game.fighters[who].down:
        play.emit(ev.KnockedDown(who, why))


def downfall(profile: Profile, fighter: Fighter) -> tuple[Out, Reason] | None:
    """What puts the fighter out, if anything does."""
    if "mortal" in fighter.wounds:
        return "dying", Reason("mortal")
    left = {stat: ratings.exponent(rating) - fighter.toll.dice for stat, rating in profile.stats.items()}
    weakest = min(left, key=lambda stat: left[stat])
    if left[weakest] <= 0:
        return "incapacitated", Reason("incapacitated", note=title(weakest))
    weakest = min(BODY, key=lambda stat: left[stat])
    if left[weakest] <= sum(fighter.locks.values()):
        return "locked", Reason("locked_out", note=title(weakest))
    return None


def casualties(conflict: Conflict, harmed: Iterable[str]) -> list[tuple[str, Out, Reason]]:
    """Those of the harmed who must now go out, with how and why."""
    standing = [who for who in harmed if who in conflict.fighters and not conflict.fighters[who].out]
    return [(who, *fall) for who in standing if (fall := downfall(conflict.profiles[who], conflict.fighters[who]))]

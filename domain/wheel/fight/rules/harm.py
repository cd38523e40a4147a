"""From a hit to its wound: where it lands and the armor there. Then hesitating, and leaving the fight."""

from collections.abc import Iterable, Sequence
from typing import cast

from msgspec.structs import replace

from tiltyard.domain.engine.api import Pick, Reason, title
from tiltyard.domain.wheel import steel, wounds
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.character.profiles import LOCATIONS
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools, readings
from tiltyard.domain.wheel.dice.readings import Reading
from tiltyard.domain.wheel.dice.throws import DIE, roll_pool
from tiltyard.domain.wheel.fight.rules import position
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Armor, Location, Out, Weapon
from tiltyard.events.wheel.options import Options
from tiltyard.events.wheel.rolls import Pool

LEVELS: tuple[ev.Level, ...] = ("incidental", "mark", "superb")

_PLACES = [Pick(location, title(location)) for location in LOCATIONS]


def offered_location(step: OpenStep[Fight], who: str) -> Location:
    text = f"{step.play.game.name(who)} is hit. Which location is offered?"
    location = step.choose(who, "offer", who, text, _PLACES, "torso")
    step.wait()
    return cast(Location, location)


def armor_dice(armor: Armor | None, weapon: Weapon) -> int:
    """The dice that it rolls against that weapon: none, if the weapon's shade is lighter."""
    return armor.left if armor and ratings.SHADES.index(armor.shade) >= ratings.SHADES.index(weapon.shade) else 0


def land(play: P, hit: ev.HitLanded, weapon: Weapon, va: int, armor: Armor | None) -> None:
    """`armor` is the location's as the slot began."""
    if armor and armor.left and not armor_dice(armor, weapon):
        hit = replace(hit, reasons=(*hit.reasons, Reason("armor_shade", note=armor.name)))
    play.emit(hit)
    if not (armor and armor_dice(armor, weapon) and _armor_holds(play, hit, armor, va)):
        wounds.wound(play, hit.target, hit.damage, hit.location, hit.combatant)


def _armor_holds(play: P, hit: ev.HitLanded, armor: Armor, va: int) -> bool:
    options, who = play.game.options, hit.target
    torso = armor.left + armor.lost - armor.dice
    dice = Reason("armor", armor.dice, note=armor.name), Reason("torso", torso), Reason("armor_wear", -armor.lost)
    needs = pools.lowest_success(options, armor.shade)
    pool = Pool(who, "armor", "plain", armor.shade, needs, armor.left, tuple(each for each in dice if each.amount))
    obstacle = (Reason("armor", options.armor_ob), *([Reason("va", va, note=hit.weapon)] if va else ()))
    piece = f"the {armor.name or 'armor'} on the {title(hit.location).lower()}"
    blow = f"{play.game.name(hit.combatant)}'s {hit.level.title()} hit with the {hit.weapon} ({hit.damage})"
    roll = roll_pool(play, pool, "armor", f"{piece} at Ob {options.armor_ob + va}, to turn {blow}")
    outcome = readings.read(options, Reading("armor", reasons=obstacle), {"armor": roll})
    ones, reroll = sum(face <= options.wear_on for face in roll.faces), 0
    if ones and armor.quality == "superior":
        asked_as = f"wear on {piece}: it is superior, and loses a die only on another {_wearing_faces(options)}"
        reroll = play.roll(who, (DIE,), "wear on superior armor", asked_as=asked_as).faces[0]
        ones = int(reroll <= options.wear_on)
    now = play.game.fighters[who].armor.get(hit.location, armor)
    worn = min(ones if armor.quality == "poor" else min(ones, 1), now.left)
    after = replace(now, lost=now.lost + worn, left=now.left - worn)
    play.emit(ev.ArmorTested(who, hit.location, outcome, after, worn, reroll))
    return outcome.passed


def _wearing_faces(options: Options) -> str:
    return "1" if options.wear_on == 1 else f"{options.wear_on} or less"


def count_casualties(play: P, harmed: Iterable[str]) -> None:
    """All are judged before any leaves, since one who leaves lets go of a Lock."""
    for who, how, why in wounds.casualties(play.game, harmed):
        put_out(play, who, how, why)


def put_out(play: P, who: str, how: Out, why: Reason) -> None:
    play.emit(wheel_ev.FighterOut(who, how, why))
    position.let_go(play, who, Reason("lock_ends"))


def who_has_fled(fight: Fight) -> Sequence[str]:
    return [who for who, fighter in fight.fighters.items() if fighter.fleeing and not fight.engaged(who)]


def let_flee(play: P) -> None:
    for who in who_has_fled(play.game):
        put_out(play, who, "fled", Reason("flight"))


def react(play: P) -> None:
    who = play.game.reacting[0]
    reaction = steel.choose_reaction(play, who)
    falter(play, who)
    if reaction == "fall":
        wounds.knock_down(play, who, Reason("hesitation"))
    elif reaction == "swoon":
        put_out(play, who, "swooned", Reason("hesitation"))


def falter(play: P, who: str) -> None:
    """What any hesitation costs at once."""
    position.set_stance(play, who, "neutral", Reason("stance_reset"))
    position.let_go(play, who, Reason("hesitation_lock"))

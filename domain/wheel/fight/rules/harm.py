"""From a hit to its wound: location, armor, tolerances, Steel, and leaving the fight."""

from collections.abc import Iterable, Sequence
from typing import cast

from msgspec.structs import replace

from tiltyard.domain.engine.api import Pick, Reason, count
from tiltyard.domain.wheel import rolling
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.character.profiles import LOCATIONS
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools, readings
from tiltyard.domain.wheel.dice.readings import EACH_SHORT, Reading
from tiltyard.domain.wheel.fight.rules import position
from tiltyard.domain.wheel.fight.rules.actions import title
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Armor, Fighter, Location, Out, Profile, Reaction, Weapon
from tiltyard.events.wheel.rolls import Pool

LEVELS: tuple[ev.Level, ...] = ("incidental", "mark", "superb")

_PLACES = [Pick(location, title(location)) for location in LOCATIONS]
_REACTIONS = (
    Pick("stand", "Stand frozen"),
    Pick("fall", "Fall prone"),
    Pick("run", "Run"),
    Pick("swoon", "Swoon, and leave the fight"),
)


def offered(step: OpenStep, who: str) -> Location:
    text = f"{step.play.game.name(who)} is hit. Which location is offered?"
    location = step.choose(who, "offer", who, text, _PLACES, "torso")
    step.wait()
    return cast(Location, location)


def armor_dice(armor: Armor | None, weapon: Weapon) -> int:
    """What it rolls against that weapon."""
    return armor.left if armor and ratings.SHADES.index(armor.shade) >= ratings.SHADES.index(weapon.shade) else 0


def land(play: P, hit: ev.HitLanded, weapon: Weapon, va: int, armor: Armor | None) -> None:
    """`armor` is the location's as the slot began."""
    if armor and armor.left and not armor_dice(armor, weapon):
        hit = replace(hit, reasons=(*hit.reasons, Reason("armor_shade", note=armor.name)))
    play.emit(hit)
    if not (armor and armor_dice(armor, weapon) and _armor_holds(play, hit, armor, va)):
        wound(play, hit.target, hit.damage, hit.location, hit.combatant)


def _armor_holds(play: P, hit: ev.HitLanded, armor: Armor, va: int) -> bool:
    options, who = play.game.options, hit.target
    torso = armor.left + armor.lost - armor.dice
    dice = Reason("armor", armor.dice, note=armor.name), Reason("torso", torso), Reason("armor_wear", -armor.lost)
    needs = pools.needs(options, armor.shade)
    pool = Pool(who, "armor", "plain", armor.shade, needs, armor.left, tuple(each for each in dice if each.amount))
    roll = rolling.roll_pool(play, pool, "armor")
    obstacle = (Reason("armor", options.armor_ob), *([Reason("va", va, note=hit.weapon)] if va else ()))
    outcome = readings.read(options, Reading("armor", reasons=obstacle), {"armor": roll})
    ones, reroll = sum(face <= options.wear_on for face in roll.faces), 0
    if ones and armor.quality == "superior":
        reroll = play.roll(who, (rolling.DIE,), "wear on superior armor").faces[0]
        ones = reroll <= options.wear_on
    now = play.game.fighters[who].armor.get(hit.location, armor)
    worn = min(ones if armor.quality == "poor" else int(ones > 0), now.left)
    after = replace(now, lost=now.lost + worn, left=now.left - worn)
    play.emit(ev.ArmorTested(who, hit.location, outcome, after, worn, reroll))
    return outcome.passed


def wound(play: P, who: str, damage: str, location: Location | None = None, source: str = "") -> None:
    fight = play.game
    options, profile, fighter = fight.options, fight.profiles[who], fight.fighters[who]
    severity = ratings.wound_from(options, damage, profile.tolerances)
    toll = ratings.toll_of(options, (*fighter.wounds, severity), profile.reflexes) if severity else fighter.toll
    play.emit(wheel_ev.DamageApplied(who, damage, severity, profile.tolerances, toll, location, source))
    if severity and ratings.SEVERITIES.index(severity) >= ratings.SEVERITIES.index(options.steel_from):
        shake(play, who, Reason("steel", note=f"a {severity} wound"))


def shake(play: P, who: str, why: Reason) -> None:
    if play.game.fights(who):
        play.emit(wheel_ev.SteelForced(who, why))


def downfall(profile: Profile, fighter: Fighter) -> tuple[Out, Reason] | None:
    """What puts the fighter out, if anything does."""
    if "mortal" in fighter.wounds:
        return "dying", Reason("mortal")
    left = {stat: ratings.exponent(rating) - fighter.toll.dice for stat, rating in profile.stats.items()}
    if left[weakest := min(left, key=left.__getitem__)] <= 0:
        return "incapacitated", Reason("incapacitated", note=title(weakest))
    if left[weakest := min(pools.BODY, key=left.__getitem__)] <= sum(fighter.locks.values()):
        return "locked", Reason("locked_out", note=title(weakest))
    return None


def count_casualties(play: P, harmed: Iterable[str]) -> None:
    """All are judged before any leaves, since one who leaves lets go of a Lock."""
    fight = play.game
    standing = [who for who in harmed if who in fight.fighters and not fight.fighters[who].out]
    for who, fall in [(who, downfall(fight.profiles[who], fight.fighters[who])) for who in standing]:
        if fall:
            put_out(play, who, *fall)


def put_out(play: P, who: str, how: Out, why: Reason) -> None:
    play.emit(wheel_ev.FighterOut(who, how, why))
    position.let_go(play, who, Reason("lock_ends"))


def fled(fight: Fight) -> Sequence[str]:
    return [who for who, fighter in fight.fighters.items() if fighter.fleeing and not fight.engaged(who)]


def count_fled(play: P) -> None:
    for who in fled(play.game):
        put_out(play, who, "fled", Reason("flight"))


def test_steel(play: P) -> None:
    fight, who = play.game, play.game.shaken[0]
    key = rolling.key_of(who, "steel")
    reading = Reading(key, reasons=(Reason("steel", fight.profiles[who].hesitation),), worth=EACH_SHORT)
    (outcome,) = rolling.test(OpenStep(play, "steel"), {key: pools.pool_of(fight, who, "steel")}, [reading])
    owed = fight.fighters[who].hesitation + max(outcome.obstacle - outcome.total, 0)
    play.emit(wheel_ev.SteelTested(who, outcome, owed))
    pools.use_up_modifiers(play, who, ["steel"])


def react(play: P) -> None:
    fight, who, step = play.game, play.game.reacting[0], OpenStep(play, "hesitate")
    owed = fight.fighters[who].hesitation
    text = f"{fight.name(who)} hesitates for {count(owed, 'action')}. How?"
    reaction = cast(Reaction, step.choose(who, "hesitate", who, text, _REACTIONS))
    step.wait()
    play.emit(wheel_ev.HesitationBegan(who, reaction))
    falter(play, who)
    if reaction == "fall":
        position.knock_down(play, who, Reason("hesitation"))
    elif reaction == "swoon":
        put_out(play, who, "swooned", Reason("hesitation"))


def falter(play: P, who: str) -> None:
    """What any hesitation costs at once."""
    position.set_stance(play, who, "neutral", Reason("stance_reset"))
    position.let_go(play, who, Reason("hesitation_lock"))

"""The dice that a fighter rolls for an ability, and the penalties that come with them."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from tiltyard.domain.engine.api import MAX_DICE, Reason
from tiltyard.domain.wheel.character import gear, ratings
from tiltyard.domain.wheel.fight.rules.actions import title
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel.characters import Modifier, Profile
from tiltyard.events.wheel.options import Options, Shade
from tiltyard.events.wheel.rolls import Pool

Kind = Literal["skill", "stat", "unskilled", "plain"]

BODY = ("agility", "speed", "power", "forte")


def _rating(fight: Fight, who: str, ability: str) -> tuple[Kind, str]:
    profile = fight.profiles[who]
    if rating := profile.skills.get(ability):
        return "skill", rating
    if rating := profile.stats.get(ability):
        return "stat", rating
    if rating := {"steel": profile.steel, "health": profile.health}.get(ability):
        return "plain", rating
    roots = [profile.stats[root] for root in gear.roots_of(fight.options, ability) or ("agility",)]
    return "unskilled", "{}{}".format(*ratings.mean(fight.options, roots, len(roots)))


def _lockable(profile: Profile, ability: str) -> bool:
    fighting = ability in ("brawling", "boxing") or any(each.skill == ability for each in profile.weapons.values())
    return fighting or ability in BODY


def _physical(fight: Fight, who: str, ability: str) -> bool:
    return _lockable(fight.profiles[who], ability) or any(
        root in BODY for root in gear.roots_of(fight.options, ability)
    )


def _losses(fight: Fight, who: str, ability: str) -> list[Reason]:
    fighter, losses = fight.fighters[who], []
    if fighter.toll.dice and ability != "health":
        losses.append(Reason("wound_dice", -fighter.toll.dice))
    if fighter.locks and _lockable(fight.profiles[who], ability):
        losses.append(Reason("lock", -sum(fighter.locks.values())))
    return losses


def exponent_now(fight: Fight, who: str, ability: str) -> int:
    """After wounds and Locks. A skill that the fighter lacks is 0."""
    kind, rating = _rating(fight, who, ability)
    lost = sum([reason.amount for reason in _losses(fight, who, ability)])
    return 0 if kind == "unskilled" else max(ratings.exponent(rating) + lost, 0)


def needs(options: Options, shade: Shade) -> int:
    return options.success_on[ratings.SHADES.index(shade)]


def _touches(modifier: Modifier, ability: str, acting: bool) -> bool:
    fits = modifier.ability == ability if modifier.ability else ability != "steel"
    return fits and (acting or modifier.lasts != "action")


def pool_of(
    fight: Fight,
    who: str,
    ability: str,
    dice: Iterable[Reason] = (),
    penalties: Iterable[Reason] = (),
    acting: bool = False,
) -> Pool:
    """`dice` and `penalties` are the test's own. `acting` says that it is the roll of a scripted action."""
    options, fighter = fight.options, fight.fighters[who]
    kind, rating = _rating(fight, who, ability)
    shade, exponent = ratings.read(rating)
    first = Reason("unskilled" if kind == "unskilled" else "exponent", exponent, note=f"{title(ability)} {rating}")
    added, against = [first, *_losses(fight, who, ability), *dice], list(penalties)
    if kind == "skill":
        added += [related_die(fight, who, skill) for skill in fight.profiles[who].related.get(ability, ())]
    if fighter.toll.ob and ability != "health":
        against.append(Reason("superficial", fighter.toll.ob))
    if fighter.down and _physical(fight, who, ability):
        against.append(Reason("down", options.down_ob))
    for modifier in fighter.modifiers:
        if _touches(modifier, ability, acting):
            added.append(Reason(modifier.rule, modifier.dice, note=modifier.name))
            against.append(Reason(modifier.rule, modifier.ob, note=modifier.name))
    added = [reason for reason in added if reason.amount or reason is first]
    opens = options.open_on if ability == "steel" else 0
    against = [reason for reason in against if reason.amount]
    return Pool(who, ability, kind, shade, needs(options, shade), _size(added), tuple(added), tuple(against), opens)


def _size(dice: Sequence[Reason]) -> int:
    return min(max(sum([reason.amount for reason in dice]), 0), MAX_DICE)


def with_dice(pool: Pool, *more: Reason) -> Pool:
    dice = (*pool.dice, *[reason for reason in more if reason.amount])
    return replace(pool, dice=dice, size=_size(dice))


def own_dice(pool: Pool) -> int:
    """The exponent after wounds and Locks, and no more than a split left in this half."""
    own = sum(reason.amount for reason in pool.dice if reason.rule in ("exponent", "unskilled", "wound_dice", "lock"))
    return min(max(own, 0), pool.size)


def helping_die(fight: Fight, helper: str, ability: str) -> Reason:
    """Of no dice, if the helper lacks the ability."""
    exponent, options = exponent_now(fight, helper, ability), fight.options
    return Reason("help", exponent and options.help_dice[exponent >= options.expert_help], note=fight.name(helper))


def related_die(fight: Fight, who: str, skill: str) -> Reason:
    exponent, options = exponent_now(fight, who, skill), fight.options
    return Reason("related", exponent and options.related_dice[exponent >= options.expert_related], note=title(skill))


def use_up_modifiers(play: P, who: str, tested: Sequence[str], acted: bool = False) -> None:
    """Ends those that were for the next test, if they bore on an ability in `tested`, and those for the next action."""
    modifiers = play.game.fighters[who].modifiers
    if not modifiers:
        return
    used = [
        each
        for each in modifiers
        if (each.lasts == "action" and acted)
        or (each.lasts == "test" and any(_touches(each, ability, acted) for ability in tested))
    ]
    if used:
        left = tuple(each for each in modifiers if each not in used)
        play.emit(wheel_ev.ModifiersEnded(who, tuple(each.name for each in used), left))

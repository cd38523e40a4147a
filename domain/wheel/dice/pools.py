"""The dice that a character rolls for an ability, and the penalties that come with them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse

from msgspec.structs import replace

from tiltyard.domain.engine.api import MAX_DICE, Play, Reason, title
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.character.abilities import is_physical, rating_of, suffers_from_locks
from tiltyard.domain.wheel.state import C, Conflict
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Modifier
from tiltyard.events.wheel.options import Options, Shade
from tiltyard.events.wheel.rolls import Pool


def _losses(conflict: Conflict, who: str, ability: str) -> list[Reason]:
    fighter, losses = conflict.fighters[who], []
    if fighter.toll.dice and ability != "health":
        losses.append(Reason("wound_dice", -fighter.toll.dice))
    if fighter.locks and suffers_from_locks(conflict.profiles[who], ability):
        losses.append(Reason("lock", -sum(fighter.locks.values())))
    return losses


def exponent_now(conflict: Conflict, who: str, ability: str) -> int:
    """After wounds and Locks. A skill that the fighter lacks is 0."""
    kind, rating = rating_of(conflict.options, conflict.profiles[who], ability)
    lost = sum([reason.amount for reason in _losses(conflict, who, ability)])
    return 0 if kind == "unskilled" else max(ratings.exponent(rating) + lost, 0)


def lowest_success(options: Options, shade: Shade) -> int:
    return options.success_on[ratings.SHADES.index(shade)]


def _touches(modifier: Modifier, ability: str, acting: bool) -> bool:
    fits = modifier.ability == ability if modifier.ability else ability != "steel"
    return fits and (acting or modifier.lasts != "action")


def pool_of(
    conflict: Conflict,
    who: str,
    ability: str,
    dice: Iterable[Reason] = (),
    penalties: Iterable[Reason] = (),
    acting: bool = False,
) -> Pool:
    """`dice` and `penalties` are the test's own. `acting` says that it is the roll of a scripted action."""
    options, fighter = conflict.options, conflict.fighters[who]
    kind, rating = rating_of(conflict.options, conflict.profiles[who], ability)
    shade, exponent = ratings.read(rating)
    first = Reason("unskilled" if kind == "unskilled" else "exponent", exponent, note=f"{title(ability)} {rating}")
    added, against = [first, *_losses(conflict, who, ability), *dice], list(penalties)
    if kind == "skill":
        added += [related_die(conflict, who, skill) for skill in conflict.profiles[who].related.get(ability, ())]
    if fighter.toll.ob and ability != "health":
        against.append(Reason("superficial", fighter.toll.ob))
    if fighter.down and is_physical(options, conflict.profiles[who], ability):
        against.append(Reason("down", options.down_ob))
    for modifier in fighter.modifiers:
        if _touches(modifier, ability, acting):
            added.append(Reason(modifier.rule, modifier.dice, note=modifier.name))
            against.append(Reason(modifier.rule, modifier.ob, note=modifier.name))
    added = [reason for reason in added if reason.amount or reason is first]
    against = [reason for reason in against if reason.amount]
    needs, opens = lowest_success(options, shade), options.open_on if ability == "steel" else 0
    return Pool(who, ability, kind, shade, needs, _size(added), tuple(added), tuple(against), opens)


def _size(dice: Sequence[Reason]) -> int:
    return min(max(sum([reason.amount for reason in dice]), 0), MAX_DICE)


def with_dice(pool: Pool, *more: Reason) -> Pool:
    dice = (*pool.dice, *[reason for reason in more if reason.amount])
    return replace(pool, dice=dice, size=_size(dice))


def own_dice(pool: Pool) -> int:
    """The exponent after wounds and Locks, and no more than a split left in this half."""
    own = sum(reason.amount for reason in pool.dice if reason.rule in ("exponent", "unskilled", "wound_dice", "lock"))
    return min(max(own, 0), pool.size)


def helping_die(conflict: Conflict, helper: str, ability: str) -> Reason:
    """Its amount is 0 if the helper lacks the ability."""
    exponent, options = exponent_now(conflict, helper, ability), conflict.options
    usual, expert = options.help_dice
    dice = expert if exponent >= options.expert_help else usual
    return Reason("help", dice if exponent else 0, note=conflict.name(helper))


def related_die(conflict: Conflict, who: str, skill: str) -> Reason:
    exponent, options = exponent_now(conflict, who, skill), conflict.options
    usual, expert = options.related_dice
    dice = expert if exponent >= options.expert_related else usual
    return Reason("related", dice if exponent else 0, note=title(skill))


def use_up_modifiers(
    play: Play[C],
    who: str,
    tested: Sequence[str],
    acted: bool = False,
    spared: Callable[[Modifier], bool] = lambda modifier: False,
) -> None:
    """Ends those that were for the next test, if they bore on an ability in `tested`, and those for the next action."""
    modifiers = play.game.fighters[who].modifiers
    if not modifiers:
        return
    used = [
        each
        for each in filterfalse(spared, modifiers)
        if (each.lasts == "action" and acted)
        or (each.lasts == "test" and any(_touches(each, ability, acted) for ability in tested))
    ]
    if used:
        left = tuple(each for each in modifiers if each not in used)
        play.emit(ev.ModifiersEnded(who, tuple(each.name for each in used), left))

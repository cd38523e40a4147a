"""Building the pool of a free roll, and throwing it."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.api import Command, Play, Reason, Refusal, choose_roller, require_own, suggest
from tiltyard.domain.narrative.character.figures import training
from tiltyard.domain.narrative.dice import pools
from tiltyard.domain.narrative.dice.faces import LETTERS, MOST_OF_A_KIND
from tiltyard.domain.narrative.dice.odds import parse_pool
from tiltyard.domain.narrative.dice.pools import Plan
from tiltyard.domain.narrative.effects import start_effect
from tiltyard.domain.narrative.free import spending
from tiltyard.domain.narrative.free.commands import RollDice, SpendSymbols, UpgradeDifficulty
from tiltyard.domain.narrative.free.company import C, Company
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.harm import pass_story_point
from tiltyard.events.base import GM
from tiltyard.events.narrative.checks import StoryPointsSet
from tiltyard.events.narrative.sheets import Modifier
from tiltyard.events.narrative.standing import Combatant, Effect

AVERAGE = 2
_STORY_POINT = Reason("story_point", 1, "upgrade", "Story point")
_MEANT_FOR_ANY_CHECK = ("gm_ruling", "story_point")
"""During a fight, its other effects on a next check are kept for its own checks, so that no free roll sheds one."""
_DOWN = {"wounds": "incapacitated by wounds", "strain": "incapacitated by strain", "dead": "dead"}


def roll_dice(play: Play[C], command: RollDice) -> None:
    game = play.game
    is_private = command.private or (play.seat == GM and command.combatant in game.hidden)
    present = _known_to(game, behind_screen=is_private)
    roller = choose_roller(play, command.combatant, present, is_private)
    plan = _plan(game, present, roller, command, is_private, in_a_fight=play.table.under_way)
    _check_able(present.get(roller), play.seat, command)
    if command.target:
        plan = replace(plan, against=pools.opposing_skill(command.skill or "", command.against))
    if command.story_point:
        require_own(play, roller, "a story point on their roll")
        if not pass_story_point(play, present[roller], "story_point"):
            pool = "The players have" if present[roller].profile.control == "player" else "The GM has"
            raise Refusal("no_story_point", f"{pool} no story point left.")
    if is_private or roller not in present:
        play.emit(pools.throw_as_planned(play, plan, command.target or ""))
    else:
        spending.leave(play, pools.symbols_of(pools.roll_check(play, plan, command.target or "")))


def weigh(game: Company, seat: str, command: RollDice, in_a_fight: bool) -> Plan:
    """`game` holds no more than the seat may know."""
    is_private = command.private or command.combatant in game.hidden
    present = _known_to(game, behind_screen=is_private)
    roller = _named(present, command.combatant).profile.id if command.combatant else seat
    _check_able(present.get(roller), seat, command)
    return _plan(game, present, roller, command, is_private, in_a_fight)


def upgrade_difficulty(play: Play[C], command: UpgradeDifficulty) -> None:
    game = play.game
    if play.seat != GM:
        raise Refusal("gm_only", "Only the GM can send upgrade_difficulty.")
    target = _named(game.people, command.target)
    if "story_point_against" in target.effects:
        raise Refusal("one_story_point", f"{the(target.profile):'s} next check has that story point already.")
    if not game.story_gm:
        raise Refusal("no_story_point", "The GM has no story point left.")
    play.emit(StoryPointsSet(game.story_players + 1, game.story_gm - 1, "story_point", GM))
    upgrade = Effect("story_point", Modifier(name="Story point", upgrade_difficulty=1), once=True)
    start_effect(play, command.target, upgrade, "story_point_against")


def _known_to(game: Company, behind_screen: bool) -> Mapping[str, Combatant]:
    """A public roll cannot be made by or against someone hidden, who gets the same refusal as nobody."""
    return {**game.people, **game.hidden} if behind_screen else game.people


def _named(present: Mapping[str, Combatant], combatant: str) -> Combatant:
    if combatant not in present:
        raise Refusal("unknown_target", f"There is no {combatant!r} here. {suggest(combatant, present)}")
    return present[combatant]


def _plan(
    game: Company, present: Mapping[str, Combatant], roller: str, command: RollDice, is_private: bool, in_a_fight: bool
) -> Plan:
    who = present.get(roller)
    _check_shape(command, who, is_private)
    against = _against(present, roller, command) + [_STORY_POINT] * command.story_point
    if who is None:
        return _bare_plan(roller, {}, command, against)
    effects = {key: effect for key, effect in who.effects.items() if _bears(effect, is_private, in_a_fight)}
    if command.skill is None:
        return _bare_plan(roller, effects, command, against)
    trained = training(who, command.skill, command.characteristic)
    return pools.plan_check(game, replace(who, effects=effects), "free", trained, against, command.modifiers)


def _check_shape(command: RollDice, who: Combatant | None, is_private: bool) -> None:
    problems = (
        ((command.pool is None) == (command.skill is None), 'Give either a `pool`, as "yygpp", or a `skill`.'),
        (command.target and command.difficulty is not None, "An opposed check has no `difficulty` of its own."),
        (command.against and not command.target, "`against` is the skill of an opponent: name them in `target`."),
        (command.target and not (command.against or command.skill), "Name the target's skill in `against`."),
        (command.characteristic and not command.skill, "A `characteristic` goes with a `skill`."),
        (who is None and (command.skill or command.story_point), "With no character, roll a bare `pool`."),
    )
    for found, problem in problems:
        if found:
            raise Refusal("bad_roll", problem)
    if command.story_point and is_private:
        raise Refusal("hidden", "Everyone sees the story points, so a private roll cannot spend one.")
    if command.story_point and who and "story_point" in who.effects:
        raise Refusal("one_story_point", f"{the(who.profile):'s} next check has that story point already.")


def _check_able(who: Combatant | None, seat: str, command: RollDice) -> None:
    """Whoever is down can still roll to get better. For anything else the GM decides, by rolling for them."""
    if who is None or seat == GM or who.out not in _DOWN or command.skill is None:
        return
    if who.out == "dead" or command.skill != "resilience":
        but = "" if who.out == "dead" else " but Resilience"
        state = f"{the(who.profile):is} {_DOWN[who.out]}"
        raise Refusal("incapacitated", f"{state}, and can roll no skill{but}. The GM can roll for them.")


def _bears(effect: Effect, is_private: bool, in_a_fight: bool) -> bool:
    """Everyone would see an effect used up, so a private roll has only those that last."""
    return not effect.once or (not is_private and (effect.rule in _MEANT_FOR_ANY_CHECK or not in_a_fight))


def _against(present: Mapping[str, Combatant], roller: str, command: RollDice) -> list[Reason]:
    if command.target is None:
        usual = AVERAGE if command.skill else 0
        return pools.difficulty(usual if command.difficulty is None else command.difficulty)
    opponent = _named(present, command.target)
    if command.target == roller:
        raise Refusal("own_target", f"{opponent.profile.name} must roll against someone else.")
    return pools.opposition(opponent, command.skill or "", command.against, command.characteristic)


def _bare_plan(roller: str, effects: Mapping[str, Effect], command: RollDice, against: list[Reason]) -> Plan:
    """A bare pool is rolled as it is written, but for what has been put on the next check of any kind."""
    letters = parse_pool(command.pool or "")
    if max(map(letters.count, LETTERS)) > MOST_OF_A_KIND:
        raise Refusal("bad_pool", f"A pool holds {MOST_OF_A_KIND} dice of one kind at most.")
    written = [
        Reason("free_roll", letters.count(letter), LETTERS[letter], "As entered") for letter in dict.fromkeys(letters)
    ]
    used = {key: effect for key, effect in effects.items() if _is_for_the_next_check(effect)}
    added = [reason for effect in used.values() for reason in pools.reasons_of(effect.rule, effect.modifier)]
    added += [reason for modifier in command.modifiers for reason in pools.reasons_of("named_modifier", modifier)]
    return Plan(roller, "free", "", (*written, *against, *added), tuple(used))


def _is_for_the_next_check(effect: Effect) -> bool:
    modifier = effect.modifier
    is_for_any_check = modifier.on in ("any", "skill") and not (modifier.skills or modifier.characteristics)
    return effect.once and "own_check" in effect.used_by and not effect.condition and is_for_any_check


HANDLERS: dict[type[Command], Callable[[Any, Any], None]] = {
    RollDice: roll_dice,
    SpendSymbols: spending.spend_symbols,
    UpgradeDifficulty: upgrade_difficulty,
}

"""Abilities, which are data on a sheet, and story points."""

from collections.abc import Iterator

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal, count, suggest
from tiltyard.domain.narrative.effects import afflict, for_one_check, protects, start_effect
from tiltyard.domain.narrative.gear import UNUSED
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.harm import heal, pass_story_point, spend_strain, strain_objection
from tiltyard.domain.narrative.scene import Objection, enforce
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import budget
from tiltyard.domain.narrative.structured.state import Game, P, in_sight
from tiltyard.events.narrative.effects import UseMarked
from tiltyard.events.narrative.sheets import Ability, Modifier
from tiltyard.events.narrative.standing import Combatant, Effect, Use
from tiltyard.events.narrative.structured.turns import AbilityActivated, ManeuverMade


def ability_objections(who: Combatant, ability: Ability) -> Iterator[Objection]:
    """Apart from the action or maneuver that it costs."""
    name, use = ability.name, who.uses.get(ability.name, UNUSED)
    if ability.uses and use.times >= ability.uses:
        yield "no_uses_left", f"{name} has {count(ability.uses, 'use')} in an encounter, and none is left."
    if use.prepared < ability.prepare:
        yield "not_prepared", f"{name} needs {count(ability.prepare, 'Prepare maneuver')}, and has had {use.prepared}."
    if ability.cost == "nothing" and use.ready > who.turns:
        yield "once_a_turn", f"{name} costs no action or maneuver, so it works once a turn."
    if ability.grants_action and (objection := budget.further_action_objection(who)):
        yield objection
    if objection := strain_objection(who, ability.strain):
        yield objection


def ability_named(who: Combatant, name: str) -> Ability:
    abilities = who.profile.abilities
    for ability in abilities:
        if ability.name.casefold() == name.casefold():
            return ability
    hint = suggest(name, [ability.name for ability in abilities])
    raise Refusal("unknown_ability", f"{the(who.profile):has} no ability {name!r}. {hint}")


def _target(play: P, who: Combatant, ability: Ability, named: str | None) -> str:
    own = who.profile.id
    if ability.target == "self":
        if named not in (None, own):
            raise Refusal("wrong_target", f"{ability.name} works on {who.profile.name} alone.")
        return own
    if named in (None, own) and ability.target == "ally":
        return own
    target = in_sight(play.game, named)
    if (target.profile.side == who.profile.side) != (ability.target == "ally"):
        whom = "an ally" if ability.target == "ally" else "a foe"
        enforce(play, ("wrong_target", f"{ability.name} works on {whom}, and {the(target.profile):is} not one."))
    return target.profile.id


def activate(play: P, who: Combatant, command: cmd.Activate) -> None:
    ability, combatant = ability_named(who, command.ability), command.combatant
    target, name = _target(play, who, ability, command.target), ability.name
    enforce(play, *ability_objections(who, ability))
    if ability.cost == "maneuver":
        budget.pay_for_maneuver(play, combatant, command.pay)
        play.emit(ManeuverMade(combatant, "ability", command.pay, item=name))
    spend_strain(play, combatant, ability.strain, Reason("ability", note=name))
    if ability.cost == "action":
        budget.take_action(play, combatant)
    if ability.cost != "nothing":
        budget.lose_aim(play, combatant)
    use = Use(who.uses.get(name, UNUSED).times + 1, ready=who.turns + 1)
    play.emit(AbilityActivated(combatant, name, target), UseMarked(combatant, name, use))
    for n, modifier in enumerate(ability.effects):
        start_effect(play, target, _effect(play.game.who(target), ability, modifier), f"ability:{name}:{n}")
    if ability.condition:
        afflict(play, target, ability.condition, 1, "ability")
    if ability.grants_action:
        budget.gain_action(play, combatant, Reason("granted_action", note=name))
    if ability.heals_strain:
        heal(play, target, "strain", ability.heals_strain, "ability")
    if ability.heals_wounds:
        heal(play, target, "wounds", ability.heals_wounds, "ability")
    if ability.cost == "maneuver" and command.pay == "action":
        budget.suffer_for_action(play, combatant)


def _effect(bearer: Combatant, ability: Ability, modifier: Modifier) -> Effect:
    effect = Effect("ability", modifier)
    if ability.lasts == "encounter":
        return effect
    if ability.lasts == "check":
        effect = for_one_check(effect)
        # Nobody may ever attack them, so protection also lapses.
        if not protects(modifier):
            return effect
    this_turn = ability.lasts == "turn" and bearer.turn is not None
    return replace(effect, until="turn_end", ends=bearer.turns + (not this_turn))


def may_upgrade_own_check(game: Game, who: Combatant) -> bool:
    points = game.story_players if who.profile.control == "player" else game.story_gm
    return points > 0 and who.profile.id in game.people and "story_point" not in who.effects


def story_point(play: P, who: Combatant, command: cmd.SpendStoryPoint) -> None:
    target = in_sight(play.game, command.target or command.combatant)
    helps = target.profile.side == who.profile.side
    key = "story_point" if helps else "story_point_against"
    if key in target.effects:
        raise Refusal("one_story_point", f"{the(target.profile):'s} next check has that story point already.")
    if not pass_story_point(play, who, "story_point"):
        pool = "The players have" if who.profile.control == "player" else "The GM has"
        raise Refusal("no_story_point", f"{pool} no story point left.")
    upgrade = Modifier(name="Story point", upgrade=int(helps), upgrade_difficulty=int(not helps))
    start_effect(play, target.profile.id, Effect("story_point", upgrade, once=True), key)

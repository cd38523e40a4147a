"""The GM's simpler commands: exits and reveals, modifiers, checks, damage and criticals."""

from typing import NoReturn

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal, suggest
from tiltyard.domain.narrative import harm
from tiltyard.domain.narrative.character.sheet import MAX_CRITICALS, MAX_EFFECTS
from tiltyard.domain.narrative.defense import soak_of
from tiltyard.domain.narrative.dice.pools import open_spending, roll_check, symbols_of
from tiltyard.domain.narrative.effects import effects_on, end_effect, for_one_check, start_effect
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import checks, driving, roster
from tiltyard.domain.narrative.structured.rules.order import add_slot, end_turn
from tiltyard.domain.narrative.structured.setup import MAX_MODIFIERS
from tiltyard.domain.narrative.structured.state import P, in_sight, ruled_on
from tiltyard.events.narrative.checks import DiceOwed
from tiltyard.events.narrative.standing import Effect
from tiltyard.events.narrative.structured.scene import (
    SceneModifierAdded,
    SceneModifierRemoved,
)


def remove_combatant(play: P, command: cmd.RemoveCombatant) -> None:
    roster.leave(play, ruled_on(play, command.combatant).profile.id)


def reveal(play: P, command: cmd.RevealCombatant) -> None:
    who = play.game.hidden.get(command.combatant)
    if who is None:
        raise Refusal(
            "not_hidden", f"{command.combatant!r} is not hidden. {suggest(command.combatant, play.game.hidden)}"
        )
    roster.reveal(play, command.combatant)
    if who.turn:
        end_turn(play, command.combatant)


def second_slot(play: P, command: cmd.GiveSecondSlot) -> None:
    who = in_sight(play.game, command.combatant)
    if who.profile.tier != "nemesis" or who.second_slot:
        name = the(who.profile)
        problem = f"{name:has} a second slot already" if who.second_slot else f"{name:is} not a nemesis"
        raise Refusal("no_second_slot", f"{problem}.")
    if command.combatant in play.game.unrolled:
        raise Refusal("no_second_slot", f"{the(who.profile):has} no first slot yet: set `second_slot` on the sheet.")
    add_slot(play, who, None)


def set_environment(play: P, command: cmd.SetEnvironment) -> None:
    if len({*play.game.environment, command.modifier.name}) > MAX_MODIFIERS:
        raise Refusal("too_many_modifiers", f"A scene holds {MAX_MODIFIERS} modifiers at most.")
    play.emit(SceneModifierAdded(command.modifier))


def clear_environment(play: P, command: cmd.ClearEnvironment) -> None:
    if command.name not in play.game.environment:
        _unknown("The scene", command.name, list(play.game.environment))
    play.emit(SceneModifierRemoved(command.name))


def _unknown(owner: str, name: str, known: list[str]) -> NoReturn:
    raise Refusal("unknown_modifier", f"{owner} has no {name!r}. {suggest(name, known)}")


def require_out_of_play(play: P) -> None:
    if play.table.under_way:
        raise Refusal("under_way", "Strain is recovered after the encounter, or before the next one starts.")


def recover_all(play: P, command: cmd.RecoverAll) -> None:
    require_out_of_play(play)
    strained = [who for who in play.game.people.values() if checks.may_recover(who)]
    if not strained:
        raise Refusal("nothing_to_recover", "Nobody has both strain and a recovery check left to make.")
    for who in strained:
        checks.recover(play, who, None)


def add_modifier(play: P, command: cmd.AddModifier) -> None:
    who, modifier = ruled_on(play, command.combatant), command.modifier
    if len(who.effects) >= MAX_EFFECTS:
        raise Refusal("too_many_modifiers", f"{the(who.profile):has} {MAX_EFFECTS} effects already.")
    effect = Effect("gm_ruling", modifier, command.condition, "move" if command.condition == "cover" else "")
    if command.turns:
        effect = replace(effect, until="turn_end", ends=who.turns + command.turns)
    elif command.once and command.condition in ("staggered", "immobilized"):
        # Someone who cannot act may never make the check that would end it.
        hinders_this_turn = who.turn is not None and not (who.turn.actions_used or who.turn.maneuvers)
        effect = replace(effect, until="turn_end", ends=who.turns + (not hinders_this_turn))
    start_effect(play, command.combatant, for_one_check(effect) if command.once else effect)


def remove_modifier(play: P, command: cmd.RemoveModifier) -> None:
    who, name = ruled_on(play, command.combatant), command.name.casefold()
    keys = [key for key, effect in who.effects.items() if name in (key.casefold(), effect.modifier.name.casefold())]
    if not keys:
        _unknown(who.profile.name, command.name, [effect.modifier.name for effect in who.effects.values()])
    for key in keys:
        end_effect(play, command.combatant, key, "removed")


def improvise(play: P, command: cmd.Improvise) -> None:
    plan = checks.plan_skill(play.game, ruled_on(play, command.combatant), command)
    rolled = roll_check(play, plan, command.target or "")
    if play.table.under_way and not play.game.roll:
        open_spending(play, symbols_of(rolled))


def owe_die(play: P, command: cmd.RollDie) -> None:
    """Is decided just before the check that is played again."""
    play.emit(DiceOwed(command.combatant, (*ruled_on(play, command.combatant).owed, command.die)))


def inflict_damage(play: P, command: cmd.InflictDamage) -> None:
    reasons = [Reason("gm_ruling", command.amount, note="the GM's ruling")]
    if ride := play.game.rides.get(command.combatant):
        if command.soaked:
            reasons.append(Reason("vehicle_damage", -ride.vehicle.armor, note="armor"))
        driving.damage_vehicle(play, command.combatant, "strain" if command.strain else "hull", reasons)
        return
    who = ruled_on(play, command.combatant)
    if command.soaked:
        reasons.append(Reason("soak", -soak_of(who, effects_on(play.game, who)), note="soak"))
    harm.suffer(play, command.combatant, "strain" if command.strain else "wounds", reasons)


def inflict_critical(play: P, command: cmd.InflictCritical) -> None:
    if ride := play.game.rides.get(command.combatant):
        driving.vehicle_critical(play, command.combatant, ride.driver, collision=True, stated=command.roll or 0)
        return
    who = ruled_on(play, command.combatant)
    if who.out == "dead" or len(who.injuries) >= MAX_CRITICALS:
        raise Refusal("target_out", f"{the(who.profile):is} past further injury.")
    harm.inflict_critical(play, command.combatant, [], stated=command.roll or 0, old=command.old)


def heal_critical(play: P, command: cmd.HealCritical) -> None:
    who, name = ruled_on(play, command.combatant), command.injury.casefold()
    key = next((key for key, injury in who.injuries.items() if name in (key, injury.name.casefold())), None)
    if key is None:
        _unknown(who.profile.name, command.injury, [injury.name for injury in who.injuries.values()])
    harm.heal_critical(play, command.combatant, key)

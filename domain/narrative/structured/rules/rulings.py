"""The GM's commands: who is here, what kind of scene it is, and overriding the rules."""

from collections.abc import Mapping
from typing import NoReturn

from msgspec.structs import replace

from tiltyard.domain.engine.api import Refusal, suggest
from tiltyard.domain.narrative import harm
from tiltyard.domain.narrative.character.figures import strain_track
from tiltyard.domain.narrative.character.sheet import EDGE, MAX_CRITICALS, MAX_EFFECTS, MAX_HARM
from tiltyard.domain.narrative.character.skills import CHARACTERISTICS, SKILLS, characteristic_of
from tiltyard.domain.narrative.dice.pools import open_spending, roll_check, symbols_of
from tiltyard.domain.narrative.effects import end_effect, protects, start_effect
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import Ride
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import checks, driving, roster
from tiltyard.domain.narrative.structured.rules.budget import turn_of
from tiltyard.domain.narrative.structured.rules.maneuvers import move_to
from tiltyard.domain.narrative.structured.rules.order import add_slot, end_turn
from tiltyard.domain.narrative.structured.rules.spending import close_spending
from tiltyard.domain.narrative.structured.setup import MAX_MODIFIERS
from tiltyard.domain.narrative.structured.state import P, chasing, in_sight
from tiltyard.events.narrative.checks import ChanceClosed, DiceOwed, StoryPointsSet
from tiltyard.events.narrative.effects import FellProne, StoodUp
from tiltyard.events.narrative.standing import Combatant, Effect
from tiltyard.events.narrative.structured.scene import (
    Disengaged,
    KindChanged,
    Moved,
    SceneModifierAdded,
    SceneModifierRemoved,
    ValueAdjusted,
)
from tiltyard.events.table import EncounterReopened

Bounds = Mapping[str, tuple[int, int]]

COMBATANT_VALUES: Bounds = {
    **dict.fromkeys(("wounds", "strain"), (0, MAX_HARM)),
    **dict.fromkeys(("wound_threshold", "strain_threshold"), (1, 999)),
    "soak": (0, 999),
    **dict.fromkeys(("melee_defense", "ranged_defense", "adversary", "durable", *CHARACTERISTICS), (0, 10)),
    "count": (1, 50),
    "crowd": (0, MAX_HARM),
    **dict.fromkeys(("actions", "maneuvers"), (0, 10)),
    "prone": (0, 1),
    "engaged": (0, 0),
    **dict.fromkeys(("x", "y"), (-EDGE, EDGE)),
}
VEHICLE_VALUES: Bounds = {
    **dict.fromkeys(("hull", "strain", "armor", "criticals"), (0, 999)),
    **dict.fromkeys(("hull_threshold", "strain_threshold"), (1, 999)),
    **dict.fromkeys(("speed", "top_speed"), (0, 5)),
    **dict.fromkeys(("defense", "silhouette"), (0, 10)),
    "handling": (-10, 10),
}
SCENE_VALUES: Bounds = {"story_players": (0, 99), "story_gm": (0, 99), "gap": (driving.CAUGHT, driving.AWAY)}


def ruled_on(play: P, combatant: str) -> Combatant:
    """A ruling on a hidden combatant is itself hidden."""
    if who := play.game.hidden.get(combatant):
        play.hidden = True
        return who
    return in_sight(play.game, combatant)


def add_combatant(play: P, command: cmd.AddCombatant) -> None:
    sheet, game = command.sheet, play.game
    returning = sheet.id in play.table.scene.enrolled or sheet.id in game.brought_points
    if sheet.hidden and sheet.id in play.table.house.names and not play.repeats:
        raise Refusal("bad_encounter", f"sheet.id: {sheet.id!r} has been used. A hidden combatant needs a new id.")
    play.hidden = sheet.hidden
    roster.join(play, sheet if sheet.hidden else roster.named_on_sight(play, sheet), "sheet")
    if sheet.control == "player" and not returning:
        play.emit(StoryPointsSet(game.story_players + 1, game.story_gm, "story_pool"))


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


def change_kind(play: P, command: cmd.ChangeKind) -> None:
    game = play.game
    band = command.range or (game.range if game.range != "engaged" else "short")
    roster.check_chase(command.kind, band, command.fleeing, [who.profile.side for who in game.people.values()])
    if play.table.scene.ending:
        play.emit(EncounterReopened())
        checks.renew_recovery(play)
    close_spending(play)
    play.emit(*[ChanceClosed(chance.combatant, taken=False) for chance in game.chances])
    if game.acting:
        end_turn(play, game.acting)
    play.emit(KindChanged(command.kind, band, command.fleeing or ""))
    for combatant, who in play.game.people.items():
        for key, effect in who.effects.items():
            if effect.until not in ("", "healed") and effect.condition != "dying":
                end_effect(play, combatant, key, "lapsed")
        if command.range:
            x, _ = roster.starting_square(play.game, who.profile.side, command.range)
            move_to(play, combatant, (x, who.at[1]))
        elif play.game.people[combatant].engaged and command.kind != "combat":
            play.emit(Disengaged(combatant))
        harm.update_status(play, combatant)
    if command.range == "engaged":
        roster.engage_sides(play, list(play.game.people))
    roster.add_vehicles(play, command.vehicles)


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


def _check_bounds(bounds: Bounds, command: cmd.Adjust) -> None:
    if command.value not in bounds:
        raise Refusal("unknown_value", f"There is no value {command.value!r}. {suggest(command.value, bounds)}")
    low, high = bounds[command.value]
    if not low <= command.to <= high:
        raise Refusal("out_of_bounds", f"{command.value} runs from {low} to {high}, and {command.to} is outside that.")


def adjust(play: P, command: cmd.Adjust) -> None:
    game, value = play.game, command.value
    if command.combatant in game.rides:
        _adjust_vehicle(play, game.rides[command.combatant], command)
    elif command.combatant:
        _adjust_combatant(play, ruled_on(play, command.combatant), command)
    else:
        _check_bounds(SCENE_VALUES, command)
        if value == "gap" and not chasing(game):
            raise Refusal("no_chase", "There is no chase, so there is no gap.")
        was = getattr(game.chase if value == "gap" else game, value)
        play.emit(ValueAdjusted("", "The scene", value, was, command.to))


def _adjust_vehicle(play: P, ride: Ride, command: cmd.Adjust) -> None:
    _check_bounds(VEHICLE_VALUES, command)
    vehicle, value = ride.vehicle, command.value
    play.emit(ValueAdjusted(vehicle.id, vehicle.name, value, getattr(vehicle, value), command.to))
    if ride.out != "destroyed" or value == "criticals":
        driving.set_state(play, vehicle.id, driving.state_of(play.game.rides[vehicle.id].vehicle))


def _adjust_combatant(play: P, who: Combatant, command: cmd.Adjust) -> None:
    profile, value, to = who.profile, command.value, command.to
    combatant = profile.id
    skills = [skill for skill in (*SKILLS, *profile.skills, value) if characteristic_of(profile, skill)]
    # A skill may not take the name of another part of the sheet, which the event could not tell from it.
    _check_bounds({**{s: (0, 10) for s in skills if not hasattr(profile, s)}, **COMBATANT_VALUES}, command)
    name = the(profile)
    problems = (
        (value in ("actions", "maneuvers") and who.turn is None, f"{name:is} not taking a turn."),
        (value == "count" and profile.tier != "minion", f"{name:is} not a group of minions."),
        (value == "strain" and strain_track(profile) != "strain", f"{name:takes} strain as wounds."),
        (value == "y" and not play.game.grid, "This table has no map, so everyone stands on one line."),
    )
    for found, problem in problems:
        if found:
            raise Refusal("cannot_adjust", problem)
    if value == "prone":
        play.emit(FellProne(combatant) if to else StoodUp(combatant))
    elif value == "engaged":
        play.emit(Disengaged(combatant))
    elif value in ("x", "y"):
        play.emit(Moved(combatant, (to, who.at[1]) if value == "x" else (who.at[0], to)))
    else:
        play.emit(ValueAdjusted(combatant, profile.name, value, _figure(who, value), to))
        harm.update_status(play, combatant)


def _figure(who: Combatant, value: str) -> int:
    if value in ("actions", "maneuvers"):
        turn = turn_of(who)
        return turn.actions - turn.actions_used if value == "actions" else turn.free_maneuvers
    if value not in COMBATANT_VALUES:
        return who.profile.skills.get(value, 0)
    holder = next(part for part in (who, who.profile, who.profile.characteristics) if hasattr(part, value))
    return int(getattr(holder, value))


def add_modifier(play: P, command: cmd.AddModifier) -> None:
    who, modifier = ruled_on(play, command.combatant), command.modifier
    if len(who.effects) >= MAX_EFFECTS:
        raise Refusal("too_many_modifiers", f"{the(who.profile):has} {MAX_EFFECTS} effects already.")
    once = command.once and not (command.condition or protects(modifier))
    effect = Effect("gm_ruling", modifier, command.condition, "move" if command.condition == "cover" else "", once=once)
    if command.turns:
        effect = replace(effect, until="turn_end", ends=who.turns + command.turns)
    start_effect(play, command.combatant, effect)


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

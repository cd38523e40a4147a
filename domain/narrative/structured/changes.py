"""What each version changed in the rules of structured encounters."""

import dataclasses
from functools import partial

from msgspec.structs import replace

from tiltyard.domain.engine.api import (
    Added,
    Case,
    Change,
    Command,
    Decide,
    Event,
    Refusal,
    Replaced,
    Ruling,
    Step,
    edited,
)
from tiltyard.domain.narrative.attack import plan_attack
from tiltyard.domain.narrative.character.skills import OPPOSED_BY
from tiltyard.domain.narrative.dice.faces import FACES
from tiltyard.domain.narrative.effects import protects
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.decide import play_on_after
from tiltyard.domain.narrative.structured.rules import attacks, driving, order
from tiltyard.domain.narrative.structured.rules.gm import scenes
from tiltyard.domain.narrative.structured.rules.notes import WITH_STATE, with_notes
from tiltyard.domain.narrative.structured.state import Game, P, ruled_on
from tiltyard.events.commit import Commit, flatten
from tiltyard.events.narrative.checks import AttackWithdrawn, CheckRolled, DieAdded
from tiltyard.events.narrative.effects import EffectsProlonged, EffectStarted
from tiltyard.events.narrative.harm import RecoveryRenewed
from tiltyard.events.narrative.standing import Effect
from tiltyard.events.narrative.structured.driving import VehicleAdded
from tiltyard.events.table import EncounterReopened, NotesSealed


def _notes_in_sheets(case: Case, decide: Decide) -> Commit[Event]:
    commit = decide(case)
    notes = {event.combatant: event.notes or "" for event in flatten(commit.events) if type(event) is NotesSealed}

    def unsealed(event: Event) -> list[Event]:
        if isinstance(event, WITH_STATE) and event.combatant in notes:
            return [replace(event, state=with_notes(event.state, notes[event.combatant]))]
        return [] if type(event) is NotesSealed else [event]

    return edited(commit, unsealed)


def _environment_protects(game: Game) -> bool:
    """A change of target goes back to the scene as it was before the attack, so that one counts too."""
    protected_before = game.attack is not None and _environment_protects(game.attack.before)
    return protected_before or any(map(protects, game.environment.values()))


def _without_protection(game: Game) -> Game:
    environment = {
        name: replace(modifier, soak=0, melee_defense=0, ranged_defense=0)
        for name, modifier in game.environment.items()
    }
    attack = game.attack and replace(game.attack, before=_without_protection(game.attack.before))
    return replace(game, environment=environment, attack=attack)


def _environment_protected_nobody(case: Case, decide: Decide) -> Commit[Event]:
    return decide(replace(case, table=replace(case.table, game=_without_protection(case.table.game))))


def _withdraw_attack(play: P, command: cmd.Retarget) -> None:
    if play.game.attack is None or play.game.attack.check.target == command.target:
        raise Refusal("no_attack", "Only an attack that was just made could be moved, and only to another target.")
    old = play.game.attack.check
    play.emit(*[EncounterReopened()] if play.table.scene.ending else [], AttackWithdrawn(old.combatant))
    again = cmd.Attack(old.combatant, command.target, old.weapon, old.second_weapon, old.auto_fire, old.modifiers)
    attack = attacks.legal(play, play.game.people[old.combatant], again)
    attacks.resolve(play, attack, plan_attack(attack, again.modifiers, Step(play, "attack")), again, old)


def _roll_die_alone(play: P, command: cmd.RollDie) -> None:
    ruled_on(play, command.combatant)
    face = play.roll(command.combatant, [command.die], "the missing die").faces[0]
    play.emit(DieAdded(command.combatant, command.die, FACES[command.die][face - 1], command.commit))


def _rulings_of_version_1(case: Case, decide: Decide) -> Commit[Event]:
    def decide_then(play: P, command: Command) -> None:
        if type(command) is cmd.Retarget:
            _withdraw_attack(play, command)
            play_on_after(play, command)
        elif type(command) is cmd.RollDie:
            _roll_die_alone(play, command)
            play_on_after(play, command)
        else:
            case.rules.decide(play, command)

    rules = dataclasses.replace(case.rules, decide=decide_then, reopen=lambda play: None)
    return decide(replace(case, rules=rules))


def _undone_arrivals_counted(case: Case, decide: Decide) -> Commit[Event]:
    scene = replace(case.table.scene, enrolled=tuple(case.table.house.names))
    return decide(replace(case, table=replace(case.table, scene=scene)))


def _may_make_a_check(case: Case) -> bool:
    sent = case.envelope.command
    is_for_a_seat = getattr(sent, "command", None) is not None
    return isinstance(sent, cmd.Check | Ruling) or is_for_a_seat or case.table.scene.held is not None


def _opposed_by_the_same_skill(case: Case, decide: Decide) -> Commit[Event]:
    def decide_then(play: P, command: Command) -> None:
        if isinstance(command, cmd.Check | cmd.Improvise) and command.target and not command.against:
            command = replace(command, against=OPPOSED_BY.get(command.skill, command.skill))
        case.rules.decide(play, command)

    return decide(replace(case, rules=dataclasses.replace(case.rules, decide=decide_then)))


def _every_turn_counted(case: Case, decide: Decide) -> Commit[Event]:
    def evolve(game: Game, event: Event) -> Game:
        return game if type(event) is EffectsProlonged else case.rules.evolve(game, event)

    commit = decide(replace(case, rules=dataclasses.replace(case.rules, evolve=evolve)))
    return edited(commit, lambda event: [] if type(event) is EffectsProlonged else [event])


def _only_dice_were_used_up(case: Case, decide: Decide) -> Commit[Event]:
    def decide_then(play: P, command: Command) -> None:
        if type(command) is cmd.AddModifier and (command.condition or protects(command.modifier)):
            command = replace(command, once=False)
        case.rules.decide(play, command)

    def lasting(event: Event) -> list[Event]:
        if type(event) is EffectStarted and protects(event.effect.modifier):
            return [replace(event, effect=replace(event.effect, once=False))]
        return [event]

    return edited(decide(replace(case, rules=dataclasses.replace(case.rules, decide=decide_then))), lasting)


def _scene_changed_as_it_began(case: Case, decide: Decide) -> Commit[Event]:
    def decide_then(play: P, command: Command) -> None:
        assert type(command) is cmd.ChangeKind
        scenes.turn_into(play, command, command.range or scenes.first_range(play.game), lines_up=bool(command.range))
        play_on_after(play, command)

    return decide(replace(case, rules=dataclasses.replace(case.rules, decide=decide_then)))


def _the_lesser_failure_won_a_chase(case: Case, decide: Decide) -> Commit[Event]:
    def step_then(play: P) -> bool | None:
        if order.next_step(play.game) is not driving.open_chase_round:
            return case.rules.step(play)
        compare = partial(driving.shift_to_the_best, note="{} has the most successes")
        driving.shift_gap(play, driving.roll_for_gap(play, compare))
        return False

    return decide(replace(case, rules=dataclasses.replace(case.rules, step=step_then)))


CHANGES: tuple[Change, ...] = (
    Replaced(
        version=2, rule="who may read the notes on a GM's combatant", bears_on=lambda _: True, formerly=_notes_in_sheets
    ),
    Replaced(
        version=2,
        rule="whether the environment gives soak and defense",
        bears_on=lambda case: _environment_protects(case.table.game),
        formerly=_environment_protected_nobody,
    ),
    Replaced(
        version=2,
        rule="what a change of target, a missing die and the reopening of a chase do",
        bears_on=lambda case: isinstance(case.envelope.command, Ruling) or case.table.scene.held is not None,
        formerly=_rulings_of_version_1,
    ),
    Replaced(
        version=2,
        rule="whether a player whose arrival was undone brings a story point again",
        bears_on=lambda case: type(case.envelope.command) is cmd.AddCombatant,
        formerly=_undone_arrivals_counted,
    ),
    Added(version=2, rule="whether a vehicle is the party's", fields={VehicleAdded: ("party",)}),
    Added(version=2, rule="who has a check to recover strain after an encounter", events=(RecoveryRenewed,)),
    Added(version=2, rule="whether a check names the skill that opposes it", fields={CheckRolled: ("against",)}),
    Replaced(
        version=2,
        rule="which skill opposes a check that names none",
        bears_on=_may_make_a_check,
        formerly=_opposed_by_the_same_skill,
    ),
    Replaced(
        version=2,
        rule="how long an effect lasts on someone who acts twice a round",
        bears_on=lambda case: any(slot.second for slot in case.table.game.slots),
        formerly=_every_turn_counted,
    ),
    Replaced(
        version=2,
        rule="whether a check uses up soak, defense or a condition",
        bears_on=lambda case: isinstance(case.envelope.command, cmd.Activate) or _may_make_a_check(case),
        formerly=_only_dice_were_used_up,
    ),
    Replaced(
        version=2,
        rule="the range after a change of scene, and whether it needs a foe",
        bears_on=lambda case: type(case.envelope.command) is cmd.ChangeKind,
        formerly=_scene_changed_as_it_began,
    ),
    Replaced(
        version=2,
        rule="the gap when every driver fails, and whether a chase's first check can end it",
        bears_on=lambda case: case.table.game.kind == "driving",
        formerly=_the_lesser_failure_won_a_chase,
    ),
    Added(version=2, rule="which check uses up a modifier", fields={Effect: ("used_by",)}),
    Added(version=2, rule="whether healing a critical ends its brief effects", fields={Effect: ("injuries",)}),
)

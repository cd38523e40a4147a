"""What each version changed in the rules of a Fight!."""

import dataclasses
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.api import (
    Added,
    AnyPrompt,
    Ask,
    Case,
    Change,
    Command,
    Decide,
    Event,
    Lost,
    Replaced,
    Ruling,
    edited,
)
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.character.notes import WITH_PROFILE
from tiltyard.domain.wheel.fight.commands import Adjust, Forfeit
from tiltyard.domain.wheel.fight.rules import aims, forfeits, scripts
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.events.commit import Commit
from tiltyard.events.table import DiceReused, DiceRolled, Enrolled, FacesAsked, NotesSealed, Renamed
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.moves import Move


def _notes_in_profiles(case: Case, decide: Decide) -> Commit[Event]:
    commit = decide(case)
    notes = {event.combatant: event.notes for event in commit.events if type(event) is NotesSealed}

    def unsealed(event: Event) -> list[Event]:
        if isinstance(event, WITH_PROFILE) and event.combatant in notes:
            return [replace(event, profile=replace(event.profile, notes=notes[event.combatant]))]
        return [] if type(event) is NotesSealed else [event]

    commit = edited(commit, unsealed)
    return replace(commit, sealed=None) if type(case.envelope.command) is wheel_cmd.AddCombatant else commit


def _actions_counted(case: Case, decide: Decide) -> Commit[Event]:
    commit = decide(case)
    actions = sum(len(event.moves or ()) for event in commit.events if type(event) is wheel_ev.VolleyScripted)
    return edited(
        commit, lambda event: [replace(event, actions=actions) if type(event) is wheel_ev.ScriptLocked else event]
    )


def _rules_while_one_is_out(case: Case) -> bool:
    """The ruling may stand inside a verdict."""
    return isinstance(case.envelope.command, Ruling) and any(each.out for each in case.table.game.fighters.values())


def _fallen_stayed_out(case: Case, decide: Decide) -> Commit[Event]:
    def keeping_out(play: P, command: Command) -> None:
        if type(command) is Adjust and command.out is None and (fighter := play.game.fighters.get(command.combatant)):
            command = replace(command, out=fighter.out or None)
        case.rules.decide(play, command)

    return decide(replace(case, rules=dataclasses.replace(case.rules, decide=keeping_out)))


def _sides_were_not_followed(case: Case, decide: Decide) -> Commit[Event]:
    commit = decide(case)
    if not any(type(event) is wheel_ev.FighterAdjusted for event in commit.events):
        return commit
    following = (DiceRolled, DiceReused, ev.Engaged, wheel_ev.ScriptUnlocked)
    return edited(commit, lambda event: [] if type(event) in following else [event])


def _commands_a_foe(case: Case) -> bool:
    """Whether a Command is revealed whose target has since changed sides."""
    fight = case.table.game
    return any(
        move.action == "command" and fight.reaches(who, move.target)
        for who, progress in fight.progress.items()
        for volley in progress.revealed[-1:]
        for move in volley
    )


def _asked_in_fewer_words(case: Case, decide: Decide) -> Commit[Event]:
    def as_it_was(event: Event) -> list[Event]:
        if type(event) is FacesAsked and event.roll:
            return [replace(event, why=event.roll.purpose)]
        if type(event) is wheel_ev.ChoiceOffered:
            picks = [replace(pick, label=pick.label.replace("(1 armor die)", "(1 armor dice)")) for pick in event.picks]
            return [replace(event, picks=tuple(picks))]
        return [event]

    return edited(decide(case), as_it_was)


def _deciding(case: Case, kind: type[Command], handler: Callable[[P, Any], None]) -> Case:
    def formerly(play: P, command: Command) -> None:
        (handler if type(command) is kind else case.rules.decide)(play, command)

    return replace(case, rules=dataclasses.replace(case.rules, decide=formerly))


def _any_action_was_forfeited(case: Case, decide: Decide) -> Commit[Event]:
    def forfeit(play: P, command: Forfeit) -> None:
        who = command.combatant
        forfeits.seal_changed(play, who, forfeits.script_after(play.game, who, command, play.forbid))

    return decide(_deciding(case, Forfeit, forfeit))


def _defaults_kept_their_foe(case: Case, decide: Decide) -> Commit[Event]:
    def prompt(fight: Fight, ask: Ask) -> AnyPrompt:
        asked, who = case.rules.prompt(fight, ask), ask.combatant
        if ask.kind != "script":
            return asked
        standing = [
            tuple(aims.as_unlocked(fight, who, move) for move in each) for each in fight.standing.get(who) or ()
        ]
        script = (
            scripts.if_legal(fight, who, scripts.unlocked(fight, who))
            or scripts.if_legal(fight, who, standing)
            or scripts.safe_script(fight, who, scripts.rest_of(scripts.flow_now(fight, who).begun))
        )
        return replace(asked, default=wheel_cmd.Script(combatant=who, volleys=script))

    return decide(replace(case, rules=dataclasses.replace(case.rules, prompt=prompt)))


def _renamed_by_enrolling(case: Case, decide: Decide) -> Commit[Event]:
    def as_then(event: Event) -> list[Event]:
        if type(event) is Renamed:
            return [Enrolled(event.combatant, event.name, case.table.seat_of(event.combatant))]
        return [event]

    return edited(decide(case), as_then)


CHANGES: tuple[Change, ...] = (
    Replaced(
        version=2, rule="who may read the notes on a GM's fighter", bears_on=lambda _: True, formerly=_notes_in_profiles
    ),
    Replaced(
        version=2,
        rule="whether a locked script tells its length",
        bears_on=lambda _: True,
        formerly=_actions_counted,
    ),
    Replaced(
        version=2,
        rule="whether a fighter rises when the GM takes the wound away",
        bears_on=_rules_while_one_is_out,
        formerly=_fallen_stayed_out,
    ),
    Added(version=2, rule="whether a pair that the GM parts can be restored", events=(ev.PairSetAside,)),
    Replaced(
        version=2,
        rule="whether pairs and scripts follow a fighter who changes sides or comes back",
        bears_on=lambda case: isinstance(case.envelope.command, Ruling),
        formerly=_sides_were_not_followed,
    ),
    Lost(
        version=2,
        rule="whether a Command rallies an ally who has changed sides",
        bears_on=_commands_a_foe,
        may_differ=(*ev.FIGHT_EVENTS, DiceRolled, FacesAsked),
    ),
    Replaced(
        version=2,
        rule="the words that ask for real dice, or for where a hit lands",
        bears_on=lambda _: True,
        formerly=_asked_in_fewer_words,
    ),
    Added(
        version=2,
        rule="a locked script that follows a new pairing, and Persona in a script",
        events=(ev.ScriptTurned,),
        fields={Move: ("persona",)},
    ),
    Added(version=2, rule="whether the log marks an action that has a new target", fields={ev.Act: ("turned",)}),
    Replaced(
        version=2,
        rule="whether a lost action, or part of a move, can be forfeited",
        bears_on=lambda case: bool(case.table.game.may_forfeit),
        formerly=_any_action_was_forfeited,
    ),
    Replaced(
        version=2,
        rule="whom a standing script is aimed at after a new pairing",
        bears_on=lambda case: case.table.game.scripting,
        formerly=_defaults_kept_their_foe,
    ),
    Replaced(
        version=2,
        rule="whether a rewind undoes a change of name",
        bears_on=lambda case: isinstance(case.envelope.command, Ruling),
        formerly=_renamed_by_enrolling,
    ),
)

"""What each version changed in the rules of a Fight!."""

import dataclasses

from msgspec.structs import replace

from tiltyard.domain.engine.api import Added, Case, Change, Command, Decide, Event, Lost, Replaced, Ruling, edited
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.character.notes import WITH_PROFILE
from tiltyard.domain.wheel.fight.commands import Adjust
from tiltyard.domain.wheel.fight.state import P
from tiltyard.events.commit import Commit
from tiltyard.events.table import DiceReused, DiceRolled, FacesAsked, NotesSealed
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev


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
)

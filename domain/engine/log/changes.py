"""What each version changed in the rules that every rule set shares.

A change here takes a number above every built-in rule set's `version`, and raises them all to it.
"""

from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.versions import Added, Case, Change, Decide, Replaced, edited
from tiltyard.domain.engine.log.decide import Handler, try_again
from tiltyard.domain.engine.rulings import correction, disputes, rewind, take_back, verdicts
from tiltyard.domain.engine.table import answers, lifecycle
from tiltyard.domain.engine.table.seating import seat_named
from tiltyard.events import table as ev
from tiltyard.events.base import GM, Event
from tiltyard.events.codec import encode
from tiltyard.events.commit import Commit, is_hidden

P = Play[Any]


def _words_inside(case: Case, decide: Decide) -> Commit[Event]:
    commit = decide(case)
    if not is_hidden(commit):
        return commit
    hidden, said = commit.events
    assert type(hidden) is ev.Hidden and hidden.inside is not None and type(said) is ev.Said
    words = (ev.Said(case.envelope.seat, said.text),) if said.text else ()
    inside = replace(hidden.inside, events=(*hidden.inside.events, *words))
    return replace(commit, events=(replace(hidden, inside=inside),))


def _rules_while_dice_are_awaited(case: Case) -> bool:
    return case.table.scene.held is not None and type(case.envelope.command) in case.rules.commands


def _roll_released(case: Case, decide: Decide) -> Commit[Event]:
    commit = decide(case)
    if not is_hidden(commit):
        return commit
    hidden, *rest = commit.events
    assert type(hidden) is ev.Hidden and hidden.inside is not None
    events, place = hidden.inside.events, int(isinstance(case.envelope.command, cmd.Ruling))
    inside = replace(hidden.inside, events=(*events[:place], ev.RollReleased(), *events[place:]))
    return replace(commit, events=(replace(hidden, inside=inside), *rest))


def _prompt_forgotten(case: Case, decide: Decide) -> Commit[Event]:
    return edited(decide(case), lambda event: [replace(event, prompt="") if type(event) is ev.FacesAsked else event])


def _as_if_not_left(case: Case, decide: Decide) -> Commit[Event]:
    return decide(replace(case, table=replace(case.table, house=replace(case.table.house, next=""))))


def _handled_by(handler: Handler, kind: type[cmd.Command], rule: str) -> Replaced:
    return Replaced(
        version=2,
        rule=rule,
        bears_on=lambda case: isinstance(case.envelope.command, kind),
        formerly=lambda case, decide: decide(replace(case, context=replace(case.context, handler=handler))),
    )


# The handlers of version 1


def _take_seat(play: P, command: cmd.TakeSeat) -> None:
    if seat_named(play, command.seat).taken:
        raise Refusal("seat_taken", "Someone has picked that character.")
    play.emit(ev.SeatTaken(command.seat))


def _link_encounters(play: P, command: cmd.LinkEncounters) -> None:
    play.emit(ev.EncountersLinked(command.previous, command.next, command.seats))


def _erase(play: P, command: cmd.Erase) -> None:
    past = play.context.past
    said = [event for commit in (past.commits if past else ()) for event in commit.events if type(event) is ev.Said]
    if not said or play.seat not in (GM, said[0].seat):
        raise Refusal("nothing_to_erase", f"Commit {command.commit} holds no line that this seat can erase.")
    play.emit(ev.Erased(command.commit))


def _allow(play: P, command: cmd.Allow) -> None:
    if command.code not in seat_named(play, command.seat).allowed:
        play.emit(ev.Allowed(command.seat, command.code))


def _challenge_refusal(play: P, command: cmd.ChallengeRefusal) -> None:
    refused, found = try_again(play, command)
    refusal = disputes.require_refused(play, found)
    shown = () if type(refused) in play.rules.may_hold_secret else (encode(refused).decode(), refusal.message)
    play.emit(ev.RefusalChallenged(play.seat, refusal.code, *shown))


def _give_verdict(play: P, command: cmd.GiveVerdict) -> None:
    dispute, to = verdicts.fitting(play, command), verdicts.verdict_rewinds_to(play.table, command)
    if command.verdict == "replayed":
        raise Refusal("bad_command", "Version 1 of the rules had no such verdict.")
    play.emit(ev.VerdictGiven(command.challenge, command.verdict))
    if to is not None:
        _rewind(play, cmd.Rewind(to))
    elif command.verdict == "allowed":
        _allow(play, cmd.Allow(dispute.seat, dispute.code))
    elif ruling := correction.ruling_in(play, command.correction):
        answers.play_game(play, ruling)
        correction.require_in_public(play)


def _challenge(play: P, command: cmd.Challenge) -> None:
    disputes.require_commit_and_room(play, command.commit)
    play.emit(ev.Challenged(play.seat, command.commit))


def _rewind(play: P, command: cmd.Rewind) -> None:
    rewind.rewind_to(play, command.to, "reroll" if command.reroll else "rewind")
    lifecycle.pause_for_ruling(play)


def _take_back(play: P, command: cmd.TakeBack) -> None:
    _, then = rewind.state_after(play, take_back.own_last_move(play).seq - 1)
    rewind.go_back(play, then, "take_back")


TABLE_CHANGES: tuple[Change, ...] = (
    Replaced(version=2, rule="where a hidden commit keeps its words", bears_on=lambda _: True, formerly=_words_inside),
    Replaced(
        version=2,
        rule="whether a hidden ruling asks again for real dice",
        bears_on=_rules_while_dice_are_awaited,
        formerly=_roll_released,
    ),
    Replaced(
        version=2,
        rule="whether a command keeps its prompt through a second throw of real dice",
        bears_on=lambda case: type(case.envelope.command) is cmd.Proceed and case.table.scene.held is not None,
        formerly=_prompt_forgotten,
    ),
    Replaced(
        version=2,
        rule="what goes on in an encounter that the party has left",
        bears_on=lambda case: bool(case.table.house.next),
        formerly=_as_if_not_left,
    ),
    _handled_by(_link_encounters, cmd.LinkEncounters, "whether play pauses when the party goes on"),
    Replaced(
        version=2,
        rule="whether namesakes are numbered, and a newcomer's side is spelled as the table has it",
        bears_on=lambda _: True,
        formerly=lambda case, decide: decide(replace(case, context=replace(case.context, names_as_written=True))),
    ),
    Replaced(
        version=2,
        rule="whether a bot is asked for real dice",
        bears_on=lambda case: case.table.house.typed_dice,
        formerly=lambda case, decide: decide(replace(case, context=replace(case.context, bots_throw=True))),
    ),
    Added(version=2, rule="whether a table with no foe says so", events=(ev.PartyGathered,)),
    Added(version=2, rule="whether a new link frees its seat", fields={ev.LinkReissued: ("seat_is",)}),
    Added(
        version=2,
        rule="which roll a face belongs to",
        fields={ev.DiceRolled: ("roll", "after"), ev.DiceReused: ("roll",), ev.FacesAsked: ("roll", "after")},
    ),
    _handled_by(_take_seat, cmd.TakeSeat, "which seats the invitation can pick"),
    _handled_by(_erase, cmd.Erase, "which words can be erased"),
    _handled_by(_allow, cmd.Allow, "how long a leave lasts, and who knows of it"),
    _handled_by(_give_verdict, cmd.GiveVerdict, "the leave that a verdict gives, and the words of its correction"),
    _handled_by(_challenge, cmd.Challenge, "whether an undone line can be challenged"),
    _handled_by(_rewind, cmd.Rewind, "what a rewind does to scripts and challenges"),
    _handled_by(_take_back, cmd.TakeBack, "what a take-back leaves alone, and what it gives back"),
    _handled_by(answers.play_game, cmd.Amendment, "whether a ruling on an earlier act plays it again"),
    _handled_by(_challenge_refusal, cmd.ChallengeRefusal, "who knows the rule behind a challenged refusal"),
    _handled_by(answers.act_for, cmd.ActFor, "where the words of a command sent for another are kept"),
)

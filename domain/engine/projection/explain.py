"""Why a commit came out as it did, from what it stored. Today's rules play no part, so it outlives a rule fix."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct

from tiltyard.domain.engine.core.ruleset import Names, Rules
from tiltyard.domain.engine.core.state import Dispute, Table
from tiltyard.domain.engine.projection.secrecy import seen_by
from tiltyard.domain.engine.projection.story import VERDICTS, seat_name, story
from tiltyard.events import table as ev
from tiltyard.events.base import REFEREE, Event, Reveal, Secret
from tiltyard.events.commit import Commit, declared, flatten

_REFEREE = {
    "create": "The host created the encounter.",
    "proceed": "Nobody owed a choice, so the referee played on.",
    "play_default": "The referee played a prompt's default.",
    "pause": "The referee paused play.",
    "take_seat": "Someone picked a character from the invitation.",
    "link_encounters": "The GM took the party on to another encounter.",
    "erase_copy": "The words were erased in the encounter that this one was forked from.",
    "extend_deadlines": "The referee gave back the time in which the server was off.",
    "fork": "A seat forked the encounter.",
}


class Step(Struct, frozen=True):
    text: str
    because: Sequence[str] = ()


class Explanation(Struct, frozen=True):
    commit: int
    hash: str
    time: int
    declared: str
    steps: list[Step]
    disputes: list[str]


def explain_commit(rules: Rules, table: Table[Any], viewer: str, commit: Commit[Event], head: str) -> Explanation:
    """`table` is the latest state: it says what the viewer may read, and what has been disputed since."""
    seen = seen_by(rules, table, viewer, commit)
    names, events = table.house.cast, tuple(flatten(seen.events))
    told = {line.event: line.text for line in story(rules, events, names, whole=len(events) == 1)}
    steps: list[Step] = []
    for place, event in enumerate(events):
        because = [*_dice(rules, event, names), *_secrecy(event)]
        if type(event) not in ev.TABLE_EVENTS:
            because = [*rules.explain(event, names), *because]
        if place in told:
            steps.append(Step(told[place], because))
        elif because:
            steps.append(Step(because[0], because[1:]))
    # A command may hold any word. If a hidden combatant's id turned into their name, a player could guess at it.
    in_sight = {combatant: names[combatant] for combatant in rules.tally(table.game)}
    return Explanation(
        commit.seq, head, commit.time, _declared(seen, names, in_sight), steps, disputes_of(table, commit.seq)
    )


def disputes_of(table: Table[Any], seq: int) -> list[str]:
    """What has been said against the commit, and how it was settled."""
    names = table.house.cast
    return [_dispute(at, dispute, names) for at, dispute in table.house.disputes.items() if dispute.commit == seq]


def _dispute(at: int, dispute: Dispute, names: Names) -> str:
    settled = f"in #{dispute.verdict_at} {VERDICTS[dispute.verdict]}" if dispute.verdict else "no verdict yet"
    return f"Challenged by {seat_name(dispute.seat, names)} in #{at}; {settled}."


def _declared(commit: Commit[Event], names: Names, in_sight: Names) -> str:
    command = msgspec.json.decode(declared(commit)[1])
    kind = str(command.pop("type", "")) if isinstance(command, dict) else ""
    if commit.seat == REFEREE:
        return _REFEREE.get(kind, _REFEREE["create"])
    sender = seat_name(commit.seat, names)
    who = f"a bot, playing for {sender}" if commit.bot else sender
    if kind == "hidden" or not kind:
        return f"Declared by {who}: something {'hidden' if kind else 'sealed'}."
    whom = command.pop("combatant", commit.seat)
    behalf = f", for {names.get(str(whom), whom)}" if whom != commit.seat else ""
    return f"Declared by {who}{behalf}: {_words(kind)}{f' ({_words(command, in_sight)})' if command else ''}."


def _words(value: object, names: Names | None = None) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{_words(key)} {_words(item, names)}" for key, item in value.items())
    if isinstance(value, list):
        between = " / " if any(isinstance(item, list) for item in value) else "; "
        return between.join(_words(item, names) for item in value) or "nothing"
    return (names or {}).get(str(value)) or str(value).replace("_", " ")


def _dice(rules: Rules, event: Event, names: Names) -> list[str]:
    if not isinstance(event, ev.DiceRolled | ev.DiceReused) or not event.faces:
        return []
    shown = "; ".join(
        f"{die} {', '.join(rules.dice[die][face.value - 1] or 'blank' for face in faces)}"
        for die, faces in groupby(event.faces, lambda face: face.die)
    )
    first, last = event.faces[0].counter, event.faces[-1].counter
    numbers = f"die {first}" if first == last else f"dice {first} to {last}"
    if any(face.typed for face in event.faces):
        source = "typed in from real dice"
    elif isinstance(event, ev.DiceReused):
        source = f"kept from an earlier throw, {numbers}"
    else:
        source = f"{numbers} of the {event.stream} seed"
    return [f"Dice for {names.get(event.combatant, 'the table')}: {shown} ({source})."]


def _secrecy(event: Event) -> list[str]:
    if isinstance(event, Reveal) and event.proof:
        return [f"This was sealed in #{event.proof.seq}."]
    if isinstance(event, Secret) and not event.salt and event.seal and type(event) not in ev.TABLE_EVENTS:
        return [f"Still sealed, as {event.seal[:12]}."]
    return []

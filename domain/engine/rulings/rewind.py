"""Going back. The dice do not: faces that a rewind undoes are used again before any fresh one."""

from typing import Any, Literal

from msgspec import Raw
from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import Past
from tiltyard.domain.engine.core.evolve import restore
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.table.lifecycle import pause_for_ruling, renew_seeds_if_open
from tiltyard.domain.engine.table.seating import show_secrets
from tiltyard.events import table as ev
from tiltyard.events.base import Event
from tiltyard.events.commit import Commit, flatten

P = Play[Any]

_NO_COMMAND = Raw(b"null")


def rewind(play: P, command: cmd.Rewind) -> None:
    rewind_to(play, command.to, "reroll" if command.reroll else "rewind")


def rewind_to(play: P, seq: int, how: Literal["rewind", "reroll"]) -> None:
    past, then = _past(play, seq)
    renew_seeds_if_open(play)
    _go_back(play, then, how)
    play.emit(ev.FacesKept(_undone_faces(past, then, "public") if how == "rewind" else {}))
    with play.behind_screen():
        play.emit(ev.FacesKept(_undone_faces(past, then, "hidden") if how == "rewind" else {}, "hidden"))
    pause_for_ruling(play)


def take_back(play: P, command: cmd.TakeBack) -> None:
    move = play.table.last_move
    if move is None or move.seat != play.seat or play.table.house.open:
        raise Refusal(
            "cannot_take_back",
            "You can take back your last command only while nobody has played since, and if it rolled and revealed "
            "nothing. The GM can rewind.",
        )
    _go_back(play, _past(play, move.seq - 1)[1], "take_back")


def _go_back(play: P, then: Table[Any], how: Literal["rewind", "reroll", "take_back"]) -> None:
    play.table = restore(play.table, then)
    play.emit(ev.Rewound(then.seq, how))
    # Seats do not go back, so whoever has taken a combatant over since now holds its secrets of that time.
    for owner in dict.fromkeys(sealed.owner for sealed in then.scene.sealed.values() if sealed.seal):
        if (seat := play.table.seat_of(owner)) != then.seat_of(owner):
            show_secrets(play, owner, seat)


def _past(play: P, seq: int) -> tuple[Past, Table[Any]]:
    past = play.context.past
    if not 1 <= seq < play.table.seq or past is None or past.table is None:
        raise Refusal("no_such_commit", f"A rewind goes to an earlier commit, and the log is at {play.table.seq}.")
    return past, past.table


def rolls_of(commit: Commit[Event]) -> Commit[Event] | None:
    """All that going back needs of a commit that it undoes. A long log would not fit in memory whole."""
    rolls = tuple([event for event in flatten(commit.events) if type(event) is ev.DiceRolled])
    return replace(commit, events=rolls, command=_NO_COMMAND) if rolls else None


def _undone_faces(past: Past, then: Table[Any], stream: ev.StreamName) -> dict[str, tuple[ev.Face, ...]]:
    """What was waiting then, and all that has been rolled since."""
    faces = {combatant: list(kept) for combatant, kept in getattr(then.dice, stream).kept.items()}
    for commit in past.commits:
        for event in flatten(commit.events):
            if type(event) is ev.DiceRolled and event.stream == stream:
                faces.setdefault(event.combatant, []).extend(event.faces)
    return {combatant: tuple(undone) for combatant, undone in faces.items()}

"""Going back. The dice do not: each roll that a rewind undoes keeps its faces, in case it is played again."""

from typing import Any, Literal, NamedTuple, TypeGuard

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
    play.emit(_undone_faces(past, then, "public") if how == "rewind" else ev.FacesKept({}))
    with play.behind_screen():
        play.emit(_undone_faces(past, then, "hidden") if how == "rewind" else ev.FacesKept({}, "hidden"))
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
    rolls = tuple([event for event in flatten(commit.events) if type(event) is ev.DiceRolled or _is_reroll(event)])
    return replace(commit, events=rolls, command=_NO_COMMAND) if rolls else None


def _is_reroll(event: Event) -> TypeGuard[ev.Rewound]:
    return type(event) is ev.Rewound and event.how == "reroll"


class _Undone(NamedTuple):
    faces: tuple[ev.Face, ...]
    seq: int
    """The commit that last rolled any of them."""


def _undone_faces(past: Past, then: Table[Any], name: ev.StreamName) -> ev.FacesKept:
    """What was waiting then, and the faces that stood last for each roll since."""
    stream = then.dice.stream(name)
    unowned = {combatant: list(faces) for combatant, faces in stream.kept.items()}
    owned = {(who, kept.roll): _Undone(kept.faces, then.seq) for who, rolls in stream.rolls.items() for kept in rolls}
    for commit in past.commits:
        for event in flatten(commit.events):
            if _is_reroll(event):
                owned = {key: undone for key, undone in owned.items() if undone.seq <= event.to}
            elif type(event) is ev.DiceRolled and event.stream == name:
                if event.roll is None:
                    unowned.setdefault(event.combatant, []).extend(event.faces)
                    continue
                earlier = owned.get((event.combatant, event.roll))
                standing = earlier.faces[: event.after] if earlier else ()
                owned[event.combatant, event.roll] = _Undone(standing + event.faces, commit.seq)

    rolls: dict[str, list[ev.KeptRoll]] = {}
    for (combatant, roll), undone in owned.items():
        rolls.setdefault(combatant, []).append(ev.KeptRoll(roll, undone.faces))
    return ev.FacesKept(
        {combatant: tuple(faces) for combatant, faces in unowned.items()},
        name,
        {combatant: tuple(kept) for combatant, kept in rolls.items()},
    )

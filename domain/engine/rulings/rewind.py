"""Going back. The dice do not: each roll that a rewind undoes keeps its faces, in case it is played again."""

from typing import Any, Literal, NamedTuple, TypeGuard

from msgspec import Raw
from msgspec.structs import replace

from tiltyard.domain.engine.core.context import Past
from tiltyard.domain.engine.core.evolve import restore
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.table.lifecycle import renew_seeds_if_open
from tiltyard.domain.engine.table.seating import show_secrets
from tiltyard.events import table as ev
from tiltyard.events.base import Event
from tiltyard.events.commit import Commit, flatten

P = Play[Any]

_NO_COMMAND = Raw(b"null")
_ROLLS = (ev.DiceRolled, ev.DiceReused)


def require_not_overtaken(table: Table[Any], previewed: int | None) -> None:
    if previewed is not None and previewed < table.played:
        raise Refusal("overtaken", f"Play has moved on since that preview, in #{table.played}. Look at it again.")


def rewind_to(play: P, seq: int, how: Literal["rewind", "reroll"]) -> None:
    past, then = state_after(play, seq)
    left = play.table
    renew_seeds_if_open(play)
    go_back(play, then, how)
    if how == "rewind":
        keep_faces(play, past, then, left, hidden_too=True)
        return
    play.emit(ev.FacesKept({}))
    with play.behind_screen():
        play.emit(ev.FacesKept({}, "hidden"))


def keep_faces(play: P, past: Past, then: Table[Any], left: Table[Any], hidden_too: bool) -> None:
    play.emit(_undone_faces(past, then, left, "public"))
    if hidden_too:
        with play.behind_screen():
            play.emit(_undone_faces(past, then, left, "hidden"))


def go_back(
    play: P, then: Table[Any], how: Literal["rewind", "reroll", "take_back"], renews: tuple[str, ...] | None = None
) -> None:
    play.table = restore(play.table, then)
    play.emit(ev.Rewound(then.seq, how, renews))
    # Seats do not go back, so whoever has taken a combatant over since now holds its secrets of that time.
    for owner in dict.fromkeys(sealed.owner for sealed in then.scene.sealed.values() if sealed.seal):
        if (seat := play.table.seat_of(owner)) != then.seat_of(owner):
            show_secrets(play, owner, seat)


def state_after(play: P, seq: int) -> tuple[Past, Table[Any]]:
    past = play.context.past
    if not 1 <= seq < play.table.seq or past is None or seq not in past.tables:
        raise Refusal("no_such_commit", f"A rewind goes to an earlier commit, and the log is at {play.table.seq}.")
    return past, past.tables[seq]


def rolls_of(commit: Commit[Event]) -> Commit[Event] | None:
    """All that going back needs of a commit that it undoes. A long log would not fit in memory whole."""
    rolls = tuple([event for event in flatten(commit.events) if type(event) in _ROLLS or _is_reroll(event)])
    return replace(commit, events=rolls, command=_NO_COMMAND) if rolls else None


def _is_reroll(event: Event) -> TypeGuard[ev.Rewound]:
    return type(event) is ev.Rewound and event.how == "reroll"


class _Undone(NamedTuple):
    faces: tuple[ev.Face, ...]
    seq: int
    """The commit that last rolled any of them."""


def _undone_faces(past: Past, then: Table[Any], left: Table[Any], name: ev.StreamName) -> ev.FacesKept:
    """What was waiting then, and the latest faces of each roll since. Those that counted in `left` come first."""
    stream = then.dice.stream(name)
    unowned = {combatant: list(faces) for combatant, faces in stream.kept.items()}
    owned = {(who, kept.roll): _Undone(kept.faces, then.seq) for who, rolls in stream.rolls.items() for kept in rolls}
    for commit in past.commits:
        for event in flatten(commit.events) if commit.seq > then.seq else ():
            if _is_reroll(event):
                owned = {key: undone for key, undone in owned.items() if undone.seq <= event.to}
            elif type(event) is ev.DiceRolled and event.stream == name:
                if event.roll is None:
                    unowned.setdefault(event.combatant, []).extend(event.faces)
                    continue
                earlier = owned.get((event.combatant, event.roll))
                standing = earlier.faces[: event.after] if earlier else ()
                owned[event.combatant, event.roll] = _Undone(standing + event.faces, commit.seq)

    faces = {key: undone.faces for key, undone in owned.items()}
    for key, counted in _counted_faces(past, then, left, name).items():
        if not set(counted) <= set(faces.get(key, ())):
            faces[key] = counted
    rolls: dict[str, list[ev.KeptRoll]] = {}
    for (combatant, roll), kept_faces in faces.items():
        rolls.setdefault(combatant, []).append(ev.KeptRoll(roll, kept_faces))
    return ev.FacesKept(
        {combatant: tuple(faces) for combatant, faces in unowned.items()},
        name,
        {combatant: tuple(kept) for combatant, kept in rolls.items()},
    )


def _counted_faces(
    past: Past, then: Table[Any], left: Table[Any], name: ev.StreamName
) -> dict[tuple[str, ev.RollId], tuple[ev.Face, ...]]:
    """The faces of each roll that counts. Later ones may belong to play that a rewind has undone."""
    counted: dict[tuple[str, ev.RollId], tuple[ev.Face, ...]] = {}
    standing = (commit for commit in past.commits if commit.seq > then.seq and not left.scene.undoing_of(commit.seq))
    for event in (event for commit in standing for event in flatten(commit.events)):
        only_waits = type(event) is ev.DiceRolled and event.kept
        if isinstance(event, _ROLLS) and event.stream == name and event.roll and not only_waits:
            counted[event.combatant, event.roll] = counted.get((event.combatant, event.roll), ()) + event.faces
    return counted

"""Folds events into the state. No rule lives here: an event already says how things came out."""

from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core.folds import FOLDS, confide, with_name, with_seat, with_stream
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import (
    STREAMS,
    Move,
    Scene,
    Sealed,
    Table,
    asked_of,
)
from tiltyard.events import table as ev
from tiltyard.events.base import GM, REFEREE, Event, Reveal, Secret
from tiltyard.events.codec import encode, mask
from tiltyard.events.commit import Commit, declared, flatten, is_hidden
from tiltyard.events.corrections import PlayedAgain

T = Table[Any]

_SECRET_OR_REVEAL = (Secret, Reveal)

_IRREVERSIBLE = frozenset(
    {
        ev.DiceRolled,
        ev.DiceReused,
        ev.FacesAsked,
        ev.PicksAsked,
        ev.Picked,
        ev.Ruled,
        ev.Rewound,
        ev.Hidden,
        ev.Enrolled,
        PlayedAgain,
    }
)
"""A commit with one of these, or with a reveal, cannot be taken back, and nor can any before it."""


def evolve(rules: Rules, table: T, event: Event, seq: int) -> T:
    """The state after one event of commit `seq`. For `Rewound`, see `restore`."""
    if fold := FOLDS.get(type(event)):
        return fold(table, event, seq)
    if type(event) is ev.Hidden:
        for inner in event.inside.events if event.inside else ():
            table = evolve(rules, table, inner, seq)
        return table
    if type(event) not in rules.plain_events and isinstance(event, _SECRET_OR_REVEAL):
        engine_holds_secrets = rules.own is None
        scene = _with_secret_tracked(table.scene, event, seq, engine_holds_secrets)
        if engine_holds_secrets and isinstance(event, Secret):
            event = mask(event)
        return replace(table, game=rules.evolve(table.game, event), scene=scene)
    return replace(table, game=rules.evolve(table.game, event))


def restore(table: T, past: T) -> T:
    """Puts the game back as it was. No event can carry that, so a rewind is folded with the earlier state at hand."""
    for name in STREAMS:
        then = past.dice.stream(name)
        table = with_stream(table, name, act=then.act, made=then.made)
    return replace(_with_names_of(table, past.scene), game=past.game, scene=past.scene)


def _with_names_of(table: T, then: Scene) -> T:
    """Undoes each renaming since, and makes again any that an earlier rewind had undone."""
    now, seq = table.scene.renamed, table.seq + 1
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(now, then.renamed, strict=False))))
    for undone in reversed(now[shared:]):
        table = with_name(table, undone.combatant, undone.was, undone.was_plural, seq, undone.retold)
    for redone in then.renamed[shared:]:
        table = with_name(table, redone.combatant, redone.name, redone.plural, seq, redone.retold)
    return table


def rewinds_to(commit: Commit[Event]) -> int | None:
    """The earlier commit whose state `apply` needs for this one."""
    for event in commit.events:
        if type(event) is ev.Rewound:
            return event.to
    return None


def repeated_by(commit: Commit[Event]) -> int:
    """The commit that a replay repeats with this one, or 0."""
    return next((event.commit for event in flatten(commit.events) if type(event) is PlayedAgain), 0)


def apply(rules: Rules, table: T, commit: Commit[Event], head: str, past: T | None = None) -> T:
    """The state after a whole commit, whose hash is `head`."""
    # Most events change only the game, so it is folded apart and put back into the table when another event needs it.
    game, plain = table.game, rules.plain_events
    for event in commit.events:
        if type(event) in plain:
            game = rules.evolve(game, event)
            continue
        if past is not None and type(event) is ev.Rewound:
            table = restore(table, past)
        elif game is not table.game:
            table = replace(table, game=game)
        table = evolve(rules, table, event, commit.seq)
        game = table.game
    return conclude(rules, table if game is table.game else replace(table, game=game), commit, head)


def conclude(rules: Rules, table: T, commit: Commit[Event], head: str) -> T:
    """The state after a commit, given the state after its events."""
    seq, prompt = commit.seq, declared(commit)[0]
    changes_game = is_irreversible = False
    for event in commit.events:
        kind = type(event)
        if kind in rules.plain_events:
            changes_game = True
        elif type(event) is ev.FacesAsked and event.command and commit.rules > 1:
            # A declaration that waits for real dice has rolled nothing yet.
            changes_game = True
        elif kind in FOLDS:
            is_irreversible |= kind in _IRREVERSIBLE
        else:
            changes_game = True
            is_irreversible |= kind in _IRREVERSIBLE or isinstance(event, Reveal)

    by_person = commit.seat != REFEREE and not commit.bot
    if by_person and not table.house.seats[commit.seat].taken and not repeated_by(commit):
        table = with_seat(table, commit.seat, taken=True)
    if by_person and commit.seat == GM and commit.sealed and prompt:
        table = _confide_what_was_sealed(table, commit)
    if not (changes_game or is_irreversible or prompt):
        return replace(table, seq=seq, head=head, time=commit.time)
    last_move = Move(seq, commit.seat) if by_person and changes_game and not is_irreversible else None
    # A GM's note must leave a take-back open, and no reader may tell a note from other hidden play.
    if (is_irreversible and commit.rules > 1 and is_hidden(commit)) or _is_beside_last_move(rules, table, commit):
        last_move = table.last_move
    return replace(
        table,
        seq=seq,
        head=head,
        time=commit.time,
        answered={**table.answered, asked_of(prompt): seq} if prompt else table.answered,
        last_move=last_move,
        played=seq,
        attended=rules.round(table.game) if by_person else table.attended,
    )


def _is_beside_last_move(rules: Rules, table: T, commit: Commit[Event]) -> bool:
    """In a fight, one seat's free roll does not cost another its take-back, unless it waits for real dice."""
    move = table.last_move
    if move is None or move.seat == commit.seat or not table.under_way or table.scene.held:
        return False
    return bytes(commit.command).startswith(rules.free_command_starts)


def _confide_what_was_sealed(table: T, commit: Commit[Event]) -> T:
    """The GM has answered for a seat, in secret."""
    for event in commit.events:
        if isinstance(event, Secret) and event.shown_to == "owner":
            table = confide(table, table.seat_of(event.owner()), (event.seal,))
    return table


def _with_secret_tracked(scene: Scene, event: Secret | Reveal, seq: int, holds_value: bool) -> Scene:
    topic = event.topic()
    if not topic:
        return scene
    sealed = scene.sealed.copy()
    if isinstance(event, Secret):
        value = getattr(event, event.field) if holds_value else None
        written = "" if value is None else encode({event.field: value}).decode()
        sealed[topic] = Sealed(seq, event.seal, event.salt, event.owner(), written)
    else:
        sealed.pop(topic, None)
    return replace(scene, sealed=sealed)

"""A commit's free words: keeping them all under one seal, and erasing them by dropping its opening."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.reading.reader import convert
from tiltyard.events import table as ev
from tiltyard.events.base import GM, Event
from tiltyard.events.codec import decode_openings, encode
from tiltyard.events.commit import Commit, Record, flatten, is_hidden

P = Play[Any]

_NESTING: dict[type[cmd.Command], str] = {
    cmd.ActFor: "command",
    cmd.ChallengeRefusal: "command",
    cmd.Redeclare: "command",
    **dict.fromkeys((cmd.Challenge, cmd.Propose, cmd.PlayAgain, cmd.GiveVerdict), "correction"),
}
"""The commands that hold another, each with the field that it is in."""


def with_inner_text_moved_out(rules: Rules, command: cmd.Command) -> cmd.Command:
    """Moves the text of a command inside this one to this one's own, which is the only text that can be erased."""
    field = _NESTING.get(type(command))
    if field is None or (document := getattr(command, field)) is None:
        return command
    try:
        inner: cmd.Command = convert(document, rules.command_type)
    except Refusal:
        # Deciding the command refuses it, and says which part is wrong.
        return command
    inner = with_inner_text_moved_out(rules, inner)
    if not inner.text:
        return command
    text = "\n".join(words for words in dict.fromkeys((command.text, inner.text)) if words.strip())
    return replace(command, text=text, **{field: msgspec.json.decode(encode(replace(inner, text="")))})


def erased_by(commit: Commit[Event]) -> list[int]:
    return [event.commit for event in flatten(commit.events) if type(event) is ev.Erased]


def seals_of_words(commit: Commit[Event]) -> set[str]:
    """The seals whose openings go when the commit is erased."""
    if (note := _old_note(commit)) is not None:
        return {note.seal}
    return {event.seal for event in commit.events if type(event) is ev.Said}


def _old_note(commit: Commit[Event]) -> ev.Hidden | None:
    """The one event of a hidden commit of version 1, if it is a GM's note or is not opened.

    That version sealed a hidden commit's words together with its play. A note has no play, so it is erased whole.
    """
    if commit.rules != 1 or not is_hidden(commit) or len(commit.events) != 1:
        return None
    if type(hidden := commit.events[0]) is not ev.Hidden:
        return None
    only_words = hidden.inside is None or all(type(event) is ev.Said for event in hidden.inside.events)
    return hidden if only_words else None


def is_unopened_old_note(commit: Commit[Event]) -> bool:
    """Whether this is all that erasing a note of version 1 would leave: a GM's seal, and nothing beside it."""
    note = _old_note(commit)
    return note is not None and note.inside is None and commit.seat == GM and not (commit.prompt or commit.sealed)


def commits_without_words(commits: Iterable[Commit[Event]]) -> tuple[int, ...]:
    """The commits whose words are missing, from a log that is otherwise whole."""
    return tuple(commit.seq for commit in commits if _lacks_words(commit))


def _lacks_words(commit: Commit[Event]) -> bool:
    return is_unopened_old_note(commit) or any(type(e) is ev.Said and e.text is None for e in commit.events)


def without_words(rules: Rules, record: Record) -> Record:
    seals = seals_of_words(rules.codec.read(record))
    return replace(record, openings=encode([o for o in decode_openings(record.openings) if o.seal not in seals]))


def erase(play: P, command: cmd.Erase) -> None:
    seq = command.commit
    if play.context.past is None:
        raise _nothing_in(seq)
    [commit] = play.context.past.commits
    # This comes first, so that no refusal tells a player what a hidden commit holds.
    if play.seat not in (GM, commit.seat):
        raise Refusal("not_yours", "Only its writer or the GM can erase a line.")
    nested_words = _has_nested_words(play.rules, commit)
    if nested_words and commit.sealed:
        raise _sealed_with_play(seq)
    if not _old_note(commit) and not any(type(event) is ev.Said and event.text != "" for event in commit.events):
        has_hidden_words = any(type(event) is ev.Said and event.text for event in flatten(commit.events))
        raise _sealed_with_play(seq) if has_hidden_words else _nothing_in(seq)
    # That a hidden commit has words tells a note from a turn.
    play.hidden = is_hidden(commit) and seq >= play.table.house.opened
    play.emit(ev.Erased(seq, partly=nested_words))


def _has_nested_words(rules: Rules, commit: Commit[Event]) -> bool:
    """Only a command that version 1 stored can."""
    if commit.rules != 1 or is_hidden(commit):
        return False
    try:
        stored = rules.decode_command(commit.command)
    except msgspec.ValidationError:
        # A sealed command shows only its type to a reader who may not open it.
        return False
    return with_inner_text_moved_out(rules, stored) != stored


def _nothing_in(seq: int) -> Refusal:
    return Refusal("nothing_to_erase", f"Commit {seq} holds no words.")


def _sealed_with_play(seq: int) -> Refusal:
    return Refusal(
        "cannot_erase",
        f"An earlier release sealed the words of commit {seq} together with its play, which the log needs. "
        "They stay secret until the encounter is opened. Only deleting the encounter removes them.",
    )


def erase_copy(play: P, command: cmd.EraseCopy) -> None:
    if command.commit > play.table.seq:
        raise Refusal("no_such_commit", f"The log ends at commit {play.table.seq}.")
    play.emit(ev.Erased(command.commit))

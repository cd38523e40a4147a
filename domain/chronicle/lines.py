"""An entry's lines, each with all that it can be found by. Kinds and characters come from events, never from words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from tiltyard.domain.engine.core.ruleset import Names, Rules
from tiltyard.domain.engine.projection.shown import Entry
from tiltyard.domain.engine.reading.spelling import words_of
from tiltyard.events import table as ev
from tiltyard.events.base import Event, Secret
from tiltyard.events.corrections import ChallengeReopened, CorrectionProposed, PlayedAgain, ReplayBegan, ReplayEnded

RULING, DISPUTE, ROLL, TALK, TABLE, PLAY = "ruling", "dispute", "roll", "talk", "table", "play"
COMMON_KINDS = (RULING, DISPUTE, ROLL, "wounds", "artha", "gear", "sheet", TALK, TABLE, PLAY)
"""A rule set may have others."""
_SUFFERED = "wounds"
"""A line of this kind is in the history of whoever suffered it, and not of whoever dealt it."""

_DISPUTING = (ev.Challenged, ev.RefusalChallenged, ev.RefusalChallengedInSecret, CorrectionProposed, ChallengeReopened)
_ROLLING = (ev.DiceRolled, ev.DiceReused)
_TABLE_EVENTS = frozenset(ev.TABLE_EVENTS)
_NESTED_DEPTH = 3

Part = Literal["", "heading", "reason", "procedure"]
"""Of a ruling. Its heading says only that there is one, and its procedure only how play is taken back and on."""
_PARTS: dict[type[Event], Part] = {
    ev.Ruled: "heading",
    ev.Said: "reason",
    **dict.fromkeys((ev.Rewound, ReplayBegan, ReplayEnded, ev.PlayPaused), "procedure"),
}


class Line(Struct, frozen=True, array_like=True, gc=False):
    commit: int
    number: int
    """Its place in the entry's story."""
    time: int
    text: str
    kinds: tuple[str, ...]
    words: str
    """The text made `plain`."""
    tags: str
    aside: bool
    hidden: bool
    """It tells what was done behind the GM's screen."""

    # What the register of rulings needs.
    part: Part
    reason: str | None
    """The words without their speaker, if this is the reason and it is not erased."""
    challenge: int
    """The challenge on which its commit gives a verdict, or 0."""
    repeats: int
    """The commit that a replay repeats with this one, or 0."""


def plain(text: str) -> str:
    """Without case, accents or punctuation."""
    return " ".join(words_of(text.casefold()))


def tag(kind: str, character: str) -> str:
    """Marks a line of that kind about that character. Either may be empty, for any."""
    return f"[{kind}:{character}]"


def lines_of(rules: Rules, entry: Entry, names: Names) -> Iterator[Line]:
    events = entry.events
    shared = _kinds_of_commit(events)
    verdicts = (event.challenge for event in events if type(event) is ev.VerdictGiven and event.verdict != "moot")
    challenge = next(verdicts, 0)
    repeats = next((event.commit for event in events if type(event) is PlayedAgain), 0)
    previous = -1
    for number, told in enumerate(entry.story):
        event = events[told.event]
        own = _kinds_of_event(rules, event, names, events[previous + 1 : told.event])
        kinds = tuple(dict.fromkeys((*shared, *own))) or (_kind_of_the_rest(event, entry),)
        yield Line(
            commit=entry.seq,
            number=number,
            time=entry.time,
            text=told.text,
            kinds=kinds,
            words=plain(told.text),
            tags=_tags(kinds, event, names),
            aside=entry.aside,
            hidden=entry.hidden and type(events[0]) is not ev.Hidden,
            part=_PARTS.get(type(event), ""),
            reason=event.text if RULING in shared and isinstance(event, ev.Said) else None,
            challenge=challenge,
            repeats=repeats,
        )
        previous = told.event


def _kinds_of_commit(events: Sequence[Event]) -> tuple[str, ...]:
    """Every line of a ruling is of that kind: its effects and its reason too."""
    if any(type(event) is ev.Ruled for event in events):
        return (RULING,)
    return (DISPUTE,) if any(isinstance(event, _DISPUTING) for event in events) else ()


def _kinds_of_event(rules: Rules, event: Event, names: Names, since_last_line: Sequence[Event]) -> Sequence[str]:
    if type(event) in _TABLE_EVENTS:
        return (ROLL,) if isinstance(event, _ROLLING) else ()
    if rules.line_kinds:
        return rules.line_kinds(event, names)
    return (ROLL,) if any(isinstance(each, _ROLLING) for each in since_last_line) else ()


def _kind_of_the_rest(event: Event, entry: Entry) -> str:
    if type(event) is ev.Said:
        return TALK
    return TABLE if entry.aside else PLAY


def _tags(kinds: Sequence[str], event: Event, names: Names) -> str:
    named = list(dict.fromkeys(_named_by(event, names)))
    subject = [event.combatant] if hasattr(event, "combatant") else named
    pairs = [("", who) for who in named]
    for kind in kinds:
        pairs += [(kind, who) for who in ("", *(subject if kind == _SUFFERED else named))]
    return "".join([tag(kind, who) for kind, who in pairs])


def _named_by(event: Event, names: Names) -> Iterable[str]:
    """The combatants whose ids are among the event's own values. Short of two, the `combatant` of any part too."""
    if isinstance(event, ev.Said):
        return [event.seat] if event.seat in names else []
    # Whoever may read a secret is not thereby in its line.
    readers = event.to if isinstance(event, Secret) else None
    values = [value for value in astuple(event) if value is not readers]
    flat = [each for value in values for each in (value if type(value) is tuple else (value,))]
    named = [each for each in flat if type(each) is str and each in names]
    return named if len(named) > 1 else named + _combatants_in(flat, names, _NESTED_DEPTH)


def _combatants_in(values: Iterable[object], names: Names, depth: int) -> list[str]:
    found = []
    for part in values:
        if isinstance(part, Struct):
            if type(who := getattr(part, "combatant", None)) is str and who in names:
                found.append(who)
            elif depth > 1:
                found += _combatants_in(astuple(part), names, depth - 1)
    return found

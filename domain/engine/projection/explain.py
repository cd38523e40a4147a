"""Why a commit came out as it did, from what the log holds. Nothing is decided again, so it outlives a rule fix."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core.citation import Citation
from tiltyard.domain.engine.core.evolve import repeated_by, rewinds_to
from tiltyard.domain.engine.core.ruleset import Names, Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.history import disputes_of
from tiltyard.domain.engine.projection.secrecy import seen_by
from tiltyard.domain.engine.projection.story import seat_name, story
from tiltyard.domain.engine.projection.working import Worked, Working
from tiltyard.events import table as ev
from tiltyard.events.base import REFEREE, Event, Reveal, Secret
from tiltyard.events.commit import Commit, declared, flatten

_MOST_LOOKED_BACK = 120
_REFEREE = {
    "create": "The host created the encounter.",
    "proceed": "Nobody owed a choice, so the referee played on.",
    "play_default": "The referee played a prompt's default.",
    "pause": "The referee paused play.",
    "take_seat": "Someone picked a character from the invitation.",
    "link_encounters": "The GM took the party on to another encounter.",
    "set_neighbours": "An encounter beside this one left the campaign, or came back into it.",
    "carry_seats": "The referee brought the campaign's seats to this table.",
    "empty_seats": "The host loaded this log from another server.",
    "erase_copy": "The words were erased in the encounter that this one was forked from.",
    "extend_deadlines": "The referee gave back the time in which the server was off.",
    "end_replay": "The referee had repeated all the play that still fitted.",
    "hand_back": "The referee repeated what an earlier rewind had given back.",
    "tell_of_earlier": "The referee noted how things stand in an earlier encounter of the campaign.",
    "reveal_dice": "The encounter was over, so the referee revealed the seed of the public dice.",
    "fork": "A seat forked the encounter.",
}


class Quote(Struct, frozen=True):
    rule: str
    origin: str
    text: str


class Die(Struct, frozen=True, array_like=True):
    die: str
    value: int
    printed: str


class ExplainedLine(Struct, frozen=True, omit_defaults=True):
    """A line of an explanation in parts, for a client to lay out."""

    text: str = ""
    """The line's own words, without its quote or its dice."""
    depth: int = 0
    """0 starts a step, and 1 is a reason for the step above."""
    event: int | None = None
    """For a line of the story, the place of its event in the commit's entry."""
    quote: Quote | None = None
    dice: tuple[Die, ...] = ()
    working: Working | None = None
    bookkeeping: bool = False
    """It starts a step about seeds, seals or the count of dice. Such steps come last."""


class Step(Struct, frozen=True):
    """A line and its reasons as whole sentences, for a client that only prints."""

    text: str
    because: Sequence[str] = ()


class Explanation(Struct, frozen=True):
    commit: int
    hash: str
    time: int
    declared: str
    steps: list[Step]
    disputes: list[str]
    lines: list[ExplainedLine] = []
    main: int | None = None
    """The `event` of the line that is the commit's main result."""
    key: tuple[str, ...] = ()
    """What the letters on its dice mean."""
    undone: str = ""
    """A sentence, if its play no longer counts."""
    remarks: list[str] = []
    """What was said in challenging it, and in the verdict or the undoing."""


_Worded = tuple[str, ExplainedLine]
"""One line, as a sentence and in parts."""


def played_from(commit: Commit[Event]) -> int:
    """The commit whose state this one's play starts from."""
    return rewinds_to(commit) or commit.seq - 1


def looked_back_on(rules: Rules, commit: Commit[Event]) -> range:
    """The earlier commits to which its explanation may point."""
    last = played_from(commit) if rules.hindsight else 0
    return range(max(last - _MOST_LOOKED_BACK, 0) + 1, last + 1)


def explain_commit(
    rules: Rules,
    table: Table[Any],
    viewer: str,
    commit: Commit[Event],
    head: str,
    before: Table[Any] | None = None,
    commit_at: Callable[[int], Commit[Event]] | None = None,
) -> Explanation:
    """`table` is the latest state: it says what the viewer may read, and what has been disputed since."""

    def earlier() -> Iterator[tuple[int, Sequence[Event]]]:
        for seq in reversed(looked_back_on(rules, commit)):
            if commit_at and before and not before.scene.undoing_of(seq):
                yield seq, tuple(flatten(seen_by(rules, table, viewer, commit_at(seq)).events))

    seen = seen_by(rules, table, viewer, commit)
    names, events = table.house.cast_at(commit.seq), tuple(flatten(seen.events))
    told = {line.event: line.text for line in story(rules, events, names, len(events) == 1, table.game)}
    results: list[list[_Worded]] = []
    for place, reasons in enumerate(_reasons(rules, events, names, before, earlier)):
        heading = [(told[place], ExplainedLine(told[place], event=place))] if place in told else []
        results.append(heading + [(str(line), _in_parts(rules, line)) for line in reasons])
    records = [[record] for event in events for record in _bookkeeping(rules, event, names)]
    steps: list[Step] = []
    lines: list[ExplainedLine] = []
    for (text, first), *because in filter(None, results + records):
        steps.append(Step(text, [sentence for sentence, _ in because]))
        lines += [first, *(replace(line, depth=1) for _, line in because)]
    lettered = any(not die.printed.isdecimal() for line in lines for die in line.dice)
    # A command may hold any word. If a hidden combatant's id turned into their name, a player could guess at it.
    in_sight = {combatant: names[combatant] for combatant in rules.tally(table.game)}
    declaration = _declaration(seen, names, in_sight)
    disputes, key = disputes_of(table, commit.seq), rules.key if lettered else ()
    return Explanation(commit.seq, head, commit.time, declaration, steps, disputes, lines, _main(results), key)


def _main(results: Sequence[Sequence[_Worded]]) -> int | None:
    """The first line of the story that has dice, or else a working, or else any reason, or else the first of all."""

    def weight(step: Sequence[_Worded]) -> tuple[bool, bool, bool]:
        return any(line.dice for _, line in step), any(line.working for _, line in step), len(step) > 1

    told = [step for step in results if step and step[0][1].event is not None]
    return max(told, key=weight)[0][1].event if told else None


def _declaration(commit: Commit[Event], names: Names, in_sight: Names) -> str:
    command = msgspec.json.decode(declared(commit)[1])
    kind = str(command.pop("type", "")) if isinstance(command, dict) else ""
    if commit.seat == REFEREE:
        return _REFEREE.get(kind, _REFEREE["create"])
    sender = seat_name(commit.seat, names)
    who = f"a bot, playing for {sender}" if commit.bot else sender
    if first_time := repeated_by(commit):
        who = f"the referee, repeating #{first_time} for {sender}"
    if kind == "hidden" or not kind:
        return f"Declared by {who}: something {'hidden' if kind else 'sealed'}."
    whom = command.pop("combatant", commit.seat)
    behalf = f", for {names.get(str(whom), whom)}" if whom != commit.seat else ""
    fields = f" ({_words(command, in_sight)})" if command else ""
    return f"Declared by {who}{behalf}: {_words(kind)}{fields}."


def _words(value: object, names: Names | None = None) -> str:
    """Any part of a command's JSON as words, with names in place of ids."""
    if isinstance(value, dict):
        return ", ".join(
            _words(key) if item is True else f"{_words(key)} {_words(item, names)}" for key, item in value.items()
        )
    if isinstance(value, list):
        between = " / " if any(isinstance(item, list) for item in value) else "; "
        return between.join(_words(item, names) for item in value) or "nothing"
    return (names or {}).get(str(value)) or str(value).replace("_", " ")


def _reasons(
    rules: Rules,
    events: Sequence[Event],
    names: Names,
    before: Table[Any] | None,
    earlier: Callable[[], Iterator[tuple[int, Sequence[Event]]]],
) -> Iterator[list[str]]:
    """What the rule set says of each event, with the rules that it quotes last."""
    game = before.game if before else None
    for place, event in enumerate(events):
        if type(event) in ev.TABLE_EVENTS:
            yield []
            continue
        lines = list(rules.explain(event, names))
        if rules.hindsight and before:
            lines += rules.hindsight(game, event, earlier(), names)
        if rules.background and before:
            lines += rules.background(game, events[:place], event, names)
            if rules.own is not None or type(event) in rules.plain_events:
                game = rules.evolve(game, event)
        yield sorted(lines, key=lambda line: isinstance(line, Citation))


def _in_parts(rules: Rules, line: str) -> ExplainedLine:
    if isinstance(line, Worked):
        dice = tuple(Die(die, rules.dice[die].index(printed) + 1, printed) for die, printed in line.dice)
        return ExplainedLine(str(line), dice=dice, working=line.working)
    if not isinstance(line, Citation):
        return ExplainedLine(line)
    rule = rules.book[line.rule]
    return ExplainedLine(line.lead, quote=Quote(line.rule, rule.origin, rule.text))


def _bookkeeping(rules: Rules, event: Event, names: Names) -> Iterator[_Worded]:
    if isinstance(event, ev.DiceRolled | ev.DiceReused) and event.faces:
        yield _dice(rules, event, names)
    if sealing := _sealing(event, names):
        yield sealing, ExplainedLine(sealing, bookkeeping=True)


def _dice(rules: Rules, event: ev.DiceRolled | ev.DiceReused, names: Names) -> _Worded:
    dice = tuple(Die(face.die, face.value, rules.dice[face.die][face.value - 1]) for face in event.faces)
    printed = "; ".join(
        f"{kind} {', '.join(die.printed or 'blank' for die in alike)}"
        for kind, alike in groupby(dice, lambda die: die.die)
    )
    first, last = event.faces[0].counter, event.faces[-1].counter
    numbers = f"die {first}" if first == last else f"dice {first} to {last}"
    if any(face.typed for face in event.faces):
        source = "typed in from real dice"
    elif isinstance(event, ev.DiceReused):
        source = f"kept from an earlier throw, {numbers}"
    else:
        source = f"{numbers} of the {event.stream} seed"
    whose = f"Dice for {seat_name(event.combatant or 'table', names)}"
    return f"{whose}: {printed} ({source}).", ExplainedLine(f"{whose} ({source}):", dice=dice, bookkeeping=True)


def _sealing(event: Event, names: Names) -> str:
    owner = names.get(getattr(event, "combatant", ""))
    if isinstance(event, Reveal) and event.proof:
        return f"What {f'{owner} reveals' if owner else 'is revealed'} was sealed in #{event.proof.seq}."
    if isinstance(event, Secret) and not event.salt and event.seal and type(event) not in ev.TABLE_EVENTS:
        return f"Still sealed{f' for {owner}' if owner else ''}, as {event.seal[:12]}."
    return ""

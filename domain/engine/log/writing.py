"""Makes a decision into a commit: secrets sealed, reveals proved, the chain extended."""

from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core.commands import Note, tag_of
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.evolve import apply, conclude, repeated_by, rewinds_to
from tiltyard.domain.engine.core.refusal import BrokenRule
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Sealed, Table
from tiltyard.domain.engine.log.decide import Decision, decide
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.engine.rulings.erasing import is_unopened_old_note, with_inner_text_moved_out
from tiltyard.events import table as ev
from tiltyard.events.base import EVERYONE, GM, REFEREE, Event, Proof, Reveal, Secret
from tiltyard.events.codec import NO_OPENINGS, encode, mask, record_of, seal
from tiltyard.events.commit import HIDDEN_COMMAND, CommandSeal, Commit, Opening, Record, declared, flatten, seal_of


class AppliedCommit(Struct, frozen=True, gc=False):
    record: Record
    commit: Commit[Event]
    """With its secrets open."""
    table: Table[Any]
    """The state after it."""


def write(rules: Rules, table: Table[Any], envelope: CommandEnvelope, context: Context) -> AppliedCommit:
    """Decides a command and returns its commit, or raises `Refusal`."""
    if not context.handler and (command := with_inner_text_moved_out(rules, envelope.command)) is not envelope.command:
        envelope = replace(envelope, command=command)
    applied = write_decision(rules, table, envelope, decide(rules, table, envelope, context), context)
    if rules.tries_each_commit:
        _try_out(rules, applied)
    return applied


def _try_out(rules: Rules, applied: AppliedCommit) -> None:
    """A stored commit is there for good. One that cannot be read or shown would lock its players out."""
    table = applied.table
    try:
        for record in (applied.record, replace(applied.record, openings=NO_OPENINGS)):
            for event in flatten(rules.codec.read(record).events):
                if type(event) in rules.events:
                    encode(rules.tell(event, table.house.cast))
        prompts = [prompt_of(rules, table, ask) for ask in open_asks(rules, table)]
        encode((prompts, rules.tally(table.game), rules.view(table.game, False), rules.view(table.game, True)))
    except Exception as error:
        raise BrokenRule(f"{rules.name} made a commit that it cannot read back or show: {error!r}") from error


def write_decision(
    rules: Rules, table: Table[Any], envelope: CommandEnvelope, decision: Decision, context: Context
) -> AppliedCommit:
    command = envelope.command
    whole = shown = Raw(encode(replace(command, text="") if command.text else command))
    events, prompt, sealed = decision.events, decision.prompt, None
    openings: list[Opening] = []
    if decision.hidden:
        events, prompt = _behind_screen(events, prompt, whole), ""
        whole = shown = HIDDEN_COMMAND
    elif decision.secret:
        salt = context.salt()
        openings.append(Opening(seal_of(salt, whole), salt, whole))
        sealed = CommandSeal(openings[0].seal, (GM if envelope.seat == REFEREE else envelope.seat,))
        shown = Raw(encode({"type": tag_of(command)}))
    opened = _seal_events(table, events, context, openings)
    commit = public = Commit(
        seq=table.seq + 1,
        time=context.now,
        seat=envelope.seat,
        id=envelope.id,
        bot=envelope.bot,
        prompt=prompt,
        command=whole,
        sealed=sealed,
        events=opened,
        rules=rules.version,
        prev=table.head,
    )
    if openings:
        masked = tuple([mask(event) if isinstance(event, Secret) else event for event in opened])
        public = replace(commit, command=shown, events=masked)
    record = record_of(public, openings)
    if not openings:
        return AppliedCommit(record, commit, conclude(rules, decision.table, commit, record.hash))
    to = rewinds_to(commit)
    restored = context.past.tables[to] if to and context.past else None
    return AppliedCommit(record, commit, apply(rules, table, commit, record.hash, restored))


def _behind_screen(events: tuple[Event, ...], prompt: str, command: Raw) -> tuple[Event, ...]:
    """Every hidden commit has the same two seals: one for its play, and one for its words, which can be erased."""
    played = tuple([event for event in events if type(event) is not ev.Said])
    words = next((event.text for event in events if type(event) is ev.Said), "")
    return ev.Hidden(ev.Inside(played, prompt, command)), ev.Said(GM, words, to=(GM,))


def repeats(rules: Rules, commit: Commit[Event], envelope: CommandEnvelope) -> bool:
    """Whether `envelope` is the command that made this opened commit. Words that were erased since match any."""
    again = with_inner_text_moved_out(rules, envelope.command)
    if is_unopened_old_note(commit):
        return type(again) is Note
    first = envelope_of(rules, commit, erased=again.text)
    said = again.text if again.text.strip() else ""
    same_command = with_inner_text_moved_out(rules, first.command) == replace(again, text=said)
    return same_command and (not again.answers or first.prompt == envelope.prompt)


def envelope_of(rules: Rules, commit: Commit[Event], erased: str) -> CommandEnvelope:
    """The command that made an opened commit. `erased` stands in for words that are gone."""
    prompt, stored = declared(commit)
    command = rules.decode_command(stored)
    for event in flatten(commit.events):
        if type(event) is ev.Said:
            command = replace(command, text=erased if event.text is None else event.text)
    return CommandEnvelope(commit.seat, command, prompt, commit.id, commit.bot, repeated_by(commit))


def _seal_events(
    table: Table[Any], events: tuple[Event, ...], context: Context, openings: list[Opening]
) -> tuple[Event, ...]:
    new: dict[str, Sealed] = {}
    seats: dict[str, str] = {}
    done = []
    for event in events:
        if isinstance(event, Secret):
            event, opening = seal(event, event.to or _readers(table, event, seats), context.salt())
            openings.append(opening)
            new[event.topic()] = Sealed(table.seq + 1, opening.seal, opening.salt)
        elif isinstance(event, Reveal):
            source = new.get(event.topic()) or sealed_for(table, event)
            # What was only ever hidden has no seal of its own: the seal of its hidden commit stands for it.
            if source and source.seal:
                event = replace(event, proof=Proof(source.seq, source.salt))
        elif type(event) is ev.Enrolled:
            seats[event.combatant] = event.seat
        done.append(event)
    return tuple(done)


def sealed_for(table: Table[Any], reveal: Reveal) -> Sealed | None:
    if type(reveal) is ev.SeedRevealed:
        return table.dice.public.sealed if reveal.stream == "public" else table.dice.hidden.sealed
    return table.scene.sealed.get(reveal.topic())


def _readers(table: Table[Any], secret: Secret, enrolled: dict[str, str]) -> tuple[str, ...]:
    if secret.shown_to == "owner":
        return (enrolled.get(secret.owner()) or table.seat_of(secret.owner()),)
    if secret.shown_to == "seat_and_gm":
        return tuple(dict.fromkeys((secret.owner(), GM)))
    return {"everyone": (EVERYONE,), "gm": (GM,), "nobody": ()}[secret.shown_to]

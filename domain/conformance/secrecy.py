"""A secret reaches nobody but its owner until it is revealed."""

import re
from random import Random
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.conformance.sandbox import Nonconformity, Sandbox, require
from tiltyard.domain.engine.core.commands import Command, tag_of
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import FOLD_FAULTS, Journal
from tiltyard.domain.engine.log.writing import AppliedCommit, envelope_of, write
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.events.base import SPECTATOR, Event, Reveal, Secret
from tiltyard.events.codec import encode
from tiltyard.events.commit import Commit
from tiltyard.events.export import read_log
from tiltyard.events.table import DiceRolled, RollReleased

BOT_DRAFTS = 2
OTHER_SEEDS = 4

_SEAL = re.compile(rb'"seal":"[0-9a-f]{64}"')


def no_seat_sees_more_than_its_export(game: Sandbox, rng: Random) -> None:
    """A seat's export lacks the others' secrets. If it gives the same views and prompts, those hold none either."""
    for seat in (*game.table.house.seats, SPECTATOR):
        try:
            exported = Journal(game.rules, read_log(game.journal.export(seat).decode()).records)
            for whole, own in zip(game.journal.tables[1:], exported.tables[1:], strict=True):
                if seat in whole.house.seats or seat == SPECTATOR:
                    is_same = _shown(game.rules, whole, seat) == _shown(game.rules, own, seat)
                    require(is_same, f"After commit {whole.seq}, what {seat} is shown depends on another's secret.")
        except FOLD_FAULTS as error:
            raise Nonconformity(f"Without the others' secrets, {seat}'s log cannot be shown: {error!r}") from None


def rivals_cannot_tell_two_secrets_apart(game: Sandbox, rng: Random) -> None:
    """Wherever a prompt can be answered with two different secrets, everyone else is shown the same after either."""
    for table in game.journal.tables[1:]:
        for ask in open_asks(game.rules, table):
            rivals = [seat for seat in (*table.house.seats, SPECTATOR) if seat != ask.seat]
            first_seen: dict[str, list[bytes]] = {}
            for command in _some_answers(game.rules, table, ask, rng):
                if applied := _secret_answer(game, table, ask, command):
                    seen = [_after(game.rules, applied, seat) for seat in rivals]
                    is_same = first_seen.setdefault(tag_of(command), seen) == seen
                    require(is_same, f"Others can tell two answers to {ask.id} apart, though each is a secret.")


def no_secret_is_made_in_public(game: Sandbox, rng: Random) -> None:
    """Dice and picks are public, so no secret may come from either. Other dice must leave each secret as it was."""
    rules, journal = game.rules, game.journal
    for before, commit in zip(journal.tables[1:], journal.commits[1:], strict=False):
        if not (secrets := _owners_secrets(commit)):
            continue
        kinds = {type(event) for event in commit.events}
        if RollReleased in kinds and before.scene.held:
            require(
                not before.scene.held.picks, f"Commit {commit.seq} seals a secret after a pick, which all can read."
            )
        if DiceRolled not in kinds:
            continue
        for _ in range(OTHER_SEEDS):
            dice = before.dice.with_stream("public", replace(before.dice.public, seed=game.salt()))
            envelope = envelope_of(rules, commit, erased="erased")
            again = write(rules, replace(before, dice=dice), envelope, Context(commit.time, game.salt))
            others = _owners_secrets(again.commit)
            is_same = all(others.get(topic, value) == value for topic, value in secrets.items())
            require(is_same, f"A secret of commit {commit.seq} comes from a roll that all can see.")


def _owners_secrets(commit: Commit[Event]) -> dict[str, object]:
    """Their values, by topic."""
    secrets = [event for event in commit.events if isinstance(event, Secret) and event.shown_to == "owner"]
    return {secret.topic(): getattr(secret, secret.field) for secret in secrets}


def _some_answers(rules: Rules, table: Table[Any], ask: Ask, rng: Random) -> list[Command]:
    prompt = prompt_of(rules, table, ask)
    drafts = [Projection(rules, table, ask.seat).draft(prompt, rng) for _ in range(BOT_DRAFTS)]
    answers = [prompt.default, *drafts, *[choice.command for choice in prompt.choices]]
    return [command for command in answers if type(command) in rules.commands]


def _secret_answer(game: Sandbox, table: Table[Any], ask: Ask, command: Command) -> AppliedCommit | None:
    """The answer's commit, if it seals a secret of its sender's and reveals nothing."""
    try:
        applied = write(game.rules, table, CommandEnvelope(ask.seat, command, ask.id), Context(game.now, game.salt))
    except Refusal:
        return None
    events = applied.commit.events
    seals = applied.commit.sealed and _owners_secrets(applied.commit)
    if seals:
        is_listed = type(command) in game.rules.may_hold_secret
        require(is_listed, f"{tag_of(command)} emits a secret, and is not among the `secret_commands`.")
    return applied if seals and not any(isinstance(event, Reveal) for event in events) else None


def _shown(rules: Rules, table: Table[Any], seat: str) -> bytes:
    projection = Projection(rules, table, seat)
    return encode(projection.view()) + projection.encoded_prompts()


def _after(rules: Rules, applied: AppliedCommit, seat: str) -> bytes:
    """All that the seat learns from a commit. Seals are left out, since each has a random salt."""
    entry = encode(Projection(rules, applied.table, seat).entry(applied.commit))
    return _SEAL.sub(b"", applied.record.body + entry + _shown(rules, applied.table, seat))

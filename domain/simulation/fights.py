"""Bots play an encounter to its end, once for each seed."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules, Setup, Tally
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import creation
from tiltyard.domain.engine.log.referee import bot_answer, follow_up
from tiltyard.domain.engine.log.writing import write
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.base import GM

MAX_ROUNDS = 100
MAX_FIGHTS = 100_000

# Nobody reads these logs, so their seals need no real salt. The dice come from the seed alone.
_CONTEXT = Context(0, lambda: "0" * 32)


class Result(Struct, frozen=True):
    """One fight."""

    winner: str | None
    """The side that won, or None for a draw."""
    rounds: int
    unfinished: bool
    """Stopped after `MAX_ROUNDS`."""
    round_name: str
    names: dict[str, str]
    tally: dict[str, Tally]
    """At the end. Only those who fell in this fight are `out`."""


def seeds_for(seed: int, fights: int) -> list[int]:
    """A seed for each fight. Neighbouring seeds share no fights, and a longer run starts as a shorter one."""
    rng = Random(f"simulate:{seed}")
    return [rng.getrandbits(63) for _ in range(fights)]


def play_fights(document: object, seeds: Iterable[int]) -> Iterator[Result]:
    """One fight for each seed, from an encounter document. Raises `Refusal` if it cannot be played."""
    rules, setup = read_encounter(document)
    setup = replace(setup, start=True, party_table=False, typed_dice=False, slow=False, deadline=0)
    return (_play(rules, setup, seed) for seed in seeds)


def _play(rules: Rules, setup: Setup, seed: int) -> Result:
    table, rng = _after(rules, Table(rules.blank), creation("simulation", setup, seed)), Random(seed)
    if not table.scene.started:
        raise Refusal("one_side", "A simulation needs two sides in sight. Give the opposition another side.")
    out_already = {who for who, tally in rules.tally(table.game).items() if tally.out}
    # A scene may outlast everyone in it. Then nothing is owed, and it is a draw.
    while (asks := open_asks(rules, table)) and rules.round(table.game) <= MAX_ROUNDS:
        # Play never waits for someone hidden, so they would never act unless they were asked first.
        ask = min(asks, key=lambda ask: not ask.hidden)
        prompt = prompt_of(rules, table, ask)
        command = bot_answer(rules, rules.view(table.game, ask.seat == GM), prompt, rng)
        try:
            table = _after(rules, table, CommandEnvelope(ask.seat, command, ask.id, "bot"))
        except Refusal:
            table = _after(rules, table, CommandEnvelope(ask.seat, prompt.default, ask.id, "bot"))
    ending = table.scene.ending
    tally = {
        who: replace(end, out=False) if who in out_already else end for who, end in rules.tally(table.game).items()
    }
    return Result(
        winner=ending.winner if ending else None,
        rounds=min(rules.round(table.game), MAX_ROUNDS),
        unfinished=bool(asks),
        round_name=rules.round_name,
        names={who: table.house.names.get(who, who) for who in tally},
        tally=tally,
    )


def _after(rules: Rules, table: Table[Any], envelope: CommandEnvelope) -> Table[Any]:
    table = write(rules, table, envelope, _CONTEXT).table
    later = follow_up(rules, table, _CONTEXT)
    return later[-1].table if later else table

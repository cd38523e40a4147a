"""Nobody can hold up play: a deadline, standing orders or the GM can always answer for them."""

from random import Random

from tiltyard.domain.conformance.sandbox import Nonconformity, Sandbox, require
from tiltyard.domain.engine.core.commands import Proceed
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.log.decide import decide
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.events.base import REFEREE

MOST_DEFAULTS = 500


def every_prompt_can_be_answered(game: Sandbox, rng: Random) -> None:
    """At every commit so far, each open prompt's default is legal, and no prompt that was answered is open again."""
    rules, answered = game.rules, set()
    for commit, table in zip(game.journal.commits, game.journal.tables[1:], strict=True):
        answered.add(commit.prompt)
        for ask in open_asks(rules, table):
            require(ask.id not in answered, f"Prompt {ask.id} is open again after its answer.")
            default = CommandEnvelope(ask.seat, prompt_of(rules, table, ask).default, ask.id)
            try:
                decide(rules, table, default, Context(game.now, game.salt))
            except Refusal as refusal:
                raise Nonconformity(f"The default of prompt {ask.id} is refused: {refusal}") from None


def defaults_finish_a_round(game: Sandbox, rng: Random) -> None:
    first = game.rules.round(game.table.game)
    for _ in range(MOST_DEFAULTS):
        if game.table.scene.ending or game.rules.round(game.table.game) > first:
            return
        if not game.open_asks():
            everyone_is_out = all(tally.out for tally in game.rules.tally(game.table.game).values())
            require(everyone_is_out, f"After commit {game.table.seq} nobody is asked anything, and nothing is due.")
            return
        require_due_step_is_legal(game)
        game.play_default()
    raise Nonconformity(f"{MOST_DEFAULTS} defaults end neither round {first} nor the encounter.")


def require_due_step_is_legal(game: Sandbox) -> None:
    """The referee pauses where a step is refused, so a paused game may be hiding a refusal."""
    table = game.table
    if table.house.paused and table.under_way and not table.scene.held and game.rules.due(table.game):
        try:
            decide(game.rules, table, CommandEnvelope(REFEREE, Proceed()), Context(game.now, game.salt))
        except Refusal as refusal:
            raise Nonconformity(f"The step that is due after commit {table.seq} is refused: {refusal}") from None

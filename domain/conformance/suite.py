"""The promises that the engine makes for every rule set, and the play that tries them."""

from collections.abc import Callable, Iterator
from functools import cache
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.conformance import defaults, replay, secrecy
from tiltyard.domain.conformance.random_play import RandomPlayer
from tiltyard.domain.conformance.sandbox import Nonconformity, Sandbox, require
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules, Setup
from tiltyard.events.commit import Record

BOT_ANSWERS = 30
RANDOM_COMMANDS = 150

Check = Callable[[Sandbox, Random], None]
"""Is given an encounter that has been played for a while, and may play on. Raises `Nonconformity`."""

CHECKS: dict[str, tuple[Check, ...]] = {
    "defaults": (defaults.every_prompt_can_be_answered, defaults.defaults_finish_a_round),
    "secrecy": (
        secrecy.no_seat_sees_more_than_its_export,
        secrecy.rivals_cannot_tell_two_secrets_apart,
        secrecy.no_secret_is_made_in_public,
    ),
    "replay": (
        replay.nothing_stored_is_a_set,
        replay.the_log_gives_back_every_state,
        replay.every_commit_is_told,
        replay.the_log_verifies,
    ),
    "correction": (
        replay.an_answer_played_again_comes_out_the_same,
        replay.a_correction_that_amends_nothing_changes_nothing,
    ),
}


class Outcome(Struct, frozen=True):
    promise: str
    fault: str | None


def outcomes(rules: Rules, setup: Setup, seed: int) -> Iterator[Outcome]:
    """Tries each promise after bots have played, and again after random commands."""

    @cache
    def log_of(play: Callable[[Rules, Setup, int], Sandbox]) -> list[Record]:
        """Each check plays on in a sandbox of its own, so all can start from one log."""
        return play(rules, setup, seed).journal.records

    for promise, checks in CHECKS.items():
        try:
            for play in (_played_by_bots, _played_at_random):
                records = log_of(play)
                for check in checks:
                    rng = Random(seed)
                    check(Sandbox(rules, _salts(rng), records), rng)
        except (Nonconformity, Refusal) as fault:
            yield Outcome(promise, str(fault))
        else:
            yield Outcome(promise, None)


def _salts(rng: Random) -> Callable[[], str]:
    return lambda: rng.randbytes(16).hex()


def _created(rules: Rules, setup: Setup, seed: int) -> Sandbox:
    game = Sandbox(rules, _salts(Random(f"salts:{seed}")))
    game.create(setup, seed)
    require(game.open_asks(), "Nobody is asked anything once the encounter is created. Has it two sides?")
    return game


def _played_by_bots(rules: Rules, setup: Setup, seed: int) -> Sandbox:
    game, rng = _created(rules, setup, seed), Random(seed)
    for _ in range(BOT_ANSWERS):
        if not game.open_asks():
            break
        try:
            game.play_bot(rng)
        except Refusal as refusal:
            raise Nonconformity(f"A bot's answer is refused: {refusal}") from None
        defaults.require_due_step_is_legal(game)
    return game


def _played_at_random(rules: Rules, setup: Setup, seed: int) -> Sandbox:
    """Everyone throws real dice and answers every prompt, so that play is suspended wherever it can be."""
    game = _created(rules, replace(setup, typed_dice=True), seed)
    for seat in game.table.house.seats:
        game.send(seat, {"type": "set_orders", "orders": []})
    # A seated bot would answer in another way after a rewind.
    player = RandomPlayer(game, Random(seed), leave_out=("end", "open", "seat_bot"))
    for _ in range(RANDOM_COMMANDS):
        player.step()
    return game

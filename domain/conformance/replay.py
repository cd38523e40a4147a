"""The log is the whole truth: it gives back every state, says what happened, and can be played again."""

from dataclasses import replace
from random import Random

import msgspec

from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.conformance.sandbox import Nonconformity, Sandbox, require
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import Journal
from tiltyard.domain.engine.projection.explain import played_from
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.summary import summary
from tiltyard.events.base import GM, SPECTATOR
from tiltyard.events.codec import encode
from tiltyard.events.table import DiceRolled

CORRECTIONS = 8
REPLAYS = 2
_NO_ACT = ("not_an_act", "undone", "secret", "replay_under_way")


def nothing_stored_is_a_set(game: Sandbox, rng: Random) -> None:
    """A set is written in another order by each process, so an honest log with one would sometimes fail `verify`."""
    for kind in (*game.rules.events, *game.rules.commands):
        has_set = b'"uniqueItems"' in encode(msgspec.json.schema(kind))
        require(not has_set, f"{kind.__name__} holds a set, which has no fixed order. Use a sorted tuple.")


def the_log_gives_back_every_state(game: Sandbox, rng: Random) -> None:
    """From the stored bytes, from a snapshot, and for a client that decodes its view."""
    rules = game.rules
    for _ in range(CORRECTIONS):
        if game.open_asks():
            game.play_bot(rng)
    require(Journal(rules, game.journal.records).tables == game.journal.tables, "The log folds to other states.")
    snapshot = msgspec.json.Decoder(Table[type(rules.blank)])  # type: ignore[misc]
    for table in game.journal.tables:
        view = rules.view(table.game, True)
        try:
            require(snapshot.decode(encode(table)) == table, f"State {table.seq} changes when it is saved and read.")
            msgspec.json.decode(encode(view), type=rules.view_type)
        except msgspec.ValidationError as error:
            raise Nonconformity(f"State {table.seq} or its view does not fit its own type: {error}") from None


def every_commit_is_told(game: Sandbox, rng: Random) -> None:
    """The story, "Why?" and the terminal cope with every commit, also for those who cannot read its secrets."""
    for seat in (GM, SPECTATOR):
        reader = game.projection(seat)
        for commit, table in zip(game.journal.commits, game.journal.tables[1:], strict=True):
            for line in reader.entry(commit).story:
                require(isinstance(line.text, str), f"`tell` gives {line.text!r} in commit {commit.seq}, and no text.")
            reader.explanation(commit, "", game.journal.tables[played_from(commit)])
            summary(game.rules, Projection(game.rules, table, seat).view())


def the_log_verifies(game: Sandbox, rng: Random) -> None:
    """Deciding each command again gives the same events, so the rules use no clock or randomness of their own."""
    if game.table.scene.ending:
        game.gm("reopen")
    if not game.table.scene.ending:
        game.gm("end")
    game.gm("open")
    report = verify_text(game.journal.export(SPECTATOR).decode())
    require(not report.reasons, f"The opened log does not verify: {' '.join(report.reasons.values())}")


def an_answer_played_again_comes_out_the_same(game: Sandbox, rng: Random) -> None:
    """A rewind restores the game exactly, and the same answer then has the same result with no new die."""
    # `went_back` changes the restored game on purpose.
    game = Sandbox(replace(game.rules, went_back=lambda play, left: None), game.salt, game.journal.records)
    game.gm("rewind", to=rng.randrange(1, game.table.seq), reroll=True)
    for _ in range(CORRECTIONS):
        _resume(game)
        asks = [ask for ask in game.open_asks() if ask.kind in game.rules.kinds]
        if not asks:
            return
        ask, before = rng.choice(asks), game.table
        answer = game.projection(ask.seat).draft(game.prompt_for(ask), rng)
        game.send(ask.seat, answer, ask.id)
        stood = game.table

        game.gm("rewind", to=before.seq)
        restored = game.journal.tables[stood.seq + 1]
        require(restored.game == before.game, f"A rewind to commit {before.seq} does not restore its game.")
        _resume(game)
        [again] = [each for each in game.open_asks() if (each.kind, each.combatant) == (ask.kind, ask.combatant)]
        events = game.send(again.seat, answer, again.id)
        has_new_dice = any(type(event) is DiceRolled for event in events)
        require(not has_new_dice, f"The same answer to {ask.id} rolls new dice after a rewind. Is `act` stable?")
        require(game.table.game == stood.game, f"The same answer to {ask.id} comes out differently after a rewind.")


def a_correction_that_amends_nothing_changes_nothing(game: Sandbox, rng: Random) -> None:
    """An act is played again, and all later play with it. No die is rolled, and the game is as it was."""
    _resume(game)
    tried = 0
    for commit in rng.sample(range(1, game.table.seq + 1), game.table.seq):
        stood = game.table
        try:
            events = game.gm("play_again", commit=commit)
        except Refusal as refusal:
            require(refusal.code in _NO_ACT, f"Commit {commit} cannot be played again: {refusal}")
            continue
        has_new_dice = any(type(event) is DiceRolled and not event.kept for event in events)
        require(not has_new_dice, f"Playing commit {commit} again rolls new dice. Is `act` stable?")
        is_same = (game.table.game, game.table.scene.ending) == (stood.game, stood.scene.ending)
        require(is_same, f"Playing commit {commit} again, with nothing changed, leads to another game.")
        if (tried := tried + 1) == REPLAYS:
            return


def _resume(game: Sandbox) -> None:
    if game.table.house.paused:
        game.send(GM, {"type": "resume"})

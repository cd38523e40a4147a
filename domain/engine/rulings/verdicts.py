"""The GM's verdict on a challenge, a rewind, and the end of a replay. Each leaves a fair table and true disputes."""

from typing import Any, Literal

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import Lookback
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Dispute, Table
from tiltyard.domain.engine.rulings import acts, correction, disputes, earlier
from tiltyard.domain.engine.rulings.repeating import next_to_keep
from tiltyard.domain.engine.rulings.rewind import require_not_overtaken, rewind_to
from tiltyard.domain.engine.table import lifecycle
from tiltyard.domain.engine.table.answers import play_game
from tiltyard.domain.engine.table.leaves import allow_challenged
from tiltyard.events import table as ev
from tiltyard.events.corrections import ReplayEnded

P = Play[Any]
T = Table[Any]


def past_needed(table: T, command: cmd.Rewind | cmd.GiveVerdict) -> Lookback | None:
    to, recent = command.to, correction.within_reach(table)
    if isinstance(command, cmd.GiveVerdict):
        to = verdict_rewinds_to(table, command)
        looks_for_act = to is not None and command.to is None and to + 1 >= recent.first
        if looks_for_act or command.verdict == "replayed" or command.correction:
            return recent
    return Lookback(to + 1, table.seq, "rolls") if to and to < table.seq else None


def verdict_rewinds_to(table: T, command: cmd.GiveVerdict) -> int | None:
    """The commit that it names, or else the one before the challenged line."""
    dispute = table.house.disputes.get(command.challenge)
    if command.verdict != "rewound" or dispute is None:
        return None
    line = dispute.commit or command.challenge
    return command.to or (table.standing(line) or line) - 1


def rewind(play: P, command: cmd.Rewind) -> None:
    require_not_overtaken(play.table, command.previewed)
    _rewind(play, command.to, "reroll" if command.reroll else "rewind")


def _rewind(play: P, seq: int, how: Literal["rewind", "reroll"]) -> None:
    left = play.table
    rewind_to(play, seq, how)
    play.rules.went_back(play, left.game)
    disputes.review(play, left)
    lifecycle.pause_for_ruling(play)


def end_replay(play: P, command: cmd.EndReplay) -> None:
    replay, past = play.table.house.replay, play.context.past
    if replay is None or past is None:
        raise Refusal("no_replay", "No replay is under way.")
    if command.stopped_at is None and (kept := next_to_keep(play.rules, play.table, past)):
        raise Refusal("no_replay", f"Commit {kept} has yet to be repeated.")
    left = past.tables[replay.left_at]
    can_compare = replay.began.corrects and not acts.is_mid_act(play.rules, play.table)
    difference = earlier.changed_since(play.rules, play.table, left) if can_compare else {}
    stopped = acts.declared_in(play.rules, past, command.stopped_at) if command.stopped_at in replay.waiting else None
    combatant = stopped.combatant if stopped else ""
    play.emit(ReplayEnded(command.stopped_at, command.why, replay.began.corrects, difference, combatant))
    if command.stopped_at:
        play.rules.went_back(play, left.game)
    disputes.review(play, left)


def fitting(play: P, command: cmd.GiveVerdict) -> Dispute:
    """The challenge, once it is checked that the verdict fits it."""
    dispute = disputes.unsettled(play, command.challenge)
    if command.correction is not None and command.verdict not in ("corrected", "replayed"):
        raise Refusal("bad_command", 'A correction goes with the verdict "replayed" or "corrected".')
    if command.verdict == "allowed" and dispute.commit is not None:
        raise Refusal("bad_command", "Only a challenged refusal can be allowed.")
    if command.verdict == "replayed" and dispute.commit is None:
        raise Refusal("bad_command", "What was refused was never played, so it cannot be played again. Allow it.")
    return dispute


def give_verdict(play: P, command: cmd.GiveVerdict) -> None:
    dispute, ruling = fitting(play, command), correction.ruling_in(play, command.correction)
    require_not_overtaken(play.table, command.previewed)
    to = verdict_rewinds_to(play.table, command)
    play.emit(ev.VerdictGiven(command.challenge, command.verdict, command.verdict == "corrected" and not ruling))
    if to is not None:
        _rewind(play, command.to or _before_act(play, to + 1), "rewind")
    elif command.verdict == "allowed":
        allow_challenged(play, dispute.seat, play.table.house.refused[command.challenge])
    elif command.verdict == "replayed" or isinstance(ruling, cmd.Amendment):
        correction.correct(play, dispute.commit, ruling)
    elif ruling:
        _correct_now(play, ruling)


def _before_act(play: P, line: int) -> int:
    """The commit before the line may lie after its dice were thrown, where no ruling could change them."""
    past = play.context.past
    if past is None or line not in past.tables:
        return line - 1
    try:
        return acts.act_of(play.rules, play.table, past, line).seq - 1
    except Refusal:
        return line - 1


def _correct_now(play: P, ruling: cmd.Ruling) -> None:
    """If it puts a beaten side back on its feet, the victory goes too."""
    before = play.table
    play_game(play, ruling)
    correction.require_in_public(play)
    if (play.game, play.table.scene) == (before.game, before.scene):
        raise Refusal("no_change", "That correction changes nothing. Uphold the result, or make another.")
    if play.table.scene.ending and _sides_standing(play, before.game) < 2 <= _sides_standing(play, play.game):
        lifecycle.take_ending_back(play)


def _sides_standing(play: P, game: object) -> int:
    return len({tally.side for tally in play.rules.tally(game).values() if not tally.out})

"""A player's challenge, and the GM's verdict on it."""

from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Dispute, Table
from tiltyard.domain.engine.prompts.asking import open_asks
from tiltyard.domain.engine.rulings.rewind import rewind_to
from tiltyard.domain.engine.table.answers import nested, play_game
from tiltyard.domain.engine.table.leaves import allow_challenged
from tiltyard.events import table as ev
from tiltyard.events.base import GM
from tiltyard.events.codec import encode

P = Play[Any]

MAX_OPEN_CHALLENGES = 10


def challenge(play: P, command: cmd.Challenge) -> None:
    if command.commit > play.table.seq:
        raise Refusal("no_such_commit", f"The log ends at commit {play.table.seq}.")
    _require_room(play)
    play.emit(ev.Challenged(play.seat, command.commit))


def challenge_refusal(play: P, refused: cmd.Command, prompt: str, found: Refusal | None) -> None:
    """Logs the refusal that the command meets now, so nobody has to take the player's word for it."""
    refusal = require_refused(play, found)
    ask = next((ask for ask in open_asks(play.rules, play.table) if (ask.id, ask.seat) == (prompt, play.seat)), None)
    if ask and ask.hidden:
        raise Refusal("hidden", "A challenge is public, and this turn is hidden. Send allow instead.")
    prompt = ask.id if ask else ""
    # What the GM declares may name a hidden combatant.
    if type(refused) in play.rules.may_hold_secret or play.seat == GM:
        play.emit(ev.RefusalChallengedInSecret(play.seat, prompt, refusal.code))
    else:
        play.emit(ev.RefusalChallenged(play.seat, refusal.code, encode(refused).decode(), refusal.message, prompt))


def require_refused(play: P, refusal: Refusal | None) -> Refusal:
    if refusal is None:
        raise Refusal("not_refused", "That command would be accepted now: send it again.")
    _require_room(play)
    return refusal


def _require_room(play: P) -> None:
    waiting = [d for d in play.table.house.disputes.values() if d.seat == play.seat and d.verdict is None]
    if len(waiting) >= MAX_OPEN_CHALLENGES:
        raise Refusal("too_many_challenges", f"You have {len(waiting)} challenges waiting for a verdict.")


def verdict_rewinds_to(table: Table[Any], command: cmd.GiveVerdict) -> int | None:
    dispute = table.house.disputes.get(command.challenge)
    if command.verdict != "rewound" or dispute is None:
        return None
    return command.to or (dispute.commit or command.challenge) - 1


def settle(play: P, command: cmd.GiveVerdict) -> Dispute:
    """Checks that the verdict fits its challenge, and records it."""
    dispute = play.table.house.disputes.get(command.challenge)
    if dispute is None:
        raise Refusal("no_such_challenge", f"Commit {command.challenge} is not a challenge.")
    if dispute.verdict:
        raise Refusal("already_settled", f"That challenge got its verdict in commit {dispute.verdict_at}.")
    if command.correction is not None and command.verdict != "corrected":
        raise Refusal("bad_command", 'A correction goes with the verdict "corrected".')
    if command.verdict == "allowed" and dispute.commit is not None:
        raise Refusal("bad_command", "Only a challenged refusal can be allowed.")
    play.emit(ev.VerdictGiven(command.challenge, command.verdict))
    return dispute


def give_verdict(play: P, command: cmd.GiveVerdict) -> None:
    dispute = settle(play, command)
    if (seq := verdict_rewinds_to(play.table, command)) is not None:
        rewind_to(play, seq, "rewind")
    elif command.verdict == "allowed":
        allow_challenged(play, dispute.seat, play.table.house.refused[command.challenge])
    elif command.correction is not None:
        _correct(play, nested(play, command.correction))


def _correct(play: P, correction: cmd.Command) -> None:
    if not isinstance(correction, cmd.Ruling) or type(correction) not in play.rules.commands:
        raise Refusal("bad_command", "A correction is one of the rule set's own rulings, such as adjust.")
    play_game(play, correction)
    if play.hidden:
        raise Refusal("bad_command", "A verdict is public, so it cannot correct what is hidden.")

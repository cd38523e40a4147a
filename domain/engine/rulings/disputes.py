"""A player's challenge, and what becomes of it when play goes back."""

from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Dispute, Table
from tiltyard.domain.engine.prompts.asking import open_asks
from tiltyard.domain.engine.rulings.correction import ruling_in
from tiltyard.events import table as ev
from tiltyard.events.base import GM
from tiltyard.events.codec import encode
from tiltyard.events.corrections import ChallengeReopened, CorrectionProposed

P = Play[Any]

MAX_OPEN_CHALLENGES = 10


def require_commit_and_room(play: P, commit: int) -> None:
    if commit > play.table.seq:
        raise Refusal("no_such_commit", f"The log ends at commit {play.table.seq}.")
    _require_room(play)


def challenge(play: P, command: cmd.Challenge) -> None:
    require_commit_and_room(play, command.commit)
    standing = play.table.standing(command.commit)
    if standing is None:
        raise Refusal("undone", f"#{command.commit} has been undone. Challenge a line that counts.")
    play.emit(ev.Challenged(play.seat, standing))
    if command.correction:
        propose(play, cmd.Propose(play.table.seq + 1, command.correction))


def propose(play: P, command: cmd.Propose) -> None:
    dispute = unsettled(play, command.challenge)
    if play.seat not in (GM, dispute.seat):
        raise Refusal("not_yours", "Only the challenger and the GM can propose a correction.")
    ruling = ruling_in(play, command.correction)
    if dispute.commit is None or ruling is None:
        raise Refusal("bad_command", "A proposal is a ruling to play a challenged line again with.")
    play.emit(CorrectionProposed(command.challenge, play.seat, encode(ruling).decode()))


def unsettled(play: P, challenge: int) -> Dispute:
    dispute = play.table.house.disputes.get(challenge)
    if dispute is None:
        raise Refusal("no_such_challenge", f"Commit {challenge} is not a challenge.")
    if dispute.verdict:
        raise Refusal("already_settled", f"That challenge got its verdict in commit {dispute.verdict_at}.")
    return dispute


def challenge_refusal(play: P, refused: cmd.Command, prompt: str, found: Refusal | None) -> None:
    """Logs the refusal that the command meets now, so nobody has to take the player's word for it."""
    refusal = require_refused(play, found)
    ask = next((ask for ask in open_asks(play.rules, play.table) if (ask.id, ask.seat) == (prompt, play.seat)), None)
    if ask and ask.hidden:
        raise Refusal("hidden", "A challenge is public, and this turn is hidden. Send allow instead.")
    prompt = ask.id if ask else ""
    if isinstance(refused, cmd.Upkeep) and refused.holds_secret and refusal.code == refused.leave:
        # That refusal tells the change as the story would, without the secret. The GM must read it to allow it.
        play.emit(ev.RefusalChallenged(play.seat, refusal.code, "", refusal.message))
    # What the GM declares may name a hidden combatant.
    elif type(refused) in play.rules.may_hold_secret or refused.holds_secret or play.seat == GM:
        play.emit(ev.RefusalChallengedInSecret(play.seat, prompt, refusal.code))
    else:
        command = encode(refused).decode()
        play.emit(ev.RefusalChallenged(play.seat, refusal.code, command, refusal.message, prompt, refusal.waivable))


def require_refused(play: P, refusal: Refusal | None) -> Refusal:
    if refusal is None:
        raise Refusal("not_refused", "That command would be accepted now: send it again.")
    _require_room(play)
    return refusal


def _require_room(play: P) -> None:
    waiting = [d for d in play.table.house.disputes.values() if d.seat == play.seat and d.verdict is None]
    if len(waiting) >= MAX_OPEN_CHALLENGES:
        raise Refusal("too_many_challenges", f"You have {len(waiting)} challenges waiting for a verdict.")


def review(play: P, left: Table[Any]) -> None:
    """Keeps each dispute true now that play has gone back from `left`. A replay that is under way ends with this."""
    if play.table.house.replay:
        return
    for challenge, dispute in play.table.house.disputes.items():
        if dispute.commit is None:
            continue
        line_counts = play.table.standing(dispute.commit) is not None
        if not line_counts and dispute.verdict is None:
            play.emit(ev.VerdictGiven(challenge, "moot"))
        elif line_counts and _has_lost_its_verdict(play.table, left, dispute):
            play.emit(ChallengeReopened(challenge))


def _has_lost_its_verdict(table: Table[Any], left: Table[Any], dispute: Dispute) -> bool:
    assert dispute.commit is not None
    if dispute.verdict_at and dispute.verdict in ("corrected", "replayed"):
        return table.standing(dispute.verdict_at) is None
    return dispute.verdict in ("rewound", "moot") and left.standing(dispute.commit) is None

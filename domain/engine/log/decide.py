"""From a command to its events: who may send it, and who decides it."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import CommandEnvelope, Context, Lookback
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Dice, Table, asked_of
from tiltyard.domain.engine.prompts.asking import open_asks
from tiltyard.domain.engine.rulings import (
    correction,
    disputes,
    earlier,
    erasing,
    repeating,
    replay,
    take_back,
    verdicts,
)
from tiltyard.domain.engine.table import answers, campaign, leaves, lifecycle, seating
from tiltyard.events import table as ev
from tiltyard.events.base import GM, REFEREE, Event, Secret

P = Play[Any]
Handler = Callable[[P, Any], None]


class Decision(Struct, frozen=True):
    events: tuple[Event, ...]
    prompt: str
    """The prompt that the commit answers."""
    hidden: bool
    secret: bool
    """Whether the command must be sealed."""
    table: Table[Any]
    """After the events, less the seals of any secrets among them."""


def decide(rules: Rules, table: Table[Any], envelope: CommandEnvelope, context: Context) -> Decision:
    """The events of one commit, or a `Refusal`. The same arguments always give the same answer."""
    try:
        return _decide(rules, table, envelope, context)
    except Refusal as refusal:
        if refusal.waivable and not (envelope.again or context.handler):
            refusal.waivable = _leave_would_work(rules, table, envelope, context, refusal.code)
        raise


def refusal_before_dice(rules: Rules, table: Table[Any], envelope: CommandEnvelope, context: Context) -> Refusal | None:
    """For a command that is only tried. It has no seeds, so the answer cannot tell of a die yet to be rolled."""
    try:
        _decide(rules, replace(table, dice=Dice()), envelope, context)
    except Refusal as refusal:
        return None if refusal.code == "no_seed" else refusal
    return None


def _leave_would_work(rules: Rules, table: Table[Any], envelope: CommandEnvelope, context: Context, code: str) -> bool:
    """Has the GM allow each rule that the command breaks, and decides it again. None of this is kept."""
    command, seat, prompt = envelope.command, envelope.seat, envelope.prompt
    if isinstance(command, cmd.ActFor):
        prompt = command.prompt
        seat = next(ask.seat for ask in open_asks(rules, table) if ask.id == prompt)
    allowed: set[str] = set()
    while code not in allowed:
        allowed.add(code)
        allowing = Play(rules, table, GM, context)
        try:
            leaves.allow(allowing, cmd.Allow(seat, code, prompt))
        except Refusal:
            return False
        table = allowing.table
        refusal = refusal_before_dice(rules, table, envelope, context)
        if refusal is None or not refusal.waivable:
            return refusal is None
        code = refusal.code
    return False


def _decide(rules: Rules, table: Table[Any], envelope: CommandEnvelope, context: Context) -> Decision:
    command = envelope.command
    check_sender(table, envelope)
    play = Play(rules, table, envelope.seat, context)
    if not envelope.again:
        campaign.refuse_what_belongs_to_the_present(play, command)
    if isinstance(command, cmd.Ruling):
        play.emit(ev.Ruled(cmd.tag_of(command)))
    if envelope.again:
        repeating.repeat(play, envelope)
    elif handler := context.handler or _HANDLERS.get(type(command)):
        handler(play, command)
    elif isinstance(command, cmd.Amendment):
        correction.amend(play, command)
    else:
        _declare(play, envelope)
    if command.text.strip():
        play.emit(ev.Said(envelope.seat, command.text))
    if play.table.house.deadline and not play.hidden and type(command) is not cmd.Say:
        _set_deadlines(play)
    return Decision(tuple(play.events), play.prompt, play.hidden, _must_be_sealed(play, command), play.table)


def _must_be_sealed(play: P, command: cmd.Command) -> bool:
    """A command of the rule set's that emits a secret may spell it out. Words have a seal of their own."""
    if type(command) in play.rules.always_sealed:
        return True
    if play.seals_command is not None:
        return play.seals_command
    emits_secret = any(isinstance(event, Secret) and type(event) is not ev.Said for event in play.events)
    return emits_secret and type(command) in play.rules.commands


def past_needed_by(table: Table[Any], envelope: CommandEnvelope) -> Lookback | None:
    """What `Context.past` must hold for this command."""
    command = envelope.command
    if envelope.again or type(command) is cmd.EndReplay:
        return replay.past_of_replay(table)
    if type(command) is cmd.Erase:
        return Lookback(command.commit, command.commit, "commits") if command.commit <= table.seq else None
    if type(command) is cmd.TakeBack:
        return take_back.past_needed(table)
    if isinstance(command, cmd.Rewind | cmd.GiveVerdict):
        return verdicts.past_needed(table, command)
    return correction.within_reach(table) if isinstance(command, cmd.PlayAgain | cmd.Amendment) else None


def check_sender(table: Table[Any], envelope: CommandEnvelope) -> None:
    """Refuses what this seat may not send at all. It needs none of the log, so call it before `past_needed_by`."""
    command = envelope.command
    if envelope.again:
        # Only the referee sets that, and the command was checked when it was first sent.
        return
    if isinstance(command, cmd.RefereeCommand) != (envelope.seat == REFEREE):
        raise Refusal("referee_only", f"Only the server sends {cmd.tag_of(command)}.")
    if envelope.seat != REFEREE and envelope.seat not in table.house.seats:
        raise Refusal("spectator", "You are watching: only a seat can do that.")
    if envelope.bot and (envelope.seat == REFEREE or not table.house.seats[envelope.seat].bot):
        raise Refusal("no_bot", "No bot plays that seat.")
    if isinstance(command, cmd.GmCommand) and envelope.seat != GM:
        raise Refusal("gm_only", f"Only the GM can send {cmd.tag_of(command)}.")
    if command.needs_text and not command.text.strip():
        what = "A ruling needs its reason" if isinstance(command, cmd.Ruling) else "There is nothing written"
        raise Refusal("text_needed", f"{what} in `text`.")


def _declare(play: P, envelope: CommandEnvelope) -> None:
    command = envelope.command
    if command.answers:
        if not envelope.prompt:
            raise Refusal("prompt_needed", f"{cmd.tag_of(command)} answers a prompt: send its id as `prompt`.")
        ask = answers.open_prompt(play, envelope.prompt)
        if ask.seat != envelope.seat:
            raise Refusal("not_yours", "That prompt is another seat's.")
        answers.answer(play, ask, command)
    else:
        if isinstance(command, cmd.Declaration):
            seating.require_control(play.table, envelope.seat, command)
        if isinstance(command, cmd.Declaration) and play.rules.shows_whole_state:
            seating.require_in_sight(play, command.combatant)
        answers.play_game(play, command)
    is_a_move = not (play.hidden or isinstance(command, cmd.FreeCommand))
    if play.table.house.paused == "unattended" and is_a_move:
        play.emit(ev.PlayResumed())


def _challenge_refusal(play: P, command: cmd.ChallengeRefusal) -> None:
    refused, refusal = try_again(play, command)
    disputes.challenge_refusal(play, refused, command.prompt, refusal)


def try_again(play: P, challenge: cmd.ChallengeRefusal) -> tuple[cmd.Command, Refusal | None]:
    """The challenged command without its words, and the refusal that it meets now."""
    refused = answers.nested(play, challenge.command)
    if type(refused) not in play.rules.commands or isinstance(refused, cmd.Amendment):
        raise Refusal("bad_command", "Only a refusal by the game's rules can be challenged.")
    refusal = None
    try:
        decide(
            play.rules,
            play.table,
            CommandEnvelope(play.seat, refused, challenge.prompt),
            replace(play.context, handler=None),
        )
    except Refusal as found:
        refusal = found
    return replace(refused, text=""), refusal


def _set_deadlines(play: P) -> None:
    """Starts a deadline for each prompt that this commit opens, and drops those of the prompts that it closes."""
    table = play.table
    if play.prompt:
        # The fold marks the prompt as answered only once the commit is whole.
        table = replace(table, answered={**table.answered, asked_of(play.prompt): table.seq + 1})
    running, due = table.house.deadlines, play.context.now + 1000 * table.house.deadline
    clock_runs = table.under_way and not table.house.paused and not table.house.next
    timed = open_asks(play.rules, table) if clock_runs else []
    deadlines = {ask.id: running.get(ask.id, due) for ask in timed if not ask.hidden}
    if deadlines != running:
        play.emit(ev.DeadlinesSet(deadlines))


_HANDLERS: dict[type[cmd.Command], Handler] = {
    cmd.Say: seating.say,
    cmd.Note: seating.note,
    cmd.Erase: erasing.erase,
    cmd.EraseCopy: erasing.erase_copy,
    cmd.SetOrders: seating.set_orders,
    cmd.SeatBot: seating.seat_bot,
    cmd.Nudge: seating.nudge,
    cmd.TakeSeat: seating.take_seat,
    cmd.Reissue: seating.reissue,
    cmd.FreeSeat: seating.free_seat,
    cmd.HandOver: seating.hand_over,
    cmd.Peek: seating.peek,
    cmd.SetPace: seating.set_pace,
    cmd.ExtendDeadlines: seating.extend_deadlines,
    cmd.AllowTypedDice: seating.allow_typed_dice,
    cmd.Allow: leaves.allow,
    cmd.Create: lifecycle.create,
    cmd.Start: lifecycle.start,
    cmd.Pause: lifecycle.pause,
    cmd.Leave: lifecycle.leave,
    cmd.Resume: lifecycle.resume,
    cmd.End: lifecycle.end,
    cmd.Reopen: lifecycle.reopen,
    cmd.Open: lifecycle.open_encounter,
    cmd.Fork: lifecycle.fork,
    cmd.BeginRematch: lifecycle.begin_rematch,
    cmd.LinkEncounters: campaign.link_encounters,
    cmd.SetNeighbours: campaign.set_neighbours,
    cmd.CarrySeats: campaign.carry_seats,
    cmd.EmptySeats: campaign.empty_seats,
    cmd.RevealSeed: lifecycle.reveal_seed,
    cmd.RevealDice: lifecycle.reveal_seed,
    cmd.AddEntropy: lifecycle.add_entropy,
    cmd.Proceed: answers.proceed,
    cmd.MoveOn: answers.move_on,
    cmd.ActFor: answers.act_for,
    cmd.PlayDefault: answers.play_default,
    cmd.Rewind: verdicts.rewind,
    cmd.TakeBack: take_back.take_back,
    cmd.PlayAgain: correction.play_again,
    cmd.EndReplay: verdicts.end_replay,
    cmd.TellOfEarlier: earlier.tell,
    cmd.CarryDifference: earlier.carry_difference,
    cmd.Challenge: disputes.challenge,
    cmd.Propose: disputes.propose,
    cmd.ChallengeRefusal: _challenge_refusal,
    cmd.GiveVerdict: verdicts.give_verdict,
}

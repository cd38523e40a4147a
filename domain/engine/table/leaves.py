"""A leave is the GM's permission to break a rule in one answer. It is as secret or hidden as that answer is."""

from collections.abc import Iterable, Sequence
from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Leave, Refused, Table
from tiltyard.domain.engine.prompts.asking import open_asks
from tiltyard.domain.engine.table.seating import seat_named
from tiltyard.events import table as ev
from tiltyard.events.base import GM

P = Play[Any]


def standing(table: Table[Any], open_prompts: Iterable[str]) -> list[Leave]:
    """The leaves that have not lapsed. A leave lapses when any of its prompts is answered."""
    still_open = set(open_prompts)
    return [leave for leave in table.house.leaves if still_open.issuperset(leave.prompts)]


def usable(play: P, command: cmd.Command, prompt: str) -> tuple[str, ...]:
    """The codes of the rules that the command may break as the answer to `prompt`. `announce` sees to requests."""
    if not play.table.house.leaves:
        return ()
    # A command that waited for real dice has answered its prompt already.
    open_prompts = [prompt, *(ask.id for ask in open_asks(play.rules, play.table))]
    own = [leave for leave in standing(play.table, open_prompts) if leave.seat == play.seat and not leave.request]
    # Upkeep answers no prompt, and nor does a ruling, such as moving an attack.
    is_unprompted = isinstance(command, cmd.Ruling | cmd.Upkeep)
    return tuple([leave.code for leave in own if prompt in leave.prompts or is_unprompted])


def allow(play: P, command: cmd.Allow) -> None:
    seat_named(play, command.seat)
    if _is_for_upkeep(play.rules, command.code):
        play.emit(ev.Allowed(command.seat, command.code, ()))
        return
    asks = _asked(play.rules, play.table, command.seat, command.prompt)
    if not asks and (command.prompt or command.seat != GM):
        raise Refusal(
            "stale_prompt",
            "A leave is for the answer to an open prompt, and that seat owes no such answer now. "
            "Allow it when the rules refuse it.",
        )
    play.hidden = any(ask.hidden for ask in asks)
    play.seals_command = _answered_in_secret(play.rules, asks)
    _give(play, command.seat, command.code, asks)


def allow_challenged(play: P, seat: str, refused: Refused) -> None:
    if _is_for_upkeep(play.rules, refused.code):
        play.emit(ev.Allowed(seat, refused.code, (), _request_in(refused)))
    elif _is_still_to_play(play.rules, play.table, seat, refused):
        _give(play, seat, refused.code, _asked_in_sight(play.rules, play.table, seat, refused.prompt))


def allowable(rules: Rules, table: Table[Any]) -> tuple[int, ...]:
    """The open challenges of a refusal whose command the verdict "allowed" would let through."""
    return tuple(
        seq
        for seq, refused in table.house.refused.items()
        if refused.waivable and not (dispute := table.house.disputes[seq]).verdict
        if _is_for_upkeep(rules, refused.code) or _is_still_to_play(rules, table, dispute.seat, refused)
    )


def _is_still_to_play(rules: Rules, table: Table[Any], seat: str, refused: Refused) -> bool:
    """If the seat has played on since its challenge, there is no act left to allow."""
    return bool(_asked_in_sight(rules, table, seat, refused.prompt)) or (seat == GM and not refused.prompt)


def _asked_in_sight(rules: Rules, table: Table[Any], seat: str, prompt: str) -> list[Ask]:
    return [ask for ask in _asked(rules, table, seat, prompt) if not ask.hidden]


def _request_in(refused: Refused) -> ev.Request | None:
    """What a challenge of refused upkeep has put to the GM. None if it was a secret."""
    return (
        ev.Request(refused.message.removeprefix(cmd.Upkeep.needs_leave), refused.command) if refused.message else None
    )


def _is_for_upkeep(rules: Rules, code: str) -> bool:
    return any(issubclass(kind, cmd.Upkeep) and kind.leave == code for kind in rules.commands)


def _asked(rules: Rules, table: Table[Any], seat: str, prompt: str) -> list[Ask]:
    """What the rule set is asking of the seat: that one prompt, or with none all of them."""
    asks = [ask for ask in open_asks(rules, table) if ask.seat == seat and ask.kind in rules.kinds]
    return [ask for ask in asks if prompt in ("", ask.id)]


def _answered_in_secret(rules: Rules, asks: Sequence[Ask]) -> bool:
    return any(ask.kind in command.answers for command in rules.may_hold_secret for ask in asks)


def _give(play: P, seat: str, code: str, asks: Sequence[Ask]) -> None:
    # The GM may need a leave for a ruling while no prompt is theirs. That one lasts until anyone plays on.
    lasts_while = asks or [ask for ask in open_asks(play.rules, play.table) if not ask.hidden]
    prompts = tuple([ask.id for ask in lasts_while])
    if _answered_in_secret(play.rules, asks):
        play.emit(ev.AllowedInSecret(seat, prompts, code))
    else:
        play.emit(ev.Allowed(seat, code, prompts))

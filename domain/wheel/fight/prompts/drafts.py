"""What the referee would say of a script or a forfeit that is still being written. Nothing is played.

A draft is read by the code that reads a real script, so the two cannot disagree. A move whose action is "" stands for
a place that is still empty.
"""

from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Ask, Command, Refusal
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.prompts.details import limits
from tiltyard.domain.wheel.fight.rules import forfeits, scripts
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS
from tiltyard.domain.wheel.fight.rules.scripts import Flow
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.domain.wheel.free import plans
from tiltyard.domain.wheel.scripting import spreads
from tiltyard.events.wheel.moves import Move, Volley

_EMPTY = Move("")


class Bar(Struct, frozen=True):
    """The refusal that an action would earn."""

    code: str
    message: str
    waivable: bool
    """Whether the GM can allow it."""


class DraftCheck(Struct, frozen=True):
    """A script's places are counted through all three volleys. A forfeit has one place, the action to be changed."""

    faults: tuple[Bar | None, ...]
    """For each place, what is wrong with the action that stands there."""
    barred: tuple[dict[str, Bar], ...]
    """For each place, the actions that cannot be put there."""
    spreads: tuple[Bar | None, ...] = ()
    """For each of the prompt's spreads, what would go wrong if the draft took it."""


def check(fight: Fight, ask: Ask, command: Command) -> DraftCheck | plans.Plan | None:
    if isinstance(command, wheel_cmd.RollDice):
        return plans.weigh(fight, ask.combatant, command)
    if isinstance(command, wheel_cmd.Script):
        return _check_script(fight, ask.combatant, command.volleys)
    if isinstance(command, cmd.Forfeit):
        return _check_forfeit(fight, ask.combatant, command)
    return None


def _likeliest_moves(fight: Fight, who: str) -> list[Move]:
    """Every action, with the first target and the first weapon that the prompt lists."""
    listed = limits(fight, who)
    targets = {"foe": next(iter(listed.targets), ""), "ally": next(iter(listed.allies), ""), "none": ""}
    return [Move(name, targets[action.target], weapon=next(iter(listed.draws))) for name, action in ACTIONS.items()]


class _Bars(list[Bar]):
    """Gathers refusals in place of raising them."""

    def forbid(self, code: str, message: str) -> None:
        self.append(Bar(code, message, waivable=True))

    def refuse(self, refusal: Refusal) -> None:
        """This one comes first, since waiving the others would not help."""
        self.insert(0, Bar(refusal.code, refusal.message, waivable=False))


def _check_forfeit(fight: Fight, who: str, command: cmd.Forfeit) -> DraftCheck:
    def bar_to(move: Move) -> Bar | None:
        bars = _Bars()
        try:
            forfeits.script_after(fight, who, replace(command, to=move), bars.forbid)
        except Refusal as refusal:
            bars.refuse(refusal)
        return bars[0] if bars else None

    barred = {move.action: bar for move in _likeliest_moves(fight, who) if (bar := bar_to(move))}
    return DraftCheck((bar_to(command.to) if command.to.action else None,), (barred,))


def _check_script(fight: Fight, who: str, volleys: Sequence[Volley]) -> DraftCheck:
    scripts.check_length(fight, who, volleys)
    slots = [move for volley in volleys for move in volley]
    draft, moves = _Draft(fight, who, slots, [len(volley) for volley in volleys]), _likeliest_moves(fight, who)
    return DraftCheck(
        faults=tuple(bars[0] if bars else None for bars in draft.faults),
        barred=tuple(
            {move.action: bar for move in moves if (bar := draft.bar_to(place, move))} for place in range(len(slots))
        ),
        spreads=tuple(draft.bar_to_spread(spread) for spread in spreads(len(slots))),
    )


class _Draft:
    def __init__(self, fight: Fight, who: str, slots: Sequence[Move], spread: Sequence[int]) -> None:
        self.fight, self.who, self.slots = fight, who, slots
        self.volley_starts = set(accumulate(spread, initial=0))
        self.flows = [scripts.flow_now(fight, who)]
        """Before each place, and after the last."""
        self.faults: list[_Bars] = []
        for place, written in enumerate(slots):
            flow, bars = self._read(self.flows[place], written, place)
            self.flows.append(flow)
            self.faults.append(bars)

    def _read(self, flow: Flow, written: Move, place: int) -> tuple[Flow, _Bars]:
        bars, opens = _Bars(), place in self.volley_starts
        try:
            if written.action:
                _, after = scripts.read_action(self.fight, self.who, flow, written, bars.forbid, opens_volley=opens)
                return after, bars
        except Refusal as refusal:
            bars.refuse(refusal)
        return Flow(flow.weapon), bars

    def bar_to(self, start: int, move: Move) -> Bar | None:
        """What is wrong with the move in that place, or else what it would spoil further on."""
        flow, end = self.flows[start], start
        while end == start or (flow.begun and end < len(self.slots)):
            flow, bars = self._read(flow, move, end)
            if bars:
                return bars[0]
            end += 1
        for place, written in enumerate(self.slots[end:], end):
            if flow == self.flows[place]:
                break
            # A move whose start is written over goes altogether.
            written_over = written.part > 1 and not flow.begun
            flow, bars = self._read(flow, _EMPTY if written_over else written, place)
            if bar := self._new_among(bars, place):
                return bar
        return None

    def bar_to_spread(self, spread: Sequence[int]) -> Bar | None:
        for place, bars in enumerate(_Draft(self.fight, self.who, self.slots, spread).faults):
            if bar := self._new_among(bars, place):
                return bar
        return None

    def _new_among(self, bars: Sequence[Bar], place: int) -> Bar | None:
        return next((bar for bar in bars if bar not in self.faults[place]), None)

"""What the referee would say of a script or a forfeit that is still being written. Nothing is played.

A draft is read by the code that reads a real script, so the two cannot disagree. A move whose action is "" stands for
a place that is still empty.
"""

from collections.abc import Sequence
from itertools import accumulate, chain, takewhile

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Ask, Command, Refusal, count
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.prompts.details import limits
from tiltyard.domain.wheel.fight.rules import forecast, forfeits, scripts
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS
from tiltyard.domain.wheel.fight.rules.forecast import Course, Forecast
from tiltyard.domain.wheel.fight.rules.moves import cost_of
from tiltyard.domain.wheel.fight.rules.scripts import Flow
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.domain.wheel.free import plans
from tiltyard.domain.wheel.scripting import refuse, spreads
from tiltyard.events.wheel.moves import Move, Volley

_EMPTY = Move("")
_SPOILS = "Spoils a later action"
_FORFEIT_BRIEFS = {
    "same_spot": "Given up",
    "action_lost": "Lost already",
    "split_move": "A long move goes whole",
    "weapon_speed": "Too many Strikes in a row",
    "charge_first": "A Charge must come first",
}
_BRIEFS = {
    "two_hands": "Not with a shield",
    "shield_needed": "Needs a shield",
    "free_hand": "No hand is free",
    "charge_first": "Only first in a volley",
    "unfinished_move": "No room to finish it",
    "split_move": "No room to finish it",
    "assess_limit": "Too many actions",
    "one_move": "Differs from its start",
    "no_such_weapon": "No such weapon",
    "out_of_reach": "Out of reach",
    "no_target": "No foe in reach",
}


class Bar(Struct, frozen=True):
    """The refusal that an action would earn."""

    code: str
    message: str
    waivable: bool
    """Whether the GM can allow it."""
    brief: str = ""
    """The cause in a few words, to stand beside the action."""


class DraftCheck(Struct, frozen=True):
    """A script's places are counted through all three volleys. A forfeit has one place, the action to be changed."""

    faults: tuple[Bar | None, ...]
    """For each place, what is wrong with the action that stands there."""
    barred: tuple[dict[str, Bar], ...]
    """For each place, the actions that cannot be put there."""
    forecast: tuple[Forecast, ...]
    """For each place, what will become of its action. For a forfeit, that is each action that it leaves."""
    notes: tuple[dict[str, str], ...]
    """For each place, the actions from which something unexpected would follow there, each in a few words."""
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
    weapons = {"draw_weapon": next(iter(listed.draws))}
    return [Move(name, targets[action.target], weapon=weapons.get(name, "")) for name, action in ACTIONS.items()]


def _notes(fight: Fight, who: str, before: Course, moves: Sequence[Move]) -> dict[str, str]:
    """A slot that is lost says so itself, whatever is put there."""
    forecasts = {move.action: forecast.foresee(fight, who, before, move)[0] for move in moves}
    return {action: each.note for action, each in forecasts.items() if each.note and each.instead in ("", "flinch")}


def _with_brief(bar: Bar, move: Move, flow: Flow, carried: int = 0) -> Bar:
    """`flow` is what stands before the move. `carried` is how many Strikes of its run are played already."""
    if bar.brief:
        return bar
    if bar.code == "weapon_speed":
        run = f"{count(carried, 'Strike')} just played" if carried else "too many in a row"
        return replace(bar, brief=f"Speed {flow.weapon.speed}: {run}")
    if bar.code == "no_target" and move.action == "command":
        return replace(bar, brief="No ally")
    return replace(bar, brief=_BRIEFS.get(bar.code, "Against the rules"))


class _Bars(list[Bar]):
    """Gathers refusals in place of raising them."""

    def forbid(self, code: str, message: str) -> None:
        self.append(Bar(code, message, waivable=True))

    def refuse(self, refusal: Refusal) -> None:
        """This one comes first, since waiving the others would not help."""
        self.insert(0, Bar(refusal.code, refusal.message, waivable=False))


def why_not_forfeit(fight: Fight, who: str) -> tuple[tuple[str, ...], ...]:
    """For each action that might be given up, and each that might be changed: what bars every such change."""
    spots = forfeits.unrevealed_spots(fight, who)
    # This needs nothing and ends a run of Strikes, so whatever bars it bars every action.
    plain = Move(next((name for name in ("wait", "avoid") if cost_of(fight, name) == 1), "disengage"))

    def why_not(give_up: cmd.Spot, change: cmd.Spot) -> str:
        try:
            forfeits.playable_after(fight, who, cmd.Forfeit(who, give_up=give_up, change=change, to=plain), refuse)
        except Refusal as refusal:
            return _FORFEIT_BRIEFS.get(refusal.code, "Against the rules")
        return ""

    return tuple(tuple(why_not(give_up, change) for change in spots) for give_up in spots)


def _check_forfeit(fight: Fight, who: str, command: cmd.Forfeit) -> DraftCheck:
    spots = forfeits.unrevealed_spots(fight, who)
    kept = {spot: move for spot, move in spots.items() if spot != command.give_up}
    earlier = list(takewhile(lambda spot: spot != command.change, kept))
    flow, course = scripts.flow_now(fight, who), forecast.course_now(fight, who, fight.actions_left(who) - 1)
    carried = flow.strikes if all(ACTIONS[kept[spot].action].strike for spot in earlier) else 0
    for spot in earlier:
        _, course = forecast.foresee(fight, who, course, kept[spot])
    flow = Flow(fight.profiles[who].weapons.get(course.weapon, flow.weapon))

    def read(move: Move) -> tuple[list[Move], Bar | None]:
        bars, moves = _Bars(), list((kept | {command.change: _EMPTY}).values())
        try:
            moves = list(chain(*forfeits.playable_after(fight, who, replace(command, to=move), bars.forbid)))
        except Refusal as refusal:
            bars.refuse(refusal)
        return moves, _with_brief(bars[0], move, flow, carried) if bars else None

    likeliest, (moves, fault) = _likeliest_moves(fight, who), read(command.to)
    return DraftCheck(
        faults=(fault if command.to.action else None,),
        barred=({move.action: bar for move in likeliest if (bar := read(move)[1])},),
        forecast=tuple(forecast.of_moves(fight, who, moves, fight.actions_left(who) - 1)),
        notes=(_notes(fight, who, course, likeliest),),
    )


def _check_script(fight: Fight, who: str, volleys: Sequence[Volley]) -> DraftCheck:
    scripts.check_length(fight, who, volleys)
    slots = [move for volley in volleys for move in volley]
    draft, moves = _Draft(fight, who, slots, [len(volley) for volley in volleys]), _likeliest_moves(fight, who)
    course, forecasts, notes = forecast.course_now(fight, who, len(slots)), [], []
    for move in draft.moves:
        notes.append(_notes(fight, who, course, moves))
        coming, course = forecast.foresee(fight, who, course, move)
        forecasts.append(coming)
    return DraftCheck(
        faults=tuple(draft.briefed(bars[0], n, slots[n]) if bars else None for n, bars in enumerate(draft.faults)),
        barred=tuple(
            {move.action: draft.briefed(bar, place, move) for move in moves if (bar := draft.bar_to(place, move))}
            for place in range(len(slots))
        ),
        forecast=tuple(forecasts),
        notes=tuple(notes),
        spreads=tuple(draft.bar_to_spread(spread) for spread in spreads(len(slots))),
    )


class _Draft:
    def __init__(self, fight: Fight, who: str, slots: Sequence[Move], spread: Sequence[int]) -> None:
        self.fight, self.who, self.slots = fight, who, slots
        self.volley_starts = set(accumulate(spread, initial=0))
        self.flows = [scripts.flow_now(fight, who)]
        """Before each place, and after the last."""
        self.faults: list[_Bars] = []
        self.moves: list[Move] = []
        """As they would be sealed. One that cannot be read is empty."""
        for place, written in enumerate(slots):
            move, flow, bars = self._read(self.flows[place], written, place)
            self.moves.append(move)
            self.flows.append(flow)
            self.faults.append(bars)

    def _read(self, flow: Flow, written: Move, place: int) -> tuple[Move, Flow, _Bars]:
        bars, opens = _Bars(), place in self.volley_starts
        try:
            if written.action:
                move, after = scripts.read_action(self.fight, self.who, flow, written, bars.forbid, opens_volley=opens)
                return move, after, bars
        except Refusal as refusal:
            bars.refuse(refusal)
        return _EMPTY, Flow(flow.weapon), bars

    def briefed(self, bar: Bar, place: int, move: Move) -> Bar:
        is_the_first_run = all(flow.strikes for flow in self.flows[: place + 1])
        return _with_brief(bar, move, self.flows[place], self.flows[0].strikes if is_the_first_run else 0)

    def bar_to(self, start: int, move: Move) -> Bar | None:
        """What is wrong with the move in that place, or else what it would spoil further on."""
        flow, end = self.flows[start], start
        while end == start or (flow.begun and end < len(self.slots)):
            _, flow, bars = self._read(flow, move, end)
            if bars:
                return bars[0]
            end += 1
        for place, written in enumerate(self.slots[end:], end):
            if flow == self.flows[place]:
                break
            # A move whose start is written over goes altogether.
            written_over = written.part > 1 and not flow.begun
            _, flow, bars = self._read(flow, _EMPTY if written_over else written, place)
            if bar := self._new_among(bars, place):
                return (
                    bar if bar.code == "weapon_speed" and ACTIONS[move.action].strike else replace(bar, brief=_SPOILS)
                )
        return None

    def bar_to_spread(self, spread: Sequence[int]) -> Bar | None:
        for place, bars in enumerate(_Draft(self.fight, self.who, self.slots, spread).faults):
            if bar := self._new_among(bars, place):
                return bar
        return None

    def _new_among(self, bars: Sequence[Bar], place: int) -> Bar | None:
        return next((bar for bar in bars if bar not in self.faults[place]), None)

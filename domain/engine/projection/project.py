"""A state as one viewer's view and prompts."""

from typing import Any

from msgspec.json import decode
from msgspec.structs import replace

from tiltyard.domain.engine.core.ruleset import AnyPrompt, Ask, Rules
from tiltyard.domain.engine.core.state import Leave, Seat, Table
from tiltyard.domain.engine.projection.secrecy import ALL_SEEING, may_open
from tiltyard.domain.engine.projection.shown import Earlier, Ending, Status, View, Waiting, You
from tiltyard.domain.engine.prompts.asking import is_party_table, open_asks, prompt_of
from tiltyard.domain.engine.rulings.earlier import unsettled
from tiltyard.domain.engine.table.leaves import allowable, standing
from tiltyard.events.base import GM

T = Table[Any]


def view(rules: Rules, table: T, viewer: str) -> View[Any]:
    shared = shared_view(rules, table, behind_screen(rules, table, viewer), open_asks(rules, table))
    return replace(shared, you=own_view(rules, table, viewer))


def prompts(rules: Rules, table: T, viewer: str) -> list[AnyPrompt]:
    return [prompt_of(rules, table, ask) for ask in open_asks(rules, table) if ask.seat == viewer]


def status_of(table: T) -> Status:
    if table.scene.ending:
        return "opened" if table.house.open else "ended"
    return "playing" if table.scene.started else "waiting"


def behind_screen(rules: Rules, table: T, viewer: str) -> bool:
    """Whether this viewer's shared view is the GM's and not the public one."""
    return (viewer in (GM, ALL_SEEING) or table.house.open) and rules.hides(table.game)


def shared_view(rules: Rules, table: T, screen: bool, asks: list[Ask]) -> View[Any]:
    """The view without its `you`. It is the same for everyone on one side of the GM's screen."""
    house, ending = table.house, table.scene.ending
    in_sight = rules.tally(table.game)
    return View(
        house.encounter,
        house.name,
        house.rules,
        status_of(table),
        rules.round(table.game),
        Ending(ending.winner, ending.how) if ending else None,
        house.paused,
        house.seeded,
        house.typed_dice,
        house.slow,
        house.deadline,
        _seats(table, asks),
        {combatant: house.names[combatant] for combatant in in_sight},
        {combatant: house.control[combatant] for combatant in in_sight},
        {
            ask.id: Waiting(ask.kind, ask.combatant, ask.seat, house.deadlines.get(ask.id), _holds_act(table, ask))
            for ask in asks
            if not ask.hidden
        },
        house.disputes,
        table.last_move,
        house.previous,
        house.next,
        rules.view(table.game, screen),
        party_table=is_party_table(rules, table),
        sides={combatant: tally.side for combatant, tally in in_sight.items()},
        round_name=rules.round_name,
        kinds=rules.kinds,
        undone=table.scene.undone,
        repeats={seq: repeat for seq in house.repeats if (repeat := table.standing(seq)) and repeat != seq},
        replaying=house.replay is not None and house.replay.began.corrects,
        earlier=_earlier(rules, table) if house.earlier else {},
        sitting_out={seat: house.names[seat] for seat in house.seats if seat != GM and seat not in in_sight},
        rematch=house.rematch,
    )


def _earlier(rules: Rules, table: T) -> dict[str, Earlier]:
    earlier = table.house.earlier.items()
    told = {
        id: Earlier(each.name, each.challenges, unsettled(rules, table, id), each.waits_for) for id, each in earlier
    }
    return {id: each for id, each in told.items() if each.challenges or each.difference or each.waits_for}


def _holds_act(table: T, ask: Ask) -> bool:
    held = table.scene.held
    return bool(held and held.command) and ask.kind != "resume"


def _seats(table: T, asks: list[Ask]) -> dict[str, Seat]:
    """The seats, each with those of its leaves that everyone may know of."""
    seats = table.house.seats
    if not table.house.leaves:
        return seats
    for leave in standing(table, [ask.id for ask in asks if not ask.hidden]):
        seat = seats[leave.seat]
        if not (leave.secret or leave.request) and leave.code not in seat.allowed:
            seats = {**seats, leave.seat: replace(seat, allowed=(*seat.allowed, leave.code))}
    return seats


def own_view(rules: Rules, table: T, viewer: str) -> You:
    house = table.house
    sees_all = house.open or viewer == ALL_SEEING
    readable = [combatant for combatant, seat in house.control.items() if sees_all or seat == viewer]
    if viewer in house.shown and not sees_all:
        readable += _peeked(table, house.shown[viewer])
    secrets = {combatant: own for combatant in readable if (own := _secrets_of(rules, table, combatant)) is not None}
    refusals = _secret_refusals(table, viewer) if house.refused else {}
    leaves = _own_leaves(rules, table, viewer) if house.leaves else ()
    may_allow = allowable(rules, table) if house.refused and viewer == GM else ()
    return You(viewer, secrets, leaves, refusals, may_allow)


def _secret_refusals(table: T, viewer: str) -> dict[int, str]:
    disputes = table.house.disputes
    return {
        seq: refused.code
        for seq, refused in table.house.refused.items()
        if not disputes[seq].code and may_open(table, viewer, seq, "", (GM, disputes[seq].seat))
    }


def _secrets_of(rules: Rules, table: T, combatant: str) -> object:
    if rules.own is not None:
        return rules.own(table.game, combatant)
    secrets: dict[str, object] = {}
    for sealed in table.scene.sealed.values():
        if sealed.owner == combatant and sealed.value:
            secrets |= decode(sealed.value)
    return secrets or None


def _own_leaves(rules: Rules, table: T, seat: str) -> tuple[Leave, ...]:
    if not any(leave.seat == seat for leave in table.house.leaves):
        return ()
    open_prompts = [ask.id for ask in open_asks(rules, table)]
    return tuple([leave for leave in standing(table, open_prompts) if leave.seat == seat])


def _peeked(table: T, shown: tuple[str, ...]) -> list[str]:
    """The combatants who have sealed nothing new since they were shown."""
    secrets = [sealed for sealed in table.scene.sealed.values() if sealed.owner]
    unseen = {sealed.owner for sealed in secrets if sealed.seal not in shown}
    return [sealed.owner for sealed in secrets if sealed.owner not in unseen]

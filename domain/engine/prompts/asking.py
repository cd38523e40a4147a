"""Who must answer what. Prompts are worked out from the state, so their defaults are legal under today's rules."""

from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core.commands import Choose, End, GiveFaces, Resume, Start
from tiltyard.domain.engine.core.ruleset import AnyPrompt, Ask, Choice, Detail, Rules
from tiltyard.domain.engine.core.state import Held, Table, mark_of
from tiltyard.events.base import GM
from tiltyard.events.table import Offer

ROLL = "roll"
TABLE_KINDS = {ROLL: "the server rolls your dice"}


class RollDetail(Detail, frozen=True, tag="roll"):
    dice: tuple[str, ...]
    faces: dict[str, tuple[str, ...]]
    """What is printed on faces 1 and up of each kind of die asked for."""


def open_asks(rules: Rules, table: Table[Any]) -> list[Ask]:
    """Every decision that is open.

    An id ends with the last commit that answered this kind of prompt for this combatant, so no id comes twice.
    """
    house, answered = table.house, table.answered
    found = []
    for ask in _asks(rules, table):
        asked = f"{ask.kind}:{ask.combatant}"
        prompt_id = f"{asked}:{ask.mark}:{max(answered.get(asked, 0), house.rewound)}"
        seat = GM if ask.gm else table.seat_of(ask.combatant)
        found.append(replace(ask, id=prompt_id, seat=seat, deadline=house.deadlines.get(prompt_id)))
    return found


def _asks(rules: Rules, table: Table[Any]) -> list[Ask]:
    scene = table.scene
    if table.house.paused == "left":
        return []
    if scene.held:
        asks = _asks_while(scene.held)
    elif scene.ending:
        return []
    elif scene.started:
        asks = list(rules.asks(table.game))
        if not (asks or table.house.paused or rules.due(table.game)):
            asks = [Ask("end", "")]
    else:
        asks = [Ask("start", "")] if has_two_sides(rules, table) and not is_party_table(rules, table) else []
    return [*asks, Ask("resume", "")] if table.house.paused else asks


def _asks_while(held: Held) -> list[Ask]:
    if held.dice:
        return [Ask(ROLL, held.combatant)]
    return [Ask(offer.kind, offer.combatant, mark_of(offer), offer.gm) for offer in held.offers]


def has_two_sides(rules: Rules, table: Table[Any]) -> bool:
    return len({tally.side for tally in rules.tally(table.game).values()}) > 1


def is_party_table(rules: Rules, table: Table[Any]) -> bool:
    """Whether there are people at the table, and no fight to start. A hidden foe does not count."""
    scene = table.scene
    if scene.started or scene.ending or not rules.tally(table.game):
        return False
    return not has_two_sides(rules, table) or (scene.party_spans_sides and has_only_players(rules, table))


def has_only_players(rules: Rules, table: Table[Any]) -> bool:
    return rules.tally(table.game).keys() <= table.house.seats.keys()


def prompt_of(rules: Rules, table: Table[Any], ask: Ask) -> AnyPrompt:
    held = table.scene.held
    if held and ask.kind == ROLL:
        detail = RollDetail(held.dice, {die: rules.dice[die] for die in held.dice})
        return ask.prompt(f"Roll for {held.why}{_against(rules, table, held)}.", GiveFaces(), detail=detail)
    if ask.kind == "start":
        return ask.prompt("Start when everyone is ready.", Start())
    if ask.kind == "resume":
        return ask.prompt("Play is paused.", Resume())
    if ask.kind == "end":
        text = "Nobody is left to act. Bring someone in or back with a ruling, or end the encounter."
        return ask.prompt(text, End(text="Nobody is left to act."))
    if held:
        return _offer_prompt(rules, ask, held.offer_marked(ask.mark))
    return rules.prompt(table.game, ask)


def _against(rules: Rules, table: Table[Any], held: Held) -> str:
    """Names the target of the roller's own declaration, if it has one in sight that the roll does not name."""
    declared = rules.decode_command(held.command) if held.command else None
    is_their_own = getattr(declared, "combatant", "") == held.combatant
    name = table.house.names.get(getattr(declared, "target", ""))
    return f" against {name}" if is_their_own and name and name not in held.why else ""


def _offer_prompt(rules: Rules, ask: Ask, offer: Offer) -> AnyPrompt:
    choose = next(kind for kind in rules.commands if issubclass(kind, Choose) and offer.kind in kind.answers)
    choices = [Choice(pick.label, choose(offer.combatant, pick.id)) for pick in offer.picks]
    return ask.prompt(offer.text, choose(offer.combatant, offer.default), choices)

"""Who fights: the first sheets, late entries, pairing by the GM, and those who leave."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal, suggest, wrong
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.character.sheet import Sheet
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.rules import cells, harm, matrix, position
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS
from tiltyard.domain.wheel.fight.setup import FightSetup
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.domain.wheel.roster import enter, known_fighter, named_for_file, party, side_spelled, still_fighting
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import HELD_BACK
from tiltyard.events.wheel.options import Options


def create(play: P, setup: FightSetup) -> None:
    _check_options(setup.options)
    play.emit(wheel_ev.OptionsSet(setup.options))
    places = [f"combatants[{n}]" for n in range(len(setup.combatants))]
    cast = named_for_file(play, setup.combatants)
    entered: dict[str, list[str]] = {}
    for sheet, where in zip(cast, places, strict=True):
        if _is_listed_twice(sheet, entered):
            wrong(f"{where}.id", f"{sheet.id!r} is taken.")
        entered[sheet.id] = _enter(play, sheet, 1, where, cast)
    for sheet, where in zip(setup.combatants, places, strict=True):
        _pair(play, entered[sheet.id], [foe for name in sheet.engages for foe in entered.get(name, [name])], where)


def _is_listed_twice(sheet: Sheet, entered: Mapping[str, Sequence[str]]) -> bool:
    """Copies would be numbered on. But a party that comes on as `hero-1` and `hero-2` does not want two more."""
    is_the_party_again = sheet.control == "player" and f"{sheet.id}-1" in entered
    return sheet.count > 1 and (is_the_party_again or len(entered.get(sheet.id, ())) > 1)


def setup_now(fight: Fight, created: FightSetup) -> FightSetup:
    """Those who are engaged start so. Only the GM's sheets say it, so that a player's can be taken elsewhere."""
    sheets = []
    for sheet in party(fight):
        engaged = fight.engaged(sheet.id) if sheet.control == "gm" else ()
        sheets.append(replace(sheet, engages=tuple(foe for foe in engaged if fight.profiles[foe].side != sheet.side)))
    return replace(created, combatants=tuple(sheets))


def _check_options(options: Options) -> None:
    places = [f"{row}/{column}" for row, column in matrix.CELLS]
    for place, text in options.cells.items():
        if place not in places:
            wrong("options.cells", f"{place!r} is not a row and a column, as 'strike/block'. {suggest(place, places)}")
        if not cells.FORM.fullmatch(text):
            wrong(f"options.cells.{place}", f"{text!r} is not a cell, as 'Ob 2', '½ Pow', 'Skill', 'vs Spd' or '—'.")
    for action in options.costs:
        if action not in ACTIONS:
            wrong("options.costs", f"{action!r} is not an action. {suggest(action, ACTIONS)}")


def _enter(play: P, sheet: Sheet, exchange: int, where: str, cast: Sequence[Sheet] = ()) -> list[str]:
    entered = enter(play, sheet, exchange, where, cast)
    harm.count_casualties(play, entered)
    return entered


def _pair(play: P, fighters: Sequence[str], foes: Sequence[str], where: str) -> None:
    for foe in foes:
        fight = play.game
        if foe not in fight.fighters:
            wrong(f"{where}.engages", f"there is no fighter {foe!r}. {suggest(foe, fight.fighters)}")
        if fight.profiles[foe].side == fight.profiles[fighters[0]].side:
            wrong(f"{where}.engages", f"{fight.name(foe)} is on the same side.")
        for who in fighters:
            _require_not_held_back(fight, who, foe)
            if not (fight.fighters[who].out or fight.fighters[foe].out):
                position.engage(play, who, foe, "gm_pairs")


def _require_not_held_back(fight: Fight, *fighters: str) -> None:
    for who in filter(fight.is_held_back, fighters):
        raise Refusal("held_back", f"{fight.name(who)} is held back, and faces nobody until they enter.")


def _first_exchange(fight: Fight, entrance: cmd.Entrance) -> int:
    if entrance == "now" and fight.volley:
        raise Refusal("scripts_revealed", "The volleys have begun, so a newcomer enters at the next exchange.")
    return {"now": fight.entry_exchange(), "next": fight.exchange + 1, "held_back": HELD_BACK}[entrance]


def set_entrance(play: P, who: str, entrance: cmd.Entrance) -> None:
    """One who is in the fight already, and is to enter later, leaves it until then."""
    fight = play.game
    was_in = fight.takes_part(still_fighting(fight, who))
    if was_in and entrance == "now":
        return
    enters = _first_exchange(fight, entrance)
    if enters == fight.fighters[who].enters:
        return
    play.emit(ev.EntryChanged(who, enters, at_once=enters == fight.exchange))
    if entrance == "held_back" or (was_in and not play.game.takes_part(who)):
        for foe in fight.engaged(who):
            position.set_aside(play, who, foe, "gm_entry")
        position.let_go(play, who, Reason("lock_ends"))


def add(play: P, command: wheel_cmd.AddCombatant) -> None:
    # The sheet may hold the GM's notes.
    play.seals_command = True
    fight = play.game
    if command.now and command.held_back:
        raise Refusal("bad_value", "A newcomer enters now or is held back, and cannot do both.")
    enters = _first_exchange(fight, "now" if command.now else "held_back" if command.held_back else "next")
    sheet = replace(command.sheet, side=side_spelled(fight, command.sheet.side))
    entered = _enter(play, sheet, enters, "sheet")
    _pair(play, entered, sheet.engages, "sheet")
    if command.now and fight.phase != "waiting":
        position.pair_off(play, entered)


def remove(play: P, command: wheel_cmd.RemoveCombatant) -> None:
    position.let_go(play, known_fighter(play.game, command.combatant), Reason("lock_ends"))
    play.emit(wheel_ev.FighterRemoved(command.combatant))


def pair(play: P, command: cmd.Pair) -> None:
    fight, who = play.game, still_fighting(play.game, command.combatant)
    for foe in command.foes:
        if fight.profiles[still_fighting(fight, foe)].side == fight.profiles[who].side:
            raise Refusal("same_side", f"{fight.name(who)} and {fight.name(foe)} are on the same side.")
        _require_not_held_back(fight, who, foe)
        position.engage(play, who, foe, "gm_pairs")
    for foe in fight.engaged(who):
        if foe not in command.foes:
            position.set_aside(play, who, foe, "gm_pairs")
            _turn_scripts(play, who, foe)
    if not play.events:
        raise Refusal("no_change", f"{fight.name(who)} is paired that way already.")


def _turn_scripts(play: P, one: str, other: str) -> None:
    """A script that was locked before the two were parted must not bring them together again."""
    for who, foe in ((one, other), (other, one)):
        if play.game.progress[who].ready:
            play.emit(ev.ScriptTurned(who, foe))


def surrender(play: P, command: wheel_cmd.Surrender) -> None:
    harm.put_out(play, still_fighting(play.game, command.combatant), "surrendered", Reason("end"))


def flee(play: P, command: cmd.Flee) -> None:
    play.emit(ev.FlightDeclared(still_fighting(play.game, command.combatant), command.fleeing))

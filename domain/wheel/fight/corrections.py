"""What a correction needs to know of a Fight!: where an act begins, what it comes to, and another action for it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import Amendment, Command, DoesNotFit, Event, Figures, Refusal
from tiltyard.domain.wheel.character.profiles import armor_entry
from tiltyard.domain.wheel.character.ratings import SEVERITIES
from tiltyard.domain.wheel.character.sheet import ArmorEntry, Place
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.rules import moves, scripts
from tiltyard.domain.wheel.fight.rules.actions import DEFENCES, name_of
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.domain.wheel.free.text import verdict_on
from tiltyard.domain.wheel.roster import still_fighting
from tiltyard.domain.wheel.rulings import MAX_ARTHA
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Artha

_WORKING = (wheel_ev.RollShown, wheel_ev.ChoiceMade, wheel_ev.ArthaSpent, ev.ActionsMet)


def mid_act(fight: Fight) -> bool:
    """An act is a slot with all that follows from it, a test for position, or a test that the GM calls for."""
    step_is_open = fight.offers or fight.rolls or any(not path.startswith("@exchange") for path in fight.picks)
    more_follows = fight.checks or fight.effects or fight.shaken or fight.reacting
    return bool(step_is_open or more_follows or fight.phase == "clash")


def result(event: Event) -> object:
    match event:
        case ev.ActionResolved(outcome=outcome):
            # A defence counts through what it stops, so a Block that holds is the same as an Avoid that does.
            has_worked = outcome is not None and outcome.passed and event.row not in DEFENCES
            return (event.combatant, event.row, event.target) if has_worked else ""
        case ev.PositionTested():
            return ""
        case ev.HitLanded():
            return event.combatant, event.target, event.location, event.damage
        case ev.ArmorTested():
            return event.combatant, event.outcome.passed, event.worn
        case wheel_ev.SteelTested():
            return event.combatant, event.hesitation
        case wheel_ev.CheckResolved():
            return event.combatant, event.outcome.passed
        case wheel_ev.FreeTestRolled():
            return event.combatant, verdict_on(event.outcome)
        case wheel_ev.FreePoolRolled() | wheel_ev.FreeRollMended():
            return event.combatant, event.roll.successes
        case wheel_ev.DamageApplied():
            return event.combatant, event.wound
    return None if isinstance(event, _WORKING) else event


def amend(amendment: Amendment, declared: Command, events: Sequence[Event]) -> Command:
    assert type(amendment) is cmd.ChangeAction
    if not any(type(event) is ev.ActionsMet and amendment.combatant in event.acts for event in events):
        raise DoesNotFit("no_action", f"{amendment.combatant!r} has no action there. Pick a line of the slot.")
    return amendment


def change_action(play: P, command: cmd.ChangeAction) -> None:
    """Is decided just before the slot, when its volley is revealed already."""
    fight, who = play.game, still_fighting(play.game, command.combatant)
    revealed = fight.progress[who].revealed
    if fight.phase != "volley" or len(revealed) != fight.volley or len(revealed[-1]) <= fight.slot:
        raise Refusal("no_action", f"{fight.name(who)} has no action in that slot.")
    was = revealed[-1][fight.slot]
    flow = replace(scripts.flow_now(fight, who), begun=None)
    move, _ = scripts.read_action(fight, who, flow, command.to, play.forbid, opens_volley=fight.slot == 0)
    if moves.action_of(command.to) == was.action:
        move = replace(move, cost=was.cost, part=was.part)
    elif move.cost > 1:
        raise Refusal("long_move", f"{name_of(move.action)} takes {move.cost} actions, and this is only one.")
    if move == was:
        raise Refusal("no_change", f"That is {fight.name(who)}'s action already.")
    play.emit(ev.ActionChanged(who, was, move))


def carried(fight: Fight) -> Figures:
    return {
        who: {
            **Counter(f"{severity} wounds" for severity in fighter.wounds),
            **{f"{place} armor dice lost": piece.lost for place, piece in fighter.armor.items()},
            **asdict(fighter.artha),
        }
        for who, fighter in fight.fighters.items()
    }


def carry(fight: Fight, who: str, changes: Mapping[str, int]) -> list[Command]:
    """A wound that has healed since, or artha that is spent, cannot be taken away again."""
    fighter, now = fight.fighters[who], carried(fight)[who]
    after = {name: max(now.get(name, 0) + changes.get(name, 0), 0) for name in {**now, **changes}}
    wounds = tuple(severity for severity in SEVERITIES for _ in range(after.get(f"{severity} wounds", 0)))
    artha = Artha(**{kind: min(after[kind], MAX_ARTHA) for kind in asdict(fighter.artha)})
    lost = {
        place: min(after[f"{place} armor dice lost"], piece.lost + piece.left) for place, piece in fighter.armor.items()
    }
    worn: dict[Place, str | int | ArmorEntry] = {
        place: armor_entry(replace(piece, lost=lost[place]))
        for place, piece in fighter.armor.items()
        if lost[place] != piece.lost
    }
    has_other_wounds = Counter(wounds) != Counter(fighter.wounds)
    if not (has_other_wounds or worn or artha != fighter.artha):
        return []
    return [cmd.Adjust(who, wounds=wounds if has_other_wounds else None, artha=artha, armor=worn or None)]

"""What a correction needs to know of a structured encounter: where an act begins, what it comes to, and amendments."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import Amendment, Command, DoesNotFit, Event, Figures, Refusal
from tiltyard.domain.narrative.free.commands import RollDice
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules.gm.adjusting import COMBATANT_VALUES
from tiltyard.domain.narrative.structured.state import Game
from tiltyard.events.narrative import checks, effects, harm
from tiltyard.events.narrative.sheets import Modifier
from tiltyard.events.narrative.standing import Injury
from tiltyard.events.narrative.structured import driving, scene, turns
from tiltyard.events.table import Enrolled

_AIMED = (cmd.Attack, cmd.Argue, cmd.Check, cmd.Improvise, cmd.Activate, cmd.Maneuver, RollDice)
_MISSING_DICE = {
    "boost": Modifier(name="A missing die", boost=1),
    "setback": Modifier(name="A missing die", setback=1),
    "difficulty": Modifier(name="A missing die", difficulty=1),
}
_SIDE_EFFECTS = (
    checks.SymbolsSpent,
    checks.ChanceClosed,
    effects.EffectStarted,
    effects.EffectEnded,
    effects.EffectsProlonged,
    effects.BoostsCollected,
    harm.Healed,
    harm.StrainSpent,
    scene.ValueAdjusted,
    turns.RoundStarted,
    turns.TurnStarted,
)
"""These are told, and are no part of whether an act came out the same."""


def mid_act(game: Game) -> bool:
    """An act is a declaration with the spending of its symbols."""
    return game.roll is not None


def result(event: Event) -> object:
    match event:
        case checks.CheckRolled(purpose="initiative" | "recovery"):
            return event.combatant, event.successes, event.advantages
        case checks.CheckRolled():
            return event.combatant, event.target, event.successes > 0
        case harm.DamageApplied() if event.reasons[0].rule == "spending":
            return ""
        case harm.DamageApplied():
            return event.combatant, event.track, event.amount
        case driving.VehicleDamaged():
            return event.vehicle, event.track, event.amount
        case harm.CriticalSuffered():
            return event.combatant, event.injury.name
        case harm.MinionsCounted():
            return event.combatant, event.standing
        case driving.GapShifted():
            return "gap", event.gap
    return "" if isinstance(event, _SIDE_EFFECTS) else event


def amend(amendment: Amendment, declared: Command, events: Sequence[Event]) -> Command:
    if type(amendment) is cmd.Retarget:
        return _retargeted(amendment, declared)
    assert type(amendment) is cmd.RollDie
    if not any(type(event) is checks.CheckRolled and event.combatant == amendment.combatant for event in events):
        raise DoesNotFit("no_check", f"{amendment.combatant!r} made no check there for a die to be missing from.")
    was_hidden = any(type(event) is Enrolled and event.combatant == amendment.combatant for event in events)
    return _with_missing_die(declared, amendment.die) if was_hidden else amendment


def _with_missing_die(declared: Command, die: cmd.Die) -> Command:
    """No public ruling can be made on someone who is still hidden, so the die becomes part of their declaration."""
    modifier = _MISSING_DICE.get(die)
    if modifier is None or not isinstance(declared, cmd.Attack | cmd.Check | cmd.Argue):
        raise Refusal("hidden", "A check from hiding can be given only a missing boost, setback or difficulty die.")
    return replace(declared, modifiers=(*declared.modifiers, modifier))


def _retargeted(amendment: cmd.Retarget, declared: Command) -> Command:
    """With no commit named, it is the latest attack that moves."""
    if not isinstance(declared, _AIMED if amendment.commit else cmd.Attack) or not declared.target:
        raise DoesNotFit("no_attack", "There is no attack there to move, nor anything else with a target.")
    if declared.target == amendment.target:
        raise Refusal("no_change", "That is its target already.")
    return replace(declared, target=amendment.target)


def without_secrets(game: Game) -> Game:
    return replace(game, hidden={}, secrets={}, notes={})


def carried(game: Game) -> Figures:
    return {
        combatant: {
            "wounds": who.wounds,
            "strain": who.strain,
            **asdict(who.profile.characteristics),
            **Counter(map(_figure_of, who.injuries.values())),
        }
        for combatant, who in game.people.items()
    }


def _figure_of(injury: Injury) -> str:
    return f"critical injury {injury.name} at {injury.roll}"


def carry(game: Game, combatant: str, changes: Mapping[str, int]) -> list[Command]:
    """What has healed since cannot be taken away again."""
    who, now = game.people[combatant], carried(game)[combatant]
    rulings: list[Command] = []
    for figure, change in changes.items():
        if not figure.startswith("critical injury"):
            low, high = COMBATANT_VALUES[figure]
            if (to := min(max(now[figure] + change, low), high)) != now[figure]:
                rulings.append(cmd.Adjust(figure, to, combatant))
        elif change > 0:
            rulings += [cmd.InflictCritical(combatant, int(figure.rpartition(" ")[2]), old=True)] * change
        else:
            alike = [key for key, injury in who.injuries.items() if _figure_of(injury) == figure]
            rulings += [cmd.HealCritical(combatant, key) for key in alike[:-change]]
    return rulings

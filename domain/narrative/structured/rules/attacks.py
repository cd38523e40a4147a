"""Attacks in an encounter: who can be attacked, and what becomes of a hit. `narrative/attack.py` has the stages."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal, Step, count
from tiltyard.domain.narrative.attack import plan_attack, roll_attack, work_out_hit
from tiltyard.domain.narrative.dice.pools import Plan, open_spending
from tiltyard.domain.narrative.effects import end_effect, use_up
from tiltyard.domain.narrative.gear import Arm, arm_named, at_hand, hands_for, viciousness
from tiltyard.domain.narrative.grammar import Subject, the
from tiltyard.domain.narrative.harm import suffer
from tiltyard.domain.narrative.scene import Objection, Ride, enforce, engaged_foes
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules.budget import action_objection, require_kind, take_action
from tiltyard.domain.narrative.structured.rules.checks import out_objection
from tiltyard.domain.narrative.structured.rules.driving import damage_vehicle
from tiltyard.domain.narrative.structured.rules.ranges import BANDS, band_between, band_to_vehicle
from tiltyard.domain.narrative.structured.state import Game, P, in_sight
from tiltyard.domain.narrative.talents.triggers import Attack
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.narrative.harm import DamageApplied
from tiltyard.events.narrative.sheets import Band
from tiltyard.events.narrative.standing import Combatant, Roll
from tiltyard.events.narrative.structured.driving import VehicleDamaged


def band_to(game: Game, who: Combatant, target: Combatant | Ride) -> Band:
    return band_to_vehicle(game, who, target) if isinstance(target, Ride) else band_between(game, who, target)


def name_of(target: Combatant | Ride) -> Subject:
    return Subject(target.vehicle.name) if isinstance(target, Ride) else the(target.profile)


def weapon_objections(game: Game, who: Combatant, arm: Arm) -> Iterator[Objection]:
    """Why the weapon cannot be used now, on any target."""
    name, use = arm.weapon.name, arm.use
    if not at_hand(who, arm):
        yield "not_in_hand", f"{the(who.profile):does} not have {name} in hand: drawing it is a maneuver."
    if use.empty:
        yield "out_of_ammo", f"{name} is out of ammunition: reloading is a maneuver."
    if use.ready > game.round:
        yield "slow_firing", f"{name} is slow-firing, and is ready again in round {use.ready}."
    if use.prepared < (needed := arm.qualities.get("prepare", 0)):
        yield "not_prepared", f"{name} needs {count(needed, 'Prepare maneuver')}, and has had {use.prepared}."
    if not arm.melee and (arm.mounted or arm.weapon.skill == "gunnery") and engaged_foes(game, who):
        yield "gunnery_engaged", f"{name} cannot be fired while engaged."


def reaches(arm: Arm, band: Band) -> bool:
    return BANDS.index(band) <= BANDS.index(arm.weapon.range)


def range_objection(arm: Arm, band: Band, target: Combatant | Ride) -> Objection | None:
    weapon = arm.weapon
    if reaches(arm, band):
        return None
    if arm.melee:
        return "not_engaged", f"A melee attack needs an engaged target, and {name_of(target):is} at {band} range."
    return "out_of_range", f"{weapon.name} reaches {weapon.range} range, and {name_of(target):is} at {band}."


def attack_of(game: Game, who: Combatant, command: cmd.Attack) -> Attack:
    target = game.rides.get(command.target) or in_sight(game, command.target)
    if command.target == command.combatant:
        raise Refusal("own_target", f"{who.profile.name} must attack someone else.")
    arm = arm_named(game, who, command.weapon)
    second = arm_named(game, who, command.second_weapon) if command.second_weapon else None
    if second and (second == arm or second.mounted or arm.mounted):
        raise Refusal("two_weapons", "A two-weapon attack takes two different weapons that one carries.")
    if command.auto_fire and "auto_fire" not in arm.qualities:
        raise Refusal("no_auto_fire", f"{arm.weapon.name} has no Auto-fire.")
    return Attack(game, who, arm, target, [], band_to(game, who, target), second, command.auto_fire)


def objections_to(game: Game, attack: Attack) -> Iterator[Objection]:
    arms = (attack.arm, attack.second) if attack.second else (attack.arm,)
    if attack.second and max([hands_for(arm.weapon) for arm in arms]) > 1:
        yield "two_handed", "A two-weapon attack takes weapons that each need one hand."
    for arm in arms:
        yield from weapon_objections(game, attack.who, arm)
        if objection := range_objection(arm, attack.band, attack.target):
            yield objection
    if isinstance(attack.target, Combatant) and (objection := out_objection(attack.target)):
        yield objection


def legal(play: P, who: Combatant, command: cmd.Attack) -> Attack:
    attack = attack_of(play.game, who, command)
    enforce(play, *objections_to(play.game, attack))
    return attack


def require_legal(play: P, who: Combatant, command: cmd.Attack, free: bool) -> Attack:
    """A `free` one is made outside one's own turn, and takes no action."""
    require_kind(play, "attacking", "combat", "driving")
    if not free:
        enforce(play, action_objection(who))
    return legal(play, who, command)


def make_attack(play: P, who: Combatant, command: cmd.Attack, free: bool) -> None:
    attack = require_legal(play, who, command, free)
    plan = plan_attack(attack, command.modifiers, Step(play, "attack"))
    if not free:
        take_action(play, command.combatant)
    resolve(play, attack, plan, command)


def resolve(play: P, attack: Attack, plan: Plan, command: cmd.Attack, earlier: CheckRolled | None = None) -> None:
    roll, damage = roll_attack(Step(play, "attack"), attack, plan, command.modifiers, earlier)
    if struck := play.game.people.get(roll.target):
        roll = replace(roll, group=struck.standing)
    if isinstance(attack.target, Combatant):
        use_up(play, attack.target.profile.id, "melee_attack" if attack.arm.melee else "ranged_attack")
    if struck and damage:
        use_up(play, roll.target, "hit")
    if struck:
        roll = replace(roll, soak=_soak_from_effects(struck) - _soak_from_effects(play.game.people[roll.target]))
    open_spending(play, roll)
    if damage:
        land_hit(play, attack.who, attack.arm, roll, roll.target, damage)


def _soak_from_effects(who: Combatant) -> int:
    return sum([effect.modifier.soak for effect in who.effects.values()])


def land_hit(
    play: P, who: Combatant, arm: Arm, roll: Roll, target: str, damage: Sequence[Reason], splash: int = 0
) -> None:
    """`splash` is how many of a group a blast catches."""
    # One command can land several hits, and an answer about one must not be taken for the next.
    earlier = sum(isinstance(event, DamageApplied | VehicleDamaged) for event in play.events)
    more_soak = roll.soak if target == roll.target else 0
    hit = work_out_hit(Step(play, f"hit{earlier}"), who, arm, target, damage, splash, more_soak)
    # A blast is no hit of the weapon's, so it allows no critical to be bought.
    by = "" if splash else who.profile.id
    if isinstance(hit.target, Ride):
        damage_vehicle(play, target, "strain" if hit.stuns else "hull", hit.reasons, by)
        return
    suffer(play, target, "strain" if hit.stuns else "wounds", hit.reasons, by, viciousness(arm))
    use_up(play, target, "hit")
    if hit.damage > 0 and play.game.options.aim == "published":
        end_effect(play, target, "aim", "lost")

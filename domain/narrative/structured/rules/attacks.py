"""Combat checks: who can be attacked, with what pool, and for how much damage."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal, count
from tiltyard.domain.narrative.defense import defense_of, vehicle_defense
from tiltyard.domain.narrative.dice.pools import Plan, Training, plan_check, record, throw, training
from tiltyard.domain.narrative.effects import lift, rating, soak_of
from tiltyard.domain.narrative.gear import Arm, arm_named, at_hand, hands_for
from tiltyard.domain.narrative.grammar import Subject, the
from tiltyard.domain.narrative.harm import suffer
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules.budget import action_objection, require_kind, take_action
from tiltyard.domain.narrative.structured.rules.checks import open_spending, out_objection, symbols_of
from tiltyard.domain.narrative.structured.rules.driving import batter, evading
from tiltyard.domain.narrative.structured.rules.ranges import BANDS, band_between, band_to_vehicle, engaged_foes
from tiltyard.domain.narrative.structured.state import Game, Objection, P, Ride, in_sight, ride_of, uphold
from tiltyard.events.narrative.checks import AttackWithdrawn, CheckRolled
from tiltyard.events.narrative.effects import UseMarked
from tiltyard.events.narrative.sheets import Band, Modifier
from tiltyard.events.narrative.standing import Combatant, Track

RANGE_DIFFICULTY = {"engaged": 1, "short": 1, "medium": 2, "long": 3, "extreme": 4}
SCALE = 10
"""Personal points to one vehicle point."""
_ADDED = {"accurate": "boost", "inaccurate": "setback"}


class Shot(NamedTuple):
    who: Combatant
    arm: Arm
    target: Combatant | Ride
    band: Band
    second: Arm | None = None
    auto_fire: bool = False


def band_to(game: Game, who: Combatant, target: Combatant | Ride) -> Band:
    return band_to_vehicle(game, who, target) if isinstance(target, Ride) else band_between(game, who, target)


def name_of(target: Combatant | Ride) -> Subject:
    return Subject(target.vehicle.name) if isinstance(target, Ride) else the(target.profile)


def readiness(game: Game, who: Combatant, arm: Arm) -> Iterator[Objection]:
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


def reach(arm: Arm, band: Band, target: Combatant | Ride) -> Objection | None:
    weapon = arm.weapon
    if reaches(arm, band):
        return None
    if arm.melee:
        return "not_engaged", f"A melee attack needs an engaged target, and {name_of(target):is} at {band} range."
    return "out_of_range", f"{weapon.name} reaches {weapon.range} range, and {name_of(target):is} at {band}."


def _difficulty(game: Game, shot: Shot, arm: Arm) -> list[Reason]:
    if arm.melee:
        reasons = [Reason("melee", game.options.melee_difficulty, "difficulty", "Melee")]
    else:
        reasons = [Reason("ranged", RANGE_DIFFICULTY[shot.band], "difficulty", f"{shot.band.capitalize()} range")]
        if shot.who.engaged and engaged_foes(game, shot.who):
            reasons.append(
                Reason("shooting_engaged", hands_for(arm.weapon) or 1, "difficulty", "Shooting while engaged")
            )
    for quality, characteristic in (("cumbersome", "brawn"), ("unwieldy", "agility")):
        needed = arm.qualities.get(quality)
        if needed and (short := needed - rating(shot.who, characteristic)) > 0:  # type: ignore[arg-type]
            reasons.append(Reason(quality, short, "difficulty", f"{quality.capitalize()} {needed}"))
    return reasons


def _qualities(arm: Arm) -> list[Reason]:
    qualities = arm.qualities
    reasons = [Reason(q, n, _ADDED[q], f"{q.capitalize()} {n}") for q, n in qualities.items() if q in _ADDED]
    if "superior" in qualities:
        reasons.append(Reason("superior", 1, "advantage", "Superior"))
    if "inferior" in qualities:
        reasons.append(Reason("inferior", -1, "advantage", "Inferior"))
    if arm.use.damaged:
        reasons.append(Reason("damaged_weapon", arm.use.damaged, "setback", "Damaged weapon"))
    return reasons


def ally_in_the_way(game: Game, shot: Shot) -> Combatant | None:
    if shot.arm.melee or isinstance(shot.target, Ride):
        return None
    own = shot.who.profile
    near = [game.people[other] for other in shot.target.engaged if other != own.id]
    return next((other for other in near if other.profile.side == own.side and not other.out), None)


def _against_person(game: Game, shot: Shot, target: Combatant) -> list[Reason]:
    melee, published = shot.arm.melee, game.options.prone == "published"
    reasons = defense_of(game, target, melee)
    if target.prone and melee:
        reasons.append(Reason("prone", 1, "boost", "Target prone"))
    elif target.prone and published:
        reasons.append(Reason("prone_published", 1, "setback", "Target prone"))
    if adversary := target.profile.adversary:
        reasons.append(Reason("adversary", adversary, "upgrade_difficulty", f"Adversary {adversary}"))
    if ally := ally_in_the_way(game, shot):
        reasons.append(Reason("into_melee", 1, "upgrade_difficulty", f"{the(ally.profile):is} in the way"))
    return reasons


def plan_attack(game: Game, shot: Shot, named: Sequence[Modifier] = ()) -> Plan:
    who, arm, target = shot.who, shot.arm, shot.target
    trained, against = training(who, arm.weapon.skill), _difficulty(game, shot, arm)
    if shot.second:
        other = training(who, shot.second.weapon.skill)
        ranks, gifts = min(trained, other, key=lambda t: t.rank), min(trained, other, key=lambda t: t.rating)
        trained = Training(ranks.skill, ranks.rank, gifts.characteristic, gifts.rating)
        against = max(against, _difficulty(game, shot, shot.second), key=lambda dice: sum(r.amount for r in dice))
        against.append(Reason("two_weapons", 1, "difficulty", "Two weapons"))
    if shot.auto_fire:
        against.append(Reason("auto_fire", 1, "difficulty", "Auto-fire"))
    against += _qualities(arm)
    against += vehicle_defense(game, target) if isinstance(target, Ride) else _against_person(game, shot, target)
    if who.prone and arm.melee and game.options.prone == "published":
        against.append(Reason("prone_published", 1, "setback", "Prone"))
    if game.rides:
        theirs = target if isinstance(target, Ride) else ride_of(game, target.profile.id)
        for ride in (ride_of(game, who.profile.id), theirs):
            if ride and evading(game, ride):
                against.append(Reason("evade", 1, "upgrade_difficulty", f"{ride.vehicle.name} evades"))
    return plan_check(game, who, "attack", trained, against, named, "melee" if arm.melee else "ranged")


def shot_of(game: Game, who: Combatant, command: cmd.Attack) -> Shot:
    target = game.rides.get(command.target) or in_sight(game, command.target)
    if command.target == command.combatant:
        raise Refusal("own_target", f"{who.profile.name} must attack someone else.")
    arm = arm_named(game, who, command.weapon)
    second = arm_named(game, who, command.second_weapon) if command.second_weapon else None
    if second and (second == arm or second.mounted or arm.mounted):
        raise Refusal("two_weapons", "A two-weapon attack takes two different weapons that one carries.")
    if command.auto_fire and "auto_fire" not in arm.qualities:
        raise Refusal("no_auto_fire", f"{arm.weapon.name} has no Auto-fire.")
    return Shot(who, arm, target, band_to(game, who, target), second, command.auto_fire)


def objections_to(game: Game, shot: Shot) -> Iterator[Objection]:
    arms = (shot.arm, shot.second) if shot.second else (shot.arm,)
    if shot.second and max([hands_for(arm.weapon) for arm in arms]) > 1:
        yield "two_handed", "A two-weapon attack takes weapons that each need one hand."
    for arm in arms:
        yield from readiness(game, shot.who, arm)
        if objection := reach(arm, shot.band, shot.target):
            yield objection
    if isinstance(shot.target, Combatant) and (objection := out_objection(shot.target)):
        yield objection


def _declared(play: P, who: Combatant, command: cmd.Attack) -> Shot:
    shot = shot_of(play.game, who, command)
    uphold(play, *objections_to(play.game, shot))
    return shot


def attack(play: P, who: Combatant, command: cmd.Attack, free: bool) -> None:
    require_kind(play, "attacking", "combat", "driving")
    if not free:
        uphold(play, action_objection(who))
    shot = _declared(play, who, command)
    plan = plan_attack(play.game, shot, command.modifiers)
    if not free:
        take_action(play, command.combatant)
    _resolve(play, shot, plan, command)


def retarget(play: P, earlier: CheckRolled, target: str) -> None:
    combatant = earlier.combatant
    play.emit(AttackWithdrawn(combatant))
    command = cmd.Attack(combatant, target, earlier.weapon, earlier.second_weapon, earlier.auto_fire, earlier.modifiers)
    shot = _declared(play, play.game.people[combatant], command)
    _resolve(play, shot, plan_attack(play.game, shot, command.modifiers), command, earlier)


def _resolve(play: P, shot: Shot, plan: Plan, command: cmd.Attack, earlier: CheckRolled | None = None) -> None:
    who, second = shot.who, shot.second.weapon.name if shot.second else ""
    check = replace(
        throw(play, plan, command.target, earlier),
        weapon=shot.arm.weapon.name,
        second_weapon=second,
        auto_fire=shot.auto_fire,
        modifiers=command.modifiers,
    )
    record(play, plan, check)
    for arm in filter(None, (shot.arm, shot.second)):
        _wear(play, arm)
    roll = replace(
        symbols_of(check), weapon=check.weapon, second_weapon=second, auto_fire=shot.auto_fire, bonus=plan.bonus
    )
    extra = []
    if check.successes > 0 and check.despairs and (ally := ally_in_the_way(play.game, shot)):
        roll = replace(roll, target=ally.profile.id, despair=roll.despair - 1)
        extra.append(Reason("into_melee", note="a Despair turns the shot on an ally"))
    if struck := play.game.people.get(roll.target):
        roll = replace(roll, group=struck.standing)
    open_spending(play, roll)
    if check.successes > 0:
        land_hit(play, who, shot.arm, roll.target, [*extra, *damage_of(who, shot.arm, check.successes, plan.bonus)])


def _wear(play: P, arm: Arm) -> None:
    qualities, use = arm.qualities, arm.use
    after = replace(use, prepared=0)
    if shots := qualities.get("limited_ammo"):
        after = replace(after, times=use.times + 1, empty=use.times + 1 >= shots)
    if wait := qualities.get("slow_firing"):
        after = replace(after, ready=play.game.round + wait + 1)
    if after != use:
        play.emit(UseMarked(arm.owner, arm.weapon.name, after))


def damage_of(who: Combatant, arm: Arm, successes: int = 0, bonus: int = 0) -> list[Reason]:
    """Before soak."""
    weapon = arm.weapon
    if str(weapon.damage).startswith(("+", "-")):
        brawn = rating(who, "brawn")
        own = max(int(weapon.damage), -brawn)
        reasons = [Reason("damage", own, note=weapon.name), Reason("damage", brawn, note="Brawn")]
    else:
        reasons = [Reason("damage", int(weapon.damage), note=weapon.name)]
    if successes:
        reasons.append(Reason("damage", successes, note="successes"))
    if bonus:
        reasons.append(Reason("named_modifier", bonus, note="modifiers"))
    return reasons


def viciousness(arm: Arm) -> list[Reason]:
    """What the weapon adds to any critical that it causes."""
    rank = arm.qualities.get("vicious", 0)
    return [Reason("vicious", 10 * rank, note="Vicious")] if rank else []


def land_hit(play: P, who: Combatant, arm: Arm, target: str, damage: Sequence[Reason], splash: int = 0) -> None:
    """`splash` is how many of a group a blast catches. It is no hit of the weapon's for a critical."""
    qualities, reasons = arm.qualities, list(damage)
    total, by = sum(reason.amount for reason in reasons), "" if splash else who.profile.id
    if ride := play.game.rides.get(target):
        if not arm.mounted:
            reasons.append(Reason("vehicle_scale", total // SCALE - total, note="personal scale"))
        armor = ride.vehicle.armor
        reasons.append(Reason("vehicle_damage", -armor, note="armor"))
        if breached := min(qualities.get("breach", 0), armor):
            reasons.append(Reason("breach", breached, note="Breach"))
        batter(play, target, "strain" if "stun_damage" in qualities else "hull", reasons, by)
        return
    if arm.mounted:
        reasons.append(Reason("vehicle_scale", total * (SCALE - 1), note="vehicle scale"))
    soak = soak_of(play.game.people[target])
    reasons.append(Reason("soak", -soak, note="soak"))
    for quality, each in (("breach", SCALE), ("pierce", 1)):
        if ignored := min(qualities.get(quality, 0) * each, soak):
            reasons.append(Reason(quality, ignored, note=quality.capitalize()))
            soak -= ignored
    passed = sum(reason.amount for reason in reasons)
    if splash > 1 and passed > 0:
        reasons.append(Reason("blast_minions", passed * (splash - 1), note=f"{splash - 1} more in the group"))
    track: Track = "wounds"
    if "stun_damage" in qualities:
        track = "strain"
        reasons.append(Reason("stun_damage", note="Stun Damage"))
    suffer(play, target, track, reasons, by, viciousness(arm))
    if passed > 0 and play.game.options.aim == "published":
        lift(play, target, "aim", "lost")

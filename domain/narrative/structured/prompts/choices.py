"""The ready-made answers to a turn. Each is legal as it stands, and a form can declare what they leave out."""

from collections.abc import Iterator

from tiltyard.domain.engine.api import Choice, Command, title
from tiltyard.domain.narrative.attack import plan_attack
from tiltyard.domain.narrative.character.sheet import MOST_HELD
from tiltyard.domain.narrative.character.skills import OPPOSED_BY
from tiltyard.domain.narrative.dice.pools import Plan
from tiltyard.domain.narrative.gear import UNARMED, Arm, arms_of
from tiltyard.domain.narrative.harm import strain_objection
from tiltyard.domain.narrative.scene import Ride, engaged_foes, ride_of
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.prompts.details import AbilityOffer, Approach
from tiltyard.domain.narrative.structured.prompts.limits import waste_of
from tiltyard.domain.narrative.structured.rules import attacks, checks, driving, ranges
from tiltyard.domain.narrative.structured.rules.abilities import ability_objections
from tiltyard.domain.narrative.structured.rules.budget import Budget
from tiltyard.domain.narrative.structured.rules.maneuvers import stowed, unprepared, wheel_is_free
from tiltyard.domain.narrative.structured.state import Game, allies, chasing, foes
from tiltyard.domain.narrative.talents.triggers import Attack
from tiltyard.events.narrative.sheets import Ability
from tiltyard.events.narrative.standing import Combatant
from tiltyard.events.narrative.structured.turns import Pay

MOST_TARGETS = 8
"""A prompt stays small in a crowd: it lists only the nearest."""
MOST_CHECKS = 24

ReadyCheck = tuple[str, Command, Plan]


def nearest_foes(game: Game, who: Combatant) -> list[Combatant]:
    return _foes_by_nearness(game, who)[:MOST_TARGETS]


def _foes_by_nearness(game: Game, who: Combatant) -> list[Combatant]:
    def nearness(foe: Combatant) -> int:
        return -1 if foe.profile.id in who.engaged else ranges.distance(who.at, foe.at)

    return sorted(foes(game, who), key=nearness)


def approaches(game: Game, who: Combatant, budget: Budget) -> tuple[Approach, ...]:
    may_close_in = bool(budget.pays) and game.kind in ("combat", "driving") and not chasing(game)
    return tuple(
        _approach(game, who, foe) if may_close_in else Approach(foe.profile.id, "")
        for foe in _foes_by_nearness(game, who)
    )


def _approach(game: Game, who: Combatant, foe: Combatant) -> Approach:
    band, ride = ranges.band_between(game, who, foe), ride_of(game, who.profile.id)
    if band == "short":
        return Approach(foe.profile.id, "engage")
    if band == "engaged" or (ride and (ride.driver != who.profile.id or ride.out)):
        return Approach(foe.profile.id, "")
    is_held = game.options.movement == "published" and engaged_foes(game, who)
    return Approach(foe.profile.id, "disengage" if is_held else "move")


def ready_checks(game: Game, who: Combatant, near: list[Combatant]) -> Iterator[ReadyCheck]:
    if game.kind == "debate":
        yield from _arguments(game, who, near)
    elif game.kind == "plain":
        for skill in (*who.profile.skills, *who.profile.group_skills) or ("perception",):
            check = cmd.Check(who.profile.id, skill)
            if not driving.driven_with(game, who, skill):
                yield f"{title(skill)} check, Average", check, checks.plan_skill(game, who, check)
    else:
        yield from ready_attacks(game, who, near)
    ride = None if game.kind == "debate" else ride_of(game, who.profile.id)
    if ride and ride.driver == who.profile.id and ride.vehicle.speed and ride.driven != game.round:
        yield "Try a dangerous stunt", cmd.Stunt(who.profile.id), driving.plan_stunt(game, who, ride)


def _manned_by_foes(game: Game, who: Combatant) -> list[Ride]:
    manned = [ride for ride in game.rides.values() if ride.vehicle.aboard and ride.out in ("", "stalled")]
    return [ride for ride in manned if game.people[ride.vehicle.aboard[0]].profile.side != who.profile.side]


def ready_attacks(game: Game, who: Combatant, near: list[Combatant]) -> Iterator[ReadyCheck]:
    own = who.profile.id
    arms = [arm for arm in arms_of(game, who) if not any(attacks.weapon_objections(game, who, arm))]
    if any(arm.melee and arm.weapon is not UNARMED for arm in arms):
        arms = [arm for arm in arms if arm.weapon is not UNARMED]
    targets: list[Combatant | Ride] = [*near, *_manned_by_foes(game, who)]
    for target in targets:
        band = attacks.band_to(game, who, target)
        aimed_at = target.vehicle.id if isinstance(target, Ride) else target.profile.id
        for arm, second, auto_fire in _ways_to_attack([arm for arm in arms if attacks.reaches(arm, band)]):
            plan = plan_attack(Attack(game, who, arm, target, [], band, second, auto_fire))
            other = second.weapon.name if second else ""
            manner = f" and {other}" if second else ", auto-fire" if auto_fire else ""
            attack = cmd.Attack(own, aimed_at, arm.weapon.name, other, auto_fire)
            yield f"Attack {attacks.name_of(target)}: {arm.weapon.name}{manner}", attack, plan


def _ways_to_attack(arms: list[Arm]) -> Iterator[tuple[Arm, Arm | None, bool]]:
    for arm in arms:
        yield arm, None, False
        if "auto_fire" in arm.qualities:
            yield arm, None, True
    light = [arm for arm in arms if arm.weapon.hands == 1 and not arm.mounted]
    if len(light) > 1:
        yield light[0], light[1], False


def _arguments(game: Game, who: Combatant, near: list[Combatant]) -> Iterator[ReadyCheck]:
    for foe in near:
        uncovered = [facet for facet, words in foe.motivations.items() if words is not None]
        facet = max(uncovered, key=checks.DEEP_FACETS.__contains__, default=None)
        for skill in OPPOSED_BY:
            label = f"{title(skill)} on {foe.profile.name}" + (f", playing on their {facet}" if facet else "")
            argue = cmd.Argue(who.profile.id, foe.profile.id, skill, facet)
            yield label, argue, checks.plan_argument(game, who, foe, skill, facet)


def ready_abilities(
    game: Game, who: Combatant, budget: Budget
) -> tuple[list[Choice[Command]], tuple[AbilityOffer, ...]]:
    ready: list[Choice[Command]] = []
    offers = []
    for ability in who.profile.abilities:
        name = ability.name
        targets = foes(game, who) if ability.target == "foe" else _beneficiaries(game, who, ability)
        if why_not := _bar_to(who, ability, budget, targets):
            offers.append(AbilityOffer(name, (), why_not))
            continue
        offers.append(offer := _ways_to_pay(who, ability, budget))
        if ability.cost == "maneuver" and not offer.pays:
            continue
        pay = offer.pays[0] if offer.pays else "free"
        for other in targets:
            if other is who:
                ready.append(Choice(f"Use {name}", cmd.Activate(budget.combatant, name, pay=pay)))
            else:
                activate = cmd.Activate(budget.combatant, name, other.profile.id, pay)
                ready.append(Choice(f"Use {name} on {other.profile.name}", activate))
    return ready, tuple(offers)


def _bar_to(who: Combatant, ability: Ability, budget: Budget, targets: list[Combatant]) -> str:
    if objection := next(ability_objections(who, ability), None):
        return objection[1]
    if ability.cost == "action" and not budget.actions:
        return "It takes an action, and none is left."
    if ability.cost == "maneuver" and not budget.pays:
        return "It takes a maneuver, and none is left."
    if not targets:
        return "Nobody needs it." if ability.heals_strain or ability.heals_wounds else "There is nobody to use it on."
    return ""


def _ways_to_pay(who: Combatant, ability: Ability, budget: Budget) -> AbilityOffer:
    if ability.cost != "maneuver":
        return AbilityOffer(ability.name, (), "")
    # Strain for the maneuver and strain for the ability may each be affordable, and not both.
    if "strain" in budget.pays and (objection := strain_objection(who, budget.maneuver_strain + ability.strain)):
        return AbilityOffer(ability.name, tuple([pay for pay in budget.pays if pay != "strain"]), objection[1])
    return AbilityOffer(ability.name, budget.pays, "")


def _beneficiaries(game: Game, who: Combatant, ability: Ability) -> list[Combatant]:
    """An ability that does nothing but heal is offered only for those who are hurt, even if they are down."""
    own = ability.target == "self"
    heals = ability.heals_strain or ability.heals_wounds
    if not heals or ability.effects or ability.condition or ability.grants_action:
        return [who] if own else allies(game, who)
    side = [o for o in game.people.values() if o.profile.side == who.profile.side and o.profile.id != who.profile.id]
    return [
        other
        for other in ((who,) if own else (*side, who))
        if other.out != "dead" and ((ability.heals_wounds and other.wounds) or (ability.heals_strain and other.strain))
    ]


def ready_maneuvers(game: Game, who: Combatant, near: list[Combatant], budget: Budget | None) -> list[Choice[Command]]:
    """With no `budget`, for a maneuver outside their turn."""
    own, arms = who.profile.id, arms_of(game, who)
    pay: Pay = budget.pays[0] if budget else "free"
    found: list[Choice[Command]] = []
    if game.kind in ("combat", "driving"):
        found += _fighting(game, who, pay, budget)
        found += _footwork(game, who, near, pay)
        for arm in arms:
            if arm.use.empty:
                found.append(
                    Choice(f"Reload {arm.weapon.name}", cmd.Maneuver(own, "reload", pay, item=arm.weapon.name))
                )
    else:
        for ally in allies(game, who)[:MOST_TARGETS]:
            if f"assist:{own}" not in ally.effects:
                found.append(Choice(f"Assist {ally.profile.name}", cmd.Maneuver(own, "assist", pay, ally.profile.id)))
    if who.prone:
        found.append(Choice("Stand up", cmd.Maneuver(own, "stand", pay)))
    for item in unprepared(who, arms):
        found.append(Choice(f"Prepare {item}", cmd.Maneuver(own, "prepare", pay, item=item)))
    if game.rides and game.kind != "debate":
        found += _at_the_wheel(game, who, pay)
    return found


def _fighting(game: Game, who: Combatant, pay: Pay, budget: Budget | None) -> Iterator[Choice[Command]]:
    own, effects = who.profile.id, who.effects
    if ("aim" not in effects or effects["aim"].amount < 2) and not waste_of(game, who, "aim", budget):
        yield Choice("Aim", cmd.Maneuver(own, "aim", pay))
    pressed = bool(engaged_foes(game, who))
    if pressed and "stance" not in effects and not waste_of(game, who, "guarded_stance", budget):
        yield Choice("Guarded stance", cmd.Maneuver(own, "guarded_stance", pay))
    if not pressed and "cover" not in effects and not waste_of(game, who, "take_cover", budget):
        yield Choice("Take cover", cmd.Maneuver(own, "take_cover", pay))
    for item in stowed(who) if len(who.held) < MOST_HELD else ():
        yield Choice(f"Draw {item}", cmd.Maneuver(own, "draw", pay, item=item))


def _footwork(game: Game, who: Combatant, near: list[Combatant], pay: Pay) -> Iterator[Choice[Command]]:
    own = who.profile.id
    if engaged_foes(game, who):
        yield Choice("Disengage", cmd.Maneuver(own, "disengage", pay))
    if not near or chasing(game):
        return
    for foe in near:
        if ranges.band_between(game, who, foe) != "short":
            continue
        yield Choice(f"Engage {foe.profile.name}", cmd.Maneuver(own, "engage", pay, foe.profile.id))
    nearest, ride = near[0].profile, ride_of(game, own)
    if ride and (ride.driver != own or ride.out):
        yield Choice("Dismount", cmd.Maneuver(own, "dismount", pay))
    elif ranges.band_between(game, who, near[0]) not in ("engaged", "short"):
        yield Choice(f"Move toward {nearest.name}", cmd.Maneuver(own, "move", pay, nearest.id))


def _at_the_wheel(game: Game, who: Combatant, pay: Pay) -> Iterator[Choice[Command]]:
    own, ride = who.profile.id, ride_of(game, who.profile.id)
    if ride is None or ride.out:
        return
    vehicle = ride.vehicle
    if ride.driver != own:
        if wheel_is_free(game, ride):
            yield Choice(f"Take the wheel of {vehicle.name}", cmd.Maneuver(own, "mount", pay, vehicle.id))
        return
    for speed in range(vehicle.top_speed + 1):
        if speed > vehicle.speed or speed == vehicle.speed - 1:
            yield Choice(f"Go to speed {speed}", cmd.Maneuver(own, "change_speed", pay, speed=speed))
    if vehicle.speed >= driving.EVADING_SPEED and "evade" not in who.effects:
        yield Choice("Evade", cmd.Maneuver(own, "evade", pay))

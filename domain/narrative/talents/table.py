"""Every trigger. They run in the order of the table at the end, and the log holds their reasons in that order."""

from collections.abc import Callable
from operator import attrgetter

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, title
from tiltyard.domain.narrative.character.figures import has, rating
from tiltyard.domain.narrative.defense import defense_of, vehicle_defense
from tiltyard.domain.narrative.effects import effects_on
from tiltyard.domain.narrative.gear import SCALE, after_firing, hands_for
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import Ride, engaged_foes, ride_of
from tiltyard.domain.narrative.talents.triggers import Attack, Hit, Trigger, Triggers, adds
from tiltyard.events.narrative.effects import UseMarked
from tiltyard.events.narrative.sheets import Characteristic
from tiltyard.events.narrative.standing import Combatant


def _shooting_engaged(attack: Attack, _: int) -> None:
    if not attack.arm.melee and engaged_foes(attack.scene, attack.who):
        hands = hands_for(attack.arm.weapon) or 1
        attack.reasons.append(Reason("shooting_engaged", hands, "difficulty", "Shooting while engaged"))


def _needs(quality: str, characteristic: Characteristic) -> Callable[[Attack, int], None]:
    """The effect that adds a difficulty for each point by which the characteristic falls short of the ranks."""

    def effect(attack: Attack, needed: int) -> None:
        if (short := needed - rating(attack.who, characteristic)) > 0:
            attack.reasons.append(Reason(quality, short, "difficulty", f"{title(quality)} {needed}"))

    return effect


def _damaged_weapon(attack: Attack, _: int) -> None:
    if times := attack.arm.use.damaged:
        attack.reasons.append(Reason("damaged_weapon", times, "setback", "Damaged weapon"))


def _defense(attack: Attack, _: int) -> None:
    scene, target, melee = attack.scene, attack.target, attack.arm.melee
    if isinstance(target, Ride):
        attack.reasons += vehicle_defense(scene, target)
        return
    attack.reasons += defense_of(scene, target, effects_on(scene, target), melee)
    if target.prone and melee:
        attack.reasons.append(Reason("prone", 1, "boost", "Target prone"))
    elif target.prone and scene.options.prone == "published":
        attack.reasons.append(Reason("prone_published", 1, "setback", "Target prone"))


def _ally_in_the_way(attack: Attack) -> Combatant | None:
    if isinstance(attack.target, Ride) or not attack.target.engaged or attack.arm.melee:
        return None
    own = attack.who.profile
    near = [attack.scene.who(other) for other in attack.target.engaged if other != own.id]
    return next((other for other in near if other.profile.side == own.side and not other.out), None)


def _into_melee(attack: Attack, _: int) -> None:
    if ally := _ally_in_the_way(attack):
        attack.reasons.append(Reason("into_melee", 1, "upgrade_difficulty", f"{the(ally.profile):is} in the way"))


def _swings_prone(attack: Attack) -> bool:
    return attack.who.prone and attack.arm.melee and attack.scene.options.prone == "published"


def _evasion(attack: Attack, _: int) -> None:
    scene, target = attack.scene, attack.target
    if not scene.rides:
        return
    theirs = target if isinstance(target, Ride) else ride_of(scene, target.profile.id)
    for ride in (ride_of(scene, attack.who.profile.id), theirs):
        if ride and ride.driver and has(scene.who(ride.driver), "evading"):
            attack.reasons.append(Reason("evade", 1, "upgrade_difficulty", f"{ride.vehicle.name} evades"))


def _wear(attack: Attack, _: int) -> None:
    for arm in filter(None, (attack.arm, attack.second)):
        if (use := after_firing(arm, attack.scene.round)) != arm.use:
            attack.wear += (UseMarked(arm.owner, arm.weapon.name, use),)


def _stray_shot(attack: Attack, _: int) -> None:
    roll = attack.roll
    if roll and roll.successes > 0 and roll.despair and (ally := _ally_in_the_way(attack)):
        attack.roll = replace(roll, target=ally.profile.id, despair=roll.despair - 1)
        attack.reasons.append(Reason("into_melee", note="a Despair turns the shot on an ally"))


def _scale(hit: Hit, _: int) -> None:
    on_vehicle = isinstance(hit.target, Ride)
    if on_vehicle and not hit.arm.mounted:
        hit.reasons.append(Reason("vehicle_scale", hit.damage // SCALE - hit.damage, note="personal scale"))
    elif hit.arm.mounted and not on_vehicle:
        hit.reasons.append(Reason("vehicle_scale", hit.damage * (SCALE - 1), note="vehicle scale"))


def _soak(hit: Hit, _: int) -> None:
    rule, note = ("vehicle_damage", "armor") if isinstance(hit.target, Ride) else ("soak", "soak")
    hit.reasons.append(Reason(rule, -hit.soak, note=note))


def _ignores(quality: str, soak: int, armor: int) -> Callable[[Hit, int], None]:
    """The effect that ignores so much of a person's soak, or of a vehicle's armor, for each rank."""

    def effect(hit: Hit, ranks: int) -> None:
        if ignored := min(ranks * (armor if isinstance(hit.target, Ride) else soak), hit.soak):
            hit.reasons.append(Reason(quality, ignored, note=title(quality)))
            hit.soak -= ignored

    return effect


def _rest_of_the_group(hit: Hit, _: int) -> None:
    others = hit.splash - 1
    if others > 0 and hit.damage > 0:
        hit.reasons.append(Reason("blast_minions", hit.damage * others, note=f"{others} more in the group"))


def _stun_damage(hit: Hit, _: int) -> None:
    hit.stuns = True
    if isinstance(hit.target, Combatant):
        hit.reasons.append(Reason("stun_damage", note="Stun Damage"))


# fmt: off
TRIGGERS = Triggers(
    Trigger("declared",   10, "rules",  "shooting_engaged", _shooting_engaged),
    Trigger("declared",   20, "weapon", "cumbersome",       _needs("cumbersome", "brawn")),
    Trigger("declared",   30, "weapon", "unwieldy",         _needs("unwieldy", "agility")),
    Trigger("declared",   40, "rules",  "two_weapons",      adds("two_weapons", "difficulty", "Two weapons"),
            when=attrgetter("second")),
    Trigger("declared",   50, "rules",  "auto_fire",        adds("auto_fire", "difficulty", "Auto-fire"),
            when=attrgetter("auto_fire")),

    Trigger("pool_built", 10, "weapon", "accurate",         adds("accurate", "boost", "Accurate {}")),
    Trigger("pool_built", 10, "weapon", "inaccurate",       adds("inaccurate", "setback", "Inaccurate {}")),
    Trigger("pool_built", 20, "weapon", "superior",         adds("superior", "advantage", "Superior", flat=1)),
    Trigger("pool_built", 30, "weapon", "inferior",         adds("inferior", "advantage", "Inferior", flat=-1)),
    Trigger("pool_built", 40, "rules",  "damaged_weapon",   _damaged_weapon),
    Trigger("pool_built", 50, "rules",  "defense",          _defense),
    Trigger("pool_built", 60, "target", "adversary",        adds("adversary", "upgrade_difficulty", "Adversary {}")),
    Trigger("pool_built", 70, "rules",  "into_melee",       _into_melee),
    Trigger("pool_built", 80, "rules",  "prone_published",  adds("prone_published", "setback", "Prone"),
            when=_swings_prone),
    Trigger("pool_built", 90, "rules",  "evade",            _evasion),

    Trigger("rolled",     10, "rules",  "wear",             _wear),
    Trigger("rolled",     20, "rules",  "into_melee",       _stray_shot),

    Trigger("hit",        10, "rules",  "vehicle_scale",    _scale),

    Trigger("damage",     10, "rules",  "soak",             _soak),
    Trigger("damage",     20, "weapon", "breach",           _ignores("breach", soak=SCALE, armor=1)),
    Trigger("damage",     30, "weapon", "pierce",           _ignores("pierce", soak=1, armor=0)),
    Trigger("damage",     40, "rules",  "blast_minions",    _rest_of_the_group),
    Trigger("damage",     50, "weapon", "stun_damage",      _stun_damage),
)
# fmt: on

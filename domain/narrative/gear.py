"""Weapons, their qualities, and who can reach which."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal, key_of, suggest
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import Scene, ride_of
from tiltyard.domain.narrative.traits import APPLIED_QUALITIES
from tiltyard.events.narrative.sheets import Weapon
from tiltyard.events.narrative.standing import Combatant, Use

UNARMED = Weapon(
    name="Unarmed", skill="brawl", damage="+0", critical=5, range="engaged", qualities=("Knockdown",), hands=0
)
UNUSED = Use()
SCALE = 10
"""Personal points to one vehicle point."""

_BY_LETTERS = {letters: key_of(name) for letters, name in APPLIED_QUALITIES.items()}
_RATED = re.compile(r"([^0-9]*)([0-9]{0,2})\W*")


class Arm(Struct, frozen=True):
    """A weapon within someone's reach."""

    weapon: Weapon
    owner: str
    use: Use
    mounted: bool = False
    """On a vehicle, so its damage is in vehicle points."""

    @property
    def qualities(self) -> Mapping[str, int]:
        return qualities_of(self.weapon.qualities)

    @property
    def melee(self) -> bool:
        return self.weapon.range == "engaged"


def rated(text: str) -> tuple[str, int]:
    """The letters and the ranks: "Slow-Firing 2" is ("slowfiring", 2). No number counts as 1."""
    found = _RATED.fullmatch(text.lower())
    return (re.sub("[^a-z]", "", found[1]), int(found[2] or 1)) if found else ("", 0)


@lru_cache(maxsize=1024)
def qualities_of(printed: tuple[str, ...]) -> Mapping[str, int]:
    return {_BY_LETTERS[letters]: n for letters, n in map(rated, printed) if letters in _BY_LETTERS and n}


def hands_for(weapon: Weapon) -> int:
    if weapon.hands is not None:
        return weapon.hands
    return {"brawl": 0, "ranged_heavy": 2, "melee_heavy": 2, "gunnery": 2}.get(weapon.skill, 1)


def arms_of(scene: Scene, who: Combatant) -> list[Arm]:
    """Their own weapons, those of the vehicle that they are in, and their bare hands."""
    own = who.profile.id
    arms = [Arm(weapon, own, who.uses.get(weapon.name, UNUSED)) for weapon in who.profile.weapons]
    if ride := ride_of(scene, own):
        vehicle = ride.vehicle
        arms += [Arm(weapon, vehicle.id, ride.uses.get(weapon.name, UNUSED), True) for weapon in vehicle.weapons]
    return [*arms, Arm(UNARMED, own, UNUSED)]


def after_firing(arm: Arm, round_now: int) -> Use:
    """The wear on a weapon once it has made an attack."""
    use = replace(arm.use, prepared=0)
    if shots := arm.qualities.get("limited_ammo"):
        use = replace(use, times=use.times + 1, empty=use.times + 1 >= shots)
    if wait := arm.qualities.get("slow_firing"):
        use = replace(use, ready=round_now + wait + 1)
    return use


def with_wear(weapons: Iterable[Weapon], uses: Mapping[str, Use]) -> tuple[Weapon, ...]:
    """As entries of a sheet, with the wear that outlasts an encounter. A Despair's empty weapon is loaded again."""
    worn = []
    for weapon in weapons:
        use = uses.get(weapon.name, UNUSED)
        worn.append(replace(weapon, fired=use.times, damaged=use.damaged))
    return tuple(worn)


def without_wear(weapons: Iterable[Weapon]) -> tuple[Weapon, ...]:
    return with_wear(weapons, {})


def wear_of(weapons: Iterable[Weapon]) -> dict[str, Use]:
    """By name, the wear that these entries of a sheet bring into play."""
    uses = {}
    for weapon in weapons:
        shots = qualities_of(weapon.qualities).get("limited_ammo", 0)
        fired = min(weapon.fired, shots)
        if fired or weapon.damaged:
            uses[weapon.name] = Use(times=fired, empty=0 < shots == fired, damaged=weapon.damaged)
    return uses


def at_hand(who: Combatant, arm: Arm) -> bool:
    return arm.mounted or arm.weapon.name in who.held or not hands_for(arm.weapon)


def arm_named(scene: Scene, who: Combatant, name: str) -> Arm:
    """With no name, the first at hand."""
    arms = arms_of(scene, who)
    for arm in arms:
        is_meant = arm.weapon.name.casefold() == name.casefold() if name else at_hand(who, arm)
        if is_meant:
            return arm
    known = [arm.weapon.name for arm in arms]
    raise Refusal("unknown_weapon", f"{the(who.profile):has} no weapon {name!r}. {suggest(name, known)}")


def viciousness(arm: Arm) -> list[Reason]:
    """What the weapon adds to any critical that it causes."""
    rank = arm.qualities.get("vicious", 0)
    return [Reason("vicious", 10 * rank, note="Vicious")] if rank else []

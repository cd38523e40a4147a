"""The table of critical injuries."""

from typing import NamedTuple

from tiltyard.events.narrative.sheets import Characteristic, Modifier
from tiltyard.events.narrative.standing import Condition, Effect, Injury, Severity


class Row(NamedTuple):
    up_to: int
    severity: Severity
    name: str
    does: str


# fmt: off
TABLE = (
    Row(5,   "easy",     "Grazed",           "one strain"),
    Row(10,  "easy",     "Slowed",           "only the side's last slot next turn"),
    Row(15,  "easy",     "Jolted",           "drops what is held"),
    Row(20,  "easy",     "Wrong-footed",     "no free maneuver next turn"),
    Row(25,  "easy",     "Unsteady",         "a setback on the next check"),
    Row(30,  "easy",     "Disheartened",     "a story point changes sides"),
    Row(35,  "easy",     "Reeling",          "staggered through the next turn"),
    Row(40,  "easy",     "Stung",            "+1 difficulty on the next check"),
    Row(45,  "average",  "Floored",          "prone, and one strain"),
    Row(50,  "average",  "Head wound",       "+1 difficulty on Intellect and Cunning until healed"),
    Row(55,  "average",  "Shaken",           "+1 difficulty on Presence and Willpower until healed"),
    Row(60,  "average",  "In agony",         "+1 difficulty on Brawn and Agility until healed"),
    Row(65,  "average",  "Dazed",            "disoriented until healed"),
    Row(70,  "average",  "Senses dulled",    "no boost dice until healed"),
    Row(75,  "average",  "Limping",          "no free maneuver until healed"),
    Row(80,  "average",  "Wide open",        "the attacker may attack again at once"),
    Row(85,  "average",  "Out of breath",    "cannot spend strain until healed"),
    Row(90,  "average",  "Badly hurt",       "+1 difficulty on all checks until healed"),
    Row(95,  "hard",     "Barely standing",  "two strain for each action until healed"),
    Row(100, "hard",     "Limb broken",      "+1 difficulty with one limb until healed"),
    Row(105, "hard",     "Limb lost",        "a setback on all checks until healed"),
    Row(110, "hard",     "Weakened",         "a characteristic is 1 lower until healed"),
    Row(115, "hard",     "Legs useless",     "immobilized until healed"),
    Row(120, "hard",     "Blind",            "two difficulty upgrades, three on Perception and Vigilance"),
    Row(125, "hard",     "Senseless",        "staggered until healed"),
    Row(130, "daunting", "Scarred for life", "a characteristic is 1 lower for good"),
    Row(140, "daunting", "Bleeding",         "one wound and one strain each turn until healed"),
    Row(150, "daunting", "Dying",            "dies after the next round unless healed"),
    Row(999, "fatal",    "Dead",             "dead"),
)
CHARACTERISTIC_BY_D10: tuple[Characteristic, ...] = (
    "brawn", "brawn", "brawn", "agility", "agility", "agility", "intellect", "cunning", "presence", "willpower",
)
# fmt: on
LOWERS_A_CHARACTERISTIC = ("Weakened", "Scarred for life")

_CONDITIONS: dict[str, Condition] = {
    "Dazed": "disoriented",
    "Senses dulled": "no_boost",
    "Limping": "no_free_maneuver",
    "Out of breath": "no_strain",
    "Barely standing": "strained_actions",
    "Legs useless": "immobilized",
    "Senseless": "staggered",
    "Bleeding": "bleeding",
}
_MODIFIERS = (
    Modifier(name="Head wound", difficulty=1, characteristics=("intellect", "cunning")),
    Modifier(name="Shaken", difficulty=1, characteristics=("presence", "willpower")),
    Modifier(name="In agony", difficulty=1, characteristics=("brawn", "agility")),
    Modifier(name="Badly hurt", difficulty=1),
    Modifier(name="Limb broken", difficulty=1, on="combat"),
    Modifier(name="Limb lost", setback=1),
    Modifier(name="Blind", upgrade_difficulty=2),
    Modifier(name="Blind", upgrade_difficulty=1, skills=("perception", "vigilance")),
)


def critical_at(roll: int) -> Row:
    return next(line for line in TABLE if roll <= line.up_to)


def lasting_effects(key: str, injury: Injury, round_now: int) -> dict[str, Effect]:
    """What stays with an injury until it is healed, from one encounter to the next."""
    name, rule = injury.name, "critical_effect"
    effects = [Effect(rule, modifier, until="healed") for modifier in _MODIFIERS if modifier.name == name]
    if name in _CONDITIONS:
        effects.append(Effect(rule, Modifier(name=name), _CONDITIONS[name], "healed"))
    elif name == "Weakened" and injury.characteristic:
        lowered = Modifier(name=name, characteristics=(injury.characteristic,))
        effects.append(Effect(rule, lowered, "weakened", "healed"))
    elif name == "Dying":
        effects.append(Effect(rule, Modifier(name=name), "dying", "round_end", round_now + 1))
    return {f"{key}:{n}": effect for n, effect in enumerate(effects, 1)}

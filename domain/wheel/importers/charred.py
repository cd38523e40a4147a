"""A character saved by Charred. The file holds points spent, so exponents are worked out as Charred shows them."""

import re
from typing import NamedTuple

from tiltyard.domain.engine.api import squashed
from tiltyard.domain.files.importing.draft import Draft, listing
from tiltyard.domain.files.importing.formats import Armory, Contents, entries_of
from tiltyard.domain.files.importing.node import Node, Unreadable
from tiltyard.domain.files.questions import UNKNOWN
from tiltyard.domain.wheel.character.ratings import STATS
from tiltyard.domain.wheel.character.skills import ROOTS
from tiltyard.domain.wheel.importers.figures import (
    average,
    mortal_wound,
    skill_key,
    tolerances_up_to,
    trains_two_weapons,
)

_GRAY_COST = 5
_STRIDES = {"dwarf": 6, "elf": 8, "roden": 8, "wolf": 11}
_HARD_LIFEPATHS = ("conscript", "squire", "knight", "bandit", "pirate", "militaryorder", "swordsinger")
_HARD_SETTINGS = ("professionalsoldier", "blacklegion", "dwarvenhost", "protector")
_HESITATION = {"cowardly": 1, "stoic": -1, "worldweary": -1, "feralelf": -1, "preternaturallycalm": -2}
_SKILL_BONUS = {
    "affinityforhorses": ("riding", 1),
    "commandingaura": ("command", 1),
    "hiding": ("stealthy", 1),
    "megalomaniac": ("conspicuous", 2),
}
_ROUNDS_UP = {"acute": {"perception"}, "handeyecoordination": {"perception", "agility"}}
"""The traits that round a skill's root up, where it has these stats."""
_APPLIED_TRAITS = (*_HESITATION, *_SKILL_BONUS, *_ROUNDS_UP, "lame", "sprinter", "missinghand", "sickly")
# An export leaves out the trait that a lifepath requires. These are the ones that change a figure: each by stock and
# lifepath, and with the time that the lifepath is walked for it to be required.
_REQUIRED_TRAITS = (
    ("man", "Urchin", 1, "sickly"),
    ("man", "Beggar", 1, "lame"),
    ("man", "Cripple (Lame)", 1, "lame"),
    ("man", "Ship's Chaplain", 1, "worldweary"),
    ("man", "Recluse Wizard", 2, "gifted"),
    ("man", "Arcane Devotee", 2, "gifted"),
    ("man", "Court Sorcerer", 2, "gifted"),
    ("man", "Crazy Witch", 2, "gifted"),
    ("man", "Itinerant Priest", 2, "faithful"),
    ("man", "Religious Acolyte", 2, "faithful"),
    ("man", "Court Priest", 2, "faithful"),
    ("man", "Cripple (Missing Limb)", 2, "lame"),
    ("elf", "Herald", 1, "stoic"),
    ("elf", "Bladesmith", 1, "acute"),
    ("elf", "Ranger", 2, "sprinter"),
    ("orc", "Sun Blotter", 1, "hiding"),
    ("orc", "The Rites", 2, "sprinter"),
    ("roden", "Snitch", 1, "cowardly"),
    ("roden", "Visionary", 1, "megalomaniac"),
    ("wolf", "Ghost Of The Wood", 1, "preternaturallycalm"),
)
_GEAR_WORDS = {
    "weapons": r"\barms\b|weapon|sword|blade|kni[fv]e|dagger|axe\b|mace|hammer|club|spear|lance|polearm|staff|whip",
    "armor": r"armou?r|mail|leather(?! apron)|gambeson|plate|helm|mask",
    "shield": r"shield|buckler",
}
_HEALTH = {"squalor": -1, "frail": -1, "severelywounded": -1, "tortured": -1, "athletic": 1, "happyplace": 1}
_STORY = ("lifepaths", "property", "relationships", "affiliations", "reputations")


class _Rating(NamedTuple):
    shade: str
    exponent: int

    def __str__(self) -> str:
        return f"{self.shade}{self.exponent}"


def read(root: Node) -> Contents | None:
    if any("lifepaths" in node and "stats" in node for node in root):
        return Contents(entries_of(root, _character))
    return None


def _character(node: Node, armory: Armory) -> Draft:
    draft = Draft(node.name)
    traits = _traits(node)
    stats = _stats(node, traits)
    draft.fields["stats"] = {name: str(rating) for name, rating in stats.items()}
    draft.fields["steel"] = steel = f"B{_steel(draft, node, stats, traits)}"
    draft.fields["health"] = health = str(_health(draft, node, stats, traits))
    draft.warn(f"Steel {steel} and Health {health} are not in the file. They are worked out as Charred does.")
    if shift := sum(_HESITATION.get(trait, 0) for trait in traits):
        draft.fields["hesitation"] = max(10 - stats["will"].exponent + shift, 0)
    draft.fields["stride"] = _STRIDES.get(node["stock"].word, 7) + ("sprinter" in traits) - ("lame" in traits)
    power, forte, is_troll = str(stats["power"]), str(stats["forte"]), node["stock"].word == "troll"
    mortal = mortal_wound(power, forte, round_up=is_troll)
    if is_troll or not mortal.startswith("B"):
        draft.fields["tolerances"] = tolerances_up_to(mortal, forte)
    _skills(draft, node, stats, traits)
    _gear(draft, node)
    draft.left_out("Traits", (trait.name for trait in node["traits"] if trait["name"].word not in _APPLIED_TRAITS))
    draft.left_out("Sections", (section for section in _STORY if node[section]))
    return draft


def _traits(node: Node) -> set[str]:
    """Those that were bought, those that a lifepath requires, and those that an orc's brutal life gave."""
    traits = {trait["name"].word for trait in node["traits"]}
    # A lifepath is its setting, its name, a die of fate and the trait that the die gave.
    lifepaths = [path.value for path in node["lifepaths"] if isinstance(path.value, list) and len(path.value) > 1]
    walked = [squashed(str(path[1])) for path in lifepaths]
    for stock, lifepath, times, trait in _REQUIRED_TRAITS:
        if node["stock"].word == stock and walked.count(squashed(lifepath)) >= times:
            traits.add(trait)
    brutal_traits = [path[3] for path in lifepaths if len(path) > 3]
    return traits | {squashed(str(trait)) for trait in brutal_traits if trait}


def _gear(draft: Draft, node: Node) -> None:
    """Gear is only words, so a weapon, armor or a shield among it is asked for."""
    items = [item["desc"].text for item in node["gear"]]
    if any(items):
        draft.fields["notes"] = f"Gear: {listing(items)}"[:2000]
    for field, words in _GEAR_WORDS.items():
        if named := listing(item for item in items if re.search(words, item, re.IGNORECASE)):
            draft.fields[field] = [UNKNOWN] if field == "weapons" else UNKNOWN
            draft.warn(f"The file has no figures for this gear, so they are asked for: {named}.")


def _stats(node: Node, traits: set[str]) -> dict[str, _Rating]:
    stats = {}
    for stat in node["stats"]:
        name, shade = stat["name"].word, stat["shade"].text.upper() or "B"
        points = sum(stat.points(pool) for pool in ("mentalPoints", "physicalPoints", "eitherPoints"))
        if shade not in ("B", "G"):
            raise Unreadable(f"The shade of {name} is {shade[:20]!r}, and not B or G.")
        if shade == "G":
            points -= _GRAY_COST
        if name == "agility" and "missinghand" in traits:
            points -= 1
        stats[name] = _Rating(shade, points)
    if missing := listing(name for name in STATS if name not in stats or not 1 <= stats[name].exponent <= 99):
        raise Unreadable(f"No points are spent on: {missing}.")
    return {name: stats[name] for name in STATS}


def _steel(draft: Draft, node: Node, stats: dict[str, _Rating], traits: set[str]) -> int:
    will = stats["will"].exponent
    lifepaths = [[part.word for part in path][:2] for path in node["lifepaths"]]
    hardened = any(path[-1] in _HARD_LIFEPATHS or path[0].startswith(_HARD_SETTINGS) for path in lifepaths if path)
    worth = {
        "severelywounded": 1 if hardened else -1,
        "murdered": 1,
        "tortured": (will > 4) - (will < 4),
        "sheltered": -1,
        "competitive": 1,
        "givenbirth": 1,
    }
    steel = 3 + hardened + bool(traits & {"gifted", "faithful"}) + (will > 5) + (will > 7)
    steel += (stats["perception"].exponent >= 6) + (stats["forte"].exponent >= 6)
    return max(steel + _answers(draft, node["attr_mod_questions.Steel"], worth), 1)


def _health(draft: Draft, node: Node, stats: dict[str, _Rating], traits: set[str]) -> _Rating:
    shade, health = _mean([stats["will"], stats["forte"]])
    health += (node["stock"].word in ("dwarf", "elf", "orc")) - ("sickly" in traits)
    return _Rating(shade, max(health + _answers(draft, node["attr_mod_questions.Health"], _HEALTH), 1))


def _answers(draft: Draft, questions: Node, worth: dict[str, int]) -> int:
    """What the questions answered with a yes come to. Each is known by a word in it."""
    total = 0
    for question in (each["question"] for each in questions if each["answer"].flag):
        if topic := next((topic for topic in worth if topic in question.word), ""):
            total += worth[topic]
        else:
            draft.left_out("A question", [question.text], "as its worth is unknown")
    return total


def _skills(draft: Draft, node: Node, stats: dict[str, _Rating], traits: set[str]) -> None:
    skills, unknown = {}, []
    for skill in (*node["skills.lifepath"], *node["skills.general"]):
        key = skill_key(skill.name)
        points = skill.points("lifepathPoints") + skill.points("generalPoints")
        if not points:
            continue
        if roots := ("perception",) if key.endswith("_wise") else ROOTS.get(key):
            rounds_up = any(trait in traits and needed.issubset(roots) for trait, needed in _ROUNDS_UP.items())
            root = _mean([stats[name] for name in roots])
            bonus = sum(dice for trait, (skill_of, dice) in _SKILL_BONUS.items() if trait in traits and skill_of == key)
            skills[key] = f"{root.shade}{(root.exponent + rounds_up) // 2 + points - 1 + bonus}"
        elif trains_two_weapons(key):
            draft.fields["two_weapons"] = True
        else:
            unknown.append(skill.name)
    draft.fields["skills"] = skills
    draft.left_out("Skills", unknown, "as their roots are not in the file")


def _mean(roots: list[_Rating]) -> _Rating:
    return _Rating(*average([str(root) for root in roots]))

"""A character or NPC of Foundry's Burning Wheel system."""

import re
from collections.abc import Iterable

from tiltyard.domain.engine.api import Document, squashed
from tiltyard.domain.files.importing.draft import Draft
from tiltyard.domain.files.importing.formats import Armory, Contents
from tiltyard.domain.files.importing.foundry import Figures, actors, items_of, system_of, warn_of_other_items
from tiltyard.domain.files.importing.node import Node, Unreadable
from tiltyard.domain.files.questions import UNKNOWN, doubted, one_of
from tiltyard.domain.wheel.character.ratings import SEVERITIES, STATS
from tiltyard.domain.wheel.importers.figures import (
    RATING,
    average,
    mortal_wound,
    skill_key,
    tolerances_up_to,
    trains_two_weapons,
)

_PLACES = {
    "head": "Helm",
    "torso": "Torso",
    "right_arm": "RightArm",
    "left_arm": "LeftArm",
    "right_leg": "RightLeg",
    "left_leg": "LeftLeg",
}
_ATTACK_FIGURES = ("power", "add", "va", "speed", "length")
_MAX_WOUNDS = 20


def read(root: Node) -> Contents | None:
    return actors(root, "forte", _actor)


def _actor(actor: Node, armory: Armory) -> Draft:
    draft = Draft(actor.name, foe=actor["type"].word == "npc")
    system = system_of(actor)
    figures = Figures(actor)
    stats: dict[str, str] = {name: _figure(figures, name) for name in STATS}
    draft.fields["steel"] = _figure(figures, "steel") if system["steel.exp"].number(0) else UNKNOWN
    if system["health.exp"].number(0):
        draft.fields["health"] = _figure(figures, "health")
    if system["stride"].number(0):
        draft.fields["stride"] = figures.number("stride")
    if draft.foe:
        _npc_body(draft, system)
    else:
        _character_body(draft, system, stats)
    draft.fields["stats"] = stats | {name: doubted(stats[name]) for name in STATS if f"{name}.exp" in figures.unsure}
    draft.doubt(*(name for name in ("steel", "stride") if figures.unsure & {name, f"{name}.exp"}))
    draft.fields["artha"] = {
        kind: points for kind in ("fate", "persona", "deeds") if (points := system[kind].number(0))
    }
    _skills(draft, actor)
    _weapons(draft, actor)
    _armor(draft, actor)
    marks = ("willTax", "forteTax", "ptgs.shrugging", "ptgs.gritting", "settings.ignoreSuperficialWounds")
    draft.left_out("Settings", (mark for mark in marks if system[mark].word not in ("", "0", "false")))
    draft.left_out(
        "Attributes", (name for name in ("circles", "resources", "custom1", "custom2") if system[name]["exp"].number(0))
    )
    warn_of_other_items(draft, actor, "skill", "meleeweapon", "armor")
    figures.warn_of_unused_effects(draft)
    return draft


def _figure(figures: Figures, name: str) -> str:
    """A stat or an attribute, with its active effects."""
    rating = f"{_shade(figures.system[name]['shade'])}{figures.number(f'{name}.exp')}"
    if not re.fullmatch(RATING, rating):
        raise Unreadable(f"{name}: {rating[:40]!r} is not written like 'B4' or 'G5'.")
    return rating


def _rating(node: Node) -> str:
    return f"{_shade(node['shade'])}{node['exp'].number()}"


def _shade(node: Node) -> str:
    return node.text.upper() or "B"


def _character_body(draft: Draft, system: Node, stats: dict[str, str]) -> None:
    boxes = [system[f"ptgs.wound{number}"] for number in range(1, 17)]
    marked = [box["threshold"].word for box in boxes]
    rounds_up = system["settings.roundUpMortalWound"].flag
    mortal = mortal_wound(stats["power"], stats["forte"], rounds_up)
    if all(severity in marked for severity in SEVERITIES):
        draft.fields["tolerances"] = _marked_tolerances([marked.index(name) + 1 for name in SEVERITIES], mortal)
    elif rounds_up or not mortal.startswith("B"):
        draft.fields["tolerances"] = tolerances_up_to(mortal, stats["forte"])
    taken = [(severity, box["amount"].number(0)) for severity, box in zip(marked, boxes, strict=True)]
    _wounds(draft, [(severity, count) for severity, count in taken if severity in SEVERITIES])
    draft.left_out("Wounds", ("bruises" for severity, count in taken if count and severity not in SEVERITIES))
    if system["settings.roundUpReflexes"].flag:
        shade, exponent = average([stats[name] for name in ("perception", "agility", "speed")], round_up=True)
        draft.fields["reflexes"] = f"{shade}{exponent}"


def _marked_tolerances(marks: list[int], mortal: str) -> list[str]:
    """The track has no shades. Below a Mortal Wound that is not black, each mark may be in either."""
    shade = mortal[0]
    if shade == "B":
        return [f"B{mark}" for mark in marks]
    return [*(one_of(f"B{mark}", f"{shade}{mark}") for mark in marks[:-1]), mortal]


def _npc_body(draft: Draft, system: Node) -> None:
    track = system["ptgs"]
    if system["reflexes"].number(0):
        draft.fields["reflexes"] = f"{_shade(system['reflexesShade'])}{system['reflexes'].number()}"
    if system["hesitation"]:
        draft.fields["hesitation"] = system["hesitation"].number()
    draft.fields["tolerances"] = [
        f"{_shade(track[f'{name[:2]}Shade'] or track['woundShade'])}{track[f'{name[:2]}Thresh'].number()}"
        for name in SEVERITIES
    ]
    _wounds(draft, [(name, track[f"{name[:2]}Taken"].number(0)) for name in SEVERITIES])


def _wounds(draft: Draft, taken: list[tuple[str, int]]) -> None:
    if any(not 0 <= count <= _MAX_WOUNDS for _, count in taken):
        raise Unreadable(f"A count of wounds is not between 0 and {_MAX_WOUNDS}.")
    draft.fields["wounds"] = wounds = [severity for severity, count in taken for _ in range(count)]
    if wounds:
        draft.warn(f"Starts with wounds, as in the file: {', '.join(wounds)}.")


def _skills(draft: Draft, actor: Node) -> None:
    skills: dict[str, str] = {}
    unopened, training = [], []
    for item in items_of(actor, "skill"):
        skill, key = system_of(item), skill_key(item.name)
        if skill["learning"].flag or not (skill["training"].flag or skill["exp"].number(0)):
            unopened.append(item.name)
        elif trains_two_weapons(key):
            draft.fields["two_weapons"] = True
        elif skill["training"].flag:
            training.append(item.name)
        elif skills.setdefault(key, _rating(skill)) != _rating(skill):
            skills[key] = one_of(skills[key], _rating(skill))
    draft.fields["skills"] = skills
    draft.left_out("Skills", unopened, "as they are not open yet")
    draft.left_out("Training", training)


def _weapons(draft: Draft, actor: Node) -> None:
    skills = {item["_id"].text: skill_key(item.name) for item in items_of(actor, "skill") if item["_id"]}
    weapons: list[Document] = []
    # Every actor has a bare fist from the start, and the first weapon is the one in hand.
    for item in sorted(items_of(actor, "meleeweapon"), key=lambda item: item["name"].word == "barefist"):
        weapon = system_of(item)
        skill = skills.get(weapon["skillId"].text)
        if not skill:
            skill = _skill_in_name(item.name, skills.values())
            if skill != UNKNOWN:
                draft.warn(f"{item.name} names no skill in the file, and is given {skill}.")
        attacks = weapon["attacks"].values()
        if not attacks:
            weapons.append({"name": item.name, "skill": skill, **dict.fromkeys(_ATTACK_FIGURES, UNKNOWN)})
        for number, attack in enumerate(attacks, 1):
            entry: Document = {
                "name": item.name if number == 1 else f"{item.name} ({attack['attackName'].text or number})",
                "skill": skill,
                "power": attack["power"].text or UNKNOWN,
                "add": attack["add"].text or UNKNOWN,
                "va": attack["vsArmor"].text or 0,
                "speed": attack["weaponSpeed"].text or UNKNOWN,
                "length": attack["weaponLength"].text or UNKNOWN,
            }
            if weapon["handedness"].word == "two":
                entry["hands"] = 2
            weapons.append(entry | _shade_unless_black(weapon))
        if weapon["quality"].word in ("poor", "superior"):
            draft.warn(f"The {weapon['quality'].word} quality of {item.name} is left out.")
    draft.fields["weapons"] = _told_apart(draft, weapons)


def _skill_in_name(weapon: str, skills: Iterable[str]) -> str:
    """The one skill that a weapon's name holds, as Longsword holds sword. Otherwise it is asked for."""
    name = skill_key(weapon)
    if name == "bare_fist":
        return "brawling"
    named = [skill for skill in skills if skill and skill in name]
    return named[0] if len(named) == 1 else UNKNOWN


def _shade_unless_black(item: Node) -> Document:
    shade = _shade(item["shade"])
    return {} if shade == "B" else {"shade": shade}


def _told_apart(draft: Draft, weapons: list[Document]) -> list[Document]:
    """A script picks a weapon by its name."""
    namesakes: dict[str, list[Document]] = {}
    for weapon in weapons:
        namesakes.setdefault(squashed(str(weapon["name"])), []).append(weapon)
    for first, *others in namesakes.values():
        for number, weapon in enumerate((other for other in others if other != first), 2):
            weapon["name"] = f"{weapon['name']} {number}"
            draft.warn(f"Two weapons are called {first['name']}, so one is {weapon['name']}.")
    return weapons


def _armor(draft: Draft, actor: Node) -> None:
    suit: dict[str, Document] = {}
    for item in sorted(items_of(actor, "armor"), key=lambda item: -system_of(item)["dice"].number(0)):
        armor = system_of(item)
        if not armor["equipped"].flag:
            draft.left_out("Armor", [item.name], "as it is not worn")
            continue
        piece: Document = {"name": item.name, "dice": armor["dice"].number()}
        if armor["quality"].word in ("poor", "superior"):
            piece["quality"] = armor["quality"].word
        piece |= _shade_unless_black(armor)
        for place, part in _PLACES.items():
            if armor[f"has{part}"].flag and place in suit:
                draft.warn(f"{item.name} is left out on the {place}, which {suit[place]['name']} covers.")
            elif armor[f"has{part}"].flag:
                lost = armor[f"damage{part}"].number(0)
                suit[place] = {**piece, "lost": lost} if lost else dict(piece)
        if armor["hasShield"].flag:
            draft.fields.setdefault("shield", max(armor["dice"].number() - armor["damageShield"].number(0), 0))
        if any(key.endswith("Penalty") and value.word not in ("", "0", "none") for key, value in armor.pairs()):
            draft.warn(f"The penalties for wearing {item.name} are left out.")
    draft.fields["armor"] = suit

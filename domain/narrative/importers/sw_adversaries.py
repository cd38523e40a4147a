"""The adversary and weapon lists of SW Adversaries."""

from tiltyard.domain.engine.api import squashed
from tiltyard.domain.files.importing.cells import items_in
from tiltyard.domain.files.importing.draft import Draft
from tiltyard.domain.files.importing.formats import Armory, Contents, entries_of
from tiltyard.domain.files.importing.node import Node
from tiltyard.domain.files.questions import UNKNOWN
from tiltyard.domain.narrative.importers.draft import ListedWeapon, NarrativeDraft, from_brawn


def read(root: Node) -> Contents | None:
    if any("characteristics" in node and "derived" in node for node in root):
        has_prose = any(node["description"] or node["tags"] for node in root)
        warnings = ["Descriptions and tags are left out."] if has_prose else []
        return Contents(entries_of(root, _adversary), warnings=warnings)
    if any("name" in node and "skill" in node and "range" in node for node in root):
        return Contents(weapons={squashed(node.name): _weapon(node) for node in root})
    return None


def _adversary(node: Node, armory: Armory) -> Draft:
    tier = node["type"].word
    if tier in ("minion", "rival", "nemesis"):
        draft = NarrativeDraft(node.name, tier)
    else:
        draft = NarrativeDraft(node.name, _likely_tier(node))
        draft.warn(f"The file gives no known type. By its strain threshold and skills it is taken as a {draft.tier}.")
    draft.stat_block(node)
    if node["skills"].is_table:
        for skill, rank in node["skills"].pairs():
            draft.skill(skill, rank.number(0))
    else:
        for listed_skill in node["skills"]:
            draft.skill(listed_skill.name, UNKNOWN)
    for weapon in node["weapons"]:
        if weapon.is_table:
            draft.weapon(_weapon(weapon))
        else:
            draft.listed_weapon(weapon.text, armory, "Or import it again, together with weapons.json.")
    for item in items_in(node["gear"].text) or (item.name for item in node["gear"]):
        draft.carry(item)
    if node["notes"].text:
        draft.notes.append(node["notes"].text)
    return draft


def _likely_tier(node: Node) -> str:
    if node["derived.strain"]:
        return "nemesis"
    has_unranked_skills = node["skills"] and not node["skills"].is_table
    return "minion" if has_unranked_skills else "rival"


def _weapon(node: Node) -> ListedWeapon:
    added = node["plus-damage"]
    return ListedWeapon(
        name=node.name,
        skill=node["skill"].text,
        damage=from_brawn(added.text) if added else node["damage"].text,
        critical=node["critical"].text,
        range=node["range"].text,
        qualities=tuple(quality.name for quality in node["qualities"]),
        notes=node["notes"].text,
    )

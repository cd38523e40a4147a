"""A book of GenesysRef, of which the adversaries are read."""

import re

from tiltyard.domain.engine.api import key_of
from tiltyard.domain.files.importing.draft import Draft, listing
from tiltyard.domain.files.importing.formats import Contents, entries_of
from tiltyard.domain.files.importing.node import Node
from tiltyard.domain.files.questions import UNKNOWN
from tiltyard.domain.narrative.importers.draft import ListedWeapon, NarrativeDraft, rated, tier_of
from tiltyard.domain.narrative.importers.skills import usual_characteristic

_LINK = re.compile(r"\{@\w+ ([^{}|]*+)[^{}]*+\}")


def read(root: Node) -> Contents | None:
    if not isinstance(root["adversary"].value, list):
        return None
    book = {key_of(skill.name): skill["characteristic"].word for skill in root["skill"]}
    others = listing(key for key, part in root.pairs() if isinstance(part.value, list) and part and key != "adversary")
    also = f", as are the lists: {others}" if others else ""
    left_out = f"Descriptions, motivations, power levels and tags are left out{also}."
    return Contents(entries_of(root["adversary"], lambda node, _: _adversary(node, book)), warnings=[left_out])


def _adversary(node: Node, book: dict[str, str]) -> Draft:
    draft = NarrativeDraft(node.name, tier_of(node["type"]))
    draft.stat_block(node)
    for skill in node["skills"]:
        # An adversary's own entry is sometimes wrong, so the book's list of skills comes first.
        key, stated = key_of(skill.name), skill["characteristic"].word
        characteristic = book.get(key) or usual_characteristic(key) or stated
        if stated and stated != characteristic:
            draft.warn(f"The file has {skill.name} on {stated}. The skill's own {characteristic} is used.")
        has_rank = skill["ranks"] and draft.tier != "minion"
        draft.skill(skill.name, skill["ranks"].number() if has_rank else UNKNOWN, characteristic)
    for weapon in node["weapons"]:
        draft.skill_key(weapon["skill"].name, book.get(key_of(weapon["skill"].name), ""))
        draft.weapon(
            ListedWeapon(
                name=weapon.name,
                skill=weapon["skill"].name,
                damage=weapon["damage"].text,
                critical=weapon["critical"].text,
                range=weapon["range"].text,
                qualities=tuple(rated(quality.name, quality["ranks"]) for quality in weapon["qualities"]),
                notes=_LINK.sub(r"\1", weapon["details"].text),
            )
        )
    for item in node["gear"]:
        draft.carry(_LINK.sub(r"\1", item.name))
    draft.left_out("Spells", (spell.name for spell in node["spells.spells"]))
    return draft

"""An actor of Foundry's StarWarsFFG system."""

import re
from collections import Counter

from tiltyard.domain.files.importing.draft import Draft, listing
from tiltyard.domain.files.importing.formats import Armory, Contents
from tiltyard.domain.files.importing.foundry import Figures, actors, items_of, system_of, warn_of_other_items
from tiltyard.domain.files.importing.node import Node
from tiltyard.domain.files.questions import UNKNOWN, doubted
from tiltyard.domain.narrative.character.skills import CHARACTERISTICS
from tiltyard.domain.narrative.importers.draft import ListedWeapon, NarrativeDraft, rated, tier_of

_TAG = re.compile(r"<[^<>]*+>")


def read(root: Node) -> Contents | None:
    return actors(root, "characteristics.Brawn.value", _actor)


def _actor(actor: Node, armory: Armory) -> Draft:
    draft = NarrativeDraft(actor.name, tier_of(actor["type"]))
    figures = Figures(actor)
    characteristics: dict[str, int] = {key: figures.number(f"characteristics.{key}.value") for key in CHARACTERISTICS}
    draft.fields["characteristics"] = {key: value or UNKNOWN for key, value in characteristics.items()}
    draft.fields["soak"] = figures.number("stats.soak.value")
    if draft.tier == "minion":
        draft.fields |= {
            "count": figures.number("quantity.max"),
            "wound_threshold": figures.number("unit_wounds.value"),
        }
    else:
        draft.fields["wound_threshold"] = figures.number("stats.wounds.max")
    if draft.tier in ("character", "nemesis"):
        draft.fields["strain_threshold"] = figures.number("stats.strain.max", 0) or UNKNOWN
    draft.harm(figures.number("stats.wounds.value", 0), figures.number("stats.strain.value", 0))
    draft.defense(figures.number("stats.defence.melee", 0), figures.number("stats.defence.ranged", 0))
    for name, skill in figures.system["skills"].pairs():
        rank = figures.number(f"skills.{name}.rank", 0)
        if draft.tier == "minion" and skill["groupskill"].flag:
            draft.skill(name, 0, skill["characteristic"].word)
        elif draft.tier != "minion" and rank:
            draft.skill(name, rank, skill["characteristic"].word)
    for weapon in sorted(items_of(actor, "weapon"), key=lambda item: not system_of(item)["equippable.equipped"].flag):
        _weapon(draft, weapon, characteristics)
    _talents(draft, actor)
    for item in items_of(actor, "armor", "gear"):
        draft.carry(item.name)
    draft.criticals = [{"roll": _roll_of(injury)} for injury in items_of(actor, "criticalinjury")]
    used = ("weapon", "armor", "gear", "talent", "ability", "specialization", "criticalinjury")
    warn_of_other_items(draft, actor, *used)
    figures.warn_of_unused_effects(draft)
    for path in figures.unsure:
        draft.doubt_what_is_named(path)
    # Before the system used active effects, it added these when the sheet was drawn, and saved the sum only at times.
    for item in actor["items"]:
        if not item["effects"] and (changed := _figures_changed_by(item)):
            draft.warn(f"The file may not count {item.name[:80]} in, so these are asked for: {listing(changed)}.")
            for figure in changed:
                draft.doubt_what_is_named(figure)
    return draft


def _roll_of(injury: Node) -> int | str:
    """The lowest total that gives this injury."""
    return system_of(injury)["min"].number(0) or UNKNOWN


def _figures_changed_by(item: Node) -> list[str]:
    details = system_of(item)
    if details["equippable.equipped"] and not details["equippable.equipped"].flag:
        return []
    kinds = ("characteristic", "stat", "skillrank")
    changed = [each["mod"].text for each in details["attributes"].values() if each["modtype"].word in kinds]
    if item["type"].word == "armor" and details["equippable.equipped"].flag:
        changed += ["soak", *(["defense"] if details["defence.value"].number(0) else [])]
    return changed


def _talents(draft: NarrativeDraft, actor: Node) -> None:
    ranks: Counter[str] = Counter()
    for tree in items_of(actor, "specialization"):
        for talent in system_of(tree)["talents"].values():
            if talent["islearned"].flag:
                ranks[talent.name] += talent["isRanked"].flag
    for talent in items_of(actor, "talent", "ability"):
        stated = system_of(talent)["ranks"]
        ranks[talent.name] += stated["current"].number(1) if stated["ranked"].flag else 0
    for name, rank in ranks.items():
        draft.talent(name, rank)


def _bonus(holder: Node, stat: str) -> int:
    attributes = holder["attributes"].values()
    return sum(
        one["value"].number(0) for one in attributes if (one["modtype"].word, one["mod"].word) == ("weaponstat", stat)
    )


def _modified(modifiers: list[Node], stat: str) -> int:
    return sum(_bonus(modifier, stat) * modifier["rank"].number(1) for modifier in map(system_of, modifiers))


def _changes(attachment: Node, stat: str) -> bool:
    return bool(_bonus(attachment, stat) or _modified(list(attachment["itemmodifier"]), stat))


def _weapon(draft: NarrativeDraft, item: Node, characteristics: dict[str, int]) -> None:
    weapon = system_of(item)
    modifiers = list(weapon["itemmodifier"])
    damage = weapon["damage.value"].number(0) + _bonus(weapon, "damage") + _modified(modifiers, "damage")
    critical = weapon["crit.value"].text
    if critical and (shift := _modified(modifiers, "critical")):
        critical = str(max(weapon["crit.value"].number() + shift, 1))
    # The system's own importer names a quality "Pierce Quality". One typed by hand is in `special`.
    qualities = [rated(each.name.removesuffix(" Quality"), system_of(each)["rank"]) for each in modifiers]
    entry = draft.weapon(
        ListedWeapon(
            name=item.name,
            skill=weapon["skill.value"].text,
            damage=draft.damage(item.name, damage, weapon["characteristic.value"].word, characteristics),
            critical=critical,
            range=UNKNOWN if _modified(modifiers, "range") else weapon["range.value"].text,
            qualities=tuple(qualities or map(str.strip, _TAG.sub("", weapon["special.value"].text).split(","))),
        ),
        equipped=weapon["equippable.equipped"].flag,
    )
    for stat in ("damage", "critical"):
        if any(_changes(system_of(attachment), stat) for attachment in weapon["itemattachment"]):
            entry[stat] = doubted(entry.get(stat))
    draft.left_out(f"Attachments of {item.name}", (attachment.name for attachment in weapon["itemattachment"]))

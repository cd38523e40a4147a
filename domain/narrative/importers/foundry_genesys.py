"""An actor of Foundry's Genesys system."""

from tiltyard.domain.files.importing.draft import Draft
from tiltyard.domain.files.importing.formats import Armory, Contents
from tiltyard.domain.files.importing.foundry import Figures, actors, items_of, system_of, warn_of_other_items
from tiltyard.domain.files.importing.node import Node
from tiltyard.domain.files.questions import UNKNOWN
from tiltyard.domain.narrative.character.skills import CHARACTERISTICS
from tiltyard.domain.narrative.importers.draft import ListedWeapon, NarrativeDraft, rated, tier_of

_GEAR = ("armor", "gear", "consumable", "container")
_MAX_DEFENSE = 4


def read(root: Node) -> Contents | None:
    has_characteristics = any(system_of(actor)["characteristics"] for actor in root)
    return actors(root, "wounds", _actor) if has_characteristics else None


def _actor(actor: Node, armory: Armory) -> Draft:
    draft = NarrativeDraft(actor.name, tier_of(actor["type"]))
    weapons = items_of(actor, "weapon")
    # Tables give a shield's qualities by an effect. Here the qualities work by themselves, and would count twice.
    figures = Figures(actor, {weapon["_id"].text for weapon in weapons if _is_shield(weapon)} - {""})
    characteristics: dict[str, int] = {key: figures.number(f"characteristics.{key}") for key in CHARACTERISTICS}
    draft.fields["characteristics"] = characteristics
    _thresholds(draft, figures)
    soak, armor = figures.number("soak", 0), 0
    if draft.tier == "character":
        # A character's own soak and defense are bonuses. An adversary's are totals.
        worn = [system_of(item) for item in items_of(actor, "armor") if system_of(item)["state"].word == "equipped"]
        soak += characteristics["brawn"] + sum(item["soak"].number(0) for item in worn)
        armor = sum(item["defense"].number(0) for item in worn)
    draft.fields["soak"] = soak
    draft.defense_may_count_weapons = draft.tier != "character"
    draft.defense(*(min(figures.number(f"defense.{kind}", 0) + armor, _MAX_DEFENSE) for kind in ("melee", "ranged")))
    for skill in items_of(actor, "skill"):
        if (rank := system_of(skill)["rank"].number(0)) or draft.tier == "minion":
            draft.skill(skill.name, rank, system_of(skill)["characteristic"].word)
    for weapon in sorted(weapons, key=lambda weapon: system_of(weapon)["state"].word != "equipped"):
        _weapon(draft, weapon, characteristics)
    for talent in items_of(actor, "talent", "ability"):
        details = system_of(talent)
        has_rank = details["ranked"].flag or talent["name"].word in draft.ranks
        draft.talent(talent.name, details["rank"].number(1) if has_rank else 0)
    for item in items_of(actor, *_GEAR):
        draft.carry(item.name)
    draft.left_out("Super-characteristics", (each.text for each in figures.system["superCharacteristics"]))
    draft.criticals = [{"roll": UNKNOWN} for _ in items_of(actor, "injury")]
    warn_of_other_items(draft, actor, "skill", "weapon", "talent", "ability", "injury", *_GEAR)
    for path in figures.unsure:
        draft.doubt_what_is_named(path)
    figures.warn_of_unused_effects(draft)
    return draft


def _thresholds(draft: NarrativeDraft, figures: Figures) -> None:
    if draft.tier == "minion":
        draft.fields |= {"count": figures.number("groupSize"), "wound_threshold": figures.number("wounds.threshold")}
    else:
        draft.fields["wound_threshold"] = figures.number("wounds.max")
    if draft.tier in ("character", "nemesis"):
        draft.fields["strain_threshold"] = figures.number("strain.max", 0) or UNKNOWN
    draft.harm(figures.number("wounds.value", 0), figures.number("strain.value", 0))


def _is_shield(weapon: Node) -> bool:
    return any(quality["name"].word in ("defensive", "deflection") for quality in system_of(weapon)["qualities"])


def _weapon(draft: NarrativeDraft, item: Node, characteristics: dict[str, int]) -> None:
    weapon = system_of(item)
    if weapon["state"].word == "dropped":
        draft.left_out("Weapon", [item.name], "as it was dropped")
        return
    skills = [skill.text for skill in weapon["skills"]]
    if len(skills) > 1:
        draft.warn(f"{item.name} lists {len(skills)} skills, and uses the first: {skills[0]}.")
    if weapon["damage"].word not in ("", "undamaged"):
        draft.warn(f"{item.name} is damaged ({weapon['damage'].text}), which is left out.")
    draft.weapon(
        ListedWeapon(
            name=item.name,
            skill=skills[0] if skills else "",
            damage=draft.damage(
                item.name, weapon["baseDamage"].number(0), weapon["damageCharacteristic"].word, characteristics
            ),
            critical=weapon["critical"].text,
            range=weapon["range"].text,
            qualities=tuple(
                rated(quality.name, quality["rating"]) if quality["isRated"].flag else quality.name
                for quality in weapon["qualities"]
            ),
        ),
        equipped=weapon["state"].word == "equipped",
    )

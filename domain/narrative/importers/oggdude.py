"""The characters, adversaries and `Weapons.xml` of OggDude's generator. Its files name most things by key alone."""

from collections import Counter

from tiltyard.domain.engine.api import squashed
from tiltyard.domain.files.importing.draft import Draft, listing
from tiltyard.domain.files.importing.formats import Armory, Contents, Entry
from tiltyard.domain.files.importing.node import Node, Unreadable
from tiltyard.domain.files.questions import UNKNOWN, doubted
from tiltyard.domain.narrative.character.skills import CHARACTERISTICS
from tiltyard.domain.narrative.importers.draft import ListedWeapon, NarrativeDraft, from_brawn, rated, tier_of

_CHARACTERISTICS = dict(zip(("br", "ag", "int", "cun", "wil", "pr"), CHARACTERISTICS, strict=True))
_SKILLS = {
    "astro": "astrogation",
    "athl": "athletics",
    "coerc": "coercion",
    "comp": "computers",
    "coord": "coordination",
    "core": "knowledge_core_worlds",
    "decep": "deception",
    "disc": "discipline",
    "edu": "knowledge_education",
    "gunn": "gunnery",
    "lead": "leadership",
    "lore": "knowledge_lore",
    "ltsaber": "lightsaber",
    "mech": "mechanics",
    "med": "medicine",
    "neg": "negotiation",
    "out": "knowledge_outer_rim",
    "perc": "perception",
    "pilotpl": "piloting_planetary",
    "pilotsp": "piloting_space",
    "ranghvy": "ranged_heavy",
    "ranglt": "ranged_light",
    "resil": "resilience",
    "skul": "skulduggery",
    "steal": "stealth",
    "surv": "survival",
    "sw": "streetwise",
    "und": "knowledge_underworld",
    "vigil": "vigilance",
    "warf": "knowledge_warfare",
    "xen": "knowledge_xenology",
}
_TALENTS = {"ADV": "Adversary", "DURA": "Durable"}
_THRESHOLDS = {"soak": "SoakValue", "wound_threshold": "WoundThreshold", "strain_threshold": "StrainThreshold"}
_STORY = ("Species", "Career", "Motivations", "Obligations", "Duties", "Morality", "Story", "Experience", "Credits")
_UNUSED = ("ForcePowers", "ForceAbilities", "SigAbilities", "Vehicles", "Schematics", "Rewards", "Portrait")


def read(root: Node) -> Contents | None:
    if root["Character.Characteristics"]:
        character = root["Character"]
        name = character["Description.CharName"].text or character["Name"].text
        return Contents([Entry(name, lambda armory: _sheet(character, name, "character", armory))])
    if root["Adversary.Characteristics"]:
        foe = root["Adversary"]
        return Contents([Entry(foe.name, lambda armory: _sheet(foe, foe.name, tier_of(foe["Type"]), armory))])
    if weapons := list(root["Weapons.Weapon"]):
        listed = {squashed(node[by].text): _weapon(node) for by in ("Name", "Key") for node in weapons}
        return Contents(weapons=listed)
    return None


def _sheet(node: Node, name: str, tier: str, armory: Armory) -> Draft:
    draft = NarrativeDraft(name, tier)
    stated = {each["Key"].word: _total(each["Rank"]) for each in node["Characteristics.CharCharacteristic"]}
    if missing := [characteristic for key, characteristic in _CHARACTERISTICS.items() if key not in stated]:
        raise Unreadable(f"Characteristics are missing: {listing(missing)}.")
    draft.fields["characteristics"] = {characteristic: stated[key] for key, characteristic in _CHARACTERISTICS.items()}
    attributes = node["Attributes"]
    draft.fields |= {field: _total(attributes[tag]) or UNKNOWN for field, tag in _THRESHOLDS.items()}
    if tier in ("minion", "rival"):
        draft.fields.pop("strain_threshold", None)
    draft.defense(_total(attributes["DefenseMelee"]), _total(attributes["DefenseRanged"]))
    for skill in node["Skills.CharSkill"]:
        # A minion's file lists its group skills alone, with no ranks.
        if (rank := _total(skill["Rank"])) or tier == "minion":
            draft.skill(_skill(skill["Key"]), rank, _CHARACTERISTICS.get(skill["CharKeyOverride"].word, ""))
    _talents(draft, node)
    _equipment(draft, node, armory)
    draft.left_out("Companions", (foe.name or "one with no name" for foe in node["NPCs.Adversary"]))
    draft.left_out("Sections", (section for section in (*_STORY, *_UNUSED) if node[section]))
    return draft


def _total(node: Node) -> int:
    return sum(part.number(0) for tag, part in node.pairs() if tag.lower().endswith("ranks"))


def _skill(key: Node) -> str:
    return _SKILLS.get(key.word, key.text.lower())


def _talents(draft: NarrativeDraft, node: Node) -> None:
    ranks: Counter[str] = Counter()
    for tree in node["Specializations.CharSpecialization"]:
        ranks.update(talent["Key"].text.upper() for talent in tree["Talents.CharTalent"] if talent["Purchased"].flag)
    for talent in node["Talents.CharTalent"]:
        ranks[talent["Key"].text.upper()] += talent["Ranks"].number(1)
    for key, rank in ranks.items():
        draft.talent(_TALENTS.get(key, key), rank if rank > 1 or key in _TALENTS else 0)
    if keys := listing(key for key in ranks if key not in _TALENTS):
        draft.warn(f"The file has only keys for these talents, which stay as text: {keys}.")
    for ability in node["Abilities.AdvAbility"]:
        draft.talent(ability.name)
        draft.left_out("Dice modifiers", [ability.name] if ability["DieModifiers"] else [])


def _equipment(draft: NarrativeDraft, node: Node, armory: Armory) -> None:
    for weapon in sorted(node["Weapons.CharWeapon"], key=lambda weapon: not weapon["Equipped"].flag):
        key, equipped = weapon["ItemKey"].text, weapon["Equipped"].flag
        if own := [part for tag, part in weapon.pairs() if tag.lower().startswith("custom") and part["SkillKey"]]:
            entry = draft.weapon(_weapon(own[0]), equipped)
        elif key or weapon["Key"].word != "unarmed":
            advice = "Or import it again, together with OggDude's Weapons.xml."
            entry = draft.listed_weapon(key or weapon["Key"].text, armory, advice, equipped)
        else:
            continue
        if weapon["PurchasedAttachments"]:
            draft.warn(f"The attachments of {entry['name']} have no stats in the file, so its damage is asked for.")
            entry["damage"] = doubted(entry["damage"])
    for weapon in node["SpecialWeapons.AdvWeapon"]:
        draft.weapon(_weapon(weapon))
    for item in (
        *node["Armor.CharArmor"],
        *node["Gear.CharGear"],
        *node["SpecialArmor.AdvArmor"],
        *node["Items.AdvItem"],
    ):
        draft.carry(item.name or item["ItemKey"].text)


def _weapon(node: Node) -> ListedWeapon:
    damage, added, skill = node["Damage"].text, node["DamageAdd"].text, _skill(node["SkillKey"])
    if damage in ("", "0") and (added not in ("", "0") or skill.startswith(("brawl", "melee"))):
        damage = from_brawn(added)
    return ListedWeapon(
        name=node.name or node["Key"].text,
        skill=skill,
        damage=damage,
        critical=node["Crit"].text,
        range=node["RangeValue"].word.removeprefix("wr") or node["Range"].text,
        qualities=tuple(
            rated(quality["Key"].text, quality["Count"])
            for group in (node["Qualities.Quality"], *node["Descriptors"].values())
            for quality in group
        ),
    )

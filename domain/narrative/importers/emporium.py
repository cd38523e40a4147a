"""An export of Genesys Emporium. It holds what was bought on top of an archetype, and of the books only names."""

from collections import Counter
from collections.abc import Iterator, Mapping

from tiltyard.domain.engine.api import key_of, squashed
from tiltyard.domain.files.importing.draft import Draft
from tiltyard.domain.files.importing.formats import Armory, Contents, entries_of
from tiltyard.domain.files.importing.node import Node, Unreadable
from tiltyard.domain.files.questions import UNKNOWN, doubted
from tiltyard.domain.narrative.character.skills import CHARACTERISTICS
from tiltyard.domain.narrative.importers.draft import ListedWeapon, NarrativeDraft, rated

# The archetypes that Emporium has built in: characteristics, wound and strain bases, and fixed skill ranks.
_ARCHETYPES = """
    AverageHuman      222222  10 10
    Natural           222222  10 10
    Laborer           322212  12  8  Athletics
    Intellectual      213222   8 12  Knowledge
    Aristocrat        122223  10 10  Cool
    Elf               232212   9 10  Perception
    DeepElf           232212   9 10  Discipline
    FeeCitiesElf      232212   9 10  Streetwise
    HighbornElf       232212   9 10  Negotiation
    LowbornElf        232212   9 10  Survival
    Dwarf             212232  11 10  Resilience
    DunwarrDwarf      212232  11 10  Resilience
    ForgeDwarf        212232  11 10  Negotiation
    Orc               322221  12  8  Coercion
    BrokenPlainsOrc   322221  12  8  Coercion
    StoneDwellerOrc   322221  12  8  Cool
    SunderlandsOrc    322221  12  8  Alchemy
    Catfolk           221322   9  8  Perception
    HalfCatfolk       222222  10  9  Cool
    BurrowGnome       122313   6 11  Charm Resilience
    WandererGnome     122313   6 11  Charm Stealth
    Mongrel           222222  10  8  Discipline
    Revenant          322221  11  9  Coercion
    Bioroid           311111  11  8
    BioroidSOTB       311111  11  8
    Clone             222222  11 10
    CloneSOTB         222222   9  9
    Cyborg            322221  11  8  Mechanics
    G-Mod             223212  11 11  Resilience
    Loonie            132222   9 11  Coordination
    AnimalisticAlien  332212  10  8
    Psionic           222231   7 11
    Robot             111111  10 10
    Vanguard          222123   9  9  Knowledge
    KeyforgeElf       122322   8 12  KnowledgeCulture
    KeyforgeRobot     222222  10 10
    Giant             321222  12  8  KnowledgeCulture
    Goblin            123321   8 10
    Krxix             222123   9  9  Charm Negotiation
    Martian           132221   8  8
    MartianElder      113232   7 11  Discipline
    Phyll             222222  11 10
    Saurian           323121  11 10  KnowledgeCulture KnowledgeCrucible Resilience
    Spirit            122232   7 12
    Sylicate          312222  11 10  KnowledgeCulture Cool Survival
"""
_BUILT_IN = {
    squashed(name): Node(
        {
            **{str(key): figure for key, figure in zip(CHARACTERISTICS, figures, strict=True)},
            "woundThreshold": wounds,
            "strainThreshold": strain,
            "skills": dict.fromkeys(skills, 1),
        }
    )
    for name, figures, wounds, strain, *skills in map(str.split, _ARCHETYPES.strip().splitlines())
}
_TALENTS = {
    "toughened": Node({"woundThreshold": 2}),
    "grit": Node({"strainThreshold": 1}),
    "enduring": Node({"soak": 1}),
    "defensive": Node({"defense": 1}),
}
_NIMBLE = ("elf", "feecitieself", "lowbornelf")
"""The built-in archetypes whose ability gives a defense of 1. No other changes a figure."""
_FREE_RANK = ["1 Free Rank"]
_KNOWLEDGE_RANKS = dict.fromkeys(("KnowledgeSociety", "KnowledgeScience", "KnowledgeTheNet"), _FREE_RANK)
# Each of the built-in cybernetics also takes 1 from the strain threshold. No other built-in gear changes a figure.
_CYBERNETICS: dict[str, Mapping[str, object]] = {
    "bonelacing": {},
    "cybereyes": {"Perception": _FREE_RANK},
    "cyberheart": {"woundThreshold": 2},
    "cyberlimbagility": {"Agility": _FREE_RANK},
    "cyberlimbbrawn": {"Brawn": _FREE_RANK},
    "cyberliver": {"Resilience": _FREE_RANK},
    "cyberlungs": {"Athletics": _FREE_RANK},
    "enhancedhearing": {"Vigilance": _FREE_RANK},
    "enhancedreflexes": {"Coordination": _FREE_RANK, "Vigilance": _FREE_RANK},
    "paineditor": {},
    "skulljack": _KNOWLEDGE_RANKS,
    "spinalmodem": _KNOWLEDGE_RANKS,
    "subdermalarmor": {"soak": 1},
}
_CHOICES = ("choose", "any", "careerskills")
_MAX_CHARACTERISTIC, _MAX_DEFENSE = 6, 4


class _Custom:
    """The table's own archetypes, talents and equipment, which an export may carry beside its characters."""

    def __init__(self, root: Node) -> None:
        self.kinds = {
            kind: {squashed(key): node for node in root[f"custom{kind}"] for key in (node["id"].text, node.name)}
            for kind in ("Archetypes", "ArchetypeTalents", "Talents", "Skills", "Armor", "Gear")
        }
        self.archetypes = list(root["customArchetypes"])

    def find(self, kind: str, key: str) -> Node:
        return self.kinds[kind].get(squashed(key), Node(None))


def read(root: Node) -> Contents | None:
    characters = list(root["characters"]) or [node["character"] for node in root if node["character"]]
    has_character = any("creationCharacteristics" in one or "archetype" in one for one in characters)
    if not (has_character or root["customWeapons"]):
        return None
    custom = _Custom(root)
    weapons = {squashed(key): _weapon(node) for node in root["customWeapons"] for key in (node["id"].text, node.name)}
    return Contents(entries_of(characters, lambda node, armory: _character(node, custom, armory)), weapons)


def _character(node: Node, custom: _Custom, armory: Armory) -> Draft:
    draft = NarrativeDraft(node.name, "character")
    archetype = _archetype(draft, node["archetype"].text, custom)
    bought = [talent.text for row in node["masterTalents"].values() for talent in row.values() if talent.text]
    modifiers = [
        *(_TALENTS.get(squashed(key)) or custom.find("Talents", key)["modifier"] for key in bought),
        *(custom.find("ArchetypeTalents", key.text)["modifier"] for key in archetype["talents"]),
        *_equipment(draft, node, custom),
    ]
    if node["archetype"].word in _NIMBLE and not custom.find("Archetypes", node["archetype"].text):
        modifiers.append(Node({"defense": 1}))

    def bonus(*keys: str) -> int:
        return sum(modifier[key].number(0) for modifier in modifiers for key in keys)

    created = {key: archetype[key].number() + node["creationCharacteristics"].points(key) for key in CHARACTERISTICS}
    dedications = Counter(each.word for each in node["talentModifiers.Dedication"].values())
    final = {
        key: min(value + dedications[key] + sum(key in modifier for modifier in modifiers), _MAX_CHARACTERISTIC)
        for key, value in created.items()
    }
    draft.fields |= {
        "characteristics": final,
        "soak": final["brawn"] + bonus("soak"),
        # Thresholds are set at creation, and a later Dedication does not raise them.
        "wound_threshold": archetype["woundThreshold"].number() + created["brawn"] + bonus("woundThreshold"),
        "strain_threshold": archetype["strainThreshold"].number() + created["willpower"] + bonus("strainThreshold"),
    }
    draft.harm(node["currentWound"].number(0), node["currentStrain"].number(0))
    draft.defense(*(min(bonus("defense", f"{kind}Defense"), _MAX_DEFENSE) for kind in ("melee", "ranged")))
    draft.defense_may_count_weapons = False
    _doubt_armor(draft, node, custom)
    draft.criticals = [{"roll": roll.number()} for roll in node["critical"]]
    for skill, rank in (_ranks(node, archetype) + _free_ranks(modifiers)).items():
        draft.skill(skill, rank, custom.find("Skills", skill)["characteristic"].word)
    for key, rank in sorted(Counter(bought).items()):
        is_ranked = rank > 1 or squashed(key) in draft.ranks
        draft.talent(key_of(key).replace("_", " ").title(), rank if is_ranked else 0)
    for weapon in sorted(node["equipmentWeapons"].values(), key=lambda weapon: not weapon["equipped"].flag):
        advice = "Or import it again, together with a weapon list."
        entry = draft.listed_weapon(weapon["id"].text, armory, advice, weapon["equipped"].flag)
        if _is_crafted(draft, weapon):
            entry |= {figure: doubted(entry.get(figure)) for figure in ("damage", "critical")}
    draft.left_out("Sections", (key for key in ("career", "masterMotivations", "description") if node[key]))
    return draft


def _archetype(draft: NarrativeDraft, name: str, custom: _Custom) -> Node:
    if found := custom.find("Archetypes", name):
        return found
    if squashed(name) in _BUILT_IN:
        draft.warn(f"The file only names the archetype {name}. Its standard figures are used.")
        return _BUILT_IN[squashed(name)]
    if len(custom.archetypes) == 1:
        draft.warn(f"The archetype {name!r} is taken to be {custom.archetypes[0].name!r}, the only one in the file.")
        return custom.archetypes[0]
    raise Unreadable(f"The archetype {name[:80]!r} is not in the file. Export again with its custom archetype ticked.")


def _ranks(node: Node, archetype: Node) -> Counter[str]:
    # Where the archetype offers a choice, the character's file holds what was chosen.
    fixed = [] if "choice" in archetype["skills"] else archetype["skills"].pairs()
    free = {skill: given["rank"].number(0) for skill, given in node["archetypeSpecialSkills"].pairs()}
    ranks = Counter(free | {skill: rank.number(0) for skill, rank in fixed if squashed(skill) not in _CHOICES})
    ranks.update({skill.text: 1 for skill in node["careerSkillsRank"]})
    for skill, given in node["masterSkills"].pairs():
        ranks[skill] += given["rank"].number(0) + given["careerRank"].number(0)
    return +ranks  # A counter's unary plus drops what is not above 0.


def _free_ranks(modifiers: list[Node]) -> Counter[str]:
    granted = (key for modifier in modifiers for key, value in modifier.pairs() if value.value == _FREE_RANK)
    return Counter(key for key in granted if key.lower() not in CHARACTERISTICS)


def _equipment(draft: NarrativeDraft, node: Node, custom: _Custom) -> Iterator[Node]:
    """Lists the gear, and yields what each thing in use adds."""
    for kind, in_use in (("Armor", "equipped"), ("Gear", "carried")):
        for item in node[f"equipment{kind}"].values():
            known = custom.find(kind, item["id"].text)
            draft.carry(known.name or item["id"].text)
            if not item[in_use].flag:
                continue
            yield known["modifier"]
            if kind == "Armor":
                yield known
            elif not known and item["id"].word in _CYBERNETICS:
                yield Node({**_CYBERNETICS[item["id"].word], "strainThreshold": -1})


def _doubt_armor(draft: NarrativeDraft, node: Node, custom: _Custom) -> None:
    for item in node["equipmentArmor"].values():
        known = custom.find("Armor", item["id"].text)
        if item["equipped"].flag and not known:
            draft.warn(f"The armor {item['id'].text} has no stats in the file, so soak and defense are asked for.")
            draft.fields |= dict.fromkeys(("soak", "melee_defense", "ranged_defense"), UNKNOWN)
        elif item["equipped"].flag and _is_crafted(draft, item):
            draft.doubt("soak", "melee_defense", "ranged_defense")


def _is_crafted(draft: NarrativeDraft, item: Node) -> bool:
    """Whether it has a craftsmanship, which changes its figures by a rule that is not in the file."""
    if made := item["craftsmanship"].text:
        draft.warn(
            f"The craftsmanship of {item['id'].text} is {made}, so the figures that it may change are asked for."
        )
    return bool(made)


def _weapon(node: Node) -> ListedWeapon:
    qualities = tuple(sorted(rated(name, rank) for name, rank in node["qualities"].pairs()))
    return ListedWeapon(
        node.name, node["skill"].text, node["damage"].text, node["critical"].text, node["range"].text, qualities
    )

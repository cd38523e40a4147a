"""What every importer for the narrative dice shares: skills, weapons and talents, as tools and people spell them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

from tiltyard.domain.engine.api import Document, squashed, whole_number, words_of
from tiltyard.domain.files.importing.cells import says_nothing
from tiltyard.domain.files.importing.draft import Draft
from tiltyard.domain.files.importing.formats import Armory
from tiltyard.domain.files.importing.node import Node, Unreadable
from tiltyard.domain.files.near_misses import meant_by
from tiltyard.domain.files.questions import UNKNOWN, doubted, is_question, one_of
from tiltyard.domain.narrative.character.sheet import MOST_HELD
from tiltyard.domain.narrative.character.skills import CHARACTERISTICS
from tiltyard.domain.narrative.importers.skills import skill_named, usual_characteristic
from tiltyard.domain.narrative.traits import APPLIED_TALENTS, MAX_LINE, QUALITIES, ranked
from tiltyard.events.narrative.sheets import Band

MAX_NOTES = 4000

_FIGURES_BY_WORD = {
    **dict.fromkeys(("soak", "armor", "armour"), ("soak",)),
    **dict.fromkeys(("wound", "wounds", "hp", "health"), ("wound_threshold",)),
    "strain": ("strain_threshold",),
    **dict.fromkeys(("defense", "defence", "def"), ("melee_defense", "ranged_defense")),
}


@dataclass(frozen=True)
class ListedWeapon:
    """A weapon as its file words it."""

    name: str
    skill: str
    damage: str
    critical: str
    range: str
    qualities: tuple[str, ...] = ()
    notes: str = ""


class NarrativeDraft(Draft):
    def __init__(self, name: str, tier: str) -> None:
        super().__init__(name, foe=tier != "character")
        self.tier = tier
        self.skills: dict[str, object] = {}
        self.group_skills: list[str] = []
        self.rolled_with: dict[str, str] = {}
        self.weapons: list[Document] = []
        self.equipped: list[Document] = []
        self.criticals: list[Document] = []
        self.defense_may_count_weapons = True
        """Whether the file's defense may hold what a shield adds, as a printed total does."""
        self.talents: list[str] = []
        self.gear: list[str] = []
        self.notes: list[str] = []
        self.ranks = {"adversary": 0, "durable": 0}

    def skill(self, name: str, rank: object, characteristic: str = "") -> None:
        """A minion's skill is a group skill, whatever its rank."""
        key = self.skill_key(name, characteristic)
        if self.tier == "minion":
            if key not in self.group_skills:
                self.group_skills.append(key)
            if whole_number(rank):
                self.warn(f"Minions have no ranks, so {key} {rank} is read as a group skill.")
        elif key in self.skills and str(self.skills[key]) != str(rank):
            self.skills[key] = one_of(self.skills[key], rank)
        else:
            self.skills[key] = rank

    def skill_key(self, name: str, characteristic: str = "") -> str:
        """Also notes the characteristic, where it is not the usual one. It may be in the name: Stealth (Cunning)."""
        skill = skill_named(name)
        if skill.is_guess:
            self.warn(f"The skill {name!r} is read as {skill.key}.")
        characteristic = characteristic.lower() if characteristic.lower() in CHARACTERISTICS else skill.characteristic
        if characteristic and characteristic != usual_characteristic(skill.key):
            self.rolled_with.setdefault(skill.key, characteristic)
        return skill.key

    def weapon(self, weapon: ListedWeapon, equipped: bool = False) -> Document:
        """Adds it, and returns its entry. A skill, damage or range that it lacks is asked for."""
        name = weapon.name[:80] or "Weapon"
        band = meant_by(squashed(weapon.range), get_args(Band))
        if band and band != squashed(weapon.range):
            self.warn(f"{name}: The range {weapon.range!r} is read as {band}.")
        has_skill = not says_nothing(weapon.skill) and not is_question(weapon.skill)
        entry: Document = {"name": name, "skill": self.skill_key(weapon.skill) if has_skill else UNKNOWN}
        if weapon.damage in ("-", "--", "–", "—"):
            entry["damage"] = 0  # As a net or a bola is printed.
        else:
            entry["damage"] = UNKNOWN if says_nothing(weapon.damage) else weapon.damage
        if not says_nothing(weapon.critical):
            entry["critical"] = weapon.critical
        entry["range"] = band or UNKNOWN
        if qualities := [self._quality(quality) for quality in weapon.qualities if not says_nothing(quality)]:
            entry["qualities"] = qualities
        if weapon.notes:
            self.notes.append(f"{name}: {weapon.notes}")
        return self._add_weapon(entry, equipped)

    def listed_weapon(self, name: str, armory: Armory, advice: str, equipped: bool = False) -> Document:
        """Adds a weapon that the file only names. If no list has it, `advice` says how else to give its figures."""
        if weapon := armory.get(squashed(name)):
            return self.weapon(weapon, equipped)
        self.warn(f"The weapon {name[:80]} has no stats in the file, so they are asked for. {advice}")
        figures = dict.fromkeys(("skill", "damage", "critical", "range", "qualities"), UNKNOWN)
        return self._add_weapon({"name": name[:80] or "Weapon", **figures}, equipped)

    def _add_weapon(self, entry: Document, equipped: bool) -> Document:
        self.weapons.append(entry)
        if equipped:
            self.equipped.append(entry)
        return entry

    def talent(self, name: str, rank: int = 0) -> None:
        """With no rank given, one at the end of the name counts."""
        line = f"{name} {rank}" if rank else name
        stem, stated = ranked(line)
        known = meant_by(squashed(stem), tuple(APPLIED_TALENTS))
        if known and stated is not None:
            self.ranks[known] += stated
            if known != squashed(stem):
                self.warn(f"The talent {line[:80]!r} is read as {known.title()} {stated}.")
                line = f"{known.title()} {stated}"
        elif known:
            self.fields.setdefault(known, UNKNOWN)
        elif (words := words_of(line)) and words[0] in APPLIED_TALENTS:
            self.fields.setdefault(words[0], UNKNOWN)
        if line:
            self.talents.append(self._line(line))

    def figures_named(self, text: str) -> list[str]:
        """The soak, thresholds and defenses that these words may mean, as "stats.defence.melee" or "Armor" do."""
        words = words_of(text[:MAX_LINE])
        lacking = ["strain_threshold"] if self.tier in ("minion", "rival") else []
        if "melee" in words:
            lacking.append("ranged_defense")
        elif "ranged" in words:
            lacking.append("melee_defense")
        return [figure for word in words for figure in _FIGURES_BY_WORD.get(word, ()) if figure not in lacking]

    def doubt_what_is_named(self, text: str) -> None:
        """Asks for whichever figure, characteristic or skill these words name."""
        words, figures = words_of(text[:MAX_LINE]), self.figures_named(text)
        self.doubt(*figures)
        characteristics = self.fields["characteristics"]
        for name in set(words).intersection(characteristics):
            characteristics[name] = doubted(characteristics[name])
        skill = skill_named(" ".join(word for word in words if word not in ("skills", "rank"))).key
        if not figures and self.tier != "minion" and (skill in self.skills or usual_characteristic(skill)):
            self.skills[skill] = doubted(self.skills.get(skill, 0))

    def carry(self, name: str) -> None:
        if name:
            self.gear.append(self._line(name))

    def defense(self, melee: object, ranged: object) -> None:
        self.fields |= {key: dice for key, dice in (("melee_defense", melee), ("ranged_defense", ranged)) if dice}

    def harm(self, wounds: int, strain: int) -> None:
        if harm := {key: amount for key, amount in (("wounds", wounds), ("strain", strain)) if amount}:
            self.fields |= harm
            self.warn(f"Starts with {' and '.join(f'{key} {amount}' for key, amount in harm.items())}, as in the file.")

    def damage(self, weapon: str, base: int, adds: str, characteristics: Mapping[str, int]) -> str:
        """The damage of a weapon that may add a characteristic. A sheet can only say so of Brawn."""
        if adds == "brawn":
            return f"{base:+}"
        if adds in characteristics:
            self.warn(f"The damage of {weapon} is fixed with {adds} {characteristics[adds]} counted in.")
        return str(base + characteristics.get(adds, 0))

    def stat_block(self, adversary: Node) -> None:
        """The part that the two adversary lists word alike."""
        derived = adversary["derived"]
        self.fields["characteristics"] = {key: adversary["characteristics"][key].number() for key in CHARACTERISTICS}
        self.fields |= {"soak": derived["soak"].number(), "wound_threshold": derived["wounds"].number()}
        if derived["strain"].number(0):
            self.fields["strain_threshold"] = derived["strain"].number()
        if defense := [dice.number() for dice in derived["defense"]]:
            self.defense(defense[0], defense[-1])
        for talent in (*adversary["talents"], *adversary["abilities"]):
            self.talent(talent.name)

    def document(self) -> Document:
        self._ask_for_gaps()
        self._ask_whether_defense_counts_weapons()
        notes = "\n".join(self.notes)
        if len(notes) > MAX_NOTES:
            self.warn(f"The notes were cut to {MAX_NOTES:,} characters.")
        self.fields = {
            **({"tier": self.tier} if self.tier != "character" else {}),
            **self.fields,
            **{talent: rank for talent, rank in self.ranks.items() if rank and talent not in self.fields},
            "skills": dict(sorted(self.skills.items())),
            "group_skills": sorted(self.group_skills),
            "skill_characteristics": dict(sorted(self.rolled_with.items())),
            "weapons": self.weapons,
            "held": self._held(),
            "criticals": self.criticals,
            "talents": self.talents,
            "gear": self.gear,
            "notes": notes[:MAX_NOTES],
        }
        return super().document()

    def _ask_for_gaps(self) -> None:
        if self.tier == "minion":
            self.fields.setdefault("count", UNKNOWN)
            self.fields.setdefault("wound_threshold", UNKNOWN)
        for skill in (*self.skills, *self.group_skills, *(str(weapon["skill"]) for weapon in self.weapons)):
            if skill != UNKNOWN and not usual_characteristic(skill):
                self.rolled_with.setdefault(skill, UNKNOWN)

    def _wielded(self) -> list[Document]:
        """The equipped weapons that take a hand."""
        return [weapon for weapon in self.equipped if weapon["skill"] != "brawl"][:MOST_HELD]

    def _held(self) -> list[str]:
        """Empty where the rules' own choice, the first weapon, is right."""
        names, times = [], Counter[str]()
        for weapon in self.weapons:
            name = str(weapon["name"])
            times[name.casefold()] += 1
            if any(weapon is wielded for wielded in self._wielded()):
                # As the rules number a second weapon of one name.
                names.append(name if times[name.casefold()] == 1 else f"{name[:76]} {times[name.casefold()]}")
        return names if len(names) > 1 else []

    def _ask_whether_defense_counts_weapons(self) -> None:
        """The referee adds Defensive and Deflection itself, so a total that holds them already would count twice."""
        first = [weapon for weapon in self.weapons if weapon["skill"] != "brawl"][:1]
        at_hand = [*(self._wielded() or first), *(weapon for weapon in self.weapons if weapon["skill"] == "brawl")]
        qualities = [ranked(quality.text) for weapon in at_hand for quality in Node(weapon)["qualities"]]
        for figure, quality in (("melee_defense", "Defensive"), ("ranged_defense", "Deflection")):
            added = sum(rank or 1 for name, rank in qualities if name == quality)
            stated = whole_number(self.fields.get(figure)) or 0
            if self.defense_may_count_weapons and 0 < added <= stated:
                self.fields[figure] = one_of(stated - added, stated)

    def _quality(self, quality: str) -> str:
        stem, rank = ranked(quality)
        near = meant_by(squashed(stem), tuple(QUALITIES))
        if not near:
            return self._line(quality)
        if near != squashed(stem):
            self.warn(f"The quality {stem!r} is read as {QUALITIES[near]}.")
        return QUALITIES[near] if rank is None else f"{QUALITIES[near]} {rank}"

    def _line(self, text: str) -> str:
        if len(text) > MAX_LINE:
            self.warn(f"{text[:40]!r}... was cut to {MAX_LINE} characters.")
        return text[:MAX_LINE]


def tier_of(node: Node) -> str:
    if node.word not in ("character", "minion", "rival", "nemesis"):
        raise Unreadable(f"Its type is {node.text[:40]!r}, and not a character, minion, rival or nemesis.")
    return node.word


def from_brawn(added: str) -> str:
    """Damage that counts from Brawn, with its sign."""
    return added if added.startswith(("+", "-")) else f"+{added or 0}"


def rated(name: str, rating: Node) -> str:
    return f"{name} {rating.text}" if name and whole_number(rating.value) else name

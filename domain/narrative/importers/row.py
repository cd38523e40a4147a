"""What the cells of a spreadsheet's row mean for the narrative dice."""

import re

from tiltyard.domain.engine.api import Document, squashed, truth, whole_number
from tiltyard.domain.files.importing.cells import items_in, says_nothing
from tiltyard.domain.files.importing.draft import Draft, listing
from tiltyard.domain.files.importing.formats import Armory
from tiltyard.domain.files.importing.node import Node
from tiltyard.domain.files.importing.row import EVERY_SHEET, Row
from tiltyard.domain.files.questions import UNKNOWN, one_of
from tiltyard.domain.narrative.character.skills import CHARACTERISTICS
from tiltyard.domain.narrative.importers.draft import ListedWeapon, NarrativeDraft, tier_of
from tiltyard.domain.narrative.importers.skills import skill_named, usual_characteristic
from tiltyard.domain.narrative.traits import APPLIED_QUALITIES, RANKED_QUALITIES, ranked

OTHER_TITLES = {
    "brawn": "br",
    "agility": "ag agi",
    "intellect": "int",
    "cunning": "cun",
    "willpower": "wil will",
    "presence": "pr pre pres",
    "tier": "type",
    "soak": "soakvalue",
    "woundthreshold": (
        "wt wthreshold woundsthreshold woundthresh maxwounds maximumwounds woundsmax woundmax totalwounds"
    ),
    "woundstaken": "currentwounds woundscurrent woundssuffered",
    "strainthreshold": "st sthreshold strainthresh maxstrain maximumstrain strainmax totalstrain",
    "straintaken": "currentstrain straincurrent strainsuffered",
    "meleedefense": "defensemelee mdef md",
    "rangeddefense": "defenseranged rdef rd",
    "defense": "def mrdefense",
}
_OPTIONAL = (*EVERY_SHEET, "melee_defense", "ranged_defense", "adversary", "durable", "ready", "hidden")
_TIERS = {"pc": "character", "player": "character", "playercharacter": "character", "minions": "minion"}
_WEAPON_TITLES = {
    **{part: part for part in ("skill", "damage", "critical", "range", "qualities")},
    "dam": "damage",
    "dmg": "damage",
    "crit": "critical",
    "criticalrating": "critical",
    "critrating": "critical",
    "quality": "qualities",
    "special": "qualities",
}
_STAT_BLOCK = re.compile(r"([^()]+?) ?\((.+)\)\.?")
_PART = re.compile(r"(damage|dam|critical|crit|range)\b[ :]*[\[(]?([^\])]*)[\])]?", re.IGNORECASE)
_TAKEN_OF_THRESHOLD = re.compile(r"([0-9]{1,3}) ?(?:/|\||of) ?([0-9]{1,3})")
_FROM_BRAWN = re.compile(r"(?:brawn|br|b) ?([+-] ?[0-9]{1,3})?|([+-]? ?[0-9]{1,3}) ?\+ ?(?:brawn|br|b)", re.IGNORECASE)
_IN_ALL = re.compile(r"([0-9]{1,3}) ?(?:flat|total|in all)", re.IGNORECASE)
_MOST_ADDED = {"engaged": 5, "short": 3}
"""The most that a weapon of this range, in hand or thrown, is likely to add to Brawn."""
_LEAST_THRESHOLD = 7
"""Below this, a figure under Wounds or Strain may well be harm taken, for anyone but a minion."""
_USUAL_SIZES = {
    "soak": range(1, 16),
    "wound_threshold": range(3, 61),
    "strain_threshold": range(7, 41),
    "melee_defense": range(1, 5),
    "ranged_defense": range(1, 5),
}
"""The figures that have a default, and the numbers that each is likely to be."""
_NO_FIGURE_OF_A_FIGHT = re.compile(
    r".*(xp|experience|credits|money|gold|silver|encumbrance|obligation|duty|morality)|age|height|weight|enc|page|level"
)


def read(row: Row, armory: Armory) -> Draft:
    draft = NarrativeDraft(row.take("name"), _tier(row))
    draft.fields["characteristics"] = row.take_needed(*CHARACTERISTICS)
    draft.fields |= row.take_all(*_OPTIONAL) | row.take_needed("soak")
    draft.foe = draft.foe or squashed(str(draft.fields.get("control"))) == "gm"
    _harm(draft, row, "wounds", "wound_threshold")
    _harm(draft, row, "strain", "strain_threshold")
    if defense := row.take_all("defense"):
        melee, _, ranged = str(defense["defense"]).replace("|", "/").partition("/")
        draft.fields = {"melee_defense": melee, "ranged_defense": ranged or melee} | draft.fields
    _skills(draft, row)
    for parts in row.take_weapons(_WEAPON_TITLES):
        _weapon_in_columns(draft, parts, armory)
    for item in row.take_list("weapons"):
        _weapon_in_a_cell(draft, item, armory)
    for talent in (*row.take_list("talents"), *row.take_list("abilities")):
        draft.talent(talent)
    for item in (*row.take_list("gear"), *row.take_list("equipment")):
        draft.carry(item)
    draft.notes += filter(None, [row.take("notes")])
    _doubt_what_is_left(draft, row)
    return draft


def _harm(draft: NarrativeDraft, row: Row, harm: str, threshold: str) -> None:
    """A stat block heads its threshold "Wounds". Beside a threshold's own column, that means harm taken."""
    has_own_column = squashed(threshold) in row.titles
    is_needed = harm == "wounds" or draft.tier in ("character", "nemesis")
    draft.fields |= row.take_needed(threshold) if is_needed else row.take_all(threshold)
    if taken := row.take_all(f"{harm}_taken"):
        draft.fields[harm] = taken[f"{harm}_taken"]
    cell = row.take(harm)
    amount = whole_number(cell)
    least_threshold = 1 if draft.tier == "minion" else _LEAST_THRESHOLD
    if both := _TAKEN_OF_THRESHOLD.fullmatch(cell):
        first, second = int(both[1]), int(both[2])
        is_clear = first < second
        draft.fields[threshold] = second if first <= second else one_of(first, second)
        draft.fields[harm] = first if is_clear else one_of(0, second, first)
    elif says_nothing(cell):
        if harm in row.titles and is_needed:
            draft.fields.setdefault(threshold, UNKNOWN)
    elif has_own_column:
        # A sheet that counts down shows the whole threshold for someone unhurt.
        is_full = amount is not None and amount == whole_number(draft.fields.get(threshold))
        draft.fields.setdefault(harm, one_of(0, amount) if is_full else cell)
    elif amount is not None and amount < least_threshold and not taken:
        if is_needed:
            draft.fields[threshold] = one_of(amount) if amount else UNKNOWN
            draft.fields[harm] = one_of(0, amount) if amount else 0
    else:
        draft.warn(f"The column {row.titles[harm]!r} is read as `{threshold}`.")
        draft.fields[threshold] = cell
        # A spreadsheet may have saved 3/12 as a date.
        if amount is None:
            draft.fields.setdefault(harm, UNKNOWN)


def _doubt_what_is_left(draft: NarrativeDraft, row: Row) -> None:
    """A number in a column that is not understood may be the true value of a figure."""
    for column, cell in row.cells.items():
        if column in APPLIED_QUALITIES and not says_nothing(cell) and truth(cell) is not False:
            for weapon in draft.weapons:
                _ask_for_qualities(draft, weapon, f"The column {row.titles[column]!r} may be about it")
        elif number := whole_number(cell):
            if named := draft.figures_named(row.titles[column]):
                _doubt_named(draft, row, named)
            elif not _NO_FIGURE_OF_A_FIGHT.fullmatch(column):
                draft.doubt(*(figure for figure in _left_to_defaults(draft, row) if number in _USUAL_SIZES[figure]))


def _doubt_named(draft: NarrativeDraft, row: Row, figures: list[str]) -> None:
    """Beside a threshold's own column, one such as "Wounds left" is about the harm taken."""
    for figure in figures:
        if squashed(figure) not in row.titles:
            draft.doubt(figure)
        elif figure.endswith("_threshold"):
            draft.doubt("wounds" if figure == "wound_threshold" else "strain")


def _left_to_defaults(draft: NarrativeDraft, row: Row) -> list[str]:
    """The figures that the sheet has no column for."""
    unstated = [figure for figure in _USUAL_SIZES if figure not in draft.fields and squashed(figure) not in row.titles]
    if "defense" in row.titles:
        unstated = [figure for figure in unstated if not figure.endswith("_defense")]
    return [figure for figure in unstated if figure != "strain_threshold" or draft.tier in ("character", "nemesis")]


def _tier(row: Row) -> str:
    stated = row.take("tier")
    if not stated:
        return "minion" if "groupskills" in row.cells else "character"
    return _TIERS.get(squashed(stated)) or tier_of(Node(stated))


def _skills(draft: NarrativeDraft, row: Row) -> None:
    listed: list[tuple[str, object]] = [ranked(item) for item in row.take_list("skills")]
    for column, title in row.titles.items():
        skill = skill_named(title)
        is_skill = skill.characteristic or usual_characteristic(skill.key)
        # A title that only resembles a skill's name is taken for it only above a number.
        if column in row.cells and is_skill and (not skill.is_guess or whole_number(row.cells[column]) is not None):
            cell = row.take(column)
            if not says_nothing(cell) and truth(cell) is not False:
                listed.append((title, cell))
    for name, rank in (*listed, *((name, None) for name in row.take_list("group_skills"))):
        draft.skill(name, UNKNOWN if rank is None else rank)


def _weapon_in_columns(draft: NarrativeDraft, parts: dict[str, str], armory: Armory) -> None:
    if not any(cell for part, cell in parts.items() if part != "name"):
        _weapon_in_a_cell(draft, parts["name"], armory)
        return
    weapon = _listed(parts, items_in(parts.get("qualities", "")))
    entry = _add_weapon(draft, weapon)
    # A spreadsheet saves +3 as 3, so a small number cannot be told from one that adds to Brawn.
    damage = whole_number(parts.get("damage"), signed=False)
    band = "engaged" if entry["range"] == UNKNOWN else entry["range"]
    if damage is not None and band in _MOST_ADDED and 0 <= damage <= _MOST_ADDED[band]:
        entry["damage"] = one_of(f"+{damage}", damage)


def _weapon_in_a_cell(draft: NarrativeDraft, cell: str, armory: Armory) -> None:
    """By its name, or as a book prints it: Pistol (Ranged [Light]; Damage 6; Critical 3; Range [Medium]; Pierce 1)."""
    block = _STAT_BLOCK.fullmatch(cell)
    items = items_in(block[2]) if block else []
    if not block or len(items) < 2:
        draft.listed_weapon(cell, armory, "Or give its columns, or import it together with a weapon list.")
        return
    parts, qualities = {"name": block[1], "skill": items[0]}, []
    for item in items[1:]:
        if part := _PART.fullmatch(item):
            parts[_WEAPON_TITLES[part[1].lower()]] = part[2].strip()
        else:
            qualities.append(item)
    _add_weapon(draft, _listed(parts, qualities))


def _add_weapon(draft: NarrativeDraft, weapon: ListedWeapon) -> Document:
    entry = draft.weapon(weapon)
    if unranked := listing(quality.text for quality in Node(entry)["qualities"] if quality.text in RANKED_QUALITIES):
        _ask_for_qualities(draft, entry, f"{unranked} has no rank")
    return entry


def _ask_for_qualities(draft: NarrativeDraft, weapon: Document, why: str) -> None:
    stated = listing(quality.text for quality in Node(weapon)["qualities"] if quality.text != UNKNOWN)
    reminder = f" The file has: {stated}." if stated else ""
    draft.warn(f"{weapon['name']}: {why}, so its qualities are asked for.{reminder}")
    weapon["qualities"] = UNKNOWN


def _listed(parts: dict[str, str], qualities: list[str]) -> ListedWeapon:
    """A dash says that a weapon has no critical rating. An empty cell says nothing, so it is asked."""
    return ListedWeapon(
        name=parts["name"],
        skill=parts.get("skill", ""),
        damage=_damage(parts.get("damage", "")),
        critical=parts.get("critical") or UNKNOWN,
        range=parts.get("range", ""),
        qualities=tuple(qualities),
    )


def _damage(cell: str) -> str:
    if added := _FROM_BRAWN.fullmatch(cell):
        amount = (added[1] or added[2] or "0").replace(" ", "")
        return f"{int(amount):+}"
    return flat[1] if (flat := _IN_ALL.fullmatch(cell)) else cell

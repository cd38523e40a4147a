"""Keeping a sheet up to date, and handing things over, in any conflict that uses the narrative dice."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import (
    Edit,
    HandItem,
    ItemHanded,
    LinesChange,
    Play,
    Refusal,
    SheetEdited,
    announce,
    figures_edited,
    item_named,
    items_edited,
    lines_edited,
    notes_edited,
    skills_edited,
    title,
)
from tiltyard.domain.narrative import harm
from tiltyard.domain.narrative.character.skills import characteristic_of
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import S
from tiltyard.domain.narrative.sheets.editing import EditSheet, WeaponsChange, edited
from tiltyard.domain.narrative.wording import modifier_does
from tiltyard.events.base import GM
from tiltyard.events.narrative.harm import MotivationSealed
from tiltyard.events.narrative.sheets import Ability, Profile, Weapon
from tiltyard.events.narrative.standing import Combatant
from tiltyard.events.narrative.upkeep import CombatantUpdated
from tiltyard.events.table import NotesSealed

_FIGURES = ("soak", "wound_threshold", "strain_threshold", "melee_defense", "ranged_defense", "adversary", "durable")


def edit_sheet(play: Play[S], who: Combatant, command: EditSheet) -> None:
    """A secret that is given is sealed anew and never compared, or a refusal would confirm a guess at it."""
    before = who.profile
    notes_are_secret = before.control == "gm" and command.notes is not None
    if notes_are_secret and play.seat != GM:
        raise Refusal("gm_only", f"The notes on {before.name} are the GM's.")
    after, new_names = edited(play.game, who, command, play.table.under_way)
    sealed = {facet: words for facet, words in command.motivations.items() if words}
    edits = [*_edits(who, after, new_names), *(Edit("sealed", facet) for facet in sealed)]
    edits += [Edit("sealed", "the GM's notes")] * notes_are_secret
    if not edits:
        raise Refusal("no_change", f"That changes nothing on the sheet of {before.name}.")
    announce(play, command, SheetEdited(before.id, tuple(edits)))
    play.seals_command = notes_are_secret or bool(sealed)
    _update(play, after, notes_are_secret)
    play.emit(*[MotivationSealed(before.id, facet, words) for facet, words in sealed.items()])
    harm.update_status(play, before.id)


def set_weapons(play: Play[S], who: Combatant, weapons: Sequence[Weapon]) -> None:
    """The GM's whole list. Someone whom it leaves with nothing in hand takes up the first, as at the start."""
    combatant, had = who.profile.id, [weapon.name for weapon in who.profile.weapons]
    kept = _kept_weapons(who.profile, weapons)
    change = WeaponsChange(
        remove=tuple(name for name in had if name not in kept),
        change=kept,
        add=tuple(weapon for weapon in weapons if not any(weapon is each for each in kept.values())),
    )
    after, new_names = edited(play.game, who, EditSheet(combatant, weapons=change), in_play=False)
    if edits := tuple(_edits(who, after, new_names)):
        play.emit(SheetEdited(combatant, edits, by_gm=True))
        play.seals_command = False
        _update(play, after)


def _kept_weapons(profile: Profile, weapons: Sequence[Weapon]) -> dict[str, Weapon]:
    """By its present name, each that stays: it has the same name in the list, or differs only by a new one."""
    had, kept = [old.name for old in profile.weapons], {}
    listed = {weapon.name: weapon for weapon in reversed(weapons)}
    for old in profile.weapons:
        renamed = (name for name, new in listed.items() if name not in had and replace(new, name=old.name) == old)
        if name := old.name if old.name in listed else next(renamed, ""):
            kept[old.name] = listed.pop(name)
    return kept


def hand_item(play: Play[S], giver: Combatant, target: Combatant, command: HandItem) -> None:
    gives, takes = giver.profile, target.profile
    if gives.id == takes.id:
        raise Refusal("no_change", f"{the(gives):has} that already. Name someone else as `target`.")
    items = {"weapon": [weapon.name for weapon in gives.weapons], "gear": list(gives.gear)}
    kind, item = item_named(command.item, command.kind, items, gives.name)
    giving, taking = _both_edits(gives, takes, kind, item)
    emptied, _ = edited(play.game, giver, giving, play.table.under_way)
    filled, _ = edited(play.game, target, taking, play.table.under_way)
    new_name = filled.profile.weapons[-1].name if kind == "weapon" else item
    if kind == "weapon" and item in giver.uses:
        filled = replace(filled, uses={**filled.uses, new_name: giver.uses[item]})
    announce(play, command, ItemHanded(gives.id, takes.id, kind, item, "" if new_name == item else new_name))
    play.seals_command = False
    _update(play, emptied)
    _update(play, filled)


def _both_edits(gives: Profile, takes: Profile, kind: str, item: str) -> tuple[EditSheet, EditSheet]:
    """The giver's edit and the target's. A weapon with a skill of the giver's own brings its characteristic along."""
    if kind == "gear":
        return EditSheet(gives.id, gear=LinesChange(remove=(item,))), EditSheet(takes.id, gear=LinesChange(add=(item,)))
    weapon = next(each for each in gives.weapons if each.name == item)
    unknown = {} if characteristic_of(takes, weapon.skill) else {weapon.skill: characteristic_of(gives, weapon.skill)}
    return (
        EditSheet(gives.id, weapons=WeaponsChange(remove=(item,))),
        EditSheet(takes.id, weapons=WeaponsChange(add=(weapon,)), skill_characteristics=unknown),
    )


def _public(profile: Profile) -> Profile:
    return replace(profile, notes="") if profile.control == "gm" else profile


def _update(play: Play[S], who: Combatant, has_new_notes: bool = False) -> None:
    profile = who.profile
    play.emit(CombatantUpdated(profile.id, _public(profile), who.held, who.uses, who.motivations))
    # Only a combatant who joined under version 1 of the rules has the GM's notes in their profile.
    if has_new_notes or _public(profile) != profile:
        play.emit(NotesSealed(profile.id, profile.notes))


# What differs


def _edits(before: Combatant, after: Combatant, new_names: Mapping[str, str]) -> Iterator[Edit]:
    was, now = _public(before.profile), _public(after.profile)
    yield from figures_edited(_figures(was), _figures(now))
    yield from skills_edited(was.skills, now.skills)
    yield from lines_edited("group skill", map(title, was.group_skills), map(title, now.group_skills))
    for skill in {**was.skill_characteristics, **now.skill_characteristics}:
        old, new = ({"characteristic": title(characteristic_of(each, skill) or "")} for each in (was, now))
        yield from figures_edited(old, new, title(skill))
    for kind, old_items, new_items in (("weapon", was.weapons, now.weapons), ("ability", was.abilities, now.abilities)):
        old_figures, new_figures = (
            {item.name: _item_figures(item) for item in each} for each in (old_items, new_items)
        )
        kept = {name: new_name for name, new_name in new_names.items() if name in old_figures}
        yield from items_edited(kind, old_figures, new_figures, kept)
    if {new_names.get(item, item) for item in before.held} != set(after.held):
        yield Edit("changed", "gear in hand", was=", ".join(before.held), now=", ".join(after.held))
    yield from lines_edited("talent", was.talents, now.talents)
    yield from lines_edited("gear", was.gear, now.gear)
    yield from (Edit("lost", "motivation", facet) for facet in before.motivations if facet not in after.motivations)
    yield from notes_edited(was.notes, now.notes)


def _figures(profile: Profile) -> dict[str, object]:
    return {
        **asdict(profile.characteristics),
        **{field: getattr(profile, field) for field in _FIGURES},
        "initiative skill": "Cool" if profile.ready else "Vigilance",
    }


def _item_figures(item: Weapon | Ability) -> dict[str, object]:
    if isinstance(item, Weapon):
        return asdict(item) | {"skill": title(item.skill)}
    return asdict(item) | {"effects": [f"{each.name} ({modifier_does(each)})" for each in item.effects]}

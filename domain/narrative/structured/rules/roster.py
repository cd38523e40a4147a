"""From sheets to combatants and back: arrivals, reveals, exits and the party that goes on."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import (
    cast_told_apart,
    counts_any,
    is_a_copy,
    recounted,
    spelled_alike,
    suggest,
    told_apart,
    wrong,
)
from tiltyard.domain.narrative import harm
from tiltyard.domain.narrative.character.figures import standing_of
from tiltyard.domain.narrative.character.sheet import (
    TIER_FIELDS,
    Sheet,
    check_skills,
    named_apart,
    profile_of,
    sheet_of,
    usually_held,
)
from tiltyard.domain.narrative.character.skills import SKILLS
from tiltyard.domain.narrative.criticals import critical_at, lasting_effects
from tiltyard.domain.narrative.effects import free_key
from tiltyard.domain.narrative.gear import wear_of, without_wear
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import ride_of
from tiltyard.domain.narrative.structured.rules import driving, ranges
from tiltyard.domain.narrative.structured.rules.notes import notes_on, public
from tiltyard.domain.narrative.structured.rules.order import end_turn
from tiltyard.domain.narrative.structured.rules.spending import close_spending
from tiltyard.domain.narrative.structured.setup import MAX_VEHICLES, StoryPoints, StructuredSetup, VehicleEntry
from tiltyard.domain.narrative.structured.state import Game, P
from tiltyard.events.narrative.checks import StoryPointsSet
from tiltyard.events.narrative.effects import UseMarked
from tiltyard.events.narrative.harm import MotivationSealed
from tiltyard.events.narrative.sheets import Band, Profile, Vehicle
from tiltyard.events.narrative.standing import Combatant, Injury, Square
from tiltyard.events.narrative.structured.driving import Dismounted, VehicleAdded
from tiltyard.events.narrative.structured.scene import (
    CombatantJoined,
    CombatantLeft,
    CombatantRevealed,
    Disengaged,
    Engaged,
    SceneModifierAdded,
    SceneSet,
)
from tiltyard.events.table import NotesSealed

Named = TypeVar("Named", Sheet, Profile)


def create(play: P, setup: StructuredSetup) -> None:
    options, sheets = setup.options.resolved(), _named_for_file(play, setup.combatants)
    if not options.short_squares < options.medium_squares < options.long_squares:
        band = "medium" if options.medium_squares <= options.short_squares else "long"
        wrong(f"options.{band}_squares", "short, medium and long range must each be larger than the last.")
    seen = [sheet for sheet in sheets if not sheet.hidden]
    sides = [sheet.side for sheet in seen]
    fleeing = setup.fleeing and spelled_alike([*sides, setup.fleeing])[-1]
    check_chase(setup.kind, setup.range, fleeing, sides)
    grid = any(sheet.at is not None for sheet in seen)
    play.emit(SceneSet(setup.kind, options, grid, setup.range, fleeing or ""))
    play.emit(*map(SceneModifierAdded, setup.environment))
    for n, sheet in enumerate(sheets):
        if not sheet.hidden:
            join(play, sheet, f"combatants[{n}]")
    if setup.range == "engaged" and not grid:
        engage_sides(play, [sheet.id for sheet in seen if sheet.range is None])
    play.emit(_first_story_points(setup.story_points, [sheet.id for sheet in seen if sheet.control == "player"]))
    add_vehicles(play, setup.vehicles)
    with play.behind_screen():
        for n, sheet in enumerate(sheets):
            if sheet.hidden:
                join(play, sheet, f"combatants[{n}]")


def _named_for_file(play: P, sheets: Sequence[Sheet]) -> list[Sheet]:
    """Those in sight are told apart with no regard to the hidden, whom a number would betray."""
    seen = [sheet for sheet in sheets if not sheet.hidden]
    hidden = [sheet.name for sheet in sheets if sheet.hidden]
    to_recount = [place for place, sheet in enumerate(seen) if _counts_the_hidden(play, sheet, hidden)]
    settled = [sheet.name for place, sheet in enumerate(seen) if place not in to_recount]
    for place in sorted(to_recount, key=lambda place: (len(seen[place].name), seen[place].name)):
        seen[place] = replace(seen[place], name=recounted(seen[place].name, settled))
        settled.append(seen[place].name)
    apart = iter(cast_told_apart(play, seen))
    return [sheet if sheet.hidden else next(apart) for sheet in sheets]


def _counts_the_hidden(play: P, sheet: Sheet | Profile, hidden: Iterable[str]) -> bool:
    """An editor or a spreadsheet numbers copies before anyone knows which of them will hide."""
    return not play.context.names_as_written and sheet.control == "gm" and counts_any(sheet.name, hidden)


def named_on_sight(play: P, newcomer: Named, was_hidden: bool = False) -> Named:
    """A copy's number counts only those who have been seen, so that it tells of nobody else."""
    seen = [who.profile.name for who in play.game.people.values()]
    hidden = [who.profile.name for id, who in play.game.hidden.items() if id != newcomer.id]
    is_a_hidden_copy = was_hidden and not play.context.names_as_written and is_a_copy(newcomer.name, hidden, seen)
    if is_a_hidden_copy or _counts_the_hidden(play, newcomer, hidden):
        return replace(newcomer, name=recounted(newcomer.name, seen))
    return newcomer


def fitted(play: P, newcomer: Named, others: Iterable[Combatant]) -> Named:
    """With a name that none of the others has, and with their spelling of the side, or "Gang" would fight "gang"."""
    if play.context.names_as_written:
        return newcomer
    profiles: list[Profile] = [who.profile for who in others]
    side = spelled_alike([*(profile.side for profile in profiles), newcomer.side])[-1]
    return replace(newcomer, side=side, name=told_apart(play, newcomer.name, [profile.name for profile in profiles]))


def others_known_to(game: Game, who: Combatant) -> list[Combatant]:
    """Nothing about someone in sight may depend on who is hidden."""
    combatant = who.profile.id
    known = {**game.people, **game.hidden} if combatant in game.hidden else game.people
    return [other for id, other in known.items() if id != combatant]


def _first_story_points(carried: StoryPoints | None, players: Sequence[str]) -> StoryPointsSet:
    if carried is None:
        return StoryPointsSet(len(players), 1, "story_pool")
    newcomers = () if carried.brought_by is None else set(players).difference(carried.brought_by)
    return StoryPointsSet(
        carried.players + len(newcomers), carried.gm, "story_session", brought_by=carried.brought_by or ()
    )


def check_chase(kind: str, gap: Band, fleeing: str | None, sides: Sequence[str]) -> None:
    if fleeing is not None and sides and fleeing not in sides:
        wrong("fleeing", f"there is no side {fleeing!r}. {suggest(fleeing, dict.fromkeys(sides))}")
    if kind == "driving" and gap == "engaged":
        wrong("range", "a chase that starts engaged is over. Choose short, medium, long or extreme.")


def engage_sides(play: P, combatants: Sequence[str]) -> None:
    people = play.game.people
    for n, one in enumerate(combatants):
        play.emit(
            *[Engaged(one, two) for two in combatants[:n] if people[one].profile.side != people[two].profile.side]
        )


def _check(game: Game, sheet: Sheet, where: str) -> None:
    if sheet.id in game.people or sheet.id in game.hidden or sheet.id in game.rides:
        wrong(f"{where}.id", f"{sheet.id!r} is taken.")
    check_skills(sheet, f"{where}.")
    minions, own = sheet.tier == "minion", TIER_FIELDS[sheet.tier]
    problems = (
        ("count", sheet.count > 1 and "count" not in own, 'only minions come in groups: set tier = "minion".'),
        (
            "group_skills",
            sheet.group_skills and "group_skills" not in own,
            'only minions have these: set tier = "minion".',
        ),
        ("wound_threshold", minions and sheet.wound_threshold is None, "minions need the threshold of one of them."),
        ("strain", sheet.strain and "strain" not in own, f"a {sheet.tier} takes strain as wounds."),
        ("hidden", sheet.hidden and sheet.control != "gm", 'only the GM\'s can hide: set control = "gm".'),
        ("second_slot", sheet.second_slot and "second_slot" not in own, "only a nemesis can have one."),
        ("at", sheet.at is not None and not game.grid, "this table has no map. Use `range`."),
    )
    for field, found, problem in problems:
        if found:
            wrong(f"{where}.{field}", problem)


def starting_square(game: Game, side: str, band: Band) -> Square:
    """The first side stands at the origin and all others `band` away, in a file if there is a map."""
    first = next((who.profile.side for who in game.people.values()), side)
    rank = sum(who.profile.side == side for who in game.people.values()) if game.grid else 0
    return (0 if side == first else ranges.far_edge(game.options, band)), rank


def _place(game: Game, sheet: Sheet) -> Square:
    if sheet.at:
        return sheet.at
    people = sorted(game.people.values(), key=lambda who: bool(who.out))
    ally = next((who for who in people if who.profile.side == sheet.side), None)
    foe = next((who for who in people if who.profile.side != sheet.side), None)
    if sheet.range is None and not game.round:
        return starting_square(game, sheet.side, game.range)
    if sheet.range is None and ally:
        return ally.at
    edge = ranges.far_edge(game.options, sheet.range or game.range)
    x, y = foe.at if foe else (ranges.far_edge(game.options, game.range), 0)
    behind = ally.at[0] < x if ally else foe is None
    return ranges.on_grid(x - edge if behind else x + edge, y)


def _held(sheet: Sheet, profile: Profile, where: str) -> tuple[str, ...]:
    wielded = [weapon.name for weapon in profile.weapons if weapon.hands]
    if sheet.held is None:
        return usually_held(profile)
    names = [weapon.name for weapon in profile.weapons]
    for name in sheet.held:
        if name not in names:
            wrong(f"{where}.held", f"there is no weapon {name!r} on this sheet. {suggest(name, names)}")
    return tuple(name for name in dict.fromkeys(sheet.held) if name in wielded)


def join(play: P, sheet: Sheet, where: str) -> None:
    game = play.game
    _check(game, sheet, where)
    sheet = fitted(play, sheet, [*game.people.values(), *(game.hidden.values() if sheet.hidden else ())])
    profile = profile_of(sheet)
    injuries, effects = {}, {}
    for n, critical in enumerate(sheet.criticals, 1):
        line, key = critical_at(critical.roll), f"injury-{n}"
        injuries[key] = Injury(critical.roll, line.name, line.severity, critical.characteristic)
        effects.update(lasting_effects(key, injuries[key], game.round))
    for modifier in sheet.modifiers:
        effects[free_key(effects, "gm_ruling")] = modifier.as_effect()
    who = Combatant(
        replace(profile, weapons=without_wear(profile.weapons)),
        _place(game, sheet),
        standing_of(profile, sheet.wounds),
        sheet.wounds,
        sheet.strain,
        "dead" if sheet.dead or any(injury.name == "Dead" for injury in injuries.values()) else "",
        held=_held(sheet, profile, where),
        effects=effects,
        injuries=injuries,
        uses=wear_of(profile.weapons),
        recovered=sheet.recovered and not play.table.under_way,
        motivations=dict.fromkeys(sheet.motivations),
        second_slot=sheet.second_slot,
        acted=game.round,
    )
    who = replace(who, out=harm.out_of(who, game.kind), compromising=harm.will_compromise(who, game.kind))
    play.enrol(sheet.id, sheet.name, sheet.control == "player", the(profile).plural)
    play.emit(CombatantJoined(sheet.id, public(who), sheet.hidden))
    if sheet.control == "gm":
        play.emit(NotesSealed(sheet.id, sheet.notes))
    play.emit(*[MotivationSealed(sheet.id, facet, words) for facet, words in sheet.motivations.items()])


def reveal(play: P, combatant: str) -> None:
    """From here on the commit is public."""
    game = play.game
    who = game.hidden[combatant]
    who = replace(who, profile=fitted(play, named_on_sight(play, who.profile, was_hidden=True), game.people.values()))
    # Waiting for real dice would write the command down before anyone may know who gave it.
    play.hidden = play.may_wait = False
    # The secrets below come from the state, and the command holds none of them.
    play.seals_command = False
    play.enrol(combatant, who.profile.name, player=False, plural=the(who.profile).plural)
    play.emit(CombatantRevealed(combatant, public(who)), NotesSealed(combatant, notes_on(game, who.profile)))
    play.emit(*[MotivationSealed(combatant, f, words) for f, words in game.secrets.get(combatant, {}).items()])


def leave(play: P, combatant: str) -> None:
    game = play.game
    who = game.who(combatant)
    if game.roll and combatant in (game.roll.combatant, game.roll.target):
        close_spending(play)
    if who.turn:
        end_turn(play, combatant)
    if who.engaged:
        play.emit(Disengaged(combatant))
    if ride_of(game, combatant):
        play.emit(Dismounted(combatant))
    play.emit(CombatantLeft(combatant))


def add_vehicles(play: P, vehicles: Sequence[Vehicle]) -> None:
    for n, vehicle in enumerate(vehicles):
        game, where = play.game, f"vehicles[{n}]"
        if len(game.rides) >= MAX_VEHICLES:
            wrong(where, f"an encounter holds {MAX_VEHICLES} vehicles at most.")
        if vehicle.id in game.rides or vehicle.id in play.table.house.names:
            wrong(f"{where}.id", f"{vehicle.id!r} is taken.")
        if vehicle.speed > vehicle.top_speed:
            wrong(f"{where}.speed", f"{vehicle.speed} is past its top speed of {vehicle.top_speed}.")
        for field, skill in (("skill", vehicle.skill), *[("weapons", weapon.skill) for weapon in vehicle.weapons]):
            if skill not in SKILLS:
                wrong(f"{where}.{field}", f"{skill!r} is not a listed skill. {suggest(skill, SKILLS)}")
        for combatant in vehicle.aboard:
            if combatant not in game.people:
                wrong(f"{where}.aboard", f"there is no {combatant!r} in sight. {suggest(combatant, game.people)}")
            if ride_of(game, combatant) or vehicle.aboard.count(combatant) > 1:
                wrong(f"{where}.aboard", f"{combatant!r} is aboard a vehicle already.")
        taken = {weapon.name.casefold() for who in game.people.values() for weapon in who.profile.weapons}
        _add_vehicle(play, replace(vehicle, weapons=named_apart(vehicle.weapons, taken)))


def _add_vehicle(play: P, given: Vehicle) -> None:
    entry = given if isinstance(given, VehicleEntry) else VehicleEntry(**asdict(given))
    figures = {field: getattr(entry, field) for field in Vehicle.__struct_fields__}
    vehicle = replace(Vehicle(**figures), weapons=without_wear(entry.weapons))
    has_a_player = any(play.game.people[who].profile.control == "player" for who in entry.aboard)
    out = "destroyed" if entry.destroyed else driving.state_of(vehicle)
    play.emit(VehicleAdded(vehicle, out, party=has_a_player if entry.party is None else entry.party))
    play.emit(*[UseMarked(vehicle.id, weapon, use) for weapon, use in wear_of(entry.weapons).items()])


def party(game: Game) -> list[Sheet]:
    """Everyone, the hidden too. Motivations and the GM's notes are here only if this copy of the game holds them."""
    return [
        replace(
            sheet_of(who, game.secrets.get(combatant, {})),
            hidden=combatant in game.hidden,
            notes=notes_on(game, who.profile),
        )
        for combatant, who in {**game.people, **game.hidden}.items()
    ]

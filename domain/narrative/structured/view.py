"""What a client is shown. A view is made after every commit, so what did not change is not worked out again."""

import weakref
from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Tally
from tiltyard.domain.narrative.character.figures import Training, has, strain_track, threshold, training
from tiltyard.domain.narrative.defense import defense_of, soak_of
from tiltyard.domain.narrative.dice.faces import assemble
from tiltyard.domain.narrative.dice.pools import dice_of
from tiltyard.domain.narrative.effects import effects_on
from tiltyard.domain.narrative.free.spending import Unspent, unspent
from tiltyard.domain.narrative.gear import UNARMED, arms_of
from tiltyard.domain.narrative.structured.prompts.reference import REFERENCE, Reference
from tiltyard.domain.narrative.structured.rules.budget import Budget, budget_of
from tiltyard.domain.narrative.structured.rules.checks import may_recover
from tiltyard.domain.narrative.structured.rules.gm.scenes import range_now
from tiltyard.domain.narrative.structured.rules.maneuvers import items_for
from tiltyard.domain.narrative.structured.rules.notes import sheet_shown
from tiltyard.domain.narrative.structured.rules.order import open_slot
from tiltyard.domain.narrative.structured.rules.ranges import BANDS, band_between
from tiltyard.domain.narrative.structured.state import Game
from tiltyard.domain.narrative.wording import effect_does, effect_lasts
from tiltyard.events.narrative.sheets import Band, Facet, Kind, Modifier, Options, Profile, Vehicle
from tiltyard.events.narrative.standing import Combatant, Effect, Injury, Out, Square, Track, Use, VehicleOut

GAPS = ("caught", *BANDS[1:], "away")


SlotState = Literal["coming", "open", "playing", "done", "skipped", "next_round"]


class EffectCard(Struct, frozen=True):
    name: str
    does: str
    lasts: str
    lasts_acting_twice: str
    """For someone with two turns a round, how long that comes to. Otherwise empty."""


class Card(Struct, frozen=True):
    """One combatant."""

    sheet: Profile
    hidden: bool
    wounds: int
    wound_threshold: int
    """Of the whole group, for minions."""
    strain: int
    strain_threshold: int | None
    """None for those who take strain as wounds."""
    standing: int
    out: Out
    acted: bool
    """They have no ordinary turn left this round."""
    arriving: bool
    """That is because they came in during it, or the GM has them wait: their turn is in the next."""
    soak: int
    melee_defense: int
    ranged_defense: int
    pools: dict[str, str]
    """Their own dice in each skill on the sheet, as colour letters. Any other has its characteristic in `g`."""
    prone: bool
    at: Square | None
    """None without a map."""
    engaged: tuple[str, ...]
    held: tuple[str, ...]
    uses: dict[str, Use]
    effects: dict[str, EffectCard]
    injuries: dict[str, Injury]
    riding: str
    motivations: dict[Facet, str | None]
    """None until it is uncovered."""
    compromising: bool
    may_recover: bool
    strain_track: Track
    """The track on which they pay strain."""
    may_buy_actions: bool
    may_get_second_slot: bool
    items: dict[str, list[str]]
    """What can be named as the weapon of an "attack", and as the `item` of each maneuver that takes one from a list."""


class SlotCard(Struct, frozen=True):
    side: str
    successes: int
    advantages: int
    rolled_by: str
    second: bool
    state: SlotState
    claimed_by: str


class Symbols(Struct, frozen=True):
    """What is still to be spent of a roll."""

    combatant: str
    advantage: int
    triumph: int
    threat: int
    despair: int


class VehicleCard(Struct, frozen=True):
    sheet: Vehicle
    """With its speed, hull, strain, criticals and who is aboard as they are now."""
    driver: str
    out: VehicleOut
    driven: bool
    uses: dict[str, Use]


class ChaseCard(Struct, frozen=True):
    fleeing: str
    gap: int
    track: tuple[str, ...]
    """The name of each gap, from caught to away."""


class StoryPoints(Struct, frozen=True):
    players: int
    gm: int


class GameView(Struct, frozen=True):
    kind: Kind
    options: Options
    grid: bool
    combatants: dict[str, Card]
    ranges: dict[str, dict[str, Band]]
    """From each combatant to each foe. Empty in a debate or a plain scene."""
    ally_ranges: dict[str, dict[str, Band]]
    """The same to each ally."""
    sides_apart: Band
    """The range at which a change of scene starts unless it names another."""
    order: tuple[str, ...]
    """The keys of `slots`, first to last."""
    slots: dict[str, SlotCard]
    turn: Budget | None
    spending: Symbols | None
    may_retarget: str
    """Whose attack the GM can still move with `retarget`, if anyone's."""
    story_points: StoryPoints
    passed_boosts: dict[str, int]
    """By who passed them on to the next ally to act."""
    environment: dict[str, Modifier]
    vehicles: dict[str, VehicleCard]
    chase: ChaseCard | None
    reference: Reference
    free_rolls: dict[str, Unspent]
    """By roller, each free roll that has symbols left."""


class Secrets(Struct, frozen=True):
    motivations: dict[Facet, str]


class _Ranges(NamedTuple):
    foes: dict[str, dict[str, Band]]
    allies: dict[str, dict[str, Band]]


class _Made(NamedTuple):
    """The costly parts of a view, each after what it was worked out from."""

    order: object
    slots: dict[str, SlotCard]
    setting: object
    everyone: Mapping[str, Combatant]
    cards: dict[str, Card]
    ranges: _Ranges


_NOTHING_MADE = _Made(None, {}, None, {}, {}, _Ranges({}, {}))
_latest: dict[tuple[int, bool], _Made] = {}
"""By encounter and side of the screen. It only saves work: a view is the same without it."""


def view(game: Game, screen: bool) -> GameView:
    # Every state of one encounter shares one `Options` object. It serves as the key, and the entry is freed with it.
    key = id(game.options), screen
    if key not in _latest:
        weakref.finalize(game.options, _latest.pop, key, None).atexit = False
    made = _latest[key] = _make(_latest.get(key, _NOTHING_MADE), game, screen)
    roll, chase = game.roll, game.chase
    return GameView(
        game.kind,
        game.options,
        game.grid,
        made.cards,
        made.ranges.foes,
        made.ranges.allies,
        range_now(game),
        tuple(made.slots),
        made.slots,
        budget_of(game.options, game.people[game.acting]) if game.acting else None,
        Symbols(roll.combatant, roll.advantage, roll.triumph, roll.threat, roll.despair) if roll else None,
        game.attack.check.combatant if game.attack else "",
        StoryPoints(game.story_players, game.story_gm),
        game.passed,
        game.environment,
        {
            vehicle: VehicleCard(ride.vehicle, ride.driver, ride.out, 0 < ride.driven == game.round, ride.uses)
            for vehicle, ride in game.rides.items()
        },
        ChaseCard(chase.fleeing, chase.gap, GAPS) if chase else None,
        REFERENCE,
        unspent(game) if game.free_rolls else {},
    )


def _make(last: _Made, game: Game, screen: bool) -> _Made:
    everyone = {**game.people, **game.hidden} if screen else game.people
    order = game.slots, game.claims, game.acting, game.round, game.round_over
    slots = last.slots if order == last.order else _slots(game)
    # All that cards and ranges depend on, but for the options, the round and each combatant's own state.
    scene = game.kind, game.grid, game.environment, game.rides, game.chase, game.notes
    setting = (*scene, game.people.keys(), game.hidden.keys())
    if setting != last.setting:
        cards = {combatant: _card(game, who, screen) for combatant, who in everyone.items()}
        return _Made(order, slots, setting, everyone, cards, _ranges(game, everyone))
    changed, moved = {}, False
    for combatant, who in everyone.items():
        was = last.everyone[combatant]
        # A card shows nothing of the turn, and most commands change no more than that.
        if who is not was and replace(was, turn=who.turn) != who:
            changed[combatant] = _card(game, who, screen, last.cards[combatant] if _same_kit(was, who) else None)
            moved = moved or (who.at, who.engaged, who.profile.side) != (was.at, was.engaged, was.profile.side)
        elif last.cards[combatant].acted != _has_acted(game, who):
            changed[combatant] = replace(
                last.cards[combatant], acted=_has_acted(game, who), arriving=_is_arriving(game, who)
            )
    cards = {**last.cards, **changed} if changed else last.cards
    return _Made(order, slots, setting, everyone, cards, _ranges(game, everyone) if moved else last.ranges)


def _same_kit(was: Combatant, who: Combatant) -> bool:
    """Whether their sheet, pools and items are sure to be as they were."""
    same = (who.profile, who.standing, who.held, who.uses) == (was.profile, was.standing, was.held, was.uses)
    return same and not has(who, "weakened") and not has(was, "weakened")


def _has_acted(game: Game, who: Combatant) -> bool:
    return 0 < game.round <= who.acted


def _is_arriving(game: Game, who: Combatant) -> bool:
    return _has_acted(game, who) and who.profile.id in game.people and who.profile.id not in game.claims.values()


@lru_cache(maxsize=1024)
def _letters(trained: Training) -> str:
    return assemble(dice_of(trained)).letters


def _card(game: Game, who: Combatant, screen: bool, earlier: Card | None = None) -> Card:
    """The `earlier` card, if there is one, has the same sheet, pools and items."""
    profile, effects = who.profile, effects_on(game, who)
    twice = who.second_slot and profile.id in game.people
    return Card(
        sheet=earlier.sheet if earlier else sheet_shown(game, who, screen),
        hidden=profile.id in game.hidden,
        wounds=who.wounds,
        wound_threshold=threshold(profile, "wounds"),
        strain=who.strain,
        strain_threshold=profile.strain_threshold if strain_track(profile) == "strain" else None,
        standing=who.standing,
        out=who.out,
        acted=_has_acted(game, who),
        arriving=_is_arriving(game, who),
        soak=soak_of(who, effects),
        melee_defense=sum([reason.amount for reason in defense_of(game, who, effects, melee=True)]),
        ranged_defense=sum([reason.amount for reason in defense_of(game, who, effects, melee=False)]),
        pools=earlier.pools if earlier else _pools(who),
        prone=who.prone,
        at=who.at if game.grid else None,
        engaged=who.engaged,
        held=who.held,
        uses=who.uses,
        effects={key: _effect_card(effect, who.turns, twice) for key, effect in who.effects.items()},
        injuries=who.injuries,
        riding=who.riding,
        motivations=who.motivations,
        compromising=who.compromising,
        may_recover=may_recover(who),
        strain_track=strain_track(profile),
        may_buy_actions=game.options.extra_actions and profile.tier != "minion",
        may_get_second_slot=profile.tier == "nemesis" and not who.second_slot and profile.id in game.people,
        items=earlier.items if earlier else _items(game, who),
    )


def _effect_card(effect: Effect, turns_begun: int, acts_twice: bool) -> EffectCard:
    doubled = effect_lasts(effect, turns_begun, acts_twice) if acts_twice else ""
    return EffectCard(effect.modifier.name, effect_does(effect), effect_lasts(effect, turns_begun), doubled)


def _pools(who: Combatant) -> dict[str, str]:
    return {skill: _letters(training(who, skill)) for skill in (*who.profile.skills, *who.profile.group_skills)}


def _items(game: Game, who: Combatant) -> dict[str, list[str]]:
    arms = arms_of(game, who)
    weapons = [arm.weapon.name for arm in arms if arm.weapon is not UNARMED] or [UNARMED.name]
    return {"attack": sorted(weapons, key=who.held.__contains__, reverse=True), **items_for(who, arms)}


def _ranges(game: Game, everyone: Mapping[str, Combatant]) -> _Ranges:
    if game.kind not in REFERENCE.kinds_with_range:
        return _Ranges({}, {})
    ranges = _Ranges({combatant: {} for combatant in everyone}, {combatant: {} for combatant in everyone})
    for (one, who), (two, other) in combinations(everyone.items(), 2):
        among = ranges.allies if who.profile.side == other.profile.side else ranges.foes
        among[one][two] = among[two][one] = band_between(game, who, other)
    return ranges


def _slots(game: Game) -> dict[str, SlotCard]:
    latest = next(reversed(game.claims), None) if game.acting else None
    waiting = None if game.acting else open_slot(game)
    cards = {}
    for slot in game.slots:
        claimed = game.claims.get(slot.number)
        state: SlotState
        if claimed is None:
            state = "open" if slot is waiting else "next_round" if slot.first_round > game.round else "coming"
        else:
            state = "playing" if slot.number == latest else "done" if claimed else "skipped"
        cards[str(slot.number)] = SlotCard(
            slot.side, slot.successes, slot.advantages, slot.rolled_by, slot.second, state, claimed or ""
        )
    return cards


def own(game: Game, combatant: str) -> Secrets | None:
    if combatant not in game.secrets:
        return None
    uncovered = game.who(combatant).motivations
    motivations = {facet: words for facet, words in game.secrets[combatant].items() if uncovered.get(facet) is None}
    return Secrets(motivations) if motivations else None


def tally(game: Game) -> dict[str, Tally]:
    return {c: Tally(who.profile.side, who.wounds, who.strain, who.out != "") for c, who in game.people.items()}

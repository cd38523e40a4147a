"""Works out the view. It is made after every commit, so what did not change is not worked out again."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations

from msgspec.structs import replace

from tiltyard.domain.engine.api import Tally
from tiltyard.domain.narrative.character.skills import OPPOSED_BY, SKILLS
from tiltyard.domain.narrative.defense import defense_of
from tiltyard.domain.narrative.dice.faces import LETTERS, assemble
from tiltyard.domain.narrative.dice.pools import Training, dice_of, training
from tiltyard.domain.narrative.effects import soak_of
from tiltyard.domain.narrative.harm import strain_track, threshold
from tiltyard.domain.narrative.structured import shown
from tiltyard.domain.narrative.structured.rules.budget import budget_of
from tiltyard.domain.narrative.structured.rules.checks import may_recover
from tiltyard.domain.narrative.structured.rules.notes import sheet_shown
from tiltyard.domain.narrative.structured.rules.order import open_slot
from tiltyard.domain.narrative.structured.rules.ranges import BANDS, band_between
from tiltyard.domain.narrative.structured.rules.rulings import COMBATANT_VALUES, SCENE_VALUES, VEHICLE_VALUES
from tiltyard.domain.narrative.structured.state import Game, Memo
from tiltyard.domain.narrative.wording import effect_does, effect_lasts
from tiltyard.events.narrative.sheets import Band
from tiltyard.events.narrative.standing import Combatant

_Form = shown.ManeuverForm
REFERENCE = shown.Reference(
    skills=SKILLS,
    opposed_by=OPPOSED_BY,
    dice=LETTERS,
    maneuvers={
        "aim": _Form("Aim", "A boost on the next attack. Name an item or body part for a called shot.", ("item",)),
        "assist": _Form("Assist", "A boost on an ally's next check.", ("target",)),
        "guarded_stance": _Form("Guarded stance", "Melee defense 1, and a setback on your own attacks.", ()),
        "interact": _Form("Interact", "Open a door, or move something large.", ("item",)),
        "take_cover": _Form("Take cover", "Ranged defense 1 until you move.", ()),
        "draw": _Form("Draw", "Take a weapon or gear in hand.", ("item",)),
        "stow": _Form("Stow", "Put away something that you hold.", ("item",)),
        "reload": _Form("Reload", "Refill a weapon.", ("item",)),
        "mount": _Form("Mount", "Get into a vehicle, or onto an animal.", ("target", "item", "untrained")),
        "dismount": _Form("Dismount", "Get out, or off.", ()),
        "move": _Form("Move", "Toward or away from someone, or to a square.", ("target", "away", "band", "to")),
        "engage": _Form("Engage", "Close with someone at short range.", ("target",)),
        "disengage": _Form("Disengage", "Step out of an engagement.", ()),
        "drop_prone": _Form("Drop prone", "Harder to shoot, and easier to hit in melee.", ()),
        "stand": _Form("Stand", "Get up from prone.", ()),
        "prepare": _Form("Prepare", "Ready a weapon or an ability that needs it.", ("item",)),
        "change_speed": _Form("Change speed", "Each step past the first is 1 system strain.", ("speed",)),
        "evade": _Form("Evade", "At speed 3 or more: attacks both ways are harder.", ()),
        "other": _Form("Something else", "Say what. The GM gives its effect.", ("item",)),
    },
    adjustable={"combatant": tuple(COMBATANT_VALUES), "vehicle": tuple(VEHICLE_VALUES), "scene": tuple(SCENE_VALUES)},
)
GAPS = ("caught", *BANDS[1:], "away")

People = Mapping[str, Combatant]
Shown = tuple[Game, shown.GameView]

_NO_MEMO = Memo()


def view(game: Game, screen: bool) -> shown.GameView:
    latest, key = vars(game.memo), "screen" if screen else "public"
    made = view_after(latest.get(key), game, screen)
    # Nothing in the memo may lead back to it, as the game and the one before its latest attack do. The collector does
    # not see into a memo, so that cycle would never be freed.
    latest[key] = replace(game, memo=_NO_MEMO, attack=None), made
    return made


def view_after(last: Shown | None, game: Game, screen: bool) -> shown.GameView:
    """`last` only saves work: the view is the same without it."""
    everyone = {**game.people, **game.hidden} if screen else game.people
    roll, chase = game.roll, game.chase
    slots = last[1].slots if last and _order_of(last[0]) == _order_of(game) else _slots(game)
    if last and _setting_of(last[0]) == _setting_of(game):
        before = {**last[0].people, **last[0].hidden} if screen else last[0].people
        cards, moved = _cards_after(game, everyone, before, last[1].combatants, screen)
        ranges = _ranges(game, everyone) if moved else last[1].ranges
    else:
        cards, ranges = {c: _card(game, who, screen) for c, who in everyone.items()}, _ranges(game, everyone)
    return shown.GameView(
        game.kind,
        game.options,
        game.grid,
        cards,
        ranges,
        tuple(slots),
        slots,
        budget_of(game.options, game.people[game.acting]) if game.acting else None,
        shown.Symbols(roll.combatant, roll.advantage, roll.triumph, roll.threat, roll.despair) if roll else None,
        game.attack.check.combatant if game.attack else "",
        shown.StoryPoints(game.story_players, game.story_gm),
        game.passed,
        game.environment,
        {
            vehicle: shown.VehicleCard(ride.vehicle, ride.driver, ride.out, 0 < ride.driven == game.round, ride.uses)
            for vehicle, ride in game.rides.items()
        },
        shown.ChaseCard(chase.fleeing, chase.gap, GAPS) if chase else None,
        REFERENCE,
    )


def _order_of(game: Game) -> object:
    return game.slots, game.claims, game.acting, game.round, game.round_over


def _setting_of(game: Game) -> object:
    """All that cards and ranges depend on, but for each combatant's own state."""
    return (
        game.options,
        game.round,
        game.kind,
        game.grid,
        game.rides,
        game.chase,
        game.notes,
        game.people.keys(),
        game.hidden.keys(),
    )


def _cards_after(
    game: Game, everyone: People, before: People, cards: dict[str, shown.Card], screen: bool
) -> tuple[dict[str, shown.Card], bool]:
    """The cards, and whether any range may have changed."""
    changed, moved = {}, False
    for combatant, who in everyone.items():
        was = before[combatant]
        # A card shows nothing of the turn, and most commands change no more than that.
        if who is not was and replace(was, turn=who.turn) != who:
            changed[combatant] = _card(game, who, screen)
            moved = moved or (who.at, who.engaged, who.profile.side) != (was.at, was.engaged, was.profile.side)
    return {**cards, **changed} if changed else cards, moved


@lru_cache(maxsize=1024)
def _letters(trained: Training) -> str:
    return assemble(dice_of(trained)).letters


def _card(game: Game, who: Combatant, screen: bool) -> shown.Card:
    profile = who.profile
    return shown.Card(
        sheet=sheet_shown(game, who, screen),
        hidden=profile.id in game.hidden,
        wounds=who.wounds,
        wound_threshold=threshold(profile, "wounds"),
        strain=who.strain,
        strain_threshold=profile.strain_threshold if strain_track(profile) == "strain" else None,
        standing=who.standing,
        out=who.out,
        acted=0 < game.round <= who.acted,
        soak=soak_of(who),
        melee_defense=sum([reason.amount for reason in defense_of(game, who, melee=True)]),
        ranged_defense=sum([reason.amount for reason in defense_of(game, who, melee=False)]),
        pools={skill: _letters(training(who, skill)) for skill in (*profile.skills, *profile.group_skills)},
        prone=who.prone,
        at=who.at if game.grid else None,
        engaged=who.engaged,
        held=who.held,
        uses=who.uses,
        effects={
            key: shown.EffectCard(effect.modifier.name, effect_does(effect), effect_lasts(effect, who.turns))
            for key, effect in who.effects.items()
        },
        injuries=who.injuries,
        riding=who.riding,
        motivations=who.motivations,
        compromising=who.compromising,
        may_recover=may_recover(who),
    )


def _ranges(game: Game, everyone: People) -> dict[str, dict[str, Band]]:
    if game.kind not in ("combat", "driving"):
        return {}
    ranges: dict[str, dict[str, Band]] = {combatant: {} for combatant in everyone}
    for (one, who), (two, other) in combinations(everyone.items(), 2):
        if who.profile.side != other.profile.side:
            ranges[one][two] = ranges[two][one] = band_between(game, who, other)
    return ranges


def _slots(game: Game) -> dict[str, shown.SlotCard]:
    latest = next(reversed(game.claims), None) if game.acting else None
    waiting = None if game.acting else open_slot(game)
    cards = {}
    for slot in game.slots:
        claimed = game.claims.get(slot.number)
        state: shown.SlotState
        if claimed is None:
            state = "open" if slot is waiting else "next_round" if slot.first_round > game.round else "coming"
        else:
            state = "playing" if slot.number == latest else "done" if claimed else "skipped"
        cards[str(slot.number)] = shown.SlotCard(
            slot.side, slot.successes, slot.advantages, slot.rolled_by, slot.second, state, claimed or ""
        )
    return cards


def own(game: Game, combatant: str) -> shown.Secrets | None:
    if combatant not in game.secrets:
        return None
    uncovered = game.who(combatant).motivations
    motivations = {facet: words for facet, words in game.secrets[combatant].items() if uncovered.get(facet) is None}
    return shown.Secrets(motivations) if motivations else None


def tally(game: Game) -> dict[str, Tally]:
    return {c: Tally(who.profile.side, who.wounds, who.strain, who.out != "") for c, who in game.people.items()}

"""The figures that need more than their own event: what stood before it, a sheet, or a check of the same commit."""

from collections.abc import Sequence

from tiltyard.domain.engine.api import Event, Figure, Names, count, signed, title
from tiltyard.domain.narrative.attack import damage_of
from tiltyard.domain.narrative.character.figures import strain_track, threshold
from tiltyard.domain.narrative.character.sheet import MAX_HARM
from tiltyard.domain.narrative.gear import SCALE, arm_named
from tiltyard.domain.narrative.scene import ride_of
from tiltyard.domain.narrative.structured.rules.driving import MOST_TRAUMA
from tiltyard.domain.narrative.structured.state import Game
from tiltyard.domain.narrative.structured.text.story import harm_words, price_words
from tiltyard.events.base import GM
from tiltyard.events.narrative import checks, effects, harm
from tiltyard.events.narrative.standing import Combatant, Track
from tiltyard.events.narrative.structured import driving, turns


def background(game: Game, earlier: Sequence[Event], event: Event, names: Names) -> list[str]:
    match event:
        case harm.DamageApplied():
            who = game.who(event.combatant)
            return [_total(getattr(who, event.track), event, MAX_HARM), *_group_threshold(who, event)]
        case driving.VehicleDamaged():
            return [_total(getattr(game.rides[event.vehicle].vehicle, event.track), event, MOST_TRAUMA)]
        case harm.StrainSpent():
            figure = Figure(getattr(game.who(event.combatant), event.track), "before").add(event.amount, "paid")
            return [figure.gives(event.total, f"That makes {harm_words(event.total, event)}")]
        case harm.Healed():
            return _healed(game, earlier, event)
        case harm.MinionsCounted():
            return _minions(game.who(event.combatant).profile.count, event)
        case harm.Incapacitated(why=why) if why != "dead":
            who = game.who(event.combatant)
            return [_past_threshold(who, "wounds" if why == "wounds" else strain_track(who.profile))]
        case harm.CharacteristicLost(characteristic=name, total=total):
            was = getattr(game.who(event.combatant).profile.characteristics, name)
            figure = Figure(was, "before").take(1, "the injury").at_least(min(was, 1))
            return [figure.gives(total, f"{title(name)} is {total}")]
        case checks.SymbolsSpent():
            is_free = type(event) is checks.FreeSymbolsSpent
            had = getattr(game.free_rolls[event.combatant].roll if is_free else game.roll, event.symbol)
            left = Figure(had, "still unspent").take(event.amount, "spent")
            return [left.gives(left.value, f"That leaves {price_words(left.value, event.symbol)}")]
        case effects.EffectStarted(effect=effect) if effect.rule == "burn":
            return _fire(game, earlier, effect.amount)
        case checks.StoryPointsSet() if event.combatant:
            return _story_points(game, event)
        case driving.GapShifted():
            return _drivers(game, earlier, event, names)
    return []


def _against(figure: Figure, limit: int) -> Figure:
    return figure.look_up([(None, "within"), (limit + 1, "past")], f"it takes more than {limit} to pass the threshold")


def _total(before: int, event: harm.DamageApplied | driving.VehicleDamaged, most: int) -> str:
    figure = _against(Figure(before, "before").add(event.amount, "now").at_most(most), event.threshold)
    where = "past" if event.total > event.threshold else "within"
    return figure.gives(event.total, f"That makes {harm_words(event.total, event)}, {where} the threshold", where)


def _group_threshold(who: Combatant, event: harm.DamageApplied) -> list[str]:
    if who.profile.count == 1 or event.track != "wounds":
        return []
    figure = Figure(who.profile.wound_threshold, "for each").times(who.profile.count, "in the group")
    return [figure.gives(event.threshold, f"The threshold is {event.threshold}")]


def _past_threshold(who: Combatant, track: Track) -> str:
    total = getattr(who, track)
    figure = _against(Figure(total, track), threshold(who.profile, track))
    return figure.gives(total, "The threshold is passed", "past")


def _offered(game: Game, earlier: Sequence[Event], event: harm.Healed) -> Figure:
    """What would be healed, if there were that much to heal."""
    figure = Figure()
    for cause in reversed(earlier):
        if event.rule == "recovery" and isinstance(cause, checks.CheckRolled):
            return figure.add(cause.successes, "net successes").at_least(0)
        if event.rule == "spending" and isinstance(cause, checks.SymbolsSpent) and cause.option == "heal_strain":
            figure.add(cause.times, f"bought with {price_words(cause.amount, cause.symbol)}")
        if event.rule == "ability" and isinstance(cause, turns.AbilityActivated):
            ability = next(each for each in game.who(cause.combatant).profile.abilities if each.name == cause.ability)
            return figure.add(getattr(ability, f"heals_{event.track}"), ability.name)
    return figure


def _healed(game: Game, earlier: Sequence[Event], event: harm.Healed) -> list[str]:
    before = getattr(game.who(event.combatant), event.track)
    healed = _offered(game, earlier, event).at_most(before, "all that there was")
    left = Figure(before, "before").take(event.amount, "healed")
    return [
        healed.gives(event.amount, f"It heals {harm_words(event.amount, event)}"),
        left.gives(event.total, f"That leaves {harm_words(event.total, event)}"),
    ]


def _minions(group: int, event: harm.MinionsCounted) -> list[str]:
    fallen = Figure(event.wounds, "wounds").take(1, "a threshold must be exceeded")
    fallen.divide_down(event.threshold, "one minion's threshold").at_least(0).at_most(group, "the whole group")
    standing = Figure(group, "in the group").take(fallen.value, "fallen in all")
    lines = [
        standing.gives(event.standing, f"{event.standing} still {'stands' if event.standing == 1 else 'stand'}"),
        fallen.gives(group - event.standing, f"The wounds fell {group - event.standing} in all"),
    ]
    if (now := event.was - event.standing) > 0:
        figure = Figure(event.was, "stood before").take(event.standing, "still standing")
        lines.insert(0, figure.gives(now, f"{now} {'falls' if now == 1 else 'fall'} now"))
    return lines


def _fire(game: Game, earlier: Sequence[Event], damage: int) -> list[str]:
    """The roll that bought it may be closed by now, so its weapon is taken from the latest attack."""
    check = game.attack.check if game.attack else None
    buyers = [event.combatant for event in earlier if isinstance(event, checks.SymbolsSpent)]
    # Someone hidden may have attacked since.
    if check is None or check.combatant not in buyers:
        return []
    who, figure = game.who(check.combatant), Figure()
    arm = arm_named(game, who, check.weapon)
    for reason in damage_of(who, arm):
        figure.add(reason.amount, reason.note)
    if arm.mounted:
        figure.times(SCALE, "a vehicle's damage on a person")
    return [figure.gives(damage, f"The fire deals {damage}")]


def _story_points(game: Game, event: checks.StoryPointsSet) -> list[str]:
    step = -1 if event.combatant != GM and game.who(event.combatant).profile.control == "player" else 1
    players = Figure(game.story_players, "before").add(step, "the point that changes sides")
    gm = Figure(game.story_gm, "before").add(-step, "the point that changes sides")
    return [
        players.gives(event.players, f"The players have {event.players}"),
        gm.gives(event.gm, f"The GM has {event.gm}"),
    ]


def _drivers(game: Game, earlier: Sequence[Event], shift: driving.GapShifted, names: Names) -> list[str]:
    """How the best driver of each side compares, in successes and then in speed."""
    best: dict[bool, tuple[int, int, str]] = {}
    for check in earlier:
        if isinstance(check, driving.GapShifted):
            best = {}
        if isinstance(check, checks.CheckRolled) and check.purpose == "chase" and game.chase:
            ride, flees = ride_of(game, check.combatant), game.who(check.combatant).profile.side == game.chase.fleeing
            driven = check.successes, ride.vehicle.speed if ride else 0, names[check.combatant]
            best[flees] = max(best.get(flees, driven), driven)
    if not best:
        return []
    (successes, speed, winner), (fewer, slower, loser) = [*sorted(best.values(), reverse=True), (0, 0, "no rival")][:2]
    lead, faster = Figure(successes, winner).take(fewer, loser), Figure(speed, winner).take(slower, loser).at_least(0)
    if len(best) == 1:
        lines = [f"{winner} has no rival at the wheel, and so wins with {signed(successes)}."]
    elif successes < 1 and not shift.reasons[0].amount:
        return ["No driver has a success, which is a tie."]
    elif not lead.value:
        return [lead.gives(0, "The drivers tie in successes")]
    else:
        lines = [lead.gives(lead.value, f"{winner} leads by {count(lead.value, 'success', 'successes')}")]
    return [*lines, faster.gives(faster.value, f"The lead in speed is {faster.value}")]

"""How each of the table's own events changes the state. A released event's fold never changes."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from tiltyard.domain.engine.core import rolls
from tiltyard.domain.engine.core.state import (
    Dispute,
    FormerName,
    Held,
    Leave,
    Refused,
    Replay,
    Sealed,
    Seat,
    Table,
    Undone,
)
from tiltyard.events import campaign, corrections
from tiltyard.events import table as ev
from tiltyard.events.base import GM, Event

T = Table[Any]
E = TypeVar("E", bound=Event)
Fold = Callable[[T, E, int], T]

FOLDS: dict[type[Event], Fold[Any]] = {}
"""How each table event changes the state, given the number of its commit."""


def folds(kind: type[E]) -> Callable[[Fold[E]], Fold[E]]:
    def register(fold: Fold[E]) -> Fold[E]:
        FOLDS[kind] = fold
        return fold

    return register


def confide(table: T, seat: str, seals: Iterable[str]) -> T:
    """Notes that a person has left these secrets with the seat, so that the invitation does not give it away."""
    if seat == GM:
        return table
    confided = table.house.confided
    return with_house(table, confided={**confided, seat: (*confided.get(seat, ()), *seals)})


def with_house(table: T, **changes: object) -> T:
    return replace(table, house=replace(table.house, **changes))


def with_scene(table: T, **changes: object) -> T:
    return replace(table, scene=replace(table.scene, **changes))


def with_seat(table: T, seat: str, **changes: object) -> T:
    return with_house(table, seats={**table.house.seats, seat: replace(table.house.seats[seat], **changes)})


def with_stream(table: T, name: ev.StreamName, **changes: object) -> T:
    return replace(table, dice=table.dice.with_stream(name, replace(table.dice.stream(name), **changes)))


def _unchanged(table: T, event: Event, seq: int) -> T:
    return table


FOLDS.update(dict.fromkeys((ev.Said, ev.Erased, ev.ActedFor, ev.Nudged, ev.Ruled, ev.SeedRevealed), _unchanged))
FOLDS[corrections.NotKept] = _unchanged


@folds(ev.EncounterCreated)
def _created(table: T, event: ev.EncounterCreated, seq: int) -> T:
    return with_house(
        table,
        encounter=event.encounter,
        name=event.name,
        rules=event.rules,
        seeded=event.seeded,
        first_orders=event.orders,
        seats={GM: Seat(event.orders, taken=True)},
    )


@folds(ev.PartyGathered)
def _party_gathered(table: T, event: ev.PartyGathered, seq: int) -> T:
    return with_scene(table, party_spans_sides=event.across_sides)


@folds(ev.EncounterStarted)
def _started(table: T, event: ev.EncounterStarted, seq: int) -> T:
    return with_scene(table, started=True)


@folds(ev.EncounterEnded)
def _ended(table: T, event: ev.EncounterEnded, seq: int) -> T:
    return with_scene(table, ending=event)


@folds(ev.EncounterReopened)
def _reopened(table: T, event: ev.EncounterReopened, seq: int) -> T:
    return with_house(with_scene(table, ending=None), open=False, rewound=seq)


@folds(ev.EncounterOpened)
def _opened(table: T, event: ev.EncounterOpened, seq: int) -> T:
    return with_house(table, opened=seq, open=True)


@folds(ev.EncounterForked)
def _forked(table: T, event: ev.EncounterForked, seq: int) -> T:
    seats = {name: replace(seat, taken=name == GM) for name, seat in table.house.seats.items()}
    table = with_house(table, previous="", carried=(), next="", confided={}, handed=(), replay=None, earlier={})
    return with_house(table, encounter=event.encounter, name=event.name, seats=seats, seeded=False, rewound=seq)


@folds(ev.RematchBegan)
def _rematch_began(table: T, event: ev.RematchBegan, seq: int) -> T:
    return with_house(table, last_rematch=event.encounter, last_rematch_at=seq)


@folds(ev.EncountersLinked)
def _linked(table: T, event: ev.EncountersLinked, seq: int) -> T:
    return (
        with_house(table, next=event.next, left_at=event.left_at or seq)
        if event.next
        else with_house(table, previous=event.previous, carried=event.seats)
    )


@folds(campaign.NeighboursChanged)
def _neighbours_changed(table: T, event: campaign.NeighboursChanged, seq: int) -> T:
    return with_house(table, previous=event.previous, next=event.next)


@folds(campaign.SeatsCarried)
def _seats_carried(table: T, event: campaign.SeatsCarried, seq: int) -> T:
    house = table.house
    seats = {
        name: replace(house.seats.get(name, Seat(())), taken=seat.taken, orders=seat.orders, bot=seat.bot)
        for name, seat in event.seats.items()
    }
    names = {name: event.seats[name].name for name in event.sitting_out}
    return with_house(table, seats=house.seats | seats, names=house.names | names, seats_mark=event.mark)


@folds(campaign.SeatsEmptied)
def _seats_emptied(table: T, event: campaign.SeatsEmptied, seq: int) -> T:
    seats = {name: replace(seat, taken=name == GM) for name, seat in table.house.seats.items()}
    return with_house(table, seats=seats, confided={}, handed=(), earlier={})


@folds(ev.PlayPaused)
def _paused(table: T, event: ev.PlayPaused, seq: int) -> T:
    return with_house(table, paused=event.why)


@folds(ev.PlayResumed)
def _resumed(table: T, event: ev.PlayResumed, seq: int) -> T:
    return with_house(table, paused="")


@folds(ev.PaceSet)
def _pace_set(table: T, event: ev.PaceSet, seq: int) -> T:
    return with_house(table, slow=event.slow, deadline=event.deadline, deadlines={})


@folds(ev.DeadlinesSet)
def _deadlines_set(table: T, event: ev.DeadlinesSet, seq: int) -> T:
    return with_house(table, deadlines=event.deadlines)


def with_name(table: T, combatant: str, name: str, plural: bool, seq: int, retold: bool = False) -> T:
    house = table.house
    former = FormerName(combatant, house.names.get(combatant, name), combatant in house.plural, seq)
    return with_house(
        table,
        names={**house.names, combatant: name},
        plural=tuple([other for other in house.plural if other != combatant]) + (combatant,) * plural,
        former_names=house.former_names if retold or former.name == name else (*house.former_names, former),
    )


@folds(ev.Enrolled)
def _enrolled(table: T, event: ev.Enrolled, seq: int) -> T:
    house = table.house
    if event.combatant not in table.scene.enrolled:
        table = with_scene(table, enrolled=(*table.scene.enrolled, event.combatant))
    return with_house(
        with_name(table, event.combatant, event.name, event.plural, seq),
        control={**house.control, event.combatant: event.seat},
        seats=house.seats if event.seat in house.seats else {**house.seats, event.seat: Seat(house.first_orders)},
    )


@folds(ev.Renamed)
def _renamed(table: T, event: ev.Renamed, seq: int) -> T:
    table = with_scene(table, renamed=(*table.scene.renamed, event))
    return with_name(table, event.combatant, event.name, event.plural, seq, event.retold)


@folds(ev.SeatTaken)
def _seat_taken(table: T, event: ev.SeatTaken, seq: int) -> T:
    return with_seat(table, event.seat, taken=True)


@folds(ev.LinkReissued)
def _link_reissued(table: T, event: ev.LinkReissued, seq: int) -> T:
    house, seat = table.house, event.seat
    if seat not in house.seats:
        return table
    if event.seat_is == "freed":
        handed = tuple([other for other in house.handed if other != seat])
        table = with_house(table, confided={**house.confided, seat: ()}, handed=handed)
    elif not event.seat_is and house.seats[seat].taken:
        # Version 1 marks the seat as free, though its player's secrets are still in it.
        own = [sealed.seal for sealed in table.scene.sealed.values() if table.seat_of(sealed.owner) == seat]
        table = confide(table, seat, own)
    return with_seat(table, seat, taken=seat == GM or event.seat_is == "taken")


@folds(ev.HandedOver)
def _handed_over(table: T, event: ev.HandedOver, seq: int) -> T:
    house = table.house
    handed = house.handed if event.seat in (event.combatant, *house.handed) else (*house.handed, event.seat)
    return with_house(table, control={**house.control, event.combatant: event.seat}, handed=handed)


@folds(ev.OrdersSet)
def _orders_set(table: T, event: ev.OrdersSet, seq: int) -> T:
    return with_seat(table, event.seat, orders=event.orders)


@folds(ev.BotSeated)
def _bot_seated(table: T, event: ev.BotSeated, seq: int) -> T:
    return with_seat(table, event.seat, bot=event.playing)


@folds(ev.SealsShown)
def _seals_shown(table: T, event: ev.SealsShown, seq: int) -> T:
    shown = table.house.shown
    table = confide(table, event.seat, event.seals)
    return with_house(table, shown={**shown, event.seat: (*shown.get(event.seat, ()), *event.seals)})


@folds(ev.SeedCommitted)
def _seed_committed(table: T, event: ev.SeedCommitted, seq: int) -> T:
    sealed, counter = Sealed(seq, event.seal, event.salt), table.dice.stream(event.stream).counter
    return with_stream(table, event.stream, seed=event.seed, sealed=sealed, sealed_at=counter)


@folds(ev.EntropyAdded)
def _entropy_added(table: T, event: ev.EntropyAdded, seq: int) -> T:
    table = replace(table, dice=replace(table.dice, entropy=f"{table.dice.entropy}{event.value},"))
    return with_seat(table, event.seat, added_entropy=True)


@folds(ev.TypedDiceSet)
def _typed_dice_set(table: T, event: ev.TypedDiceSet, seq: int) -> T:
    return with_house(table, typed_dice=event.allowed)


@folds(ev.DiceRolled)
def _dice_rolled(table: T, event: ev.DiceRolled, seq: int) -> T:
    stream = rolls.after_rolling(table.dice.stream(event.stream), event)
    return replace(table, dice=table.dice.with_stream(event.stream, stream))


@folds(ev.DiceReused)
def _dice_reused(table: T, event: ev.DiceReused, seq: int) -> T:
    stream = rolls.after_reusing(table.dice.stream(event.stream), event)
    return replace(table, dice=table.dice.with_stream(event.stream, stream))


@folds(ev.FacesKept)
def _faces_kept(table: T, event: ev.FacesKept, seq: int) -> T:
    return with_stream(table, event.stream, kept=event.faces, rolls=event.rolls)


@folds(ev.FacesAsked)
def _faces_asked(table: T, event: ev.FacesAsked, seq: int) -> T:
    held = Held(event.seat, event.prompt, event.command, event.picks)
    dice = replace(held, combatant=event.combatant, dice=event.dice, why=event.why, roll=event.roll, after=event.after)
    return with_scene(table, held=dice)


@folds(ev.PicksAsked)
def _picks_asked(table: T, event: ev.PicksAsked, seq: int) -> T:
    return with_scene(table, held=Held(event.seat, event.prompt, event.command, event.picks, event.offers))


@folds(ev.Picked)
def _picked(table: T, event: ev.Picked, seq: int) -> T:
    held = table.scene.held
    assert held is not None
    offers = tuple([offer for offer in held.offers if offer.about != event.about])
    return with_scene(table, held=replace(held, offers=offers, picks={**held.picks, event.about: event.pick.id}))


@folds(ev.FacesGiven)
def _faces_given(table: T, event: ev.FacesGiven, seq: int) -> T:
    return with_scene(table, held=table.scene.held and replace(table.scene.held, dice=()))


@folds(ev.RollReleased)
def _roll_released(table: T, event: ev.RollReleased, seq: int) -> T:
    return with_scene(table, held=None)


@folds(ev.Allowed)
def _allowed(table: T, event: ev.Allowed, seq: int) -> T:
    if event.prompts is None:
        return with_seat(table, event.seat, allowed=(*table.house.seats[event.seat].allowed, event.code))
    leave = Leave(event.seat, event.code, event.prompts, request=event.request)
    return with_house(table, leaves=(*table.house.leaves, leave))


@folds(ev.AllowedInSecret)
def _allowed_in_secret(table: T, event: ev.AllowedInSecret, seq: int) -> T:
    if event.code is None:
        return table
    return with_house(table, leaves=(*table.house.leaves, Leave(event.seat, event.code, event.prompts, secret=True)))


@folds(ev.RuleWaived)
def _rule_waived(table: T, event: ev.RuleWaived, seq: int) -> T:
    if event.hidden:
        return table
    used = event.seat, event.code, event.request
    left = tuple([leave for leave in table.house.leaves if (leave.seat, leave.code, leave.request) != used])
    allowed = tuple([code for code in table.house.seats[event.seat].allowed if code != event.code])
    return with_seat(with_house(table, leaves=left), event.seat, allowed=allowed)


@folds(ev.Rewound)
def _rewound(table: T, event: ev.Rewound, seq: int) -> T:
    table = with_scene(table, undone=_with_undone(table.scene.undone, Undone(event.to, seq, event.how == "take_back")))
    if event.renews is None:
        return with_house(table, rewound=seq, open=False, replay=None)
    return replace(table, answered={**table.answered, **dict.fromkeys(event.renews, seq)})


def _with_undone(earlier: tuple[Undone, ...], latest: Undone) -> tuple[Undone, ...]:
    """Take-backs in a row make one stretch, so that a fidgeting player does not swell the state."""
    if earlier and earlier[-1].taken_back and latest.taken_back and earlier[-1].by == latest.after:
        return (*earlier[:-1], replace(earlier[-1], by=latest.by))
    return (*earlier, latest)


@folds(ev.Challenged)
def _challenged(table: T, event: ev.Challenged, seq: int) -> T:
    return with_house(table, disputes={**table.house.disputes, seq: Dispute(event.seat, event.commit)})


@folds(ev.RefusalChallenged)
def _refusal_challenged(table: T, event: ev.RefusalChallenged, seq: int) -> T:
    refused = Refused(event.code, event.prompt, event.message, event.command, event.waivable)
    table = with_house(table, refused={**table.house.refused, seq: refused})
    return with_house(table, disputes={**table.house.disputes, seq: Dispute(event.seat, code=event.code)})


@folds(ev.RefusalChallengedInSecret)
def _refusal_challenged_in_secret(table: T, event: ev.RefusalChallengedInSecret, seq: int) -> T:
    if event.code is not None:
        table = with_house(table, refused={**table.house.refused, seq: Refused(event.code, event.prompt)})
    return with_house(table, disputes={**table.house.disputes, seq: Dispute(event.seat)})


@folds(ev.VerdictGiven)
def _verdict_given(table: T, event: ev.VerdictGiven, seq: int) -> T:
    verdict = {"verdict": event.verdict, "verdict_at": seq, "without_ruling": event.without_ruling}
    return _with_dispute(table, event.challenge, **verdict)


def _with_dispute(table: T, challenge: int, **changes: object) -> T:
    disputes = table.house.disputes
    return with_house(table, disputes={**disputes, challenge: replace(disputes[challenge], **changes)})


@folds(corrections.CorrectionProposed)
def _proposed(table: T, event: corrections.CorrectionProposed, seq: int) -> T:
    return _with_dispute(table, event.challenge, proposal=event.correction, proposed_by=event.seat)


@folds(corrections.ChallengeReopened)
def _challenge_reopened(table: T, event: corrections.ChallengeReopened, seq: int) -> T:
    return _with_dispute(table, event.challenge, verdict=None, verdict_at=None, without_ruling=False)


@folds(corrections.ReplayBegan)
def _replay_began(table: T, event: corrections.ReplayBegan, seq: int) -> T:
    return with_house(table, replay=Replay(event, seq - 1, event.commits, seq))


@folds(corrections.PlayedAgain)
def _played_again(table: T, event: corrections.PlayedAgain, seq: int) -> T:
    replay = table.house.replay
    assert replay is not None
    waiting = replay.waiting[replay.waiting.index(event.commit) + 1 :]
    stood_in_for = {named: seq for named, stand_in in replay.began.stand_ins.items() if stand_in == event.commit}
    repeats = table.house.repeats | stood_in_for
    return with_house(table, replay=replace(replay, waiting=waiting, repeated_at=seq), repeats=repeats)


@folds(corrections.ReplayEnded)
def _replay_ended(table: T, event: corrections.ReplayEnded, seq: int) -> T:
    return with_house(table, replay=None)


@folds(corrections.EarlierEncounterTold)
def _earlier_told(table: T, event: corrections.EarlierEncounterTold, seq: int) -> T:
    return with_house(table, earlier={**table.house.earlier, event.encounter: event})


@folds(corrections.DifferenceSettled)
def _difference_settled(table: T, event: corrections.DifferenceSettled, seq: int) -> T:
    return with_scene(table, settled={**table.scene.settled, event.encounter: event.difference})

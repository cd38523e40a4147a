"""An encounter from its creation to its opening, and the seeds of its dice."""

from typing import Any

import msgspec

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.dice import derived_seed
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.core.state import STREAMS
from tiltyard.domain.engine.prompts.asking import ROLL, has_only_players, has_two_sides, is_party_table, open_asks
from tiltyard.domain.engine.table import suspension
from tiltyard.events import table as ev
from tiltyard.events.base import GM
from tiltyard.events.commit import FORMAT

P = Play[Any]


def create(play: P, command: cmd.Create) -> None:
    if play.table.seq:
        raise Refusal("already_created", "The encounter exists already.")
    rules = play.rules
    try:
        setup = msgspec.convert(command.setup, rules.setup)
    except msgspec.ValidationError as error:
        raise Refusal("bad_encounter", str(error)) from None
    seeded = command.seed is not None
    play.seat, play.may_wait = GM, False
    play.emit(ev.EncounterCreated(FORMAT, command.encounter, setup.name, rules.name, (*rules.orders, ROLL), seeded))
    for name in STREAMS:
        _commit_seed(play, name, str(command.seed) if seeded else None)
    if setup.typed_dice:
        play.emit(ev.TypedDiceSet(allowed=True))
    if setup.slow or setup.deadline:
        play.emit(ev.PaceSet(setup.slow, setup.deadline))
    rules.create(play, setup)
    across_sides = setup.party_table and has_two_sides(rules, play.table) and has_only_players(rules, play.table)
    if across_sides or is_party_table(rules, play.table):
        play.emit(ev.PartyGathered(tuple(rules.tally(play.game)), across_sides))
    elif setup.start and has_two_sides(rules, play.table):
        play.emit(ev.EncounterStarted())
        suspension.attempt(play, rules.start)


def start(play: P, command: cmd.Start) -> None:
    if play.table.scene.started or play.table.scene.ending:
        raise Refusal("already_started", "The encounter has started already.")
    if not has_two_sides(play.rules, play.table):
        raise Refusal("one_side", "An encounter needs two sides in sight before it starts.")
    _answer_own_prompt(play, "start")
    play.may_wait = False
    play.emit(ev.EncounterStarted())
    suspension.attempt(play, play.rules.start)


def pause(play: P, command: cmd.Pause) -> None:
    play.emit(ev.PlayPaused("unattended"))


def leave(play: P, command: cmd.Leave) -> None:
    if play.table.house.paused == "left":
        raise Refusal("no_change", "The group has left already.")
    play.emit(ev.PlayPaused("left"))


def resume(play: P, command: cmd.Resume) -> None:
    paused = play.table.house.paused
    if not paused:
        raise Refusal("not_paused", "Play is not paused.")
    if paused == "ruling" and play.seat != GM:
        raise Refusal("gm_only", "The GM paused play for a ruling, and resumes it.")
    if paused == "left" and play.seat != GM:
        raise Refusal("gm_only", "The party has gone on from this encounter, so only the GM resumes it.")
    _answer_own_prompt(play, "resume")
    play.emit(ev.PlayResumed())


def _answer_own_prompt(play: P, kind: str) -> None:
    play.prompt = next((ask.id for ask in open_asks(play.rules, play.table) if ask.kind == kind), "")


def pause_for_ruling(play: P) -> None:
    """Keeps the referee, standing orders and bots from playing on before the GM has finished."""
    table = play.table
    seats = table.house.seats
    asks = [ask for ask in open_asks(play.rules, table) if not ask.hidden]
    step_is_due = table.under_way and play.rules.due(table.game)
    needs_no_person = any(seats[ask.seat].bot or ask.kind in seats[ask.seat].orders for ask in asks)
    if table.scene.held or step_is_due or needs_no_person:
        play.emit(ev.PlayPaused("ruling"))
    elif table.house.paused:
        play.emit(ev.PlayResumed())


def end(play: P, command: cmd.End) -> None:
    if play.table.scene.ending:
        raise Refusal("ended", "The encounter is over already.")
    sides = sorted({tally.side for tally in play.rules.tally(play.game).values()})
    if command.winner is not None and command.winner not in sides:
        raise Refusal("unknown_side", f"There is no side {command.winner!r}. {suggest(command.winner, sides)}")
    if play.table.scene.held:
        play.emit(ev.RollReleased())
    if play.table.house.paused:
        play.emit(ev.PlayResumed())
    play.end(command.winner, "the GM's call")


def reopen(play: P, command: cmd.Reopen) -> None:
    if not play.table.scene.ending:
        raise Refusal("not_ended", "The encounter has not ended.")
    renew_seeds_if_open(play)
    take_ending_back(play)
    if not play.repeats:
        pause_for_ruling(play)


def take_ending_back(play: P) -> None:
    play.emit(ev.EncounterReopened())
    play.rules.reopen(play)


def open_encounter(play: P, command: cmd.Open) -> None:
    if not play.table.scene.ending or play.table.scene.held:
        raise Refusal("not_ended", "An encounter can be opened once it has ended.")
    if play.table.house.open:
        raise Refusal("opened", "The encounter is open already.")
    play.emit(ev.EncounterOpened())
    for name in STREAMS:
        _reveal_and_replace_seed(play, name)


def fork(play: P, command: cmd.Fork) -> None:
    play.emit(ev.EncounterForked(command.encounter, play.table.house.encounter, command.name))
    play.emit(*map(ev.Erased, command.erased))
    for name in STREAMS:
        _reveal_and_replace_seed(play, name)
        play.emit(ev.FacesKept({}, name))
    pause_for_ruling(play)


def begin_rematch(play: P, command: cmd.BeginRematch) -> None:
    if not play.table.scene.ending:
        raise Refusal("not_ended", "There can be a rematch once the encounter has ended.")
    if play.table.house.rematch != command.instead_of:
        raise Refusal("rematch_begun", "A rematch has begun already.")
    play.emit(ev.RematchBegan(command.encounter))


def reveal_seed(play: P, command: cmd.RevealSeed | cmd.RevealDice) -> None:
    if play.table.house.open:
        raise Refusal("opened", "The encounter is open: every seed that rolled a die is public.")
    _reveal_and_replace_seed(play, "public")


def add_entropy(play: P, command: cmd.AddEntropy) -> None:
    house = play.table.house
    if house.seeded:
        raise Refusal("seeded", "This encounter was created with a seed, so its dice take nothing from the players.")
    if house.seats[play.seat].added_entropy:
        raise Refusal("entropy_added", "This seat has added its random value already.")
    play.emit(ev.EntropyAdded(play.seat, command.value))


def renew_seeds_if_open(play: P) -> None:
    """An opened log may have come from another server, without the unused seeds that its opening committed to."""
    if play.table.house.open:
        for name in STREAMS:
            _commit_seed(play, name, None)


def _reveal_and_replace_seed(play: P, name: ev.StreamName) -> None:
    stream = play.table.dice.stream(name)
    if stream.seed is not None:
        play.emit(ev.SeedRevealed(name, stream.seed))
    _commit_seed(play, name, stream.seed if play.table.house.seeded else None)


def _commit_seed(play: P, name: ev.StreamName, source: str | None) -> None:
    context = play.context
    fresh = context.seeds.get(name) or context.salt() + context.salt()
    play.emit(ev.SeedCommitted(name, fresh if source is None else derived_seed(source, name)))

"""The one gate for secrets. All that leaves the server about an encounter is made by one viewer's `Projection`."""

from collections.abc import Callable, Collection, Iterable
from random import Random
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core.commands import (
    ActFor,
    Command,
    Declaration,
    FreeCommand,
    GmCommand,
    MoveOn,
    Nested,
    TellOfEarlier,
    Upkeep,
)
from tiltyard.domain.engine.core.context import CommandEnvelope, Context, Lookback, Past
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.core.ruleset import AnyPrompt, Ask, Entrant, PlainSetup, Rules
from tiltyard.domain.engine.core.state import Dice, Leave, Table
from tiltyard.domain.engine.log.decide import decide, past_needed_by, refusal_before_dice
from tiltyard.domain.engine.log.referee import bot_answer
from tiltyard.domain.engine.projection import history, project
from tiltyard.domain.engine.projection.caches import EntryCache, ViewCache, entry_of
from tiltyard.domain.engine.projection.dry_run import DryRun, dry_run
from tiltyard.domain.engine.projection.explain import Explanation, explain_commit
from tiltyard.domain.engine.projection.secrecy import ALL_SEEING, readable_seals, seen_by
from tiltyard.domain.engine.projection.shown import Character, Entry, Point, Status, View, You
from tiltyard.domain.engine.projection.story import seat_name, story
from tiltyard.domain.engine.prompts.asking import is_party_table, prompt_of
from tiltyard.domain.engine.rulings import earlier
from tiltyard.domain.engine.rulings.correction import within_reach
from tiltyard.domain.engine.table.campaign import seats_to_carry
from tiltyard.domain.engine.table.seating import is_taken
from tiltyard.domain.engine.upkeep.commands import HandItem
from tiltyard.events.base import GM, SPECTATOR, Event
from tiltyard.events.campaign import CarriedSeat
from tiltyard.events.codec import NO_OPENINGS, decode_openings, encode
from tiltyard.events.commit import Commit, Record
from tiltyard.events.export import Header


class Place(NamedTuple):
    """What an encounter's log has been told of its campaign."""

    previous: str
    next: str
    carried: tuple[str, ...]
    seats_mark: str
    has_news_of: tuple[str, ...]


class Projection:
    """One state of an encounter, as one viewer may see it. It never hands out the state itself.

    Projections of the same state may share one `ViewCache`.
    """

    __slots__ = ("_rules", "_table", "_views", "viewer")

    def __init__(self, rules: Rules, table: Table[Any], viewer: str, views: ViewCache | None = None) -> None:
        self._rules, self._table, self._views = rules, table, views
        self.viewer = viewer

    # What everyone may know

    @property
    def seq(self) -> int:
        return self._table.seq

    @property
    def head(self) -> str:
        return self._table.head

    @property
    def name(self) -> str:
        return self._table.house.name

    @property
    def status(self) -> Status:
        return project.status_of(self._table)

    @property
    def listed_status(self) -> str:
        """For a list of encounters, which tells the party's table from a fight that has yet to start."""
        if self._table.house.paused == "left":
            return "unfinished"
        return "party" if is_party_table(self._rules, self._table) else self.status

    @property
    def opened(self) -> int:
        """The commit before which every secret is public, or 0."""
        return self._table.house.opened

    def seat_name(self, seat: str) -> str:
        return seat_name(seat, self._table.house.names)

    def is_taken(self, seat: str) -> bool:
        return seat in self._table.house.seats and is_taken(self._table, seat)

    def characters(self, online: Collection[str]) -> list[Character]:
        """What the invitation offers. A seat that is `online` counts as taken.

        A character who sits out has no side, and is listed only so that their player finds their own seat.
        """
        house, in_sight = self._table.house, self._rules.tally(self._table.game)
        sides = {seat: in_sight[seat].side if seat in in_sight else "" for seat in house.seats if seat != GM}
        found = (
            Character(seat, house.names[seat], side, self.is_taken(seat) or seat in online)
            for seat, side in sides.items()
        )
        return [character for character in found if character.side or character.taken]

    def extend_timeline(self, points: list[Point]) -> None:
        """Adds this state's point, unless it is the same as the last."""
        game = self._table.game
        point = Point(self.seq, self._rules.round(game), self._rules.tally(game))
        if not points or (points[-1].round, points[-1].tally) != (point.round, point.tally):
            points.append(point)

    @property
    def party_left_at(self) -> int:
        return self._table.house.left_at

    @property
    def place(self) -> Place:
        house = self._table.house
        return Place(house.previous, house.next, house.carried, house.seats_mark, tuple(house.earlier))

    def seats_to_carry(self) -> dict[str, CarriedSeat]:
        return seats_to_carry(self._table)

    def departed(self) -> list[str]:
        """The players' characters who were in the encounter, and have been taken out of it."""
        in_sight = self._rules.tally(self._table.game)
        return [who for who in self._table.scene.enrolled if who in self._table.house.seats and who not in in_sight]

    def news_for_later(self, left: "Projection") -> TellOfEarlier:
        """For the encounter that the party is in now. `left` is this one as they left it."""
        return earlier.news_of(self._rules, self._table, left._table)

    def news_to_pass_on(self) -> list[TellOfEarlier]:
        return earlier.news_to_pass_on(self._table)

    # The view

    def view(self) -> View[Any]:
        return replace(self.shared_view(), you=self.own_view())

    def shared_view(self) -> View[Any]:
        """The view without its `you`. Viewers who share a cache and a side of the GM's screen get the same object."""
        return self._cache().shared_view(self.viewer)

    def own_view(self) -> You:
        return project.own_view(self._rules, self._table, self.viewer)

    def party(self) -> list[dict[str, Any]]:
        """Everyone as they stand now, as entries of an encounter file. It has the hidden too, so it is the GM's."""
        if self.viewer not in (GM, ALL_SEEING):
            raise Refusal("gm_only", "Only the GM can do that.")
        sheets = self._rules.party(self._table.game) if self._rules.party else self._entrants()
        return msgspec.json.decode(encode(sheets), type=list[dict[str, Any]])

    def players(self) -> list[dict[str, Any]]:
        """Those of the `party` who have a seat of their own."""
        return [sheet for sheet in self.party() if sheet["id"] in self._table.house.seats]

    def encounter_file(self, created: Nested) -> dict[str, Any]:
        """The file that created the encounter, with everyone and everything as it stands now. It is the GM's too."""
        rules, house = self._rules, self._table.house
        file = {**created, "combatants": self.party()}
        if rules.setup_now:
            file = msgspec.json.decode(encode(rules.setup_now(self._table.game, msgspec.convert(created, rules.setup))))
        pace = {"slow": house.slow, "deadline": house.deadline, "typed_dice": house.typed_dice}
        return {field: value for field, value in (file | pace).items() if value or field not in pace}

    # Prompts

    def encoded_prompts(self) -> bytes:
        return self._cache().encoded_prompts(self.viewer)

    def prompt(self, prompt_id: str) -> AnyPrompt:
        """One of the viewer's own prompts, or for the GM one that `act_for` can answer."""
        ask, table = self._answerable(prompt_id)
        return prompt_of(self._rules, table, ask)

    def draft(self, prompt: AnyPrompt, rng: Random) -> Command:
        """What a bot would answer, if it knew no more than the viewer."""
        return bot_answer(self._rules, self.shared_view().game, prompt, rng)

    def weigh(self, prompt_id: str, command: Command) -> Struct:
        """What this answer would come to, such as the dice that it would roll. A free command needs no prompt."""
        if isinstance(command, FreeCommand):
            game = self._table.game if self.viewer == GM else self._rules.blind(self._table.game)
            if dice := self._rules.weigh(game, Ask(self.status, self.viewer), command):
                return dice
            raise Refusal("no_dice", "That command has no pool to show.")
        ask, table = self._answerable(prompt_id)
        if ask.kind in command.answers and (dice := self._rules.weigh(table.game, ask, command)):
            return dice
        raise Refusal("no_dice", "That answer has no pool to show.")

    def foresee(self, command: Command) -> tuple[list[str], Any]:
        """The story's lines for the viewer's upkeep, and the `game` of their view after it. Nothing is played."""
        if not isinstance(command, Upkeep):
            raise Refusal("bad_command", "Only a change to a sheet, or a handover, can be foreseen.")
        house = replace(self._table.house, leaves=(Leave(self.viewer, command.leave, ()),))
        # Without their seeds, the dice cannot show what any play that follows would roll.
        table = replace(self._table, house=house, dice=Dice())
        tried = decide(self._rules, table, CommandEnvelope(self.viewer, command), Context(table.time, lambda: ""))
        events = [event for event in tried.events if type(event) in self._rules.plain_events]
        lines = story(self._rules, events, tried.table.house.cast)
        return [line.text for line in lines], Projection(self._rules, tried.table, self.viewer).shared_view().game

    def vet(self, command: Command) -> str:
        """Why the viewer's ruling, free roll or unprompted declaration would be refused now. Nothing is played.

        Nothing is said of a command that needs the log, or whose refusal could turn on another seat's secrets.
        """
        envelope = CommandEnvelope(self.viewer, command)
        may_pry = isinstance(command, ActFor | MoveOn | Upkeep) and not isinstance(command, HandItem)
        is_plain = isinstance(command, GmCommand | Declaration | FreeCommand) and not may_pry
        if not is_plain or command.answers or past_needed_by(self._table, envelope):
            return ""
        refusal = refusal_before_dice(self._rules, self._table, envelope, Context(self._table.time, lambda: "0" * 32))
        return refusal.message if refusal else ""

    # The log. The state says which secrets may be read, so these are asked of the latest one.

    def commit(self, commit: Commit[Event]) -> Commit[Event]:
        """Any commit of the log, without the secrets that the viewer may not read."""
        return seen_by(self._rules, self._table, self.viewer, commit)

    def entry(self, commit: Commit[Event]) -> Entry:
        return entry_of(self._rules, self._table, self.commit(commit))

    def encoded_entries(self, new_commits: EntryCache) -> bytes:
        """The `entry` of each of these commits, as JSON. The state after them says what may be read."""
        return new_commits.encoded_entries(self.viewer)

    def explanation(
        self,
        commit: Commit[Event],
        hash: str,
        before: Table[Any] | None = None,
        remarking: Iterable[Commit[Event]] = (),
        commit_at: Callable[[int], Commit[Event]] | None = None,
    ) -> Explanation:
        """`before` is the state after commit `played_from(commit)`. Without it, there is only what the events hold.

        `remarking` are the commits that `commits_remarking_on` names. `commit_at` gives any of `looked_back_on`.
        """
        explanation = explain_commit(self._rules, self._table, self.viewer, commit, hash, before, commit_at)
        undone = history.undoing_of(self._table, commit.seq)
        if undone and self.entry(commit).aside:
            # Going back leaves talk and challenges alone, so its reason is not about them.
            disputing = history.commits_disputing(self._table, commit.seq)
            undone, remarking = "", [each for each in remarking if each.seq in disputing]
        remarks = history.remarks_in(self._rules, map(self.commit, remarking), self._table.house.cast)
        return replace(explanation, undone=undone, remarks=remarks)

    def commits_remarking_on(self, seq: int) -> list[int]:
        return history.commits_remarking_on(self._table, seq)

    def disputes_of(self, seq: int) -> list[str]:
        return history.disputes_of(self._table, seq)

    def view_after_rewind(self, then: "Projection") -> View[Any]:
        """What this viewer would see after a rewind to that earlier state."""
        play = Play(self._rules, then._table, GM, Context(self._table.time, lambda: ""))
        self._rules.went_back(play, self._table.game)
        return Projection(self._rules, play.table, self.viewer).view()

    def past_for_dry_run(self) -> Lookback:
        return within_reach(self._table)

    def dry_run(self, past: Past, commit: int, correction: Nested | None) -> DryRun:
        tried = dry_run(self._rules, self._table, past, commit, correction)
        then = Projection(self._rules, past.tables[tried.act - 1], self.viewer)
        try:
            choices = then.prompt(past.commit(tried.act).prompt).choices
        except Refusal:
            # The act answered no prompt, or another seat's.
            choices = ()
        return replace(tried, view=then.view(), choices=choices)

    def export_header(self) -> Header:
        return Header(encounter=self._table.house.encounter, seat=self.viewer, commits=self.seq, head=self.head)

    def exported(self, record: Record) -> Record:
        """The stored commit with only the viewer's openings."""
        if record.openings == NO_OPENINGS:
            return record
        sealed = self._rules.codec.read(replace(record, openings=NO_OPENINGS))
        readable = readable_seals(self._table, self.viewer, sealed)
        openings = [opening for opening in decode_openings(record.openings) if opening.seal in readable]
        return replace(record, openings=encode(openings))

    def in_play(self) -> "Projection":
        """This viewer as if the GM had never opened the encounter, to read the log as it read during play."""
        house = replace(self._table.house, opened=0, open=False)
        return Projection(self._rules, replace(self._table, house=house), self.viewer)

    def borrowed_from(self, seat: str, upto: int) -> "Projection":
        """What `seat` saw in play. Raises `Refusal` unless this viewer may see that as far as commit `upto`."""
        seats = self._table.house.seats
        if seat not in (self.viewer, SPECTATOR):
            if upto > self.opened:
                raise Refusal("sealed", "Until the GM opens the encounter, you see it only as you or a spectator did.")
            if seat != ALL_SEEING and seat not in seats:
                raise Refusal("unknown_seat", f"There is no seat {seat!r}. {suggest(seat, seats)}")
        return Projection(self._rules, self._table, seat).in_play()

    def _cache(self) -> ViewCache:
        if self._views is None:
            self._views = ViewCache(self._rules, self._table)
        return self._views

    def _entrants(self) -> list[Entrant]:
        """The party of a rule set that has no sheets: everyone goes on as they entered."""
        rules, house = self._rules, self._table.house
        if rules.setup is not PlainSetup:
            raise Refusal("no_party", f"The rule set {rules.name!r} cannot carry its characters out of an encounter.")
        return [
            Entrant(who, house.names[who], tally.side, "player" if who in house.seats else "gm")
            for who, tally in rules.tally(self._table.game).items()
        ]

    def _answerable(self, prompt_id: str) -> tuple[Ask, Table[Any]]:
        """The ask, and the state from which the viewer may answer it. A GM who stands in gets none of its secrets."""
        for ask in self._cache().asks:
            if ask.id == prompt_id and ask.seat == self.viewer:
                return ask, self._table
            if ask.id == prompt_id and self.viewer == GM and not ask.private:
                return ask, replace(self._table, game=self._rules.blind(self._table.game))
        raise Refusal("stale_prompt", "This seat owes no such prompt.")

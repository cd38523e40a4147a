"""Structured encounters, as the table asks for them."""

from tiltyard.domain.structured import asks, decide, notes, roster, terminal, view
from tiltyard.domain.structured.book import BOOK
from tiltyard.domain.structured.changes import CHANGES
from tiltyard.domain.structured.commands import COMMANDS
from tiltyard.domain.structured.dice import DICE
from tiltyard.domain.structured.evolve import evolve
from tiltyard.domain.structured.explain import explain
from tiltyard.domain.structured.setup import StructuredSetup
from tiltyard.domain.structured.shown import GameView, SpendDetail, TurnDetail
from tiltyard.domain.structured.state import Game
from tiltyard.domain.structured.story import tell
from tiltyard.domain.structured.tactics import tactics
from tiltyard.domain.table.ruleset import RuleSet
from tiltyard.events.structured.events import EVENTS

RULES: RuleSet[Game, GameView] = RuleSet(
    name="structured",
    version=2,
    changes=CHANGES,
    round_name="round",
    setup=StructuredSetup,
    events=EVENTS,
    commands=COMMANDS,
    details=(TurnDetail, SpendDetail),
    view_type=GameView,
    dice=DICE,
    book=BOOK,
    kinds=asks.KINDS,
    orders=(),
    blank=Game(),
    create=roster.create,
    start=decide.start,
    decide=decide.decide,
    due=decide.due,
    step=decide.step,
    evolve=evolve,
    asks=asks.asks,
    question=asks.question,
    round=lambda game: game.round,
    tally=view.tally,
    hides=lambda game: bool(game.hidden) or notes.has_gm_notes(game),
    view=view.view,
    own=view.own,
    party=roster.party,
    tell=tell,
    explain=explain,
    describe=terminal.describe,
    describe_own=terminal.describe_own,
    parse=terminal.parse,
    tactics=tactics,
    weigh=asks.weigh,
    without_notes=notes.without_notes,
)

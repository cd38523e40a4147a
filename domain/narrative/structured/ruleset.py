"""Structured encounters, as the table asks for them."""

from dataclasses import replace

from tiltyard.domain.engine.api import RuleSet
from tiltyard.domain.narrative.dice import luck
from tiltyard.domain.narrative.dice.faces import DICE
from tiltyard.domain.narrative.sheets.rules import SHEETS
from tiltyard.domain.narrative.structured import corrections, decide, saving, view
from tiltyard.domain.narrative.structured.book import BOOK
from tiltyard.domain.narrative.structured.bot import tactics
from tiltyard.domain.narrative.structured.changes import CHANGES
from tiltyard.domain.narrative.structured.commands import COMMANDS, AddCombatant
from tiltyard.domain.narrative.structured.evolve import EVENTS, evolve
from tiltyard.domain.narrative.structured.prompts import asks
from tiltyard.domain.narrative.structured.prompts.details import SpendDetail, TurnDetail
from tiltyard.domain.narrative.structured.prompts.reference import REFERENCE
from tiltyard.domain.narrative.structured.rules import checks, driving, notes, roster
from tiltyard.domain.narrative.structured.setup import StructuredSetup
from tiltyard.domain.narrative.structured.state import Game
from tiltyard.domain.narrative.structured.text import terminal
from tiltyard.domain.narrative.structured.text.background import background
from tiltyard.domain.narrative.structured.text.chronicle import OWN_KINDS, holdings, line_kinds
from tiltyard.domain.narrative.structured.text.dice import KEY
from tiltyard.domain.narrative.structured.text.explain import explain
from tiltyard.domain.narrative.structured.text.hindsight import hindsight
from tiltyard.domain.narrative.structured.text.story import tell
from tiltyard.domain.narrative.structured.view import GameView

RULES: RuleSet[Game, GameView] = RuleSet(
    name="structured",
    version=2,
    changes=CHANGES,
    setup=StructuredSetup,
    events=EVENTS,
    commands=COMMANDS,
    details=(TurnDetail, SpendDetail),
    view_type=GameView,
    dice=DICE,
    luck=luck.attempts_in,
    book=BOOK,
    kinds=asks.KINDS,
    blank=Game(),
    create=roster.create,
    start=checks.renew_recovery,
    decide=decide.decide,
    due=decide.due,
    step=decide.step,
    evolve=evolve,
    asks=asks.asks,
    prompt=asks.prompt,
    tally=view.tally,
    hides=lambda game: bool(game.hidden) or notes.has_gm_notes(game),
    view=view.view,
    # A sheet may hold motivations, and the GM's notes.
    secret_commands=(AddCombatant,),
    own=view.own,
    party=roster.party,
    setup_now=saving.setup_now,
    blind=corrections.without_secrets,
    mid_act=corrections.mid_act,
    amend=corrections.amend,
    result=corrections.result,
    carried=corrections.carried,
    carry=corrections.carry,
    reopen=driving.resume_chase,
    tell=tell,
    explain=explain,
    background=background,
    hindsight=hindsight,
    line_kinds=line_kinds,
    own_line_kinds=OWN_KINDS,
    holdings=holdings,
    key=KEY,
    describe=terminal.describe,
    describe_own=terminal.describe_own,
    parse=terminal.parse,
    sheets=replace(SHEETS, reference=lambda: REFERENCE),
    tries_each_commit=False,
    tactics=tactics,
    weigh=asks.weigh,
    without_notes=notes.without_notes,
)

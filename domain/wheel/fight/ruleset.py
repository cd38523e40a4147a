"""Fight!, as the table asks for it."""

from dataclasses import replace

from tiltyard.domain.engine.api import RuleSet
from tiltyard.domain.wheel import scripting
from tiltyard.domain.wheel.character import notes
from tiltyard.domain.wheel.commands import Script, StandingScript
from tiltyard.domain.wheel.dice.throws import DICE
from tiltyard.domain.wheel.fight import corrections, luck, view
from tiltyard.domain.wheel.fight.book import BOOK
from tiltyard.domain.wheel.fight.bot import tactics
from tiltyard.domain.wheel.fight.changes import CHANGES
from tiltyard.domain.wheel.fight.commands import COMMANDS, Forfeit
from tiltyard.domain.wheel.fight.decide import decide
from tiltyard.domain.wheel.fight.evolve import evolve
from tiltyard.domain.wheel.fight.prompts import asks, drafts
from tiltyard.domain.wheel.fight.prompts.details import ForfeitDetail, ScriptDetail
from tiltyard.domain.wheel.fight.rules import exchange, forecast, roster
from tiltyard.domain.wheel.fight.setup import FightSetup
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.domain.wheel.fight.text import terminal
from tiltyard.domain.wheel.fight.text.background import background
from tiltyard.domain.wheel.fight.text.chronicle import line_kinds
from tiltyard.domain.wheel.fight.text.explain import explain
from tiltyard.domain.wheel.fight.text.story import tell
from tiltyard.domain.wheel.prompts import ChoiceDetail
from tiltyard.domain.wheel.roster import party, tally
from tiltyard.domain.wheel.sheets.rules import SHEETS
from tiltyard.domain.wheel.text.chronicle import holdings
from tiltyard.events.wheel.fight import FIGHT_EVENTS

RULES: RuleSet[Fight, view.FightView] = RuleSet(
    name="fight",
    version=2,
    changes=CHANGES,
    round_name="exchange",
    setup=FightSetup,
    events=FIGHT_EVENTS,
    commands=COMMANDS,
    details=(ScriptDetail, ForfeitDetail, ChoiceDetail),
    view_type=view.FightView,
    dice=DICE,
    luck=luck.attempts_in,
    book=BOOK,
    kinds=asks.KINDS,
    orders=asks.ORDERS,
    blank=Fight(),
    create=roster.create,
    start=exchange.start,
    decide=decide,
    due=exchange.due,
    step=exchange.step,
    evolve=evolve,
    asks=asks.asks,
    prompt=asks.prompt,
    round=lambda fight: fight.exchange,
    act=lambda fight: f"{fight.exchange}.{fight.volley}.{fight.slot}",
    tally=tally,
    hides=notes.has_gm_notes,
    view=view.view,
    secret_commands=(Script, StandingScript, Forfeit),
    own=forecast.own_scripts,
    party=party,
    setup_now=roster.setup_now,
    mid_act=corrections.mid_act,
    amend=corrections.amend,
    result=corrections.result,
    carried=corrections.carried,
    carry=corrections.carry,
    went_back=scripting.hand_scripts_back,
    tell=tell,
    explain=explain,
    background=background,
    line_kinds=line_kinds,
    holdings=holdings,
    describe=terminal.describe,
    describe_own=terminal.describe_own,
    parse=terminal.parse,
    sheets=replace(SHEETS, reference=view.usual_reference),
    tries_each_commit=False,
    tactics=tactics,
    weigh=drafts.check,
    blind=scripting.without_scripts,
    without_notes=notes.without_notes,
)

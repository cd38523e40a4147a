"""A conflict that is not Fight! gets sheets, scripts, rolls, artha, Steel and wounds from the game system alone.

In this staring match, the first volley is a versus test of Will, and its loser tests Steel.
"""

import msgspec

from tests.explanations.kit import why
from tests.kit import Game
from tests.wheel.kit import sheet, won
from tiltyard.domain.engine.api import Ask, Choose, Reason, RuleSet, Setup
from tiltyard.domain.wheel import book, checks, choices, prompts, rolling, roster, scripting, steel
from tiltyard.domain.wheel import commands as cmd
from tiltyard.domain.wheel.character.sheet import Sheet
from tiltyard.domain.wheel.dice.pools import pool_of
from tiltyard.domain.wheel.dice.readings import Reading
from tiltyard.domain.wheel.dice.throws import roll_key
from tiltyard.domain.wheel.evolve import FOLDS
from tiltyard.domain.wheel.state import Conflict
from tiltyard.domain.wheel.text.background import background
from tiltyard.domain.wheel.text.explain import Explainer
from tiltyard.domain.wheel.text.story import LINES
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.moves import Move


class Entrants(Setup, frozen=True, kw_only=True):
    combatants: tuple[Sheet, ...]


class Answer(Choose, frozen=True, tag="choose"):
    answers = tuple(cmd.CHOICES)


def script(play, command):
    scripting.check_shape(command.volleys, 3, "The rules", play.forbid)
    scripting.lock(play, command.combatant, command.volleys, 3)


def stare(play):
    """The test is logged as a check, which is what ends the step that is named so."""
    game = play.game
    pools = {roll_key(who, "will"): pool_of(game, who, "will") for who in game.active()}
    [outcome] = rolling.test(choices.OpenStep(play, "check"), pools, [Reading(*pools)])
    one, other = game.active()
    play.emit(ev.CheckResolved(one, "Glare", outcome))
    steel.force(play, other if outcome.passed else one, Reason("steel"))
    scripting.reveal(play)


def next_work(game):
    if game.offers:
        return None
    if game.checks:
        return checks.resolve
    if game.reacting:
        return lambda play: steel.choose_reaction(play, game.reacting[0])
    if game.shaken:
        return steel.test
    return None if scripting.unready(game) else {0: scripting.reveal, 1: stare}.get(game.volley)


def prompt(game, ask):
    if ask.kind != "script":
        return prompts.choice_prompt(game, ask, Answer)
    return ask.prompt("Script.", cmd.Script(combatant=ask.combatant, volleys=((Move("glare"),),) * 3))


def create(play, setup):
    for entrant in setup.combatants:
        roster.enter(play, entrant, 1, "combatants")


HANDLERS = {cmd.Script: script, cmd.Unlock: scripting.unlock, Answer: choices.choose, cmd.Improvise: checks.call}
BOOK = book.book_of({}, {}, {})
RULES = RuleSet(
    name="stare",
    blank=Conflict(),
    setup=Entrants,
    commands=tuple(HANDLERS),
    events=ev.WHEEL_EVENTS,
    details=(prompts.ChoiceDetail,),
    create=create,
    start=lambda play: play.emit(ev.ExchangeBegan(1), ev.ScriptsCalled()),
    decide=lambda play, command: HANDLERS[type(command)](play, command),
    due=lambda game: next_work(game) is not None,
    step=lambda play: next_work(play.game)(play) or True,
    evolve=lambda game, event: FOLDS[type(event)](game, event),
    asks=lambda game: [*prompts.choice_asks(game), *(Ask("script", who) for who in scripting.unready(game))],
    prompt=prompt,
    tally=roster.tally,
    view=lambda game, screen: scripting.without_scripts(game),
    own=scripting.secrets_of,
    tell=lambda event, names: LINES[type(event)](event, names) if type(event) in LINES else None,
    explain=Explainer(BOOK, book.LABELS, book.PREFIXES).event,
    background=background,
    book=BOOK,
)


class Match(Game):
    def __init__(self):
        entrants = [sheet("aldo", "ford", artha={"deeds": 1}), sheet("bren", "road")]
        setup = msgspec.convert({"rules": "stare", "typed_dice": True, "combatants": entrants}, Entrants)
        self.set_up(RULES, setup, seed=1, loaded=True)


def test_scripts_are_sealed_and_a_roll_takes_artha_and_leads_to_steel():
    match = Match()
    match.load(aldo=[*won(1), *won(3, 3)], bren=[*won(2), *won(4, 6)])
    match.play_default()
    assert (list(match.view("aldo").you.secrets), match.view("bren").you.secrets) == (["aldo"], {})
    match.play_default()
    match.do("aldo", "choose", pick="no")
    assert match.prompts("aldo")[0].detail.roll.faces == tuple(won(1))
    match.do("aldo", "choose", pick="deeds")
    match.do("bren", "choose", pick="run")
    story = match.story()
    assert "Glare: Aldo passes, 4 against 2." in story
    assert story[-2:] == ["Bren's Steel fails: 4 against Ob 6, for 2 actions of hesitation.", "Bren runs."]


def test_a_check_wounds_and_is_explained():
    match = Match()
    match.play_default()
    match.load(bren=[*won(0), *won(5, 5)])
    assert match.refusal(match.do, "bren", "script", volleys=[[], []]).code == "three_volleys"
    match.gm("improvise", combatant="bren", ability="speed", obstacle=1, failure={"damage": "B5"})
    [damage] = match.events(ev.DamageApplied)
    assert (damage.wound, match.table.game.fighters["bren"].toll.dice) == ("light", 1)
    assert "They leave Reflexes 3: 4 (unwounded) − 1 (wounds)." in why(match, " wound from ")

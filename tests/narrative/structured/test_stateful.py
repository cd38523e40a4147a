"""Random joins, exits, claims and declarations, legal or not, against an account kept from the events alone."""

from collections import Counter
from contextlib import suppress
from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from msgspec.structs import replace

from tests.kit import Game
from tests.narrative.structured.soak import ABILITIES, sheet
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.narrative.structured.view import view
from tiltyard.events.commit import flatten
from tiltyard.events.narrative.harm import CameTo, Incapacitated, StrainSpent
from tiltyard.events.narrative.structured.scene import CombatantJoined, CombatantLeft
from tiltyard.events.narrative.structured.turns import (
    AbilityActivated,
    ActionExchanged,
    ActionGained,
    ActionTaken,
    EntrySet,
    ManeuverMade,
    RoundStarted,
    TurnEnded,
    TurnStarted,
)

PICK = st.integers(0, 11)
ENTRIES = st.sampled_from(["now", "next_round"])
PAYS = st.sampled_from(["free", "strain", "action"])
MANEUVERS = st.sampled_from(["aim", "interact", "move", "engage", "assist", "take_cover", "stand", "prepare"])
BOUGHT = {"extra_action": ActionGained, "second_maneuver": ManeuverMade, "ability": AbilityActivated}


class Account:
    def __init__(self):
        self.agility, self.standing, self.due, self.had = {}, set(), set(), Counter()
        self.acting, self.spent = None, Counter()

    def read(self, events):
        for place, event in enumerate(events):
            match event:
                case CombatantJoined(who, state):
                    self.agility[who] = state.profile.characteristics.agility
                    self.standing.add(who)
                case CameTo(who):
                    self.standing.add(who)
                case CombatantLeft(who) | Incapacitated(who):
                    self.standing.discard(who)
                    self.due.discard(who)
                case EntrySet(who, now=True) if who in self.standing:
                    self.due.add(who)
                case EntrySet(who):
                    self.due.discard(who)
                case RoundStarted():
                    assert not self.due, "a turn was lost"
                    self.due, self.had = set(self.standing), Counter()
                case TurnStarted(who, second=second):
                    assert self.acting is None, "two turns at once"
                    self.had[who, second] += 1
                    assert self.had[who, second] == 1, "a turn was doubled"
                    self.due -= set() if second else {who}
                    self.acting, self.spent = who, Counter()
                case TurnEnded():
                    self.acting = None
                case ManeuverMade(who) if who == self.acting:
                    self.spent["maneuvers"] += 1
                    assert self.spent["maneuvers"] <= 2, "a third maneuver"
                case ActionTaken(who) | ActionExchanged(who):
                    self.spent["actions"] += 1
                    assert who == self.acting
                    assert self.spent["actions"] <= self.agility[who], "more actions than Agility"
                case StrainSpent(reason=reason):
                    assert BOUGHT[reason.rule] in map(type, events[place:]), "strain was spent for nothing"


class Encounter(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 999), preset=st.sampled_from(["source", "published"]))
    def create(self, seed, preset):
        self.rng, self.account, self.read = Random(seed), Account(), 0
        people = [sheet(self.rng, f"{side}{n}", side) for side in ("crew", "gang") for n in range(3)]
        self.game = Game({"rules": "structured", "combatants": people, "options": {"preset": preset}}, seed)

    def someone(self, pick):
        people = list(self.game.view().names) or ["nobody"]
        return people[pick % len(people)]

    def attempt(self, send, *args, **fields):
        before = self.game.table
        try:
            send(*args, **fields)
        except Refusal:
            assert self.game.table is before

    def declare(self, kind, **fields):
        while self.game.open_asks() and not (turns := [ask for ask in self.game.open_asks() if ask.kind == "turn"]):
            self.game.play_bot(self.rng)
        if self.game.open_asks():
            self.attempt(self.game.do, turns[0].combatant, kind, **fields)

    @rule(side=st.sampled_from(["crew", "gang"]), number=st.integers(0, 5), enters=ENTRIES)
    def join_or_return(self, side, number, enters):
        self.attempt(self.game.gm, "add_combatant", sheet=sheet(self.rng, f"{side}{number}", side), enters=enters)

    @rule(pick=PICK, side=st.sampled_from(["crew", "gang", "police"]))
    def change_side(self, pick, side):
        self.attempt(self.game.gm, "adjust", combatant=self.someone(pick), side=side)

    @rule(pick=PICK, enters=ENTRIES)
    def enter_or_wait(self, pick, enters):
        self.attempt(self.game.gm, "set_entry", combatant=self.someone(pick), enters=enters)

    @rule(pick=PICK)
    def leave(self, pick):
        self.attempt(self.game.gm, "remove_combatant", combatant=self.someone(pick))

    @rule(pick=PICK, wounds=st.sampled_from([0, 0, 99]))
    def fall_or_come_to(self, pick, wounds):
        self.attempt(self.game.gm, "adjust", combatant=self.someone(pick), value="wounds", to=wounds)

    @rule(pick=PICK)
    def slow(self, pick):
        self.attempt(self.game.gm, "inflict_critical", combatant=self.someone(pick), roll=8)

    @rule(pick=PICK)
    def claim(self, pick):
        self.attempt(self.game.do, self.someone(pick), "claim")

    @rule(maneuvers=st.lists(st.tuples(MANEUVERS, PAYS), min_size=1, max_size=5), pick=PICK)
    def maneuver(self, maneuvers, pick):
        for maneuver, pay in maneuvers:
            self.declare("maneuver", maneuver=maneuver, pay=pay, target=self.someone(pick))

    @rule(times=st.integers(1, 5), pick=PICK, attack=st.booleans())
    def act_and_buy_more(self, times, pick, attack):
        for _ in range(times):
            self.declare("attack", target=self.someone(pick)) if attack else self.declare("check", skill="cool")
            self.declare("buy_action")

    @rule(ability=st.sampled_from(ABILITIES), pay=PAYS)
    def activate(self, ability, pay):
        self.declare("activate", ability=ability["name"], pay=pay)

    @rule(turns=st.integers(1, 6))
    def end_turns(self, turns):
        for _ in range(turns):
            self.declare("end_turn")

    @rule()
    def let_bots_play(self):
        for _ in range(8):
            if self.game.open_asks():
                self.game.play_bot(self.rng)

    @precondition(lambda self: not self.game.table.under_way)
    @rule(side=st.sampled_from(["crew", "gang"]))
    def go_on(self, side):
        with suppress(Refusal):
            self.game.gm("add_combatant", sheet=sheet(self.rng, f"late{self.read}", side))
            self.game.gm("reopen")

    @invariant()
    def the_account_holds(self):
        commits = self.game.journal.commits
        for commit in commits[self.read :]:
            self.account.read(list(flatten(commit.events)))
        self.read = len(commits)

    @invariant()
    def a_view_built_from_the_last_is_the_same_as_a_fresh_one(self):
        game = self.game.table.game
        assert view(game, False) == view(replace(game, options=replace(game.options)), False)


TestEncounter = Encounter.TestCase
TestEncounter.settings = settings(
    max_examples=150, stateful_step_count=40, deadline=None, derandomize=True, database=None
)

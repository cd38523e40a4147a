"""A replay: the referee repeats the play that was undone, one commit at a time, for as long as it still fits.

It waits whenever the act in hand puts a new question or needs more real dice, and goes on once that is answered. It
stops at the first declaration that is no longer legal, or whose player now has another choice. This module chooses each
step, and `repeating.py` decides it.
"""

from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import CommandEnvelope, Lookback, Past
from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Table, asked_of
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.engine.rulings.acts import Declared, is_mid_act
from tiltyard.domain.engine.rulings.repeating import (
    ask_for,
    asks_like,
    envelope_for,
    is_corrected,
    replay_of,
    still_waiting,
)
from tiltyard.events.base import GM, REFEREE
from tiltyard.events.codec import encode
from tiltyard.events.corrections import Stop

T = Table[Any]
Attempts = list[CommandEnvelope]
"""A command, followed by what to send if it is refused."""

_PROCEED = CommandEnvelope(REFEREE, cmd.Proceed())


def past_of_replay(table: T) -> Lookback | None:
    """What the replay that is under way needs of the log."""
    replay = table.house.replay
    return Lookback(replay.began.commits[0], replay.left_at, "states") if replay else None


def step_is_due(rules: Rules, table: T) -> bool:
    """Whether the referee can play on with no one's answer."""
    held = table.scene.held
    return not held.is_waiting if held else table.under_way and rules.due(table.game)


def next_repeat(rules: Rules, table: T, past: Past) -> Attempts:
    """The replay's next step. Empty while it waits for someone."""
    now = _Moment(rules, table)
    if now.is_due and table.scene.held:
        return [_PROCEED]
    for item in still_waiting(rules, table, past):
        if attempts := now.attempts_at(item):
            return attempts
        if now.passes_over(item):
            continue
        if now.is_due:
            return [_PROCEED]
        return [] if now.is_mid_act else [_stop(item, "unasked")]
    if now.is_mid_act and now.is_due:
        return [_PROCEED]
    left = past.tables[replay_of(table).left_at]
    needs_a_new_die = now.waits_for_dice and not now.waits_for_same_roll_as(left)
    return [] if needs_a_new_die else [CommandEnvelope(REFEREE, cmd.EndReplay())]


class _Moment:
    """Where play stands, and which of the commits that wait can be repeated here."""

    def __init__(self, rules: Rules, table: T) -> None:
        self._rules, self._table, self._held = rules, table, table.scene.held
        self.is_due, self.is_mid_act = step_is_due(rules, table), is_mid_act(rules, table)
        self.waits_for_dice = bool(self._held and self._held.dice)
        self._act_has_a_question = self.is_mid_act and not (self.is_due or self.waits_for_dice)
        self._met: set[str] = set()
        """The kinds of question whose first answer has been looked at. A later answer was for a later question."""

    def attempts_at(self, item: Declared) -> Attempts:
        """Empty if the commit cannot be repeated here."""
        if item.may_lapse and not self.is_mid_act:
            return []
        if type(item.command) is cmd.Proceed and item.before.scene.held:
            return self._repeat(item) if self.waits_for_same_roll_as(item.before) else []
        if type(item.command) is cmd.Proceed:
            return self._repeat(item) if self.is_due and item.mid_act == self.is_mid_act else []
        if item.hidden:
            return self._hidden(item) if self._has_come_as_far_as(item) else []
        if not item.answers:
            return self._repeat(item) if self._has_come_as_far_as(item) else []
        if item.mid_act and self._act_has_a_question:
            ask = self._same_question(item)
            return self._repeat(item, ask) if ask else []
        was_answered_in_a_pause = self.is_due and step_is_due(self._rules, item.before) and self._ask_for(item)
        return self._declaration(item) if was_answered_in_a_pause or not (self.is_due or self.is_mid_act) else []

    def passes_over(self, item: Declared) -> bool:
        """For a commit that cannot be repeated here: whether that is because its act has taken another course."""
        return item.may_lapse and (not self.is_mid_act or not item.answers or self._act_has_a_question)

    def _has_come_as_far_as(self, item: Declared) -> bool:
        """For what answers no prompt, such as a ruling: whether play is where it was when that was sent."""
        held, held_then = self._held, item.before.scene.held
        if held and held.dice:
            return held_then is not None and (item.hidden or self.waits_for_same_roll_as(item.before))
        if self.is_due:
            return step_is_due(self._rules, item.before) or held_then is not None
        return item.mid_act or not self.is_mid_act

    def waits_for_same_roll_as(self, earlier: T) -> bool:
        held, then = self._held, earlier.scene.held
        return bool(held and held.dice and then and (then.combatant, then.roll) == (held.combatant, held.roll))

    def _hidden(self, item: Declared) -> Attempts:
        """One hidden commit comes of each, whatever it held, so that the replay tells nobody which were only notes."""
        as_note, ask = CommandEnvelope(GM, cmd.Note(), again=item.seq), self._ask_for(item)
        if item.answers and ask is None:
            return [as_note]
        return [envelope_for(self._rules, self._table, item, ask), as_note]

    def _declaration(self, item: Declared) -> Attempts:
        ask = self._ask_for(item)
        if ask is None:
            return [_stop(item, "unasked")]
        was_default = isinstance(item.command, cmd.MoveOn | cmd.PlayDefault)
        if not (was_default or is_corrected(self._table, item)):
            (text, choices), (text_then, choices_then) = self._question(ask), self._question_of(item)
            if text != text_then or not choices <= choices_then:
                return [_stop(item, "choice")]
        return self._repeat(item, ask)

    def _same_question(self, item: Declared) -> Ask | None:
        """The open ask that an answer within an act still fits. Whoever was asked anew answers for themselves."""
        asked, table = asked_of(item.prompt), self._table
        if asked in self._met or table.answered.get(asked, 0) > replay_of(table).repeated_at:
            return None
        self._met.add(asked)
        question = self._question_of(item)
        return next((ask for ask in asks_like(self._rules, table, item) if self._question(ask) == question), None)

    def _ask_for(self, item: Declared) -> Ask | None:
        return ask_for(self._rules, self._table, item)

    def _question(self, ask: Ask, table: T | None = None) -> tuple[str, set[bytes]]:
        prompt = prompt_of(self._rules, table or self._table, ask)
        return prompt.text, {encode(choice.command) for choice in prompt.choices}

    def _question_of(self, item: Declared) -> tuple[str, set[bytes]]:
        [ask] = [ask for ask in open_asks(self._rules, item.before) if ask.id == item.prompt]
        return self._question(ask, item.before)

    def _repeat(self, item: Declared, ask: Ask | None = None) -> Attempts:
        return [envelope_for(self._rules, self._table, item, ask), _stop(item, "illegal")]


def _stop(item: Declared, why: Stop) -> CommandEnvelope:
    return CommandEnvelope(REFEREE, cmd.EndReplay(item.seq, why))

"""Reads the log as acts. An act starts at its declaration, before any pool was built, and ends when it is settled."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import REACH, Past
from tiltyard.domain.engine.core.evolve import repeated_by, rewinds_to
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table, asked_of
from tiltyard.domain.engine.prompts.asking import ROLL
from tiltyard.domain.engine.reading.reader import convert
from tiltyard.events import table as ev
from tiltyard.events.base import Event, Reveal, Secret
from tiltyard.events.commit import HIDDEN_COMMAND, Commit, declared, is_hidden
from tiltyard.events.corrections import ReplayBegan

T = Table[Any]

STANDING_IN = (cmd.ActFor, cmd.MoveOn, cmd.PlayDefault)
"""Each answers the prompt that it names, for the seat that owes it."""
_PLAY = (*STANDING_IN, cmd.Proceed, cmd.Start, cmd.End, cmd.Reopen, cmd.CarryDifference)


def is_mid_act(rules: Rules, table: T) -> bool:
    return table.scene.held is not None or (table.under_way and rules.mid_act(table.game))


class Declared(Struct, frozen=True):
    """A commit that a replay repeats."""

    commit: Commit[Event]
    command: cmd.Command
    """For a correction, the ruling that it made. For a hidden commit that holds no play, a `Note`."""
    prompt: str
    before: T
    mid_act: bool

    @property
    def seq(self) -> int:
        return self.commit.seq

    @property
    def combatant(self) -> str:
        """Whose prompt it answered, if anyone's."""
        return asked_of(self.prompt).partition(":")[2]

    @property
    def hidden(self) -> bool:
        return is_hidden(self.commit)

    @property
    def answers(self) -> bool:
        return bool(self.command.answers) or isinstance(self.command, STANDING_IN)

    @property
    def may_lapse(self) -> bool:
        """Whether it only carries an act on. If the act now takes another course, it is passed over."""
        return self.mid_act and not self.hidden and (self.answers or type(self.command) is cmd.Proceed)

    @property
    def entrants(self) -> dict[str, str]:
        """By id, the names of those who enter or come out of hiding with it."""
        return {event.combatant: event.name for event in self.commit.events if type(event) is ev.Enrolled}

    @property
    def is_secret(self) -> bool:
        """Whether trying it in other circumstances could tell of a secret."""
        events = self.commit.events
        seals_own = any(isinstance(event, Secret) and event.shown_to == "owner" for event in events)
        # A foe who attacks from hiding has secrets sealed too, but they are no part of the declaration.
        comes_into_sight = self.commit.sealed is None and bool(self.entrants)
        is_sealed = self.commit.sealed is not None and type(self.command) is not cmd.ActFor
        return self.hidden or is_sealed or (seals_own and not comes_into_sight)


def declared_in(rules: Rules, past: Past, seq: int) -> Declared | None:
    """None for talk and seating, which a rewind leaves alone, and for real dice, whose faces are kept."""
    commit, before = past.commit(seq), past.tables[seq - 1]
    prompt, stored = declared(commit)
    command = None if stored == HIDDEN_COMMAND else _play_in(rules, commit, rules.decode_command(stored))
    resumes = type(command) is cmd.Proceed and before.scene.held is not None
    if is_hidden(commit):
        command = command or cmd.Note()
    elif prompt.startswith(f"{ROLL}:") or (resumes and not _resumes_after_a_change(past, seq)):
        return None
    # A correction's ruling was made in the state that it went back to.
    if went_back_to := rewinds_to(commit):
        before = past.tables.get(went_back_to, before)
    return Declared(commit, command, prompt, before, is_mid_act(rules, before)) if command else None


def _resumes_after_a_change(past: Past, seq: int) -> bool:
    """For the step that follows real dice: whether the table changed while they were awaited, or did the first time.

    Such a step is repeated by itself, after that change. Any other is part of the commit that asked for the dice.
    """
    scene = past.tables[seq - 1].scene
    if not (scene.held and scene.held.combatant):
        return False
    for earlier in range(seq - 1, past.start, -1):
        kinds = {type(event) for event in past.commit(earlier).events}
        if ev.FacesAsked in kinds and not scene.undoing_of(earlier):
            break
        is_free_play = bool(kinds.difference(ev.TABLE_EVENTS))
        if is_free_play or kinds & {ev.OrdersSet, ev.EncounterReopened}:
            return True
    return bool(repeated_by(past.commit(seq)))


def _play_in(rules: Rules, commit: Commit[Event], command: cmd.Command) -> cmd.Command | None:
    if any(type(event) is ReplayBegan and event.instead for event in commit.events):
        # The new declaration is a commit of its own.
        return None
    if isinstance(command, cmd.GiveVerdict | cmd.PlayAgain) and command.correction:
        ruling: cmd.Command = convert(command.correction, rules.command_type)
        return ruling
    if isinstance(command, _PLAY) or type(command) in rules.commands:
        return command
    return cmd.HandBack() if any(type(event) in rules.events for event in commit.events) else None


def standing_play(rules: Rules, table: T, past: Past, first: int) -> Iterator[Declared]:
    """All the play that counts in `table`, from commit `first` on."""
    for seq in range(first, table.seq + 1):
        if not table.scene.undoing_of(seq) and (found := declared_in(rules, past, seq)):
            yield found


def acts_back_from(rules: Rules, table: T, past: Past, last: int) -> Iterator[Declared]:
    """The declaration of each act that counts, from the one that commit `last` belongs to and backward."""
    for seq in range(last, past.start, -1):
        found = None if table.scene.undoing_of(seq) else declared_in(rules, past, seq)
        if found and not (found.mid_act or _goes_back(found)):
            yield found


def act_of(rules: Rules, table: T, past: Past, seq: int) -> Declared:
    """The declaration of the act that a commit belongs to, if that act can be played again."""
    if seq > table.seq:
        raise Refusal("no_such_commit", f"The log ends at commit {table.seq}.")
    if seq == 1:
        raise Refusal("not_an_act", "#1 sets the encounter up, so it cannot be played again. Make a ruling instead.")
    standing = table.standing(seq)
    if standing is None:
        raise Refusal("undone", f"#{seq} has been undone, so there is nothing of it to correct.")
    if standing - 1 in past.tables and not _is_play(rules, past, standing):
        raise Refusal("not_an_act", f"Nothing was played in #{seq}. Pick a line of the act itself.")
    act = next(acts_back_from(rules, table, past, standing), None)
    if act is None:
        raise Refusal(
            "too_far_back", f"A correction reaches {REACH:,} commits back at most. Rewind, or make a ruling instead."
        )
    if is_hidden(past.commit(standing)):
        raise Refusal("secret", f"#{seq} was done behind the screen, so it cannot be tried in other ways.")
    if act.is_secret:
        raise Refusal("secret", f"#{seq} is a secret, so it cannot be tried in other ways. Pick a line of its result.")
    return _led_to(rules, table, past, act)


def _led_to(rules: Rules, table: T, past: Past, act: Declared) -> Declared:
    """A commit that ends with a reveal stands for the step in which the referee starts to play what was revealed."""
    own = [event for event in act.commit.events if type(event) in rules.events or isinstance(event, Reveal)]
    if not (own and isinstance(own[-1], Reveal)):
        return act
    later = standing_play(rules, table, past, act.seq + 1)
    following = next((each for each in later if not (each.hidden or isinstance(each.command, cmd.Ruling))), None)
    return following if following and type(following.command) is cmd.Proceed else act


def _is_play(rules: Rules, past: Past, seq: int) -> bool:
    carries_act_on = past.tables[seq - 1].scene.held != past.tables[seq].scene.held
    found = declared_in(rules, past, seq)
    return not _goes_back(found) if found else carries_act_on and not rewinds_to(past.commit(seq))


def _goes_back(found: Declared) -> bool:
    """What comes with a rewind or a correction is no act of its own."""
    return type(found.command) is cmd.HandBack or rewinds_to(found.commit) is not None


def events_of_act(rules: Rules, table: T, past: Past, act: Declared) -> tuple[list[Event], int]:
    """All that everyone saw of the act as far as it has come, and its last commit."""
    events: list[Event] = []
    last = act.seq
    for seq in range(act.seq, table.seq + 1):
        if not table.scene.undoing_of(seq):
            events += [event for event in past.commit(seq).events if not isinstance(event, Secret)]
            last = seq
            if not is_mid_act(rules, past.tables[seq]):
                break
    return events, last


def declaration_of(rules: Rules, act: Declared) -> cmd.Command:
    """The act's own command, also where the GM sent it for a seat."""
    if type(act.command) is not cmd.ActFor:
        return act.command
    inner: cmd.Command = convert(act.command.command, rules.command_type)
    return inner

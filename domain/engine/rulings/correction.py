"""The one correction: go back to an act's declaration, amend what was wrong, and have the referee play it all again."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import REACH, Lookback, Past
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import DoesNotFit, Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.rulings import acts, rewind
from tiltyard.domain.engine.rulings.acts import Declared
from tiltyard.domain.engine.rulings.rehearsal import Rehearsal, any_faces
from tiltyard.domain.engine.table import answers
from tiltyard.domain.engine.table.lifecycle import renew_seeds_if_open
from tiltyard.events import table as ev
from tiltyard.events.base import GM
from tiltyard.events.codec import encode
from tiltyard.events.corrections import ReplayBegan

P = Play[Any]
T = Table[Any]


class Correction(NamedTuple):
    act: Declared
    ruling: cmd.Command | None = None
    """It is made just before the act."""
    instead: cmd.Command | None = None
    """It takes the place of the act's declaration."""


def within_reach(table: T) -> Lookback:
    """What a correction needs of the log."""
    return Lookback(max(table.seq - REACH, 1) + 1, table.seq, "states")


def play_again(play: P, command: cmd.PlayAgain) -> None:
    rewind.require_not_overtaken(play.table, command.previewed)
    correct(play, command.commit, ruling_in(play, command.correction))


def amend(play: P, amendment: cmd.Amendment) -> None:
    correct(play, amendment.commit, amendment)


def ruling_in(play: P, correction: cmd.Nested | None) -> cmd.Ruling | None:
    if not correction:
        return None
    ruling = answers.nested(play, correction)
    if type(ruling) is cmd.Redeclare:
        # A proposal is logged before it is played, so what it holds must be read now.
        answers.nested(play, ruling.command)
    if isinstance(ruling, cmd.Amendment) or (isinstance(ruling, cmd.Ruling) and type(ruling) in play.rules.commands):
        return ruling
    raise Refusal("bad_command", "A correction is one of the rule set's own rulings, such as adjust or add_modifier.")


def correct(play: P, commit: int | None, ruling: cmd.Ruling | None) -> None:
    """With no `commit`, the ruling is an amendment, and corrects the latest act that it fits."""
    begin(play, correction_of(play, commit, ruling))
    # The act itself must be playable. What follows it need not be, and may turn on dice that are not rolled yet.
    rehearse_declaration(Rehearsal(play.rules, play.table, play.context, any_faces))


def correction_of(play: P, commit: int | None, ruling: cmd.Ruling | None) -> Correction:
    rules, table, past = play.rules, play.table, _past(play)
    if table.house.replay:
        raise Refusal("replay_under_way", "The last correction still waits for an answer. Finish it first.")
    if commit is not None:
        act = acts.act_of(rules, table, past, commit)
        if not isinstance(ruling, cmd.Amendment):
            _require_in_sight_before(act, ruling)
            return Correction(act, ruling)
        if ruling.commit is not None and acts.act_of(rules, table, past, ruling.commit).seq != act.seq:
            raise Refusal("other_act", f"#{ruling.commit} is no part of the act in #{commit}.")
        return _fitted(play, act, replace(ruling, commit=commit))
    assert isinstance(ruling, cmd.Amendment)
    latest_refusal = None
    for act in acts.acts_back_from(rules, table, past, table.seq):
        try:
            if not act.is_secret:
                return _fitted(play, act, ruling)
        except DoesNotFit as refusal:
            latest_refusal = latest_refusal or refusal
    raise latest_refusal or Refusal("not_an_act", "Nothing has been played yet.")


def _require_in_sight_before(act: Declared, ruling: cmd.Ruling | None) -> None:
    """Everyone knows by now who came out of hiding in the act, so this refusal can name them."""
    if name := act.entrants.get(getattr(ruling, "combatant", "")):
        message = f"{name} came into sight only with this act, so no public ruling can go before it."
        raise Refusal("not_in_sight", f"{message} Amend the act itself, or rule on someone else.")


def _fitted(play: P, act: Declared, amendment: cmd.Amendment) -> Correction:
    rules = play.rules
    if type(amendment) is not cmd.Redeclare:
        events, _ = acts.events_of_act(rules, play.table, _past(play), act)
        amended = rules.amend(amendment, acts.declaration_of(rules, act), events)
        return Correction(act, amendment) if amended is amendment else Correction(act, instead=amended)
    if not act.answers:
        raise DoesNotFit("not_declared", "That act was nobody's answer to a prompt, so there is no other to give.")
    instead = answers.nested(play, amendment.command)
    if not instead.answers or type(instead) in rules.always_sealed:
        raise Refusal("bad_command", "Only a public answer to a prompt can take a declaration's place.")
    return Correction(act, instead=instead)


def begin(play: P, correction: Correction) -> None:
    """Goes back to just before the act, and makes the change."""
    rules, left, past = play.rules, play.table, _past(play)
    then = past.tables[correction.act.seq - 1]
    undone, instead = list(acts.standing_play(rules, left, past, correction.act.seq)), ""
    if correction.instead:
        undone, instead = _without_own_answers(undone), encode(replace(correction.instead, text="")).decode()
    renew_seeds_if_open(play)
    rewind.go_back(play, then, "rewind")
    # With nothing behind the screen, a correction leaves all the dice open to everyone's check.
    since = (event for seq in range(then.seq + 1, left.seq + 1) for event in past.commit(seq).events)
    rewind.keep_faces(play, past, then, left, hidden_too=any(type(event) is ev.Hidden for event in since))
    if left.house.paused:
        play.emit(ev.PlayResumed())
    commits = tuple(item.seq for item in undone)
    play.emit(ReplayBegan(commits, instead=instead, stand_ins=_stand_ins(left, undone)))
    _identify_old_faces(play)
    if correction.ruling:
        _rule_before_act(play, correction.ruling)


def _without_own_answers(undone: list[Declared]) -> list[Declared]:
    """What was chosen in the course of one declaration does not hold for another."""
    act_ends = next((place for place, item in enumerate(undone) if place and not item.mid_act), len(undone))
    return [item for item in undone[:act_ends] if not item.may_lapse] + undone[act_ends:]


def _stand_ins(left: T, undone: Sequence[Declared]) -> dict[int, int]:
    disputes = left.house.disputes.values()
    named = {left.standing(seq) for dispute in disputes for seq in (dispute.commit, dispute.verdict_at) if seq}
    lasting = [item.seq for item in undone if not (item.may_lapse or item.hidden)]
    in_replay = sorted(seq for seq in named if seq and lasting[0] <= seq <= left.seq)
    return {seq: max(each for each in lasting if each <= seq) for seq in in_replay}


def _identify_old_faces(play: P) -> None:
    """Version 1 of the rules gave its rolls no identity. Repeating them unchanged shows which roll each face is of."""
    if not play.table.dice.public.kept:
        return
    rehearsal = Rehearsal(play.rules, play.table, play.context, any_faces)
    with suppress(Refusal):
        while (envelope := rehearsal.coming()) and type(envelope.command) is not cmd.EndReplay:
            rehearsal.play(envelope)
    rolls = {who: {kept.roll: kept for kept in each} for who, each in play.table.dice.public.rolls.items()}
    for event in rehearsal.events:
        if type(event) is ev.DiceReused and event.roll:
            rolls.setdefault(event.combatant, {}).setdefault(event.roll, ev.KeptRoll(event.roll, event.faces))
    play.emit(ev.FacesKept({}, "public", {who: tuple(each.values()) for who, each in rolls.items()}))


def _rule_before_act(play: P, ruling: cmd.Command) -> None:
    rules = play.rules
    # Anyone may try a correction, so a ruling on someone hidden must meet the same refusal as one on nobody.
    blind = Play(rules, replace(play.table, game=rules.blind(play.game)), GM, play.context)
    blind.suppose = any_faces
    answers.play_game(blind, ruling)
    has_rolled = any(type(event) in (ev.DiceRolled, ev.DiceReused) for event in blind.events)
    if has_rolled or acts.is_mid_act(rules, blind.table):
        raise Refusal("rolls_dice", "A correction changes what stood before the act, and cannot be a roll of its own.")
    answers.play_game(play, ruling)
    require_in_public(play)


def require_in_public(play: P) -> None:
    if play.hidden:
        raise Refusal("bad_command", "A correction is public, so it cannot rule on what is hidden.")


def rehearse_declaration(rehearsal: Rehearsal) -> None:
    """Plays the corrected act's declaration, or raises the reason that it cannot be played."""
    while (envelope := rehearsal.coming()) and type(envelope.command) is not cmd.EndReplay:
        try:
            rehearsal.play(envelope)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"The act cannot be played with that correction. {refusal.message}") from None
        if envelope.again:
            return
    raise Refusal("act_gone", "With that correction the act would not take place at all. Rewind instead.")


def _past(play: P) -> Past:
    """An audit keeps the states only if the log says that a replay began."""
    past = play.context.past
    if past is None or not past.tables:
        raise Refusal("no_replay", "The log holds no replay for this correction.")
    return past

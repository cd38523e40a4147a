"""Events in the words that a player would use."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from tiltyard.domain.engine.core.play import ONE_FIGHT
from tiltyard.domain.engine.core.ruleset import Names, Rules, Tally
from tiltyard.domain.engine.core.words import duration, rough_duration
from tiltyard.events import table as ev
from tiltyard.events.base import GM, Event, Secret
from tiltyard.events.campaign import NeighboursChanged, SeatsCarried, SeatsEmptied
from tiltyard.events.corrections import (
    ChallengeReopened,
    CorrectionProposed,
    DifferenceSettled,
    NotKept,
    ReplayBegan,
    ReplayEnded,
    Stop,
)

_STANDING_IN = {
    "gm": "The GM acts for {}.",
    "moved_on": "The GM moves on without {}.",
    "orders": "Standing orders answer for {}.",
    "deadline": "The deadline passes for {}, and the default is played.",
}
VERDICTS = {
    "upheld": "the result stands",
    "corrected": "the result is corrected",
    "rewound": "play goes back",
    "allowed": "it is allowed, once",
    "replayed": "the act is played again",
    "moot": "its line is undone, so it needs no verdict",
}
_STOPS = {
    "illegal": "what was played in #{} is no longer legal.",
    "choice": "the options in #{} have changed.",
    "unasked": "the question in #{} is no longer asked.",
}
_PLAIN: dict[type[Event], str] = {
    ev.EncounterReopened: "The GM takes the ending back.",
    ev.EncounterOpened: "The GM opens the encounter: every secret and seed is now public.",
    ev.RematchBegan: "A rematch begins, at a table of its own.",
    ev.PlayResumed: "Play resumes.",
    ev.Ruled: "The GM makes a ruling.",
}
_MOST_NAMED = 5
_TABLE_EVENTS = frozenset(ev.TABLE_EVENTS)
_ASIDES = frozenset(
    {
        *(ev.Said, ev.Erased, ev.Nudged),
        *(ev.SeatTaken, ev.LinkReissued, ev.BotSeated, ev.EncountersLinked, ev.RematchBegan),
        *(NeighboursChanged, SeatsCarried, SeatsEmptied),
        *(ev.PaceSet, ev.TypedDiceSet, ev.SeedRevealed, ev.PlayPaused, ev.PlayResumed),
        *(ev.Challenged, ev.RefusalChallenged, ev.RefusalChallengedInSecret, CorrectionProposed),
        *(ev.Ruled, ev.VerdictGiven, ChallengeReopened, ReplayBegan, ReplayEnded),
        *(ev.HandedOver, ev.SealsShown, ev.EncounterOpened, ev.Allowed, ev.AllowedInSecret),
    }
)


class Line(Struct, frozen=True, array_like=True):
    event: int
    """The place, among the entry's events, of the one that this tells."""
    text: str


def story(
    rules: Rules, events: Sequence[Event], names: Names, hidden_commit: bool = False, game: object = None
) -> tuple[Line, ...]:
    """The lines of events that are already projected. A `Hidden` event has one only in a `hidden_commit`.

    `game` says who is on the side that wins.
    """
    lines: list[Line] = []
    text: str | None
    for place, event in enumerate(events):
        if type(event) is ev.PartyGathered:
            # A rule set tells of those who enter as if they had come to fight.
            lines = [line for line in lines if not _sets_up(event, events[line.event])]
            text = _gathering(event, names)
        elif type(event) is ev.Hidden:
            text = "The GM does something behind the screen." if hidden_commit else None
        elif type(event) is ev.EncounterEnded:
            text = _ending(event, {} if game is None else rules.tally(game), names)
        elif type(event) in _TABLE_EVENTS:
            text = _tell(event, names)
        else:
            text = rules.tell(event, names)
            if not text and rules.own is None:
                text = _tell_held_secret(event, names)
        if text:
            lines.append(Line(place, text))
    return tuple(lines)


def _sets_up(gathering: ev.PartyGathered, event: Event) -> bool:
    """Whether an event of the same commit is the rule set's, and not about someone who is hidden."""
    return type(event) not in _TABLE_EVENTS and getattr(event, "combatant", "") in ("", *gathering.combatants)


def _gathering(event: ev.PartyGathered, names: Names) -> str:
    return f"At the party's table: {', '.join(names[who] for who in event.combatants)}. Nobody has a turn."


def _ending(event: ev.EncounterEnded, in_sight: Mapping[str, Tally], names: Names) -> str:
    if event.winner is None:
        return f"It is over, with no winner: {event.how}."
    winners = [names[who] for who, tally in in_sight.items() if tally.side == event.winner]
    *first, last = winners[:_MOST_NAMED] + ["others"] * (len(winners) > _MOST_NAMED) or [""]
    side = f"the side of {', '.join(first)}{' and ' if first else ''}{last} ({event.winner})" if last else event.winner
    return f"It is over. The winner is {side}: {event.how}."


def _tell_held_secret(event: Event, names: Names) -> str | None:
    """A secret that the engine holds always has a line, since a rewind or a challenge starts from one."""
    if isinstance(event, Secret) and event.owner() in names:
        return f"{names[event.owner()]} chooses in secret."
    return None


def is_aside(events: Sequence[Event], lines: Sequence[Line]) -> bool:
    """Whether there are lines, and all of them are about the table and not the game."""
    return bool(lines) and all(_is_aside(events[line.event]) for line in lines)


def _is_aside(event: Event) -> bool:
    """A rewind is play, since the GM can go back to before it."""
    return type(event) in _ASIDES or (type(event) is ev.Rewound and event.how == "take_back")


def seat_name(seat: str, names: Names) -> str:
    return "the GM" if seat == GM else names.get(seat) or f"the {seat}"


def _subject(seat: str, names: Names) -> str:
    """The seat's name at the start of a sentence."""
    return names.get(seat) or ("The GM" if seat == GM else f"The {seat}")


def _tell(event: Event, names: Names) -> str | None:
    match event:
        case ev.Said(seat, text):
            return f"{names.get(seat, 'GM')}: {'[erased]' if text is None else text}"
        case ev.DiceRolled(combatant, faces, kept=True) if faces[0].typed:
            return f"{_subject(combatant, names)} throws real dice."
        # A suspended command has no other line, and a rewind to before it must start from one.
        case ev.FacesAsked(seat=seat, command=command) if command:
            return f"{_subject(seat, names)} declares, and play waits for real dice."
        case ev.PicksAsked(seat=seat, command=command) if command:
            return f"{_subject(seat, names)} declares, and play waits for an answer."
        case ev.Picked(combatant, _, pick):
            return f"{names[combatant]} chooses: {pick.label}."
        case ev.EncounterCreated(name=name, seeded=seeded):
            return f"{name}." + (" It was created with a seed, so its dice can be foreseen." if seeded else "")
        case ev.EncounterForked():
            return "What if? From here this is a new encounter, with fresh dice."
        case ev.PlayPaused("left"):
            return "Play here is paused, and no deadline runs."
        case ev.PlayPaused(why):
            return "Play pauses for the GM." if why == "ruling" else "Play pauses until a person resumes it."
        case ev.PaceSet(slow, deadline):
            limit = f"{duration(deadline)} to answer" if deadline else "no deadline"
            return f"Play is {'by post' if slow else 'live'}, with {limit}."
        case ev.DeadlinesSet(later_by=later_by) if later_by:
            return f"The server was off, so the deadline moves back by {rough_duration(later_by)}."
        case ev.SeedRevealed("public"):
            return "The seed of the dice so far is revealed, and a fresh one is sealed."
        case ev.TypedDiceSet(allowed):
            return "Real dice may be typed in." if allowed else "The server rolls all dice."
        case ev.Erased(commit, partly=True):
            return f"The reason of #{commit} is erased. An earlier release wrote its correction's words in for good."
        case ev.Erased(commit):
            return f"The words of #{commit} are erased."
        case ev.Rewound(to, "take_back"):
            return f"#{to + 1} is taken back."
        case ev.Rewound(to, how):
            return (
                f"Play goes back to #{to}. The dice {'are rolled afresh' if how == 'reroll' else 'keep their faces'}."
            )
    return (
        _PLAIN.get(type(event))
        or _tell_of_dispute(event, names)
        or _tell_of_seat(event, names)
        or _tell_of_campaign(event, names)
    )


def _tell_of_campaign(event: Event, names: Names) -> str | None:
    match event:
        case ev.EncountersLinked(next=""):
            return "The party comes from an earlier encounter."
        case ev.EncountersLinked():
            return "The party goes on to its next encounter."
        case NeighboursChanged(is_present_again=True):
            return "The party is back: the encounter after this one is no longer in the campaign."
        case SeatsCarried(sitting_out=seats, retired=retired):
            away = {"Sitting this one out": [names[seat] for seat in seats], "Retired from the campaign": retired}
            return " ".join(f"{how}: {', '.join(who)}." for how, who in away.items() if who)
        case SeatsEmptied():
            return "This log has come from another server. Each character can be picked from the invitation again."
    return None


def verdict_words(verdict: ev.Verdict, without_ruling: bool) -> str:
    return "the GM calls it settled, and makes no ruling" if without_ruling else VERDICTS[verdict]


def _tell_of_dispute(event: Event, names: Names) -> str | None:
    match event:
        case ev.VerdictGiven(challenge, verdict, without_ruling):
            return f"On the challenge in #{challenge}: {verdict_words(verdict, without_ruling)}."
        case CorrectionProposed(challenge, seat):
            return f"{_subject(seat, names)} proposes a correction for the challenge in #{challenge}."
        case ChallengeReopened(challenge):
            return f"That undoes the verdict on the challenge in #{challenge}, so it is open again."
        case ReplayBegan(commits, corrects=True, instead=instead):
            return f"#{commits[0]} is played again{', with another declaration' if instead else ''}."
        case NotKept(commit, None):
            return f"What was played in #{commit} is no longer legal, and is not kept."
        case NotKept(commit, spent) if spent:
            return f"The {spent} spent in #{commit} no longer applies, and is given back."
        case ReplayEnded():
            return _replay_ended(event, names)
        case DifferenceSettled(how="applied"):
            return "A change in an earlier encounter is carried over to the party."
        case DifferenceSettled(how="declined"):
            return "The party stays as it is, despite a change in an earlier encounter."
    return None


def why_not_kept(commit: int, why: Stop, name: str | None) -> str:
    reason = _STOPS[why].format(commit)
    return f"For {name}, {reason}" if name else reason.capitalize()


def _replay_ended(event: ReplayEnded, names: Names) -> str | None:
    if event.stopped_at and event.why:
        reason = why_not_kept(event.stopped_at, event.why, names.get(event.combatant))
        ending = f"{reason} That step and all after it stay undone, and play goes on from here."
    elif event.corrects:
        ending = "The correction is made, and later play is repeated."
    else:
        return None
    return " ".join([ending, *(figures_changed(names[who], figures) for who, figures in event.difference.items())])


def figures_changed(name: str, figures: Mapping[str, int]) -> str:
    changes = (_more_or_less(figure.replace("_", " "), by) for figure, by in figures.items())
    return f"That leaves {name} with {' and '.join(changes)}."


def _more_or_less(figure: str, by: int) -> str:
    """A figure whose name is a plural is counted: "2 fewer wounds", but "2 less strain"."""
    way = "more" if by > 0 else "fewer" if figure.endswith("s") else "less"
    return f"{abs(by)} {way} {figure.removesuffix('s') if abs(by) == 1 else figure}"


def _tell_of_seat(event: Event, names: Names) -> str | None:
    match event:
        case ev.ActedFor(seat, how):
            return _STANDING_IN[how].format(seat_name(seat, names))
        case ev.Renamed(name=name, was=was):
            return f"{was} {'are' if event.was_plural else 'is'} now called {name.removesuffix('.')}."
        case ev.SeatTaken(seat):
            return f"A player takes {seat_name(seat, names)}."
        case ev.LinkReissued(seat, "freed"):
            return (
                f"The GM frees the seat of {seat_name(seat, names)}, and its link no longer works. Whoever picks it "
                "from the invitation plays all that it plays, and reads all of its secrets, a locked script too."
            )
        case ev.LinkReissued(seat) if seat == ONE_FIGHT:
            return "The GM makes a link to this encounter alone. Any earlier one no longer works."
        case ev.LinkReissued(seat):
            return f"The GM makes a new link for {seat_name(seat, names)}. The old one no longer works."
        case ev.HandedOver(combatant, seat):
            player = seat_name(seat, names) + ("" if seat == GM else "'s player")
            return f"{names[combatant]} is now played by {player}."
        case ev.BotSeated(seat, playing):
            return f"A bot {'plays' if playing else 'no longer plays'} for {seat_name(seat, names)}."
        case ev.Nudged(seat):
            return f"The table is waiting for {seat_name(seat, names)}."
        case ev.SealsShown(seat, combatant, seals) if seals and seat != combatant:
            return f"{_subject(seat, names)} sees {names[combatant]}'s secrets."
        case ev.Allowed(seat, request=ev.Request(told)):
            return f"{_subject(seat, names)} has the GM's leave for this: {told}"
        case ev.Allowed(seat, code) if code in _UPKEEP_LEAVES:
            return f"{_subject(seat, names)} may {_UPKEEP_LEAVES[code]} once while the encounter is under way."
        case ev.Allowed(seat, code):
            return f"{_subject(seat, names)} may break a rule once: {code.replace('_', ' ')}."
        case ev.AllowedInSecret(seat, _, code):
            return f"{_subject(seat, names)} may break a rule once{_secret_rule(code)}"
        case ev.RuleWaived(seat, code) if seat == GM:
            return f"The GM sets a rule aside: {code.replace('_', ' ')}."
        case ev.RuleWaived(seat, code) if code in _UPKEEP_LEAVES:
            return f"{_subject(seat, names)} uses the GM's leave to {_UPKEEP_LEAVES[code]}."
        case ev.RuleWaived(seat, code):
            return f"{_subject(seat, names)} uses the GM's leave: {code.replace('_', ' ')}."
        case ev.Challenged(seat, commit):
            return f"{_subject(seat, names)} challenges #{commit}."
        case ev.RefusalChallenged(seat, code, _, message):
            return f"{_subject(seat, names)} challenges a refusal: {message or code.replace('_', ' ') + '.'}"
        case ev.RefusalChallengedInSecret(seat, _, code):
            return f"{_subject(seat, names)} challenges a refusal{_secret_rule(code)}"
    return None


_UPKEEP_LEAVES = {"sheet_change_mid_fight": "change a sheet", "handover_mid_fight": "hand something over"}


def _secret_rule(code: str | None) -> str:
    return f", in secret: {code.replace('_', ' ')}." if code else ". The rule is a secret."

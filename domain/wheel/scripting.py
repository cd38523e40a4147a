"""Scripts: three volleys of actions, sealed in secret and revealed one at a time."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, product

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Play, Refusal
from tiltyard.domain.wheel import commands as cmd
from tiltyard.domain.wheel.roster import still_fighting
from tiltyard.domain.wheel.state import C, Conflict, Progress
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.moves import Move, Volley

VOLLEYS = 3

Script = tuple[Volley, ...]
Forbid = Callable[[str, str], None]
"""Takes the code and the message of a rule that is broken, and that the GM may waive."""


class Secrets(Struct, frozen=True):
    """What only a character's own seat sees."""

    volleys: dict[int, Volley]
    """Those not revealed yet, by number. After an unlock they are the draft."""
    standing: tuple[Volley, ...]


def refuse(code: str, message: str) -> None:
    """The `Forbid` that waives nothing."""
    raise Refusal(code, message)


@lru_cache(maxsize=128)
def spreads(actions: int) -> tuple[tuple[int, ...], ...]:
    """Every way to lay the actions over three volleys whose counts differ by 1 at most."""
    least = actions // 3
    return tuple(counts for counts in product((least + 1, least), repeat=3) if sum(counts) == actions)


def laid_out(moves: Sequence[Move], spread: Sequence[int]) -> Script:
    return tuple(tuple(moves[start:end]) for start, end in pairwise(accumulate(spread, initial=0)))


def check_shape(volleys: Sequence[Volley], actions: int, granted_by: str, forbid: Forbid = refuse) -> None:
    """Holds a script to three even volleys of so many actions. `granted_by` is plural, as "Aldo's Reflexes"."""
    counts = [len(volley) for volley in volleys]
    if len(volleys) != VOLLEYS:
        raise Refusal("three_volleys", f"An exchange has 3 volleys, and this script has {len(volleys)}.")
    if sum(counts) != actions:
        advice = " Fill a spare action with wait." if sum(counts) < actions else ""
        forbid("action_count", f"{granted_by} give {actions} actions, and this script has {sum(counts)}.{advice}")
    if max(counts) - min(counts) > 1:
        legal = " or ".join("/".join(map(str, spread)) for spread in spreads(sum(counts)))
        forbid("uneven_volleys", f"Actions are spread evenly, as {legal}, and not {'/'.join(map(str, counts))}.")


def unready(conflict: Conflict) -> list[str]:
    """Those whose scripts are awaited."""
    return [who for who in conflict.active() if not conflict.progress[who].ready] if conflict.scripting else []


def seal(play: Play[C], who: str, script: Script) -> None:
    """Every volley still to come is sealed, changed or not, so that the log does not show which one changed."""
    play.emit(*[ev.VolleyScripted(who, number, moves) for number, moves in enumerate(script, play.game.volley + 1)])


def lock(play: Play[C], who: str, script: Script, actions: int) -> None:
    """`actions` is public, so it is the number that the rules give and not the script's length."""
    seal(play, who, script)
    play.emit(ev.ScriptLocked(who, actions))


def unlock(play: Play[C], command: cmd.Unlock) -> None:
    conflict, who = play.game, still_fighting(play.game, command.combatant)
    if not conflict.progress[who].ready:
        raise Refusal("not_locked", f"{conflict.name(who)} has no locked script.")
    if not unready(conflict):
        raise Refusal("scripts_revealed", "The last script is in, so none can be unlocked.")
    play.emit(ev.ScriptUnlocked(who))


def hand_scripts_back(play: Play[C], left: C) -> None:
    """Once play has gone back to where someone must script, every script of that exchange is a draft again.

    One that is locked and that nobody has seen stays locked.
    """
    conflict = play.game
    if not unready(conflict):
        return
    were_seen = (left.exchange, left.volley) > (conflict.exchange, 0)
    for who in conflict.active():
        if conflict.progress[who].ready:
            if were_seen:
                play.emit(ev.ScriptUnlocked(who))
        elif len(script := _locked_for(conflict.exchange, left, who)) == VOLLEYS:
            seal(play, who, script)


def _locked_for(exchange: int, left: Conflict, who: str) -> Script:
    """The script that the character had locked for that exchange, if the later state still holds it."""
    progress = left.progress.get(who, Progress())
    if left.exchange == exchange and progress.ready:
        return (*progress.revealed, *left.unrevealed(who).values())
    return progress.last if left.exchange == exchange + 1 else ()


def reveal(play: Play[C]) -> None:
    """Turns over everyone's next volley."""
    conflict = play.game
    number = conflict.volley + 1
    play.emit(ev.VolleyBegan(number))
    for who in conflict.active():
        if conflict.progress[who].ready and (moves := conflict.scripts[who][number]) is not None:
            play.emit(ev.VolleyRevealed(who, number, moves))


def secrets_of(conflict: Conflict, who: str) -> Secrets | None:
    volleys, standing = conflict.unrevealed(who), conflict.standing.get(who)
    return Secrets(volleys, standing or ()) if volleys or standing else None


def without_scripts(conflict: C) -> C:
    return replace(conflict, scripts={}, standing={})

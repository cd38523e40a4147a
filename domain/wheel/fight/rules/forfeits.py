"""Between volleys, a fighter may give up one unrevealed action to change another."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Refusal
from tiltyard.domain.wheel import scripting
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.rules import scripts
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.domain.wheel.scripting import Forbid
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.moves import Volley


def who_may(play: P) -> tuple[str, ...]:
    """Those who have two actions left, and who want to be asked."""
    fight = play.game
    able = [who for who in fight.active() if fight.progress[who].ready and fight.actions_left(who) > 1]
    return tuple([who for who in able if fight.options.forfeits and play.keeps(who, "forfeit")])


def keep_script(play: P, command: cmd.KeepScript) -> None:
    play.emit(ev.ScriptKept(command.combatant))


def forfeit(play: P, command: cmd.Forfeit) -> None:
    script = script_after(play.game, command.combatant, command, play.forbid)
    play.emit(ev.ActionForfeited(command.combatant))
    scripting.seal(play, command.combatant, script)


def script_after(fight: Fight, who: str, command: cmd.Forfeit, forbid: Forbid) -> tuple[Volley, ...]:
    """The volleys that the forfeit leaves to be played."""
    volleys = fight.unrevealed(who)
    spots = {(number, n): move for number, moves in volleys.items() for n, move in enumerate(moves, 1)}
    given_up, changed = ((spot.volley, spot.action) for spot in (command.give_up, command.change))
    for volley, action in (given_up, changed):
        if (volley, action) not in spots:
            raise Refusal("no_such_spot", f"Volley {volley} has no unrevealed action {action}.")
    if given_up == changed:
        raise Refusal("same_spot", "One action is forfeited to change another: pick two.")
    kept = [move for spot, move in spots.items() if spot not in (given_up, changed)]
    spots[changed] = command.to
    del spots[given_up]
    rest = [tuple(move for (volley, _), move in spots.items() if volley == number) for number in volleys]
    first = next(iter(spots.values()))
    # What is left may open with the end of a move that the last volley began.
    begun = replace(first, part=first.part - 1) if first.part > 1 and first is not command.to else None
    flow = replace(scripts.flow_now(fight, who), begun=begun)
    return scripts.read_volleys(fight, who, flow, rest, forbid, kept)

"""The one way that play waits in the middle of a command or step, for real dice or for answers."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core import rolls
from tiltyard.domain.engine.core.play import Play, Suspended
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Held
from tiltyard.domain.engine.prompts.step import pick_named
from tiltyard.events import table as ev
from tiltyard.events.codec import encode

P = Play[Any]


def attempt(play: P, work: Callable[[P], bool | None], command: cmd.Command | None = None, prompt: str = "") -> bool:
    """Runs a step, or the deciding of `command` as the answer to `prompt`.

    True if it was suspended, or if it says that the commit ends here.
    """
    before, emitted = play.table, len(play.events)
    try:
        return bool(work(play))
    except Suspended as suspended:
        if suspended.asked is None:
            return True
        # What the server has rolled so far is kept, or an answer could change the dice.
        rolled = [replace(event, kept=True) for event in play.events[emitted:] if type(event) is ev.DiceRolled]
        del play.events[emitted:]
        play.table = before
        asked = replace(suspended.asked, picks=play.picks)
        if command:
            written = encode(replace(command, text="")).decode()
            asked = replace(asked, seat=play.seat, prompt=prompt, command=written)
        play.emit(*rolled, asked)
        return True
    finally:
        play.picks = {}


def release(play: P, held: Held) -> None:
    """Lets what was suspended be played again, with the answers that it has had."""
    play.emit(ev.RollReleased())
    play.picks = held.picks


def refusal_while(play: P, held: Held) -> Refusal:
    names = play.table.house.names
    if held.combatant:
        return Refusal("waiting_for_dice", f"Play waits for {names.get(held.combatant, 'the GM')}'s dice.")
    return Refusal("waiting_for_answer", "Play waits for an answer to the last act.")


def give_pick(play: P, held: Held, command: cmd.Choose) -> None:
    assert play.ask is not None
    offer = held.offer_marked(play.ask.mark)
    play.emit(ev.Picked(offer.combatant, offer.about, pick_named(offer.picks, command.pick)))


def give_faces(play: P, held: Held, command: cmd.GiveFaces) -> None:
    """Typed faces replace any that a rewind undid. The server's roll does not: it would be a free reroll."""
    if command.faces:
        faces, after = _typed_faces(play, held, command.faces), held.after
    else:
        kept = rolls.kept_for(play.table.dice.public.rolls, held.combatant, held.roll)
        undone = rolls.match_faces(held.dice, kept[held.after :])
        missing = [die for die, face in zip(held.dice, undone, strict=True) if face is None]
        faces, after = play.fresh_faces("public", missing), len(kept)
    if faces:
        play.emit(ev.DiceRolled(held.combatant, faces, kept=True, roll=held.roll, after=after))
    play.emit(ev.FacesGiven())


def _typed_faces(play: P, held: Held, values: tuple[int, ...]) -> tuple[ev.Face, ...]:
    if len(values) != len(held.dice):
        raise Refusal("wrong_dice", f"This roll has {len(held.dice)} dice, and you gave {len(values)} faces.")
    faces = []
    for counter, (die, value) in enumerate(zip(held.dice, values, strict=True), play.table.dice.public.counter):
        sides = len(play.rules.dice[die])
        if not 1 <= value <= sides:
            raise Refusal("wrong_dice", f"A {die} die has faces 1 to {sides}, and no {value}.")
        faces.append(ev.Face(die, value, counter, typed=True))
    return tuple(faces)

"""Putting a step's open choices to the table."""

from tiltyard.domain.engine.api import AnyPrompt, Ask, Choice, Choose, Command, Detail, Pick
from tiltyard.domain.wheel import artha
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.wheel.rolls import Pool, Roll


class ChoiceDetail(Detail, frozen=True, omit_defaults=True, tag="choice"):
    picks: tuple[Pick, ...]
    pool: Pool | None
    roll: Roll | None = None
    """The dice as they lie, for a choice about artha after a roll."""


def choice_asks(conflict: Conflict) -> list[Ask]:
    return [
        Ask(each.choice.kind, each.choice.combatant, str(each.number), each.choice.gm)
        for each in conflict.offers.values()
    ]


def choice_prompt(conflict: Conflict, ask: Ask, choose: type[Choose], text: str = "") -> AnyPrompt:
    """`choose` is the conflict's command for answering. `text` stands in for the words that the log holds."""
    who, choice = ask.combatant, conflict.choice(ask.mark)
    choices = tuple(Choice[Command](pick.label, choose(combatant=who, pick=pick.id)) for pick in choice.picks)
    detail = ChoiceDetail(choice.picks, choice.pool, artha.roll_in_question(conflict, choice))
    return ask.prompt(text or choice.text, choose(combatant=who, pick=choice.default), choices, detail)

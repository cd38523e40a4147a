"""Putting a step's open choices to the table."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import AnyPrompt, Ask, Choice, Choose, Command, Detail, Pick
from tiltyard.domain.wheel import artha
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.wheel.rolls import Pool, Roll


class ChoiceDetail(Detail, frozen=True, omit_defaults=True, tag="choice"):
    picks: tuple[Pick, ...]
    pool: Pool | None
    roll: Roll | None = None
    """The dice as they lie, for a choice about artha after a roll."""
    follows: Mapping[str, str] | None = None
    """By pick, what comes of it, where its label does not say."""


class Wording(Struct, frozen=True):
    """A choice as it is put today. The words that the log holds cannot change, so these stand in for them."""

    text: str = ""
    labels: Mapping[str, str] = {}
    """By pick."""
    follows: Mapping[str, str] | None = None


def choice_asks(conflict: Conflict) -> list[Ask]:
    return [
        Ask(each.choice.kind, each.choice.combatant, str(each.number), each.choice.gm)
        for each in conflict.offers.values()
    ]


def choice_prompt(conflict: Conflict, ask: Ask, choose: type[Choose], wording: Wording | None = None) -> AnyPrompt:
    """`choose` is the conflict's command for answering."""
    who, choice = ask.combatant, conflict.choice(ask.mark)
    wording = wording or Wording()
    picks = tuple(replace(pick, label=wording.labels.get(pick.id, pick.label)) for pick in choice.picks)
    choices = tuple(Choice[Command](pick.label, choose(combatant=who, pick=pick.id)) for pick in picks)
    detail = ChoiceDetail(picks, choice.pool, artha.roll_in_question(conflict, choice), wording.follows)
    return ask.prompt(wording.text or choice.text, choose(combatant=who, pick=choice.default), choices, detail)

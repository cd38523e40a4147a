"""Views, prompts and entries as typed values, for Python clients. A later server's additions arrive too."""

from functools import cache
from random import Random
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core.commands import TABLE_COMMANDS, Command
from tiltyard.domain.engine.core.ruleset import AnyPrompt, Prompt
from tiltyard.domain.engine.log.referee import bot_answer
from tiltyard.domain.engine.projection.shown import View
from tiltyard.domain.engine.projection.story import Line
from tiltyard.domain.engine.prompts.asking import RollDetail
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.events.codec import union_of
from tiltyard.events.export import Header
from tiltyard.server.protocol.openly import Unknown, read_openly, unknown

__all__ = [
    "AnyPrompt",
    "Command",
    "Entry",
    "Header",
    "View",
    "bot_command",
    "read_entries",
    "read_header",
    "read_prompts",
    "read_view",
]


class Entry(Struct, frozen=True, omit_defaults=True):
    """A commit as this seat may read it. Events are plain JSON, so those of a newer server still arrive."""

    seq: int
    time: int
    seat: str
    id: str
    events: list[dict[str, Any]]
    story: list[Line]
    bot: bool = False
    hidden: bool = False
    aside: bool = False


def read_entries(entries: Raw) -> list[Entry]:
    typed: list[Entry] = read_openly(msgspec.json.decode(entries), list[Entry])
    return typed


def read_header(header: dict[str, Any]) -> Header:
    typed: Header = read_openly(header, Header)
    return typed


def read_view(view: dict[str, Any]) -> View[Any]:
    typed: View[Any] = read_openly(view, _types(view["rules"])[0])
    return typed if view["rules"] in rule_set_names() else replace(typed, game=unknown(view["game"]))


def read_prompts(rules: str, prompts: Raw) -> list[AnyPrompt]:
    typed: list[AnyPrompt] = read_openly(msgspec.json.decode(prompts), _types(rules)[1])
    return typed


@cache
def _types(name: str) -> tuple[Any, Any]:
    """The types of the view and the prompts. For an unknown rule set, they have only what all rule sets share."""
    game: Any = Any
    command, detail = union_of(TABLE_COMMANDS), RollDetail
    if name in rule_set_names():
        rules = rule_set(name)
        game, command, detail = rules.view_type, rules.command_type, union_of((RollDetail, *rules.details))
    return View[game], list[Prompt[command, detail]]  # type: ignore[valid-type]


def bot_command(view: View[Any], prompt: AnyPrompt, rng: Random) -> Command:
    """The default, where the prompt turns on something that this version's tactics do not know."""
    if view.rules not in rule_set_names() or isinstance(prompt.default, Unknown) or isinstance(prompt.detail, Unknown):
        return prompt.default
    known = tuple(choice for choice in prompt.choices if not isinstance(choice.command, Unknown))
    try:
        return bot_answer(rule_set(view.rules), view.game, replace(prompt, choices=known), rng)
    except LookupError:
        # A later server has actions and gear that are in none of this version's tables.
        return prompt.default

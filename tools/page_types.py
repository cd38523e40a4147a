"""Generates the page's message types from the server's. `make types` writes them, and `--check` only compares."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_type_hints

from tiltyard.domain.engine.core.commands import TABLE_COMMANDS, Command, RefereeCommand
from tiltyard.domain.engine.core.ruleset import Detail, Prompt, Rules
from tiltyard.domain.engine.projection.shown import Entry, View
from tiltyard.domain.engine.prompts.asking import RollDetail
from tiltyard.domain.engine.registry import rule_set
from tiltyard.events.base import Event
from tiltyard.events.table import TABLE_EVENTS
from tiltyard.server.handlers.connection import HANDLERS
from tiltyard.server.protocol.replies import AnyReply
from tiltyard.server.transport.web_files import panel_folders
from tools.typescript import Declarations

WEB = Path(__file__).parent.parent / "clients" / "web"
HEADING = "// Generated from the server's types by `make types`. Do not edit.\n"


class _Game:
    """Stands for the type parameter of `View`."""


def shared_types() -> str:
    """All that is the same under every rule set."""
    file = Declarations(
        {
            _Game: "G",
            View[Any]: "View<any>",
            Prompt[Command, Detail]: "Prompt",
            Event: "TableEvent",
            Command: "{ type: string }",
            Detail: "{ type: string }",
        }
    )
    file.struct("View<G>", View[_Game])
    file.struct("Prompt", Prompt[Command, Detail])
    file.struct("Entry", Entry)
    file.by_tag("Messages", HANDLERS)
    file.by_tag("Frames", get_args(AnyReply))
    file.by_tag("TableCommands", [kind for kind in TABLE_COMMANDS if not issubclass(kind, RefereeCommand)])
    file.by_tag("TableEvents", TABLE_EVENTS)
    file.by_tag("TableDetails", [RollDetail])
    file.alias("TableEvent", "TableEvents[keyof TableEvents]")
    results = {str(message.__struct_config__.tag): _returned_by(handler) for message, handler in HANDLERS.items()}
    file.interface("Results", {tag: file.type_of(results[tag]) for tag in sorted(results)})
    return HEADING + file.text()


def rule_set_types(rules: Rules) -> str:
    file = Declarations({Event: "Events[keyof Events]"})
    file.by_tag("Commands", rules.commands)
    file.by_tag("Events", rules.events)
    file.by_tag("Details", rules.details)
    file.interface(
        "RuleSet",
        {
            "view": file.type_of(rules.view_type),
            "secrets": file.type_of(_returned_by(rules.own) if rules.own else Any),
            "weighed": file.type_of(_returned_by(rules.weigh)),
            "setup": file.type_of(rules.setup),
            "command": "Commands[keyof Commands]",
            "event": "Events[keyof Events]",
            "detail": "Details[keyof Details]",
        },
    )
    return HEADING + file.text()


def _returned_by(function: Callable[..., object]) -> Any:
    return get_type_hints(function).get("return", Any)


def generated() -> dict[Path, str]:
    built_in = {name: WEB / folder for name, folder in panel_folders().items() if (WEB / folder).is_dir()}
    files = {folder / "wire.d.ts": rule_set_types(rule_set(name)) for name, folder in built_in.items()}
    return {WEB / "wire.d.ts": shared_types(), **files}


def main(arguments: list[str]) -> None:
    stale = {path: text for path, text in generated().items() if not path.exists() or path.read_text() != text}
    if stale and arguments == ["--check"]:
        sys.exit(f"The server's types have changed. Run `make types` to update {', '.join(map(str, stale))}.")
    for path, text in stale.items():
        path.write_text(text)


if __name__ == "__main__":
    main(sys.argv[1:])

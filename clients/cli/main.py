"""Finds the subcommand and runs it. Only that one is imported, so that a lookup starts at once."""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from tiltyard import __version__
from tiltyard.clients.cli.console import Failure, warn

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

COMMANDS = {
    "demo": ("hosting.demo", "serve sample encounters with bot opponents"),
    "serve": ("hosting.serve", "serve the browser table and the websocket"),
    "link": ("hosting.link", "print the host link of the server on this machine"),
    "new": ("playing.new", "create an encounter from a file, and print its links"),
    "play": ("playing.play", "play a seat in the terminal"),
    "run": ("playing.run", "have bots play an encounter to the end"),
    "export": ("reviewing.export", "save the log as a seat may see it"),
    "replay": ("reviewing.replay", "tell a log's story, or show the state at a commit"),
    "explain": ("reviewing.explain", "say why a commit came out as it did"),
    "verify": ("reviewing.verify", "check a log's chain, dice and rules"),
    "recap": ("reviewing.recap", "a short recap of a fight in Markdown, for a forum post"),
    "luck": ("reviewing.luck", "the rolls that each combatant passed, against the odds"),
    "search": ("reviewing.search", "find lines in a whole campaign, as a seat may see it"),
    "fork": ("playing.fork", "start a new encounter from a commit of an opened one"),
    "party": ("playing.party", "save the players' characters as they stand, wounds and all"),
    "next": ("playing.next", "start a campaign's next encounter, with the same party and links"),
    "pace": ("playing.pace", "switch between live play and play by post"),
    "load": ("hosting.load", "put an opened log on a server"),
    "list": ("hosting.list", "list a server's encounters"),
    "delete": ("hosting.delete", "delete an encounter from a server, or bring one back"),
    "copy": ("hosting.copy", "back up, restore or move a server's store"),
    "import": ("preparing.import_", "read characters and adversaries from other tools' files"),
    "simulate": ("preparing.simulate", "have bots play an encounter many times, and say who wins"),
    "odds": ("games.odds", "the exact odds of a pool of dice"),
    "schema": ("preparing.schema", "print the JSON Schema of an encounter file"),
    "conform": ("preparing.conform", "check a rule set against the engine's promises"),
    "lookup": ("games.lookup", "what two Fight! actions do against each other"),
    "ims": ("games.ims", "the damage of a Fight! weapon"),
}
"""Each names a module under this package, with `arguments(parser)` and `run(args)`. Its docstring is its help."""

ADDED_COMMANDS = "tiltyard.commands"
"""The entry point group by which another package adds a command. An entry names a module of the same shape."""

EXAMPLES = """examples:
  tiltyard demo                      play a sample encounter against bots
  tiltyard run examples/duel.toml    watch bots fight it out
  tiltyard lookup strike block       one cell of the action matrix
  tiltyard COMMAND --help            more about one command
"""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    try:
        args = _parser_for(words[0]).parse_args(words)
        return int(args.run(args) or 0)
    except Failure as failure:
        warn(f"tiltyard {words[0]}: {failure}")
        return failure.status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has gone. Without this, Python complains again when it flushes at exit.
        sys.stdout = None
        return 0


def _parser_for(name: str) -> ArgumentParser:
    """A parser for the named command alone. If there is no such command, one that lists them all."""
    parser = ArgumentParser(
        prog="tiltyard",
        description="Referees tabletop encounters, and keeps a log that proves what happened.",
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"tiltyard {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    if name == "--version":
        return parser
    if module := _module_of(name):
        command = commands.add_parser(name, description=module.__doc__, formatter_class=RawDescriptionHelpFormatter)
        module.arguments(command)
        command.set_defaults(run=module.run)
    else:
        for other in {**COMMANDS, **_added_commands()}:
            # argparse takes a percent sign in help for the start of a placeholder.
            commands.add_parser(other, help=_summary_of(other).replace("%", "%%"))
    return parser


def _module_of(name: str) -> ModuleType | None:
    """A built-in command comes first, so another package cannot replace one."""
    if name in COMMANDS:
        path, _ = COMMANDS[name]
        return import_module(f"tiltyard.clients.cli.{path}")
    if name not in _added_commands():
        return None
    entry_point = _added_commands()[name]
    try:
        module: ModuleType = entry_point.load()
    except Exception as error:
        raise Failure(f"{entry_point.value} cannot be loaded: {error}") from None
    if not (hasattr(module, "arguments") and hasattr(module, "run")):
        raise Failure(f"{entry_point.value} is not a module with `arguments(parser)` and `run(args)`.")
    return module


def _summary_of(name: str) -> str:
    """An added command's is the first line of its docstring. A broken one must not take the help down with it."""
    if name in COMMANDS:
        _, summary = COMMANDS[name]
        return summary
    try:
        return (_module_of(name).__doc__ or "").strip().partition("\n")[0]
    except Failure as failure:
        return str(failure)


def _added_commands() -> "Mapping[str, EntryPoint]":
    # Imported here, since reading the installed packages takes nearly as long as a whole lookup.
    from tiltyard.domain.engine.packages import installed

    return installed(ADDED_COMMANDS)

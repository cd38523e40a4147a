"""Reads the command in a client's message."""

import msgspec

from tiltyard.domain.engine.core.commands import Command, Upkeep
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.reading.reader import convert
from tiltyard.domain.files.near_misses import refuse_first


def read_command(rules: Rules, game: object, raw: msgspec.Raw) -> Command:
    try:
        command = rules.decode_command(raw)
    except (msgspec.DecodeError, UnicodeDecodeError):
        command = _read_slowly(rules, raw)
    refuse_first(rules.sheets.near_misses_in_command(command), "bad_command")
    if isinstance(command, Upkeep):
        refuse_first(rules.sheets.near_misses_in_upkeep(game, command), "bad_command")
    return command


def _read_slowly(rules: Rules, raw: msgspec.Raw) -> Command:
    """Reads a command as people type it, or names the field at fault and the nearest spelling."""
    try:
        document = msgspec.json.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal("bad_command", f"That is not a valid command: {error}") from None
    if not isinstance(document, dict):
        raise Refusal("bad_command", "A command is an object with a `type`.")
    command: Command = convert(document, rules.seat_command_type, code="bad_command")
    return command

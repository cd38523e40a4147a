"""What the GM, a player and a spectator were shown at every commit of a golden log, and how today's views differ.

A pin is gzipped JSON Lines, with one line a commit. Each line holds only what changed since the line before.
"""

import gzip
import json
from pathlib import Path

import msgspec
from msgspec import UNSET, Struct

from tiltyard.domain.engine.projection import project

FOLDER = Path(__file__).parent / "views"
_ABSENT = "(absent)"


class Fields(dict):
    """A struct's fields, which a later release may add to. A plain dict is keyed by data, such as combatants' ids."""


def spelled_out(value):
    """As on the wire, but with the fields that hold their default too."""
    if isinstance(value, Struct):
        config = value.__struct_config__
        fields = zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True)
        tag = {config.tag_field: config.tag} if config.tag else {}
        return Fields(tag | {name: spelled_out(held) for name, held in fields if held is not UNSET})
    if isinstance(value, dict):
        return {str(key): spelled_out(held) for key, held in value.items()}
    if isinstance(value, list | tuple):
        return [spelled_out(held) for held in value]
    return value


def shown(game):
    """For each commit, by viewer: the view and the ids of the prompts."""
    rules = game.rules
    player = next(seat for seat in game.journal.tables[1].house.seats if seat != "gm")
    for table in game.journal.tables[1:]:
        yield {
            viewer: {
                "view": spelled_out(project.view(rules, table, viewer)),
                "prompts": [prompt.id for prompt in project.prompts(rules, table, viewer)],
            }
            for viewer in ("gm", player, "spectator")
        }


def pin(name, game):
    lines, before = [], {}
    for now in shown(game):
        lines.append(json.dumps(list(_changes(before, now, [])), separators=(",", ":")) + "\n")
        before = now
    FOLDER.mkdir(exist_ok=True)
    path_of(name).write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


def path_of(name):
    return FOLDER / f"{name}.jsonl.gz"


def _changes(old, new, path):
    """`[path, value]` sets a value, and `[path]` removes one."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        yield [path, new]
        return
    yield from ([[*path, key]] for key in old if key not in new)
    for key, value in new.items():
        if old.get(key, _ABSENT) != value:
            yield from _changes(old.get(key), value, [*path, key])


def pinned(name):
    """What `shown` gave when the log was pinned. Each commit's value is good until the next is taken."""
    state = {}
    for line in gzip.decompress(path_of(name).read_bytes()).splitlines():
        for (*parents, key), *value in json.loads(line):
            holder = state
            for parent in parents:
                holder = holder[parent]
            if value:
                holder[key] = value[0]
            else:
                del holder[key]
        yield state


def first_difference(name, game):
    """In words, with its commit and path. None if every pinned field has its pinned value at every commit."""
    for seq, (then, now) in enumerate(zip(pinned(name), shown(game), strict=True), 1):
        for path, was, found in differences(then, now):
            if not _is_meant(path, found, then):
                return f"{name}, commit {seq}: {'.'.join(map(str, path))} was {was!r}, and is {found!r}"
    return None


def differences(then, now, path=()):
    if then == now:
        return
    # A rule set's `reference` lists its actions, gear and maneuvers, and a later release may have more.
    may_grow = "reference" in path
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then if may_grow or isinstance(now, Fields) else then | now:
            yield from differences(then.get(key, _ABSENT), now.get(key, _ABSENT), (*path, key))
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, (was, found) in enumerate(zip(then, now, strict=True)):
            yield from differences(was, found, (*path, index))
    elif not (may_grow and isinstance(then, list) and isinstance(now, list) and all(each in now for each in then)):
        yield path, then, now


def _is_meant(path, found, then):
    """The one change to a released view: the notes on a GM's combatant have left everyone else's."""
    viewer, *_, field = path
    of_the_gms = any(then["gm"]["view"]["control"].get(key) == "gm" for key in path[1:])
    return field == "notes" and viewer != "gm" and of_the_gms and found == ""

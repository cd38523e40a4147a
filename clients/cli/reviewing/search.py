"""Finds lines in every encounter of a campaign, as the link's seat may read them, newest first.

A line must hold every word, or a longer word with that in it. Case and accents do not matter.

examples:
  tiltyard search 'http://127.0.0.1:8765/#TOKEN' brazier
  tiltyard search 'http://127.0.0.1:8765/#TOKEN' cover --kind ruling
  tiltyard search 'http://127.0.0.1:8765/#TOKEN' --character aldo --kind wounds --kind artha
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from tiltyard.clients.cli.console import BadInput, show, show_json, warn
from tiltyard.clients.cli.remote import seat_at, talk
from tiltyard.clients.client import Client
from tiltyard.domain.chronicle.lines import COMMON_KINDS, plain
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.server.protocol import messages

Json = dict[str, Any]

_PUBLIC_FIELDS = ("encounter", "commit", "text")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK", help="a seat's, or a spectator's")
    parser.add_argument("words", metavar="WORDS", nargs="*")
    parser.add_argument("--character", default="", help="only lines about this one, by id or by name")
    parser.add_argument("--kind", action="append", default=[], help=f"{', '.join(COMMON_KINDS)}; may be repeated")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    words = " ".join(args.words).strip()
    if not (words or args.character or args.kind):
        raise BadInput("Give some words to look for, or --character, or --kind.")
    if len(words) > messages.MAX_SEARCH:
        raise BadInput(f"A search may be {messages.MAX_SEARCH} characters long at most.")
    contents, hits = talk(_search(seat_at(args.link), words, args.character, args.kind))
    names = {listing["encounter"]: listing["name"] for listing in contents["encounters"]}
    for encounter in contents["damaged"]:
        warn(f"{names[encounter]} ({encounter}) is damaged, and was not searched.")
    if args.json:
        show_json({"hits": list(map(_for_json, hits))})
        return
    for encounter, found in groupby(hits, itemgetter("encounter")):
        show(f"{names.get(encounter, 'Encounter')} ({encounter})")
        show(*(f"  #{hit['commit']} {hit['text']}{' (undone)' if hit['undone'] else ''}" for hit in found))
    if not hits:
        show("No line is found.")


def _for_json(hit: Json) -> Json:
    return {field: hit[field] for field in _PUBLIC_FIELDS} | ({"undone": True} if hit["undone"] else {})


async def _search(client: Client, words: str, character: str, kinds: Sequence[str]) -> tuple[Json, list[Json]]:
    async with client:
        while (contents := await client.ask(messages.Chronicle()))["partial"]:
            pass
        who = character and _id_of(character, contents["characters"])
        message = messages.Search(words, who, _known_kinds(kinds, contents["kinds"]), limit=messages.RECENT)
        hits = []
        while True:
            page = await client.ask(message)
            hits += page["hits"]
            if page["next"] is None:
                return contents, hits
            message = replace(message, before=messages.Place(page["next"]["encounter"], page["next"]["commit"]))


def _id_of(character: str, people: Sequence[Json]) -> str:
    ids: list[str] = [person["id"] for person in people]
    if character in ids:
        return character
    named: list[str] = [person["id"] for person in people if plain(person["name"]) == plain(character)]
    if len(named) == 1:
        return named[0]
    problem = "Several characters are called" if named else "This seat knows no character"
    raise BadInput(f"{problem} {character!r}. Give one of {', '.join(named or ids)}.")


def _known_kinds(kinds: Sequence[str], in_campaign: Sequence[str]) -> tuple[str, ...]:
    of_rule_sets = [kind for name in rule_set_names() for kind in rule_set(name).own_line_kinds]
    known = dict.fromkeys((*COMMON_KINDS, *of_rule_sets, *in_campaign))
    for kind in kinds:
        if kind not in known:
            raise BadInput(f"There is no kind {kind!r}. Give one of {', '.join(known)}.")
    return tuple(dict.fromkeys(kinds))

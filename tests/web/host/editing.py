"""The host's editor, and what the referee makes of the draft that it holds."""

import json

import msgspec

from tiltyard.server.archive.creating import start_journal


def as_file(document, name="encounter.json"):
    text = document if isinstance(document, str) else json.dumps(document)
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}


def editor_of(club, encounter, **options):
    gm = club.host(**options)
    gm.upload(as_file(encounter))
    gm.field("Name of the encounter").wait_for()
    return gm


def draft_in(gm):
    """The encounter file that the tab has open, as the browser has stored it."""
    return gm.page.evaluate("JSON.parse(localStorage['tiltyard:plans'])[0][1].plans[history.state.plan].encounter")


def table_from(draft):
    """In plain values. Raises `Refusal` if the draft cannot be played."""
    return json.loads(msgspec.json.encode(start_journal("trial", draft, lambda: "0" * 32, seed=1).table))


def game_in(gm):
    """Before the start, so that no dice are rolled."""
    return table_from(draft_in(gm) | {"start": False})["game"]

"""What the tests of the command line share."""

import base64
import gzip
import json
import re

from tests.golden.make import HERE
from tests.live import ROOT

DUEL = ROOT / "examples/duel.toml"
OPENED = HERE / "disputed.jsonl"


def new(cli, server, *flags, file=DUEL):
    return json.loads(cli("new", file, "--server", server.url, "--json", *flags))


def replay_data_in(page):
    """All that a viewer's file holds of its encounter, as JSON text."""
    return gzip.decompress(base64.b64decode(re.search('id="replay-data">([^<]+)', page.read_text())[1])).decode()

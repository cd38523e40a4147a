"""Compares what clients were told with what the store holds."""

import json
import secrets
from collections import defaultdict, deque
from time import monotonic

from websockets.exceptions import WebSocketException

from tests.kit import plain
from tests.operations.kit import verdict_on
from tiltyard.clients.client import Client
from tiltyard.clients.wire import Refused
from tiltyard.domain.engine.journal import Journal, rules_of
from tiltyard.domain.engine.projection import project
from tiltyard.events.commit import LogError
from tiltyard.server.protocol.replies import State


class Finding(Exception):
    """Something was lost, doubled or silently changed."""


def require(holds, finding):
    if not holds:
        raise Finding(finding)


class Witness(Client):
    """A client that remembers the answer to each of its commands."""

    def __init__(self, *links, **options):
        super().__init__(*links, **options)
        self.accepted, self.refused, self.joins = {}, {}, 0
        self._visits = deque(maxlen=8)

    async def send(self, command, prompt=None, id=""):
        id = f"{plain(command)['type']}-{secrets.token_hex(6)}"
        try:
            reply = await super().send(command, prompt, id)
        except Refused as refusal:
            self.refused[id] = refusal.code
            raise
        self.accepted[id] = reply.seq
        return reply

    async def _visit(self, link):
        began = monotonic()
        try:
            await super()._visit(link)
        except (OSError, WebSocketException) as error:
            # If the client gives up, its finding then says what it had tried.
            self._visits.append(f"{link.server} after {monotonic() - began:.0f} s: {error}")
            raise ConnectionError("; ".join(self._visits)) from error

    def _take(self, reply):
        if isinstance(reply, State):
            self.joins += 1
            # At the usual 15 seconds to notice a silent line, most clients would sit out most faults.
            self._socket.ping_interval, self._socket.ping_timeout = 1, 3
        super()._take(reply)


def findings_in(records, witnesses):
    if not records:
        yield "the log is gone"
        return
    commits = [json.loads(record.body) for record in records]
    places = defaultdict(list)
    for commit in commits:
        places[commit["seat"], commit["id"]].append(commit["seq"])
    for witness in witnesses:
        yield from _check_answers(witness, places)
        yield from _check_history(witness, records, commits)

    try:
        report = verdict_on(records)
    except LogError as error:
        yield f"the log cannot be read: {error}"
        return
    if report.reasons:
        yield f"the log does not verify: {report.reasons}"
        return
    journal = Journal(rules_of(records[0]), records)
    for witness in witnesses:
        if witness.state != plain(project.view(journal.rules, journal.table, witness.seat)):
            yield f"{witness.seat} did not end on the view that the log folds to"


def _check_answers(witness, places):
    for id, seq in witness.accepted.items():
        found = places[witness.seat, id]
        if len(found) > 1:
            yield f"{id} was played more than once, as commits {found}"
        elif found != [seq]:
            yield f"{id} was accepted as commit {seq}, and is not there"
    for id, code in witness.refused.items():
        if places[witness.seat, id]:
            yield f"{id} was refused as {code}, and yet played"
        if code in ("damaged", "server_fault", "id_reused"):
            yield f"{id} was refused as {code}"


def _check_history(witness, records, commits):
    hashes = {record.seq: record.hash for record in records}
    if witness.broken_receipts or not witness.receipts.items() <= hashes.items():
        yield f"{witness.seat} was shown another history"
    seen = [(entry.seq, entry.seat, entry.id, entry.time) for entry in witness.entries]
    if seen != [(commit["seq"], commit["seat"], commit["id"], commit["time"]) for commit in commits]:
        yield f"{witness.seat} did not get each commit once and in order"

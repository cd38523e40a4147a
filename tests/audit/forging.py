"""A forger's tools, written from the documented format and not from the code that checks it.

`python -m tests.audit.forging [LOG...]` changes each stored value of the golden logs in turn. The work grows with the
square of a log's length, so a long log gets one value of each kind and a sample. The tests try one of each kind.
"""

import copy
import hashlib
import json
import sys
from random import Random

from tests.golden.make import LOGS, golden
from tiltyard.domain.audit.verify import verify_text

WHOLE, SAMPLE = 4000, 100


def dump(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


class Forgery:
    def __init__(self, text):
        self.header, *self.commits = map(json.loads, text.rstrip("\n").split("\n"))

    @property
    def text(self):
        return "".join(f"{dump(line)}\n" for line in [self.header, *self.commits])

    def receipt(self, seq):
        return seq, self.commits[seq - 1]["hash"]

    def find(self, kind, **fields):
        """The first commit with such an event, and the event."""
        for commit in self.commits:
            for event in commit["events"]:
                if event["type"] == kind and fields.items() <= event.items():
                    return commit, event
        raise LookupError(kind)

    def rehash(self):
        head = "0" * 64
        for seq, commit in enumerate(self.commits, 1):
            commit |= {"seq": seq, "prev": head}
            head = commit["hash"] = sha(dump({k: v for k, v in commit.items() if k not in ("hash", "openings")}))
        self.header |= {"commits": len(self.commits), "head": head}
        return self

    def changed(self, seq, path):
        """A copy with one value changed."""
        forged = copy.copy(self)
        forged.header, forged.commits = dict(self.header), [dict(commit) for commit in self.commits]
        holder = forged.commits[seq - 1] = copy.deepcopy(self.commits[seq - 1])
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = other_than(holder[path[-1]])
        return forged

    def values(self):
        return [(commit["seq"], path) for commit in self.commits for path in leaves(commit)]

    def one_value_of_each_kind(self):
        first = {}
        for seq, path in self.values():
            event = self.commits[seq - 1]["events"][path[1]]["type"] if path[0] == "events" and path[1:] else ""
            first.setdefault((event, *[key for key in path if isinstance(key, str)][:3]), (seq, path))
        return list(first.values())

    def verify(self, *receipts):
        return verify_text(self.text, receipts)


def leaves(value, path=()):
    if not value or not isinstance(value, dict | list):
        return [path]
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return [leaf for key, part in parts for leaf in leaves(part, (*path, key))]


def other_than(value):
    match value:
        case bool():
            return not value
        case int() | float():
            return value + 1
        case str():
            return value[:-1] + ("b" if value.endswith("a") else "a")
        case list():
            return [0]
        case dict():
            return {"a": 0}
    return 0


def misses(honest, values):
    """The changes that are not caught at their own commit, as they are or with every later hash made again."""
    for seq, path in values:
        forged = honest.changed(seq, path)
        event = honest.commits[seq - 1]["events"][path[1]] if path[0] == "events" and path[1:] else {}
        if forged.verify().first_bad != seq:
            yield seq, path, "hashes left alone"
        # A commit that two versions decide alike may claim either, and one that goes down is blamed itself.
        if path[0] in ("seq", "prev", "hash", "rules"):
            continue
        # No rule bears on a commit's time or id, or on a seal that is never opened (of erased words, or of the seeds
        # that an opened encounter never uses), and two commands can come to the same thing. A receipt pins those.
        unopened = path[-1] == "seal" and event and event["seal"] not in dump(honest.commits[seq - 1]["openings"])
        receipts = [] if path[0] in ("events", "openings") and not unopened else [honest.receipt(seq)]
        # An erasure that names another commit leaves the first with its words missing, and no excuse.
        blamed = event["commit"] if event.get("type") == "Erased" else seq
        report = forged.rehash().verify(*receipts)
        if report.first_bad not in (seq, blamed):
            yield seq, path, "hashes made again"


if __name__ == "__main__":
    missed = 0
    for name in sys.argv[1:] or LOGS:
        log = Forgery(golden(name))
        values = log.values()
        tried = values if len(values) <= WHOLE else {*log.one_value_of_each_kind(), *Random(1).sample(values, SAMPLE)}
        found = list(misses(log, tried))
        print(f"{name}: {len(tried)} of {len(values)} values changed, {len(found)} missed", *found, flush=True)
        missed += len(found)
    sys.exit(missed > 0)

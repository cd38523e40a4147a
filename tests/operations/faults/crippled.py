"""Each of these cuts one safeguard out of the process that calls it, to show that the fault run can fail."""

from msgspec.structs import replace

from tiltyard.server.archive import reading, requests
from tiltyard.server.stores.copying import marks
from tiltyard.server.stores.redis import scripts, shards
from tiltyard.server.stores.redis.guard import Guard
from tiltyard.server.stores.redis.store import RedisStore
from tiltyard.server.stores.sqlite.store import SqliteStore


def _cut_from_append(cuts):
    body = scripts.APPEND.source.split("\n", 2)[2]
    for check, without in cuts.items():
        assert body.count(check) == 1, f"the script no longer has {check!r}"
        body = body.replace(check, without)
    scripts.APPEND = scripts.Script(" ".join(scripts.APPEND.keys), body)


def head_check():
    # The stream also refuses a number that it has, so that refusal goes with the check.
    _cut_from_append({"then return 'conflict' end": "then end", "redis.call('XADD'": "redis.pcall('XADD'"})


def repeat_check():
    _cut_from_append({"then return 'repeated' end": "then end"})


def unfinished_batches():
    for store in (SqliteStore, RedisStore):
        store.append = lambda self, batch, append=store.append: append(self, replace(batch, unfinished=False))


def unfinished_mark():
    mark = marks.set_state
    marks.set_state = lambda store, state: mark(store, marks.FINISHED)


def known_requests():
    begin = requests.Request.__init__
    requests.Request.__init__ = lambda self, credential, message: begin(self, "", message)


def checks_on_reading():
    reading.require_intact = lambda record, seq: None


def wait_for_replicas():
    shards.REPLICATED = ()
    Guard.refusal = lambda self, access: ""

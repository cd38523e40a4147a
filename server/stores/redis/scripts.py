"""What runs inside Redis. A script is atomic but is never rolled back, so each checks all before it writes."""

from hashlib import sha1

READ_ONLY = "no-writes"
EVEN_IF_FULL = "allow-oom"

_PRELUDE = "local function without_checksum(stored) return stored and string.match(stored, '^[^\\255]*') end"

_CONTENTS = "head log openings commands tokens snapshots search settings pings sending"
"""An encounter's keys, but for its deletion. A script that removes them all lists them first."""


class Script:
    __slots__ = ("keys", "sha", "source", "writes")

    def __init__(self, keys: str, body: str, flag: str = "") -> None:
        """The body knows each key by its name. Without a flag, a full Redis refuses the script before it starts."""
        self.keys = keys.split()
        self.writes = flag != READ_ONLY
        self.source = f"#!lua flags={flag}\nlocal {', '.join(self.keys)} = unpack(KEYS)\n{_PRELUDE}\n{body}"
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()


APPEND = Script(
    f"{_CONTENTS} deletion",
    """
local prev, seq, unfinished, snapshot, ping, channel, notice = unpack(ARGV, 1, 7)
local at = 8
local function rows(width)
    local found = {}
    for n = 1, tonumber(ARGV[at]) do
        found[n] = {unpack(ARGV, at + 1 + (n - 1) * width, at + n * width)}
    end
    at = at + 1 + #found * width
    return found
end
local heading = rows(6)[1]
local records = rows(4)
local sent = rows(3)
local issued = rows(2)
local unlinked = rows(1)
local erasures = rows(2)
local changed = rows(2)

local deleted = redis.call('EXISTS', deletion) == 1
local stored = prev == '' and deleted and {} or redis.call('HMGET', head, 'hash', 'unfinished')
local replaces = prev == '' and (deleted or stored[2])
local dead_tokens, outcome = {}, stored[2] and 'continued' or 'appended'
if replaces then
    local held = redis.pcall('HVALS', tokens)
    for n, token in ipairs(held) do dead_tokens[n] = without_checksum(token) end
    redis.call('UNLINK', unpack(KEYS))
    outcome = 'replaced'
else
    for _, row in ipairs(sent) do
        local used = redis.call('HMGET', commands, row[1], row[3])
        if used[1] or used[2] then return 'repeated' end
    end
    local follows = without_checksum(stored[1]) == prev
    if prev == '' then follows = not stored[1] and redis.call('EXISTS', log) == 0 end
    if deleted or not follows then return 'conflict' end
end

for _, row in ipairs(records) do
    redis.call('XADD', log, row[1] .. '-0', 'hash', row[2], 'body', row[3])
    if row[4] ~= '[]' then redis.call('HSET', openings, row[1], row[4]) end
end
redis.call('HSET', head, unpack(heading))
if unfinished ~= '' and (prev == '' or stored[2]) then
    redis.call('HSET', head, 'unfinished', unfinished)
elseif stored[2] then
    redis.call('HDEL', head, 'unfinished')
end
for _, row in ipairs(sent) do redis.call('HSET', commands, row[1], row[2], row[3], '') end
for _, row in ipairs(erasures) do redis.call('HSET', openings, row[1], row[2]) end
if #erasures > 0 then
    redis.call('DEL', search)
    redis.call('HSET', search, 'seq', seq)
end
for _, row in ipairs(changed) do redis.call('HSET', settings, row[1], row[2]) end
for _, row in ipairs(issued) do
    local old = without_checksum(redis.call('HGET', tokens, row[1]))
    if old and old ~= without_checksum(row[2]) then dead_tokens[#dead_tokens + 1] = old end
    redis.call('HSET', tokens, row[1], row[2])
end
for _, row in ipairs(unlinked) do
    local old = without_checksum(redis.call('HGET', tokens, row[1]))
    if old then dead_tokens[#dead_tokens + 1] = old end
    redis.call('HDEL', tokens, row[1])
end
if ping ~= '' then redis.call('ZADD', pings, seq, ping) end
if snapshot ~= '' then redis.pcall('ZADD', snapshots, seq, snapshot) end
redis.pcall('PUBLISH', channel, notice)
return {outcome, dead_tokens}
""",
)

READ = Script(
    "log openings",
    """
local found = {}
for n, entry in ipairs(redis.call('XRANGE', log, ARGV[1], '+', 'COUNT', ARGV[2])) do
    local seq = string.match(entry[1], '%d+')
    found[n] = {seq, entry[2][2] or '', entry[2][4] or '', redis.call('HGET', openings, seq) or '[]'}
end
return found
""",
    READ_ONLY,
)

STATE = Script(
    "head tokens settings deletion log",
    """
local function fields(key)
    local found = redis.pcall('HGETALL', key)
    return not found.err and found
end
local deleted = redis.pcall('GET', deletion)
if type(deleted) == 'table' then deleted = '' end
return {fields(head), fields(tokens), fields(settings), deleted, redis.call('EXISTS', head, log)}
""",
    READ_ONLY,
)
"""A key of the wrong type comes back as nil, or for the deletion as an empty string."""

SAVE_SNAPSHOT = Script(
    "head snapshots deletion",
    """
local seq, snapshot = unpack(ARGV)
local stored = redis.call('HMGET', head, 'hash', 'unfinished')
if not stored[1] or stored[2] or redis.call('EXISTS', deletion) == 1 then return end
if type(redis.pcall('ZREMRANGEBYSCORE', snapshots, seq, seq)) == 'table' then redis.call('UNLINK', snapshots) end
redis.call('ZADD', snapshots, seq, snapshot)
""",
)

SAVE_SEARCH_INDEX = Script(
    "head search deletion",
    """
local seq, index = unpack(ARGV)
local stored = redis.call('HMGET', head, 'hash', 'unfinished')
if not stored[1] or stored[2] or redis.call('EXISTS', deletion) == 1 then return 0 end
local kept = redis.pcall('HGET', search, 'seq')
if type(kept) == 'string' and (tonumber(kept) or 0) > tonumber(seq) then return 0 end
redis.call('DEL', search)
redis.call('HSET', search, 'seq', seq, 'index', index)
return 1
""",
)

_CHANGE_SETTING = """
local name, expects, old, new = unpack(ARGV)
if deletion and redis.call('EXISTS', deletion) == 1 and redis.call('EXISTS', head) == 0 then return 0 end
if expects ~= 'anything' then
    local found = without_checksum(redis.call('HGET', settings, name))
    if found ~= (expects == 'value' and old) then return 0 end
end
"""
"""`expects` is 'anything', 'nothing' or 'value'. The server's own settings come with no other key."""

SET_SETTING = Script("settings head deletion", _CHANGE_SETTING + "redis.call('HSET', settings, name, new) return 1")
REMOVE_SETTING = Script(
    "settings head deletion", _CHANGE_SETTING + "redis.call('HDEL', settings, name) return 1", EVEN_IF_FULL
)

DISCARD = Script(
    "head log deletion",
    """
local restorable, for_good, channel, notice = unpack(ARGV)
if redis.call('EXISTS', deletion) == 1 then return 0 end
if redis.call('EXISTS', head, log) == 0 or redis.pcall('HEXISTS', head, 'unfinished') == 1 then
    redis.call('SET', deletion, for_good)
    return 0
end
redis.call('SET', deletion, restorable)
redis.pcall('PUBLISH', channel, notice)
return 1
""",
    EVEN_IF_FULL,
)

RESTORE = Script(
    "head log deletion",
    """
if redis.call('EXISTS', head, log) == 0 or redis.pcall('HEXISTS', head, 'unfinished') == 1 then return 0 end
return redis.call('DEL', deletion)
""",
    EVEN_IF_FULL,
)

PURGE = Script(
    f"{_CONTENTS} presence deletion",
    """
local deletion_seen, unfinished_seen, for_good = unpack(ARGV)
if redis.call('EXISTS', deletion) == 1 then
    local found = redis.pcall('GET', deletion)
    if for_good == '' or (type(found) == 'string' and found ~= deletion_seen) then return false end
    redis.call('SET', deletion, for_good)
elseif without_checksum(redis.pcall('HGET', head, 'unfinished')) ~= unfinished_seen then
    return false
end
local held = {}
for n, token in ipairs(redis.pcall('HVALS', tokens)) do held[n] = without_checksum(token) end
-- Not UNLINK: whoever is making room must see it at once, or would purge more than is needed.
redis.call('DEL', unpack(KEYS, 1, #KEYS - 1))
return held
""",
    EVEN_IF_FULL,
)
"""Does nothing if the encounter has been restored, written or deleted anew since its caller looked."""

CLAIM_NOTIFICATION = Script(
    "head deletion pings sending",
    """
local now, put_off = unpack(ARGV)
if redis.call('EXISTS', deletion) == 1 or redis.call('HEXISTS', head, 'unfinished') == 1 then return false end
local oldest = redis.call('ZRANGE', pings, 0, 0)[1]
local tried = redis.call('HMGET', sending, 'until', 'attempts')
if not oldest or (tonumber(tried[1]) or 0) > tonumber(now) then return false end
redis.call('HSET', sending, 'until', put_off)
return {oldest, tonumber(tried[2]) or 0}
""",
    EVEN_IF_FULL,
)
"""The key `pings` holds the notifications, and `sending` says how it goes with the oldest of them."""

POSTPONE_NOTIFICATION = Script(
    "pings sending",
    """
local seq, put_off = unpack(ARGV)
if redis.call('ZRANGE', pings, 0, 0, 'WITHSCORES')[2] ~= seq then return end
redis.call('HSET', sending, 'until', put_off, 'attempts', (tonumber(redis.call('HGET', sending, 'attempts')) or 0) + 1)
""",
    EVEN_IF_FULL,
)

DROP_NOTIFICATION = Script(
    "pings sending",
    """
local seq = ARGV[1]
if redis.call('ZRANGE', pings, 0, 0, 'WITHSCORES')[2] == seq then redis.call('DEL', sending) end
redis.call('ZREMRANGEBYSCORE', pings, seq, seq)
""",
    EVEN_IF_FULL,
)

GIVE_UP_TOKEN = Script(
    "tokens",
    """
local held = redis.call('HGETALL', tokens)
for n = 1, #held, 2 do
    if without_checksum(held[n + 1]) == ARGV[1] then redis.call('HDEL', tokens, held[n]) end
end
""",
    EVEN_IF_FULL,
)

DROP_POINTERS = Script(
    "pointers",
    """
local at = redis.call('LPOS', pointers, ARGV[1])
if at == 0 then redis.call('DEL', pointers) elseif at then redis.call('LTRIM', pointers, 0, at - 1) end
""",
    EVEN_IF_FULL,
)
"""Drops a token's pointer to one encounter, and those to encounters that held it earlier."""

EXCHANGE_PRESENCE = Script(
    "presence",
    """
local node, seats, lease, channel, notice = unpack(ARGV)
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local held, others, before = redis.call('HGETALL', presence), {}, ''
for n = 1, #held, 2 do
    local ends, theirs = string.match(held[n + 1], '(%d+) (.*)')
    if tonumber(ends) <= now then redis.call('HDEL', presence, held[n])
    elseif held[n] == node then before = theirs
    else others[#others + 1] = theirs end
end
if seats ~= '' then
    redis.call('HSET', presence, node, string.format('%.0f %s', now + lease, seats))
    if redis.call('PTTL', presence) < tonumber(lease) then redis.call('PEXPIRE', presence, lease) end
elseif before ~= '' then
    redis.call('HDEL', presence, node)
end
if seats ~= before then redis.pcall('PUBLISH', channel, notice) end
return table.concat(others, ' ')
""",
    EVEN_IF_FULL,
)

ADD_CHECKSUMS = Script(
    "fields",
    """
for n = 1, #ARGV, 3 do
    local name, stored, twin = unpack(ARGV, n, n + 2)
    if redis.call('HGET', fields, name) == without_checksum(stored) then
        redis.call('HSET', fields, name, stored)
        if twin ~= '' then redis.call('HSET', fields, twin, '') end
    end
end
""",
    EVEN_IF_FULL,
)
"""Leaves alone a field that has changed since its caller read it."""

ONE_COMMAND = Script("key", "return redis.call(ARGV[1], key, unpack(ARGV, 2))", EVEN_IF_FULL)
"""For the small writes without which a full Redis could not be given room."""

TAKES_WRITES = Script("key", "return 1")
"""It changes nothing, yet a Redis that is full, loading or a replica refuses it."""

MARK_REPLICATION = Script(
    "key",
    """
redis.set_repl(redis.REPL_REPLICA)
redis.call('SET', key, '')
redis.call('DEL', key)
""",
    EVEN_IF_FULL,
)
"""`WAIT` waits for its own connection's last write. After this one, which spares the disk, that covers every write."""

RECORD_REPLICAS = Script(
    "replicas",
    """
local history, promoted, online = unpack(ARGV)
local known = redis.call('HMGET', replicas, 'history', 'count')
local count = tonumber(known[2]) or 0
if known[1] ~= history and promoted == '1' then count = 0 end
count = math.max(count, tonumber(online))
if count == 0 then redis.call('DEL', replicas) else redis.call('HSET', replicas, 'history', history, 'count', count) end
return count
""",
    EVEN_IF_FULL,
)
"""The count only rises, until another server is promoted. `history` is Redis's replication id."""

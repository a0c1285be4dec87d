-- The ledger's operations, each atomic. ARGV[1] names one, and the rest are its arguments.
--
-- An item is a piece of work, named TICKET/WORK-ID. Until it is finished it is in exactly one of these places:
--   ready:POOL      by rank
--   later           by the time at which it is ready again
--   twins:SUBJECT   by rank, while other work on the same page or question runs
--   held            under the token of the task that runs it, whose lease is in `leases`
-- In the first three it is also in waiting:POOL, by the time at which it began to wait.

local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6

local function call(command, key, ...) return redis.call(command, 'verifield:' .. key, ...) end
local function split(item) return string.match(item, '^(.-)/(.*)$') end

local function load(item)
  local ticket, id = split(item)
  local entry = call('HGET', 'items:' .. ticket, id)
  return entry and cjson.decode(entry)
end

local function save(item, entry)
  local ticket, id = split(item)
  call('HSET', 'items:' .. ticket, id, cjson.encode(entry))
end

local function queue(item, entry, delay)
  call('ZADD', 'waiting:' .. entry.pool, 'NX', now, item)
  if delay and delay > 0 then
    call('ZADD', 'later', now + delay, item)
  else
    call('ZADD', 'ready:' .. entry.pool, entry.rank, item)
  end
end

local function add(ticket, entries)
  for _, entry in ipairs(cjson.decode(entries)) do
    save(ticket .. '/' .. entry.id, entry)
    queue(ticket .. '/' .. entry.id, entry)
  end
end

local function call_next_twin(subject)
  local twin = call('ZPOPMIN', 'twins:' .. subject)[1]
  if twin then queue(twin, load(twin)) end
end

-- Ends a lease. Gives the item and its entry, unless the job was closed meanwhile.
local function let_go(token, expected)
  local held = call('HGET', 'held', token)
  held = held and cjson.decode(held)
  if not held or (expected ~= '' and held.item ~= expected) then return end
  call('HDEL', 'held', token)
  call('ZREM', 'leases', token)
  call('SREM', 'subjects', held.subject)
  call_next_twin(held.subject)
  local entry = load(held.item)
  if entry and entry.token == token then return held.item, entry end
end

local ops = {}

function ops.admit(ticket, manifest, submitted, entries)
  if call('ZADD', 'jobs', 'NX', submitted, ticket) == 1 then
    call('HSET', 'job:' .. ticket, 'manifest', manifest)
    add(ticket, entries)
  end
end

function ops.claim(pool, token, lease)
  if call('HEXISTS', 'held', token) == 1 then return end -- a doubled message
  while true do
    local item = call('ZPOPMIN', 'ready:' .. pool)[1]
    if not item then return end
    local entry = load(item)
    if entry.subject ~= '' and call('SADD', 'subjects', entry.subject) == 0 then
      call('ZADD', 'twins:' .. entry.subject, entry.rank, item)
    else
      entry.attempts, entry.token = entry.attempts + 1, token
      save(item, entry)
      call('ZREM', 'waiting:' .. pool, item)
      call('HSET', 'held', token, cjson.encode({item = item, subject = entry.subject}))
      call('ZADD', 'leases', now + lease, token)
      return {cjson.encode(entry), call('HGETALL', 'job:' .. split(item)), tostring(now)}
    end
  end
end

function ops.renew(lease, tokens)
  for _, token in ipairs(cjson.decode(tokens)) do call('ZADD', 'leases', 'XX', now + lease, token) end
end

function ops.finish(token, expected, outcome, following, when_idle, tally)
  local item, entry = let_go(token, expected)
  if not item then return 0 end
  local ticket, id = split(item)
  call('HDEL', 'items:' .. ticket, id)
  call('RPUSH', 'outcomes:' .. ticket, outcome)
  for name, amount in pairs(cjson.decode(tally)) do call('HINCRBY', 'job:' .. ticket, name, amount) end
  if cjson.decode(outcome).failure == cjson.null then call('HDEL', 'job:' .. ticket, 'stalled:' .. entry.pool) end
  add(ticket, following)
  if call('EXISTS', 'items:' .. ticket) == 0 then add(ticket, when_idle) end
  return 1
end

-- With a fault, the attempt stays counted.
function ops.put_back(token, expected, delay, fault, stalled, spent)
  local item, entry = let_go(token, expected)
  if not item then return end
  local ticket = split(item)
  if fault == '' then entry.attempts = entry.attempts - 1 else entry.fault = fault end
  if stalled == '1' then call('HSETNX', 'job:' .. ticket, 'stalled:' .. entry.pool, now) end
  if spent ~= '' then call('RPUSH', 'outcomes:' .. ticket, spent) end
  save(item, entry)
  queue(item, entry, tonumber(delay))
end

function ops.reap()
  local overdue = call('ZRANGEBYSCORE', 'leases', '-inf', now)
  for _, token in ipairs(overdue) do ops.put_back(token, '', 0, 'crashed', '', '') end
  return #overdue
end

function ops.ripen()
  for _, item in ipairs(call('ZRANGEBYSCORE', 'later', '-inf', now)) do
    call('ZREM', 'later', item)
    queue(item, load(item))
  end
end

-- Running work keeps its lease, and so its subject, until it ends.
function ops.close(ticket)
  local subjects = {}
  for _, stored in ipairs(call('HVALS', 'items:' .. ticket)) do
    local entry = cjson.decode(stored)
    for _, place in ipairs({'ready:' .. entry.pool, 'waiting:' .. entry.pool, 'twins:' .. entry.subject, 'later'}) do
      call('ZREM', place, ticket .. '/' .. entry.id)
    end
    subjects[entry.subject] = true
  end
  for subject in pairs(subjects) do call_next_twin(subject) end
  for _, kind in ipairs({'items:', 'outcomes:', 'job:'}) do call('DEL', kind .. ticket) end
  call('ZREM', 'jobs', ticket)
end

-- For each pool, by how many messages its Celery queue falls short of its ready work.
function ops.shortfall(most, ...)
  local missing = {}
  for index, pool in ipairs({...}) do
    missing[index] = math.min(call('ZCARD', 'ready:' .. pool), tonumber(most)) - redis.call('LLEN', pool)
  end
  return missing
end

return ops[ARGV[1]](unpack(ARGV, 2))

-- Set a field in a hash that belongs to a log, unless the log is gone (-1) or the hash is full (0).
-- With `keep`, a value that is there already stays, and the value that stands is returned.
local field, value, limit, keep = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]
if redis.call('EXISTS', KEYS[1]) == 0 then
  return -1
end
if limit > 0 and redis.call('HLEN', KEYS[2]) >= limit and redis.call('HEXISTS', KEYS[2], field) == 0 then
  return 0
end
redis.call(keep and 'HSETNX' or 'HSET', KEYS[2], field, value)
redis.call('HSET', KEYS[1], 'attached:' .. KEYS[2], '')
return keep and redis.call('HGET', KEYS[2], field) or 1

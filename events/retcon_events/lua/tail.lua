-- The head, and the entries after a version, as of one instant.
local head = redis.call('HMGET', KEYS[1], 'version', 'hash')
if not head[1] then
  return {'missing'}
end
local after = tonumber(ARGV[1])
local items = after < tonumber(head[1]) and redis.call('XRANGE', KEYS[2], after + 1, head[1], 'COUNT', ARGV[2]) or {}
return {'moved', head[1], head[2], items}

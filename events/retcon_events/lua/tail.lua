-- The head, and the entries after a version, as of one instant.
local head = redis.call('HMGET', KEYS[1], 'version', 'hash')
if not head[1] then
  return {'missing'}
end
return {'moved', head[1], head[2], redis.call('XRANGE', KEYS[2], tonumber(ARGV[1]) + 1, '+', 'COUNT', ARGV[2])}

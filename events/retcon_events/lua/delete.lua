-- Erase a log with all that is attached to it. Those keys share its hash tag, so they are on this node.
local fields = redis.call('HKEYS', KEYS[1])
for _, field in ipairs(fields) do
  if string.sub(field, 1, 9) == 'attached:' then
    redis.call('UNLINK', string.sub(field, 10))
  end
end
redis.call('UNLINK', KEYS[1], KEYS[2])
redis.call('PUBLISH', ARGV[1], 'deleted')
return #fields

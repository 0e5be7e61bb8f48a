-- Add lines to a stream that is not a log yet. Lines that are there already are passed over, so a resend is harmless.
local staged, seconds, version = KEYS[1], ARGV[1], tonumber(ARGV[2])
local length = redis.call('XLEN', staged)
if length < version then
  return 0 -- Earlier lines were lost, which `create` will find.
end
for i = 3, #ARGV do
  version = version + 1
  if version > length then
    redis.call('XADD', staged, version .. '-0', 'entry', ARGV[i])
  end
end
return redis.call('EXPIRE', staged, seconds)

-- For wrk: posts each file that the list names, in turn, and counts every answer but 200.
local requests, at = {}, 0
local threads = {}
failures = 0

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  for path in io.lines(args[1]) do
    local file = assert(io.open(path, "rb"))
    table.insert(requests, wrk.format("POST", nil, nil, file:read("*a")))
    file:close()
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end

function response(status)
  if status ~= 200 then failures = failures + 1 end
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do failed = failed + thread:get("failures") end
  print(summary.requests, summary.duration / 1e6, failed)
end

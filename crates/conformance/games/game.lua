-- Ticks `Main` of the game that `live.rs` describes, through LuaJIT's FFI. The argument is the folder of the C library.

local ffi = require("ffi")
ffi.cdef(io.popen("grep -v '^#include' '" .. arg[1] .. "/sandtable.h' | cc -E -P -"):read("*a"))
local c = ffi.load(arg[1] .. "/libsandtable_c.so")

local json = io.open("library.json"):read("*a")
local library = c.sandtable_library_load(json, #json, ffi.new("const char *[3]", "Report(n: int)", "Work() lasting", nil))
local runtime = c.sandtable_runtime_new(library, 1)
c.sandtable_answer_through_pointer(runtime, function(_, call, _)
  print("report " .. call.arguments[0].as.integer)
end)
c.sandtable_spawn(runtime, c.sandtable_spawn_of("Main"))
assert(c.sandtable_advance(runtime, 0.2, ffi.new("SandtableHost")), ffi.string(c.sandtable_error()))

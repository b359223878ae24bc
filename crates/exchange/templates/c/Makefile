CFLAGS ?= -O2 -Wall
RUNTIME = runtime/libsandtable_c.a -lm -lpthread -ldl
CARGO_TARGET_DIR ?= $(SANDTABLE)/target

host: host.c game.c catalog.c catalog.h
	$(CC) $(CFLAGS) -Iruntime -o $@ host.c game.c catalog.c $(RUNTIME)

replay: replay.c
	$(CC) $(CFLAGS) -Iruntime -o $@ replay.c $(RUNTIME)

check: replay
	./replay library.json traces/*.sandtrace

runtime:
ifneq ($(shell test -f "$(SANDTABLE)/c/sandtable.h" && echo release),)
	mkdir -p runtime
	cp "$(SANDTABLE)"/c/* runtime
else
	@test -f "$(SANDTABLE)/crates/capi/Cargo.toml" || { echo "Name a checkout or an unpacked release: make runtime SANDTABLE=PATH/TO/sandtable"; exit 1; }
	cargo build --release --manifest-path "$(SANDTABLE)/Cargo.toml" -p sandtable-capi --target-dir "$(CARGO_TARGET_DIR)"
	mkdir -p runtime
	cp "$(SANDTABLE)/crates/capi/include/sandtable.h" "$(CARGO_TARGET_DIR)"/release/libsandtable_c.* runtime
endif

.PHONY: check runtime

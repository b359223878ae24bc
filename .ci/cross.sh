# shellcheck shell=bash
# Puts a Rust on the path that can build for macOS and Windows. A standard library must match its compiler, so conda-forge gives both.
cross=${XDG_CACHE_HOME:-$HOME/.cache}/sandtable-ci/cross
[[ -x $cross/bin/rustc ]] || micromamba create -y -q -p "$cross" -c conda-forge \
  rust=1.96.0 rust-src=1.96.0 rust-std-aarch64-apple-darwin=1.96.0
export PATH=$cross/bin:$PATH CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc CARGO_TARGET_DIR=$PWD/target/cross

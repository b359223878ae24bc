//! The runtime for Godot 4. The scripts in `runtimes/godot/addon` make nodes of it, and are what a game uses.

#![expect(unsafe_code, reason = "Godot loads an extension through an unsafe trait")]

mod host;
mod runtime;
mod values;

use godot::prelude::*;

struct Extension;

#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

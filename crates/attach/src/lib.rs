//! Connects a running game to Sandtable's editor on the same machine, over a WebSocket.
//!
//! ```no_run
//! # fn game(mut runtime: sandtable_runtime::Runtime) {
//! #[cfg(debug_assertions)]
//! runtime.attach(sandtable_attach::Editor::find());
//! # }
//! ```
//!
//! All waiting is done on another thread, so an editor that is absent, slow or killed never holds a tick up.

#![warn(missing_docs)]

mod address;
mod connection;
mod editor;
mod listener;

#[doc(hidden)]
pub use address::file as address_file;
#[doc(hidden)]
pub use connection::Connection;
pub use editor::Editor;
#[doc(hidden)]
pub use listener::Listener;

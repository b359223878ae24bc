//! The game's end of the protocol by which the editor attaches. `docs/attach-protocol.md` specifies it.

use std::fmt;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

#[doc(hidden)]
pub const PROTOCOL: u32 = 1;

/// Carries text messages to and from the editor. The crate `sandtable-attach` has one over a WebSocket.
///
/// Neither method may wait.
pub trait Link: Send {
    /// The next thing that has happened, if anything has.
    fn receive(&mut self) -> Option<LinkEvent>;
    /// Queues a message. A link that cannot keep up closes, and opens anew.
    fn send(&mut self, message: String);
}

/// What a [`Link`] reports.
#[derive(Clone, Debug, PartialEq)]
pub enum LinkEvent {
    /// It has reached the editor.
    Opened,
    /// The editor has sent this.
    Message(String),
    /// The editor has gone.
    Closed,
}

/// The game's first message.
#[doc(hidden)]
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub sandtable_attach: u32,
    pub library: String,
}

/// A message from the editor.
#[doc(hidden)]
#[derive(Serialize, Deserialize)]
pub enum Order {
    Hold(bool),
    Reload { library: String, charts: String },
}

/// A clone of a run is not attached.
#[derive(Default)]
pub(crate) struct Attachment {
    /// The lock is never taken. It only lets a run be shared between threads, though a link cannot be.
    pub link: Option<Mutex<Box<dyn Link>>>,
    pub is_held: bool,
}

impl Attachment {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.link.is_some()
    }

    pub fn link(&mut self) -> Option<&mut dyn Link> {
        Some(&mut **self.link.as_mut()?.get_mut().ok()?)
    }
}

impl Clone for Attachment {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.is_on() { "attached" } else { "not attached" })
    }
}

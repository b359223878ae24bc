//! The game's link to the editor.

use std::net::TcpStream;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::Duration;

use sandtable_runtime::{Fault, Link, LinkEvent};

use crate::address;
use crate::connection::{self, Connection, PATIENCE};

const BETWEEN_TRIES: Duration = Duration::from_millis(300);

/// A link for [`Runtime::attach`](sandtable_runtime::Runtime::attach). It keeps trying to reach the editor for as long as it lives.
pub struct Editor {
    open: Option<Connection>,
    opened: Receiver<Connection>,
    /// The thread ends when this is dropped.
    _life: Arc<()>,
}

impl Editor {
    /// The editor that this user has listening, or the one at the address in the environment variable `SANDTABLE_ATTACH`.
    pub fn find() -> Self {
        Self::start(None)
    }

    /// The editor at an address that was copied from it. One on another machine is refused.
    pub fn at(address: &str) -> Result<Self, Fault> {
        address::socket_of(address.trim()).map(|_| Self::start(Some(address.to_owned())))
    }

    fn start(address: Option<String>) -> Self {
        let ((sender, opened), life) = (channel(), Arc::new(()));
        let is_wanted = Arc::downgrade(&life);
        std::thread::spawn(move || {
            while Weak::strong_count(&is_wanted) > 0 {
                address
                    .clone()
                    .or_else(address::find)
                    .and_then(|address| serve(address.trim(), &sender));
                std::thread::sleep(BETWEEN_TRIES);
            }
        });
        Self { open: None, opened, _life: life }
    }
}

fn serve(address: &str, opened: &Sender<Connection>) -> Option<()> {
    let stream = TcpStream::connect_timeout(&address::socket_of(address).ok()?, PATIENCE).ok()?;
    connection::prepare(&stream).ok()?;
    let (socket, _) =
        tungstenite::client::client_with_config(address, stream, connection::config()).ok()?;
    let [games, own] = Connection::pair();
    opened.send(games).ok()?;
    own.serve(socket).ok()
}

impl Link for Editor {
    fn receive(&mut self) -> Option<LinkEvent> {
        let Some(open) = &mut self.open else {
            self.open = Some(self.opened.try_iter().last()?);
            return Some(LinkEvent::Opened);
        };
        let event = open.receive()?;
        self.open.take_if(|_| event == LinkEvent::Closed);
        Some(event)
    }

    fn send(&mut self, message: String) {
        if let Some(open) = &mut self.open {
            open.send(message);
        }
    }
}

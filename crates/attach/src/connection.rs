//! One open WebSocket, which its own thread serves.

use std::io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::Duration;

use sandtable_runtime::LinkEvent;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, WebSocket};

/// The most that may wait in each direction. With more, the connection closes.
const MOST_BYTES: usize = 64 << 20;
/// What a message counts for besides its text, so that empty ones cannot pile up.
const MESSAGE_BYTES: usize = 64;
/// How long a peer may take over a handshake, or leave a message unread.
pub(crate) const PATIENCE: Duration = Duration::from_secs(5);
/// How often the thread looks for something to send.
const TURN: Duration = Duration::from_millis(5);

pub(crate) fn config() -> Option<WebSocketConfig> {
    Some(
        WebSocketConfig::default()
            .max_message_size(Some(MOST_BYTES))
            .max_frame_size(Some(MOST_BYTES)),
    )
}

pub(crate) fn prepare(stream: &TcpStream) -> std::io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))
}

/// One of a connection's two ends within this process. Neither method waits, and dropping it closes the connection.
pub struct Connection {
    /// It is gone once too much has waited.
    outgoing: Option<Sender<String>>,
    incoming: Receiver<String>,
    /// The bytes that wait to go out, and those that have come in.
    waiting: [Arc<AtomicUsize>; 2],
}

impl Connection {
    /// The program's end, and the thread's.
    pub(crate) fn pair() -> [Self; 2] {
        let ((out, from_program), (to_program, incoming)) = (channel(), channel());
        let [outward, inward] = [Arc::default(), Arc::default()];
        [
            Self {
                outgoing: Some(out),
                incoming,
                waiting: [Arc::clone(&outward), Arc::clone(&inward)],
            },
            Self { outgoing: Some(to_program), incoming: from_program, waiting: [inward, outward] },
        ]
    }

    /// Queues a message for the peer.
    pub fn send(&mut self, message: String) {
        let size = message.len() + MESSAGE_BYTES;
        let is_too_much = self.waiting[0].fetch_add(size, Relaxed) + size > MOST_BYTES;
        self.outgoing.take_if(|outgoing| is_too_much || outgoing.send(message).is_err());
    }

    /// The next message, or the end of the connection.
    pub fn receive(&mut self) -> Option<LinkEvent> {
        match self.incoming.try_recv() {
            Ok(message) => {
                self.waiting[1].fetch_sub(message.len() + MESSAGE_BYTES, Relaxed);
                Some(LinkEvent::Message(message))
            }
            Err(TryRecvError::Empty) if self.outgoing.is_some() => None,
            Err(_) => Some(LinkEvent::Closed),
        }
    }

    /// Carries messages both ways until either side has gone.
    pub(crate) fn serve(mut self, mut socket: WebSocket<TcpStream>) -> Result<(), Error> {
        socket.get_ref().set_read_timeout(Some(TURN))?;
        loop {
            while let Some(event) = self.receive() {
                match event {
                    LinkEvent::Message(text) => socket.send(Message::text(text))?,
                    _ => return socket.close(None),
                }
            }
            match socket.read() {
                Ok(Message::Text(text)) => self.send(text.to_string()),
                Err(Error::Io(error))
                    if matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => {}
                other => drop(other?),
            }
        }
    }
}

//! The editor's end, which listens on loopback for games that know its secret.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tungstenite::http::StatusCode;

use crate::address;
use crate::connection::{self, Connection};

const MOST_THREADS: usize = 32;
const BETWEEN_LOOKS: Duration = Duration::from_millis(30);

/// It stops listening, and takes its file away, when it is dropped.
pub struct Listener {
    address: Arc<str>,
    file: Option<PathBuf>,
    arrivals: Receiver<Connection>,
}

impl Listener {
    /// Listens on a free port with a new secret, and leaves its address in a file for games to find.
    pub fn start(file: Option<PathBuf>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let secret = format!("{:032x}", u128::from_le_bytes(secret));
        let address: Arc<str> = address::of(listener.local_addr()?.port(), &secret).into();
        file.iter().try_for_each(|file| write_privately(file, &address))?;

        let (sender, arrivals) = sync_channel(1);
        let (is_wanted, path) = (Arc::downgrade(&address), Arc::new(format!("/{secret}")));
        std::thread::spawn(move || {
            while is_wanted.strong_count() > 0 {
                match listener.accept() {
                    // Each thread holds a clone of the path, which so counts them.
                    Ok((stream, _)) if Arc::strong_count(&path) <= MOST_THREADS => {
                        let (path, sender) = (path.clone(), sender.clone());
                        std::thread::spawn(move || serve(stream, &path, &sender));
                    }
                    Ok(_) => {}
                    Err(_) => std::thread::sleep(BETWEEN_LOOKS),
                }
            }
        });
        Ok(Self { address, file, arrivals })
    }

    /// Its address, which includes the secret.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// A game that has connected since this was last asked.
    pub fn arrival(&self) -> Option<Connection> {
        self.arrivals.try_recv().ok()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // Another window may have begun to listen since.
        let is_its_own =
            |file: &&PathBuf| std::fs::read_to_string(file).is_ok_and(|text| text == *self.address);
        self.file.as_ref().filter(is_its_own).map(std::fs::remove_file);
    }
}

/// A temporary file is made so that only its owner can read it.
fn write_privately(file: &Path, text: &str) -> io::Result<()> {
    let mut new = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    new.write_all(text.as_bytes())?;
    Ok(new.persist(file).map(drop)?)
}

fn serve(stream: TcpStream, path: &str, arrivals: &SyncSender<Connection>) -> Option<()> {
    connection::prepare(&stream).ok()?;
    let check = |request: &Request, response: Response| {
        let given = request.uri().path();
        // Every byte is compared, so that the time taken tells nothing of the secret.
        let differences = given.bytes().zip(path.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        if differences == 0 && given.len() == path.len() {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    };
    let socket = tungstenite::accept_hdr_with_config(stream, check, connection::config()).ok()?;
    let [editors, own] = Connection::pair();
    arrivals.try_send(editors).ok()?;
    own.serve(socket).ok()
}

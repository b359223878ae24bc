//! Standard output, whose reader may stop early, as `head` does.

use std::io::{self, ErrorKind, StdoutLock, Write};

/// With more ticks than this to go, a run that nobody reads is given up.
const MOST_UNREAD_TICKS: u64 = 1_000_000;

/// A writer that drops what a closed pipe will not take, so that a command goes on to its files and its true exit code.
pub(super) struct Stdout {
    stdout: StdoutLock<'static>,
    is_closed: bool,
}

impl Stdout {
    pub fn new() -> Self {
        Self { stdout: io::stdout().lock(), is_closed: false }
    }

    /// Whether nobody reads on, and the run is too long to finish for its exit code alone.
    pub fn should_give_up(&self, ticks_left: u64) -> bool {
        self.is_closed && ticks_left > MOST_UNREAD_TICKS
    }

    fn attempt(&mut self, write: impl FnOnce(&mut StdoutLock) -> io::Result<()>) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        write(&mut self.stdout).or_else(|error| {
            self.is_closed = error.kind() == ErrorKind::BrokenPipe;
            if self.is_closed { Ok(()) } else { Err(error) }
        })
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stdout| stdout.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|stdout| stdout.flush())
    }
}

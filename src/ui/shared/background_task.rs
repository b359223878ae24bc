//! Work on another thread, so that a long search never stalls the window.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

/// A result that another thread is working out. Dropping it lets the work end unheeded.
pub struct BackgroundTask<T> {
    result: Receiver<T>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> BackgroundTask<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = channel();
        let thread = Some(std::thread::spawn(move || drop(sender.send(work()))));
        Self { result, thread }
    }

    /// Gives the result once. A panic in the work goes on here, as if the work had been done here.
    pub fn collect(&mut self, patience: Duration) -> Option<T> {
        let result = self.result.recv_timeout(patience);
        if matches!(result, Err(RecvTimeoutError::Disconnected))
            && let Err(panic) = self.thread.take()?.join()
        {
            std::panic::resume_unwind(panic);
        }
        result.ok()
    }
}

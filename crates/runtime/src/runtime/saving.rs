//! Saving a run, and going on from a save.

use crate::snapshot::{self, Restart, Snapshot};
use crate::{Fault, Host, Loss, Program, Runtime};

impl Runtime {
    /// The whole state of the run, between two ticks.
    pub fn snapshot(&self) -> Snapshot {
        snapshot::save(self.program.code(), &self.state)
    }

    /// Goes on from a snapshot, exactly as the run would have if the program is the same.
    ///
    /// In an edited program, values follow renames, and `Time()` goes on at another tick rate. A frame
    /// stays where it was if its node still exists and none of its values is lost. The others start again
    /// and are listed, and the host is told to cancel their actions. [`losses`](Self::losses) then says all
    /// that could not be carried over. A snapshot that is damaged, or from a newer Sandtable, is refused
    /// before the host hears anything.
    pub fn restore(
        program: Program,
        snapshot: &Snapshot,
        host: &mut impl Host,
    ) -> Result<(Self, Vec<Restart>), Fault> {
        let (state, losses) = snapshot::restore(program.code(), snapshot, host)?;
        let restart =
            |loss: &Loss| Some(Restart { agent: loss.agent?, behavior: loss.restart.clone()? });
        let restarts = losses.iter().filter_map(restart).collect();
        Ok((Self { losses: losses.into(), ..Self::with_state(program, state) }, restarts))
    }

    /// All that [`restore`](Self::restore) could not carry over into this run: frames, globals and other values.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }
}

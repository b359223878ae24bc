//! The file that keeps a calibration's runs, so that it can be resumed.

use std::path::Path;

use sandtable_model::{DiskError, Output, OutputKind, opens_with_key, read_text};
use serde::{Deserialize, Serialize};

use super::Calibration;
use crate::Results;

const VERSION: u64 = 1;
const KIND: OutputKind = OutputKind {
    name: "a calibration",
    recognises: |bytes| opens_with_key(bytes, "sandtable_calibration"),
};

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    sandtable_calibration: u64,
    calibration: T,
}

impl Calibration {
    pub const EXTENSION: &str = "sandfit";

    pub fn text(&self) -> String {
        serde_json::to_string(&Envelope { sandtable_calibration: VERSION, calibration: self })
            .expect("a calibration is plain data")
            + "\n"
    }

    /// None unless the text is a whole calibration of this version.
    pub fn read(text: &str) -> Option<Self> {
        let Envelope::<Self> { sandtable_calibration: VERSION, calibration } =
            serde_json::from_str(text).ok()?
        else {
            return None;
        };
        let Self { plan, present, stages } = &calibration;
        let fits = |(purpose, stage): &(super::Purpose, Results)| {
            let numbers = if *purpose == super::Purpose::Before { 0 } else { present.len() };
            stage.is_sound()
                && (stage.experiment.filled_numbers().len(), &stage.columns, stage.traces.len())
                    == (numbers, &plan.columns, plan.traces.len())
        };
        (plan.is_sound()
            && plan.experiment.numbers.len() == present.len()
            && stages.iter().all(fits))
        .then_some(calibration)
    }

    /// Checks that a path is free for its runs, and takes over those that are there if they are of the same plan.
    pub fn resume(&mut self, path: &Path, force: bool) -> Result<Output, DiskError> {
        let output = Output::new(path, KIND, force)?;
        let stored = read_text(path).ok().and_then(|text| Self::read(&text));
        if let Some(stored) =
            stored.filter(|it| it.has_the_plan_of(self) && it.runs_made() > self.runs_made())
        {
            *self = stored;
        }
        Ok(output)
    }
}

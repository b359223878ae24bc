//! A calibration, stage by stage. `_project.py` makes each stage's runs, on threads or on a cluster.

use std::path::PathBuf;

use pyo3::prelude::*;
use sandtable_lab as lab;
use sandtable_model::Output;

use crate::Fault;
use crate::project::{Project, Results, refused, unwritten};

#[pyclass(module = "sandtable._native")]
pub struct Calibration {
    own: lab::Calibration,
    file: Option<Output>,
}

#[pymethods]
impl Calibration {
    #[new]
    fn new(
        project: &Project,
        name: &str,
        seed: u64,
        runs: Option<u32>,
        file: Option<PathBuf>,
        force: bool,
    ) -> PyResult<Self> {
        let mut own = lab::Calibration::plan(
            &project.project,
            &project.compiled,
            project.experiment_path(name)?,
            seed,
            runs,
        )
        .map_err(refused)?;
        let file = file.map(|path| own.resume(&path, force)).transpose().map_err(unwritten)?;
        Ok(Self { own, file })
    }

    fn next_stage(&mut self, py: Python, project: &Project) -> Option<Results> {
        py.detach(|| self.own.next_stage(&project.project, &project.compiled)).map(Results)
    }

    fn missing(&self, most: u64) -> Vec<(u64, u64)> {
        self.own.missing(most).into_iter().map(|part| (part.start, part.end)).collect()
    }

    fn add(&mut self, part: &Results) {
        part.0.rows.iter().for_each(|row| self.own.add(row.clone()));
    }

    fn save(&self) -> PyResult<()> {
        self.file.as_ref().map_or(Ok(()), |file| file.write(&self.own.text())).map_err(unwritten)
    }

    /// What it has found, as JSON.
    fn fit(&self, py: Python) -> PyResult<String> {
        let fit = py
            .detach(|| self.own.fit())
            .ok_or_else(|| Fault::new_err(self.own.failure().unwrap_or_default()))?;
        Ok(fit.json().to_string())
    }
}

//! One of the two sides of a review.

use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_model::Project;

use crate::worlds;

#[derive(Clone)]
pub struct Version {
    pub project: Project,
    pub compiled: Arc<Compiled>,
}

impl Version {
    pub fn of(project: Project) -> Self {
        Self { compiled: Arc::new(worlds::compile(&project)), project }
    }
}

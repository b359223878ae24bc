//! The charts as they were when an experiment was run, for its coverage.

use sandtable_model::{Behavior, Project};
use serde::{Deserialize, Serialize};

/// What results keep of one variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chart {
    pub behavior: String,
    pub variant: usize,
    pub title: String,
    pub connectors: Vec<String>,
}

pub(crate) fn charts_of(project: &Project) -> Vec<Chart> {
    let mut charts = Vec::new();
    for (_, behavior) in project.all::<Behavior>() {
        for (index, variant) in behavior.variants.iter().enumerate() {
            let title = match behavior.variants.len() {
                1 => behavior.name.clone(),
                _ => format!("{} [{}]", behavior.name, variant.label()),
            };
            let connectors =
                variant.connectors.iter().map(|it| it.id.as_str().to_owned()).collect();
            charts.push(Chart {
                behavior: behavior.name.clone(),
                variant: index,
                title,
                connectors,
            });
        }
    }
    charts
}

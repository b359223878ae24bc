//! How a variant that follows another is told apart from it on the canvas.

use std::collections::BTreeMap;

use sandtable_chart::{Chart, Shape};
use sandtable_model::{Change, Difference, Variant};

use crate::ui::shared::context::OpenChart;

pub(super) struct Inheritance {
    /// What has happened to each element and connector that is not simply inherited, by its id.
    pub changes: BTreeMap<String, Change>,
    /// The base's shapes that the variant lacks.
    pub removed: Vec<Shape>,
}

impl Inheritance {
    /// `geometry` lays a variant out. A chart that follows no other has none.
    pub fn of(chart: &OpenChart, geometry: impl Fn(&Variant) -> Chart) -> Option<Self> {
        let base = chart.behavior.base_of(chart.at.variant)?;
        let part = |(difference, change)| match difference {
            Difference::Element(id) => Some((id.to_string(), change)),
            Difference::Connector(id) => Some((id.to_string(), change)),
            _ => None,
        };
        let differences = chart.behavior.overrides_of(chart.at.variant)?.differences(base);
        let changes: BTreeMap<String, Change> = differences.into_iter().filter_map(part).collect();
        let has_removed = changes.values().any(|change| *change == Change::Removed);
        let mut removed = if has_removed { geometry(base).shapes } else { Vec::new() };
        removed.retain(|shape| chart.variant.element(&shape.id).is_none());
        Some(Self { changes, removed })
    }
}

//! What the canvas marks on a chart: how it differs from its base or from another version, and what a merge has left in conflict.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_chart::{Chart, Route, Shape};
use sandtable_model::merging::{Conflict, Versions};
use sandtable_model::{Change, Difference, Variant};

use crate::review::Review;
use crate::ui::shared::context::OpenChart;

#[derive(Default)]
pub(super) struct Differences {
    /// What has happened to each element and connector that differs, by its id.
    pub changes: BTreeMap<String, Change>,
    /// The other chart's shapes and connectors that this one lacks.
    pub removed: Vec<Shape>,
    pub removed_routes: Vec<Route>,
    /// Whether all else is inherited.
    pub is_from_its_base: bool,
    pub conflicts: BTreeSet<String>,
}

impl Differences {
    /// `geometry` lays a variant out. A review that has anything to say of the chart takes the place of its base.
    pub fn of(
        chart: &OpenChart,
        review: Option<&Review>,
        unmerged: Option<&Versions>,
        geometry: impl Fn(&Variant) -> Chart,
    ) -> Self {
        let (own, other) = review
            .and_then(|it| Self::in_review(chart, it))
            .or_else(|| Self::inherited(chart))
            .unzip();
        let mut own = own.unwrap_or_default();
        if let Some(other) =
            other.filter(|_| own.changes.values().any(|change| *change == Change::Removed))
        {
            Chart { shapes: own.removed, routes: own.removed_routes, .. } = geometry(other);
            own.removed_routes.retain(|route| chart.variant.connector(&route.id).is_none());
            own.removed.retain(|shape| chart.variant.element(&shape.id).is_none());
        }
        let (conflicts, label) = (
            unmerged.map(|it| it.conflicts(&Conflict::fuller_side)).unwrap_or_default(),
            chart.variant.label(),
        );
        let here = conflicts.iter().filter(|it| it.item_of("variants") == Some(&label));
        Self { conflicts: here.filter_map(|it| Some(it.part()?.to_owned())).collect(), ..own }
    }

    fn inherited<'a>(chart: &OpenChart<'a>) -> Option<(Self, &'a Variant)> {
        let base = chart.behavior.base_of(chart.at.variant)?;
        let part = |(difference, change)| match difference {
            Difference::Element(id) => Some((id.to_string(), change)),
            Difference::Connector(id) => Some((id.to_string(), change)),
            _ => None,
        };
        let differences = chart.behavior.overrides_of(chart.at.variant)?.differences(base);
        Some((
            Self {
                changes: differences.into_iter().filter_map(part).collect(),
                is_from_its_base: true,
                ..Self::default()
            },
            base,
        ))
    }

    fn in_review<'a>(chart: &OpenChart, review: &'a Review) -> Option<(Self, &'a Variant)> {
        let label = chart.variant.label();
        let here: Vec<_> = review
            .changes
            .iter()
            .filter(|it| it.path() == chart.path && it.variant() == Some(&label))
            .collect();
        let old =
            review.behaviors(here.first()?)[0]?.variants.iter().find(|it| it.label() == label)?;
        let has = |variant: &Variant, id: &str| {
            variant.element(id).is_some() || variant.connector(id).is_some()
        };
        let change = |id: &str| match (has(old, id), has(chart.variant, id)) {
            (false, _) => (id.to_owned(), Change::Added),
            (_, false) => (id.to_owned(), Change::Removed),
            _ => (id.to_owned(), Change::Changed),
        };
        Some((
            Self {
                changes: here.iter().filter_map(|it| it.part()).map(change).collect(),
                ..Self::default()
            },
            old,
        ))
    }
}

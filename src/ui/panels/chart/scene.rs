//! What all parts of a canvas share during one frame.

use std::sync::Arc;

use egui::Response;
use sandtable_chart::{Chart, Shape};
use sandtable_model::{Behavior, Project, Variant};

use crate::ui::shared::context::OpenChart;

pub(super) struct Scene<'s, 'a> {
    pub chart: &'s OpenChart<'a>,
    pub geometry: Arc<Chart>,
    /// Whether selection and commands apply to this chart, and not to the one beside it.
    pub is_open: bool,
    /// The canvas itself, which gets every press of the pointer.
    pub response: Response,
}

/// The behavior that a call node or an Each node calls.
pub(super) fn callee<'a>(
    project: &'a Project,
    variant: &Variant,
    shape: &Shape,
) -> Option<&'a Behavior> {
    Some(project.behavior(&variant.elements.get(shape.element)?.last_called_name()?)?.1)
}

//! Fills a slot of an element or a connector from its menu, where it stands.

use std::ops::ControlFlow;

use egui::{Rect, Ui, pos2};
use sandtable_chart::Run;
use sandtable_model::PartId;
use sandtable_model::expression::Role;
use sandtable_project::ChartEdit;

use super::camera::{self, Camera};
use super::scene::Scene;
use crate::ui::shared::context::{CanvasRequest, Cx, Request};
use crate::ui::shared::elements::{text_of, with_formula};
use crate::ui::shared::slot_menu::SlotMenu;
use crate::ui::shared::view::{only_connector, only_element};

/// A slot on the chart.
pub(super) struct PlacedSlot<'s> {
    part: &'s str,
    pub run: &'s Run,
    pub area: Rect,
    /// The lower edge of its shape or label.
    foot: f32,
}

/// The slots of the one selected element or connector. Only those can be clicked.
pub(super) fn slots<'s>(cx: &Cx, scene: &'s Scene) -> Vec<PlacedSlot<'s>> {
    let (geometry, selection) = (&scene.geometry, &cx.view.selection);
    let shape = only_element(selection).and_then(|id| geometry.shape(id));
    let route = only_connector(selection).and_then(|id| geometry.route(id));
    let label = route
        .and_then(|it| it.label.as_ref().map(|label| (it.id.as_str(), &label.lines, label.rect)));
    let part = shape.map(|it| (it.id.as_str(), &it.lines, it.rect)).or(label);
    let Some((part, lines, rect)) = part.filter(|_| scene.is_open) else { return Vec::new() };
    let placed = |(run, area)| PlacedSlot { part, run, area: camera::rect(area), foot: rect.max.y };
    lines.iter().flat_map(|line| line.slots()).map(placed).collect()
}

pub(super) struct Filling {
    part: PartId,
    /// The position of the formula among the part's texts.
    text: usize,
    menu: SlotMenu,
}

impl Filling {
    pub fn new(cx: &Cx, slot: &PlacedSlot, camera: Camera) -> Option<Self> {
        let (text, bytes) = slot.run.source.clone()?;
        // Below the shape, so that the second click of a pair still lands on it.
        let at = camera.to_screen() * pos2(slot.area.center().x, slot.foot + 4.0);
        Some(Self { part: slot.part.into(), text, menu: SlotMenu::new(cx, bytes, at) })
    }

    /// The menu for an element that was just added: of its first empty slot, or else of its first.
    pub fn first(cx: &Cx, scene: &Scene, camera: Camera) -> Option<Self> {
        let slots = slots(cx, scene);
        let is_empty =
            |slot: &&PlacedSlot| slot.run.source.as_ref().is_some_and(|it| it.1.is_empty());
        Self::new(cx, slots.iter().find(is_empty).or(slots.first())?, camera)
    }

    /// Shows it, and gives it back while it stays open.
    pub fn show(mut self, cx: &mut Cx, ui: &Ui, scene: &Scene) -> Option<Self> {
        let (chart, id) = (scene.chart, self.part.as_str());
        let (scope, element) = (cx.scope(chart), chart.variant.element(id));
        let (mut copy, mut connector) = (element.cloned(), chart.variant.connector(id).cloned());
        let (role, text) = match &mut copy {
            Some(element) => element.text_mut(self.text)?,
            None => connector.as_mut()?.text_mut(self.text)?,
        };
        let ControlFlow::Break(chosen) = self.menu.show(cx, ui, scope.clone(), (role, text)) else {
            return Some(self);
        };
        let Some(element) = element else {
            *text = chosen?;
            cx.edit(chart.edit(ChartEdit::SetConnector(connector?)));
            return None;
        };
        cx.edit(with_formula(&scope, chart, element, self.text, chosen?));
        if role == Role::List && text_of(element).0.is_empty() {
            cx.ask(Request::Canvas(CanvasRequest::FillIn));
        }
        None
    }
}

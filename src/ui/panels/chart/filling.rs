//! Fills a slot of an element or a connector from its menu, where it stands.

use egui::{Key, Rect, Ui, pos2};
use sandtable_chart::Run;
use sandtable_model::PartId;
use sandtable_model::expression::Role;
use sandtable_project::assist::Slot;
use sandtable_project::{ChartEdit, lasting_part};

use super::camera::{self, Camera};
use super::scene::Scene;
use crate::ui::shared::context::{CanvasRequest, Cx, OpenChart, Request};
use crate::ui::shared::elements::{kept_clear_if, text_of, with_formula};
use crate::ui::shared::slot_menu::{Reply, SlotMenu};
use crate::ui::shared::view::{only_connector, only_element};

/// A slot on the chart.
pub(super) struct PlacedSlot<'s> {
    part: &'s str,
    pub run: &'s Run,
    pub area: Rect,
    /// The lower edge of its shape or label.
    foot: f32,
}

impl PlacedSlot<'_> {
    pub fn is_empty(&self) -> bool {
        self.run.source.as_ref().is_some_and(|it| it.1.is_empty())
    }
}

/// The slots of the one selected element or connector. Only those can be clicked.
pub(super) fn slots<'s>(cx: &Cx, scene: &'s Scene) -> Vec<PlacedSlot<'s>> {
    let (geometry, selection) = (&scene.geometry, &cx.view.selection);
    let shape = only_element(selection).and_then(|id| geometry.shape(id));
    let route = only_connector(selection).and_then(|id| geometry.route(id));
    let label = route
        .and_then(|it| it.label.as_ref().map(|label| (it.id.as_str(), &label.lines, label.rect)));
    let part = shape.map(|it| (it.id.as_str(), &it.lines, it.rect)).or(label);
    let Some((part, lines, rect)) = part.filter(|_| scene.is_open && !cx.view.shows_formulas)
    else {
        return Vec::new();
    };
    let placed = |(run, area)| PlacedSlot { part, run, area: camera::rect(area), foot: rect.max.y };
    lines.iter().flat_map(|line| line.slots()).map(placed).collect()
}

pub(super) struct Filling {
    part: PartId,
    /// The position of the formula among the part's texts.
    text: usize,
    menu: SlotMenu,
    /// Whether its element has just been added.
    is_new: bool,
}

impl Filling {
    pub fn new(scene: &Scene, slot: &PlacedSlot) -> Option<Self> {
        let (text, bytes) = slot.run.source.clone()?;
        let menu = SlotMenu::new(&formula(scene.chart, slot.part, text)?.1, bytes);
        Some(Self { part: slot.part.into(), text, menu, is_new: false })
    }

    /// The menu for the first of the selected element's texts that is empty, or else for its first unfilled slot.
    pub fn first(cx: &Cx, scene: &Scene, is_new: bool) -> Option<Self> {
        let (slots, scope) = (slots(cx, scene), cx.scope(scene.chart));
        let part = slots.first()?.part;
        let sources = || slots.iter().filter_map(|slot| slot.run.source.clone());
        let unfilled = |(index, _)| {
            let (role, text) = formula(scene.chart, part, index)?;
            Some((index, Slot::first_unfilled(&scope, &text, role, 0..text.len())?))
        };
        let (text, bytes) =
            sources().find(|it| it.1.is_empty()).or_else(|| sources().find_map(unfilled))?;
        let menu = SlotMenu::new(&formula(scene.chart, part, text)?.1, bytes).through_the_rest();
        Some(Self { part: part.into(), text, menu, is_new })
    }

    /// Shows it, and gives it back while it stays open.
    pub fn show(mut self, cx: &mut Cx, ui: &Ui, scene: &Scene, camera: Camera) -> Option<Self> {
        // A blank element gets another id with its first text.
        if let Some(id) = only_element(&cx.view.selection)
            .filter(|id| lasting_part(id) == lasting_part(&self.part))
        {
            self.part = id.as_str().into();
        }
        let (chart, id) = (scene.chart, self.part.as_str());
        let (scope, (role, text)) = (cx.scope(chart), formula(chart, id, self.text)?);
        let slots = slots(cx, scene);
        let source = Some((self.text, self.menu.bytes.clone()));
        let slot = slots.iter().find(|it| it.run.source == source).or(slots.first())?;
        // Below the shape, so that the second click of a pair still lands on it.
        let at = camera.to_screen() * pos2(slot.area.center().x, slot.foot + 4.0);
        let (formula, goes_on) = match self.menu.show(cx, ui, at, (&scope, role, &text)) {
            Reply::Open => return Some(self),
            Reply::Chosen { formula, goes_on } => (formula, goes_on),
            Reply::Dismissed => {
                let is_blank = chart.variant.element(id)?.texts().all(String::is_empty);
                if self.is_new && is_blank && ui.input(|input| input.key_pressed(Key::Escape)) {
                    cx.ask(Request::Undo);
                }
                return None;
            }
        };
        let Some(element) = chart.variant.element(id) else {
            let mut connector = chart.variant.connector(id)?.clone();
            *connector.text_mut(self.text)?.1 = formula;
            cx.edit(chart.edit(ChartEdit::SetConnector(connector)));
            return goes_on.then_some(self);
        };
        cx.edit(kept_clear_if(
            self.is_new,
            with_formula(&scope, chart, element, self.text, formula),
        ));
        if !goes_on && role == Role::List && text_of(element).0.is_empty() {
            cx.ask(Request::Canvas(CanvasRequest::FillIn));
        }
        goes_on.then_some(self)
    }
}

/// One of the texts of an element or a connector.
fn formula(chart: &OpenChart, part: &str, index: usize) -> Option<(Role, String)> {
    let owned = |(role, text): (Role, &mut String)| (role, std::mem::take(text));
    match chart.variant.element(part) {
        Some(element) => element.clone().text_mut(index).map(owned),
        None => chart.variant.connector(part)?.clone().text_mut(index).map(owned),
    }
}

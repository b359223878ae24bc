//! Edits an element's text where it stands.

use egui::{Align2, Area, Frame, Order, Ui};
use sandtable_model::ElementId;
use sandtable_model::expression::{Role, parse};

use super::camera::{self, Camera};
use super::scene::Scene;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::elements::{kept_clear_if, text_of, with_text};
use crate::ui::shared::field::Field;
use crate::ui::widgets;

const LEAST_WIDTH: f32 = 300.0;

pub(super) struct Typing {
    pub element: ElementId,
    is_new: bool,
    has_begun: bool,
}

impl Typing {
    pub fn new(element: &ElementId, is_new: bool) -> Self {
        Self { element: element.to_owned(), is_new, has_begun: false }
    }

    /// Shows the field, and gives itself back while that has the focus.
    pub fn show(mut self, cx: &mut Cx, ui: &Ui, scene: &Scene, camera: Camera) -> Option<Self> {
        let element = scene.chart.variant.element(&self.element)?;
        let shape = camera.to_screen() * camera::rect(scene.geometry.shape(&self.element)?.rect);
        let (text, role) = text_of(element);
        let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        let (id, mut scope) = (ui.id().with(("typing", &self.element)), cx.scope(scene.chart));
        let hint = match role {
            Some(Role::Condition) => "What must hold",
            Some(Role::Step) => "A step a line: Shift+Enter",
            Some(_) => "An action, a behavior or a binding",
            None if element.is_final() => "Its outcome, such as Lost",
            None => "A note",
        };
        let area = Area::new(id.with("area"))
            .order(Order::Middle)
            .pivot(Align2::CENTER_CENTER)
            .fixed_pos(shape.center())
            .fade_in(false);
        let shown = area.constrain_to(camera.screen).show(ui.ctx(), |ui| {
            // The first pass of a new area only measures it, and takes the focus from its widgets.
            if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_begun, true) {
                ui.memory_mut(|memory| memory.request_focus(id));
                let first_argument = parse(&text)
                    .ok()
                    .and_then(|it| Some(it.as_call()?.arguments.first()?.span.clone()));
                let selected =
                    first_argument.filter(|_| self.is_new).unwrap_or(text.len()..text.len());
                widgets::place_cursor(ui.ctx(), id, &text, selected);
            }
            ui.set_width(shape.width().clamp(LEAST_WIDTH, camera.screen.width().max(LEAST_WIDTH)));
            let field = Field::with_id(id, "Text of the element", &text).hint(hint);
            let field = match role {
                Some(role) => field.expression(&mut scope, role),
                None if element.is_final() => field,
                None => field.prose(),
            };
            let frame = Frame::popup(ui.style()).inner_margin(4);
            frame.show(ui, |ui| {
                field.show(cx, ui, |text| {
                    kept_clear_if(self.is_new, with_text(scene.chart, element, text))
                })
            });
            ui.memory(|memory| memory.has_focus(id))
        });
        if is_escaped && !shown.inner && self.is_new && text.is_empty() {
            cx.ask(Request::Undo);
        }
        (shown.inner || !self.has_begun).then_some(self)
    }
}

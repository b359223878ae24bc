//! The menu of what fits a slot of an element's sentence, for the canvas and the inspector alike.

use std::ops::{ControlFlow, Range};

use egui::{Key, Pos2, Ui};
use sandtable_model::ElementId;
use sandtable_project::assist::{Filling, Slot};
use sandtable_project::{ChartEdit, ChartRef};

use super::context::{CanvasRequest, Cx, OpenChart, Request};
use crate::ui::widgets::{self, Chooser, Item};

pub struct SlotMenu {
    chart: ChartRef,
    element: ElementId,
    /// The position of the formula among the element's texts, and the slot's bytes in it.
    source: (usize, Range<usize>),
    /// The revision of the project that those bytes are of.
    revision: u64,
    at: Pos2,
    chooser: Chooser,
    fillings: Option<Vec<Filling>>,
}

impl SlotMenu {
    /// `at` is where on the screen it hangs from.
    pub fn new(
        cx: &Cx,
        chart: &OpenChart,
        element: &ElementId,
        source: (usize, Range<usize>),
        at: Pos2,
    ) -> Self {
        let (chart, element, revision) = (chart.at.clone(), element.clone(), cx.session.revision());
        Self { chart, element, source, revision, at, chooser: Chooser::default(), fillings: None }
    }

    /// Shows it, and gives it back while it stays open.
    pub fn show(mut self, cx: &mut Cx, ui: &Ui) -> Option<Self> {
        let chart = cx.chart(&self.chart).filter(|_| self.revision == cx.session.revision())?;
        let mut element = chart.variant.element(&self.element)?.clone();
        let (role, text) = element.text_mut(self.source.0)?;
        let mut slot = Slot::at(cx.scope(&chart), text, role, self.source.1.clone())?;
        let fillings = self.fillings.get_or_insert_with(|| slot.fillings(cx.session.project()));
        let item = |it: &Filling| Item::new(&it.words, it.kind).found_by(&it.keywords);
        let find = |query: &str| {
            let ranked = widgets::ranked(&fillings.iter().map(item).collect::<Vec<_>>(), query);
            let mut found: Vec<_> = ranked
                .into_iter()
                .map(|(item, index)| (item, Some(fillings[index].formula.clone())))
                .collect();
            if let Some(typed) = slot.typed(query) {
                // Letters are a search while anything has them, and a number never is.
                let is_a_search = query.trim().starts_with(char::is_alphabetic)
                    && found.iter().any(|(item, _)| item.has_the_words_of(query));
                found.insert(if is_a_search { 1 } else { 0 }, (item(&typed), Some(typed.formula)));
            }
            // A click and then Enter edits an element's text, also where the click fell on a slot.
            if query.is_empty() {
                found.insert(0, (Item::new("Type the whole formula", "F2"), None));
            }
            found
        };
        if ui.input(|input| input.key_pressed(Key::F2)) {
            cx.ask(Request::Canvas(CanvasRequest::EditText));
            return None;
        }
        let place = (ui.id().with("slot menu"), self.at);
        let ControlFlow::Break(chosen) =
            self.chooser.show_as_popup(ui, place, "Search, or type a value", find)
        else {
            return Some(self);
        };
        match chosen? {
            Some(formula) => {
                *text = formula;
                cx.edit(chart.edit(ChartEdit::SetElement(element)));
            }
            None => cx.ask(Request::Canvas(CanvasRequest::EditText)),
        }
        None
    }
}

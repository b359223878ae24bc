//! The menu of what fits a slot of a sentence, for the canvas and the inspector alike.

use std::ops::{ControlFlow, Range};

use egui::{Key, Pos2, Ui};
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;
use sandtable_project::assist::{Filling, Slot};

use super::context::{CanvasRequest, Cx, Request};
use crate::ui::widgets::{self, Chooser, Item};

pub struct SlotMenu {
    /// The slot's bytes in its formula, and the revision of the project that those are of.
    bytes: Range<usize>,
    revision: u64,
    at: Pos2,
    chooser: Chooser,
    fillings: Option<Vec<Filling>>,
}

impl SlotMenu {
    /// `at` is where on the screen it hangs from.
    pub fn new(cx: &Cx, bytes: Range<usize>, at: Pos2) -> Self {
        Self {
            bytes,
            revision: cx.session.revision(),
            at,
            chooser: Chooser::default(),
            fillings: None,
        }
    }

    /// Shows it until it is dismissed, or gives the whole formula with what was chosen.
    pub fn show(
        &mut self,
        cx: &mut Cx,
        ui: &Ui,
        scope: Scope,
        (role, text): (Role, &str),
    ) -> ControlFlow<Option<String>> {
        let slot = Slot::at(scope, text, role, self.bytes.clone());
        let Some(mut slot) = slot.filter(|_| self.revision == cx.session.revision()) else {
            return ControlFlow::Break(None);
        };
        // These are the texts that the canvas can open for typing.
        let can_be_typed = matches!(role, Role::Node | Role::Condition | Role::Step);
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
            if query.is_empty() && can_be_typed {
                found.insert(0, (Item::new("Type the whole formula", "F2"), None));
            }
            found
        };
        let place = (ui.id().with("slot menu"), self.at);
        let chosen = match can_be_typed && ui.input(|input| input.key_pressed(Key::F2)) {
            true => Some(None),
            false => match self.chooser.show_as_popup(ui, place, "Search, or type a value", find) {
                ControlFlow::Break(chosen) => chosen,
                ControlFlow::Continue(()) => return ControlFlow::Continue(()),
            },
        };
        if chosen == Some(None) {
            cx.ask(Request::Canvas(CanvasRequest::EditText));
        }
        ControlFlow::Break(chosen.flatten())
    }
}

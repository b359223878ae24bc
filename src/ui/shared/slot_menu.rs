//! The menu of what fits a slot of a sentence, for the canvas and the inspector alike.

use std::ops::{ControlFlow, Range};

use egui::{Key, Pos2, Ui};
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;
use sandtable_model::sentence::capitalised;
use sandtable_project::assist::{Filling, Slot};

use super::context::{CanvasRequest, Cx, Request};
use super::view::Subject;
use crate::ui::widgets::{self, Chooser, Item};

pub struct SlotMenu {
    /// The formula, and the slot's bytes in it. The menu closes if anything else changes the formula.
    text: String,
    pub bytes: Range<usize>,
    /// How many bytes at the end of the formula it does not go on to.
    kept_tail: usize,
    /// Whether the author opened it, and was not led to it.
    is_clicked: bool,
    chooser: Chooser,
    fillings: Option<Vec<Filling>>,
}

/// What has happened to a menu in one frame.
pub enum Reply {
    Open,
    Dismissed,
    /// The whole formula with what was chosen, and whether the menu has gone on to a slot that this left unfilled.
    Chosen {
        formula: String,
        goes_on: bool,
    },
}

impl SlotMenu {
    /// A menu that goes on to the slots of whatever is chosen from it.
    pub fn new(text: &str, bytes: Range<usize>) -> Self {
        Self {
            text: text.to_owned(),
            kept_tail: text.len().saturating_sub(bytes.end),
            bytes,
            is_clicked: true,
            chooser: Chooser::default(),
            fillings: None,
        }
    }

    /// Makes it go on through the rest of a new formula too.
    pub fn through_the_rest(self) -> Self {
        Self { kept_tail: 0, is_clicked: false, ..self }
    }

    /// `at` is where on the screen it hangs from.
    pub fn show(
        &mut self,
        cx: &mut Cx,
        ui: &Ui,
        at: Pos2,
        (scope, role, text): (&Scope, Role, &str),
    ) -> Reply {
        let mut slot = Slot::at(scope.clone(), text, role, self.bytes.clone());
        if let (Some(slot), Subject::Test(path, _)) = (&mut slot, &cx.view.subject) {
            slot.scenario = cx.session.project().get(path);
        }
        let Some(formula) =
            slot.filter(|_| self.text == text).map(|it| self.ask(cx, ui, at, it, role))
        else {
            return Reply::Dismissed;
        };
        let ControlFlow::Break(chosen) = formula else { return Reply::Open };
        chosen.iter().filter_map(|it| it.declaration(cx.session)).for_each(|edit| cx.edit(edit));
        let Some(Filling { formula, settled, .. }) = chosen else { return Reply::Dismissed };
        let starts = settled..formula.len().saturating_sub(self.kept_tail);
        let next = Slot::first_unfilled(scope, &formula, role, starts);
        let goes_on = next.is_some();
        if let Some(bytes) = next {
            *self =
                Self { kept_tail: self.kept_tail, is_clicked: false, ..Self::new(&formula, bytes) };
        }
        Reply::Chosen { formula, goes_on }
    }

    fn ask(
        &mut self,
        cx: &mut Cx,
        ui: &Ui,
        at: Pos2,
        mut slot: Slot,
        role: Role,
    ) -> ControlFlow<Option<Filling>> {
        // These are the texts that the canvas can open for typing.
        let can_be_typed = matches!(role, Role::Node | Role::Condition | Role::Step);
        let prompt = match slot.parameter() {
            Some(name) => format!("{}: search, or type a value", capitalised(&name)),
            None => "Search, or type a value".to_owned(),
        };
        let fillings = self.fillings.get_or_insert_with(|| slot.fillings(cx.session.project()));
        let item =
            |it: &Filling| Item::new(&it.words, it.kind).named(&it.name).found_by(&it.keywords);
        let find = |query: &str| {
            let ranked = widgets::ranked(&fillings.iter().map(item).collect::<Vec<_>>(), query);
            let mut found: Vec<_> = ranked
                .into_iter()
                .map(|(item, index)| (item, Some(fillings[index].clone())))
                .collect();
            if let Some(typed) = slot.typed(query) {
                // Words are a search while anything has them. A number or a formula never is.
                let is_words = query.trim().starts_with(char::is_alphabetic)
                    && !query.contains(['(', '=', '<', '>']);
                // Where a text can stand, only what an entry shows counts, and a capital begins a line of speech.
                let is_a_search = match typed.words.starts_with('“') {
                    true => {
                        query.trim().starts_with(char::is_lowercase)
                            && found.iter().any(|(item, _)| item.shows_the_words_of(query))
                    }
                    false => found.iter().any(|(item, _)| item.has_the_words_of(query)),
                };
                found.insert((is_words && is_a_search).into(), (item(&typed), Some(typed)));
            }
            if let Some(sentence) = slot.read(cx.session.project(), fillings, query) {
                found.insert(0, (item(&sentence), Some(sentence)));
            }
            // A click and then Enter edits an element's text, also where the click fell on a slot.
            if query.is_empty() && can_be_typed && (self.is_clicked || self.text.is_empty()) {
                found.insert(0, (Item::new("Type the whole formula", "F2"), None));
            }
            found
        };
        let chosen = match can_be_typed && ui.input(|input| input.key_pressed(Key::F2)) {
            true => Some(None),
            false => {
                match self.chooser.show_as_popup(ui, (ui.id().with("slot menu"), at), &prompt, find)
                {
                    ControlFlow::Break(chosen) => chosen,
                    ControlFlow::Continue(()) => return ControlFlow::Continue(()),
                }
            }
        };
        if chosen == Some(None) {
            cx.ask(Request::Canvas(CanvasRequest::EditText));
        }
        ControlFlow::Break(chosen.flatten())
    }
}

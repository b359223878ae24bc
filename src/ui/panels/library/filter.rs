//! What the library's filter lets through.

use egui::{Response, Ui};

use crate::ui::widgets;

/// What a name must hold, in lower case.
pub(super) struct Filter(pub String);

impl Filter {
    pub fn is_on(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn passes(&self, name: &str) -> bool {
        !self.is_on() || name.to_lowercase().contains(&self.0)
    }

    /// Begins a section and gives its button, unless the filter has left nothing in it.
    pub fn section(&self, ui: &mut Ui, texts: [&str; 3], is_empty: bool) -> Option<Response> {
        (!(is_empty && self.is_on())).then(|| widgets::heading_with_add(ui, texts, is_empty))
    }

    /// Begins a section, and gives whether its button was clicked.
    pub fn asks_to_add(&self, ui: &mut Ui, texts: [&str; 3], is_empty: bool) -> bool {
        self.section(ui, texts, is_empty).is_some_and(|it| it.clicked())
    }
}

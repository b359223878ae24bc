//! What is being typed, and what has or is to get the keyboard.

use egui::{Id, Rect};

use super::request::Request;
use crate::ui::widgets::assistance::Assistance;

#[derive(Default)]
pub struct Keyboard {
    pub draft: Option<Draft>,
    /// A field that an edit is about to bring, and that is to be typed in at once.
    pub field_to_focus: Option<FieldId>,
    /// Whether the focus is on the chart or one of its parts.
    pub is_on_chart: bool,
}

/// The text of the field that is being typed in.
pub struct Draft {
    pub field: Id,
    pub text: String,
    /// The request that committing it makes. There is none while the text is unchanged, or is refused.
    pub request: Option<Request>,
    pub is_expression: bool,
    /// Where a click does not end it.
    pub areas: Vec<Rect>,
    /// Whether its field was shown with the focus in this frame.
    pub is_alive: bool,
    pub assistance: Assistance,
}

/// Identifies a field that an edit is about to bring, so that it can be given the focus.
#[derive(PartialEq)]
pub enum FieldId {
    /// The name of a row of a list, by its text.
    RowName(String),
    TestName,
    MapPartName,
    /// The condition of a test's expectation, by its index.
    Expectation(usize),
    /// The condition from which an expectation's seconds are counted.
    StartOfDelay(usize),
    RosterCell {
        row: usize,
        column: usize,
    },
    StartValue {
        owner: String,
        variable: String,
    },
    /// The answer that the predicate of this name is forced to.
    ForcedAnswer(String),
}

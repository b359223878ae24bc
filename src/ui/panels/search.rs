//! The search panel: text anywhere in the project, to find or to replace, or the uses of one name.

use egui::{Align, Button, Layout, TextEdit, Ui, vec2};
use sandtable_model::counted;
use sandtable_project::{Edit, Found, Symbol};

use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::theme;
use crate::ui::widgets::{self, Help, Row};

const MOST_SHOWN: usize = 500;
const FIELD_WIDTH: f32 = 190.0;

#[derive(Default)]
pub struct Search {
    pub wants_focus: bool,
    query: String,
    replacement: String,
    uses_of: Option<Symbol>,
    /// What was found, with the project's revision at that time.
    results: Option<(u64, Vec<Found>)>,
}

impl Search {
    pub fn find_uses(&mut self, symbol: Symbol) {
        *self = Self { query: symbol.name().to_owned(), uses_of: Some(symbol), ..Self::default() };
    }

    fn replace(&self, only: Option<&Found>) -> Request {
        let (query, with) = (self.query.clone(), self.replacement.clone());
        Request::Edit(Edit::Replace { query, with, only: only.cloned().map(Box::new) })
    }

    /// The field and the button that replace what was found. Gives whether the button was clicked.
    fn replace_controls(&mut self, ui: &mut Ui) -> bool {
        let field = TextEdit::singleline(&mut self.replacement).hint_text("Replace with");
        let field = ui.add(field.margin(theme::FIELD_MARGIN).desired_width(FIELD_WIDTH));
        widgets::name(&field.help("The text to put in place of what was found"), "Replace with");
        let has_results = self.results.as_ref().is_some_and(|(_, results)| !results.is_empty());
        let help =
            "Replaces every result, as one step that Undo takes back. Declared names are renamed.";
        ui.add_enabled(has_results, Button::new("Replace all")).help(help).clicked()
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let (session, search) = (cx.session, cx.states.get_mut::<Search>());
    ui.horizontal_wrapped(|ui| {
        let field = ui.add(
            TextEdit::singleline(&mut search.query)
                .hint_text("Search the project")
                .margin(theme::FIELD_MARGIN)
                .desired_width(FIELD_WIDTH),
        );
        let key = commands::SEARCH.key_text(ui.ctx());
        let field = field.help(widgets::with_key("Finds text anywhere in the project", &key));
        widgets::name(&field, "Search the project");
        if std::mem::take(&mut search.wants_focus) {
            field.request_focus();
            widgets::place_cursor(ui.ctx(), field.id, &search.query, 0..search.query.len());
        }
        if field.changed() {
            (search.uses_of, search.results) = (None, None);
        }
        if search.uses_of.is_none() && search.replace_controls(ui) {
            cx.requests.push(search.replace(None));
        }
        search.results.take_if(|(revision, _)| *revision != session.revision());
        let (_, results) =
            search.results.get_or_insert_with(|| match (&search.uses_of, search.query.trim()) {
                (Some(symbol), _) => (session.revision(), session.uses(symbol)),
                (None, "") => (session.revision(), Vec::new()),
                (None, query) => (session.revision(), session.search(query)),
            });
        ui.weak(match (&search.uses_of, search.query.trim()) {
            (Some(_), _) => counted(results.len(), "use"),
            (None, "") => "Type part of a name, an expression or a note.".to_owned(),
            (None, _) if results.is_empty() => "Nothing matches. Try fewer letters.".to_owned(),
            (None, _) => counted(results.len(), "result"),
        });
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    let results = search.results.iter().flat_map(|(_, results)| results);
    for (index, found) in results.take(MOST_SHOWN).enumerate() {
        let size = vec2(ui.available_width(), theme::ROW_HEIGHT);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            if !search.replacement.is_empty() && found.place.span.is_some() {
                let button = widgets::button(
                    ui,
                    "Replace",
                    "Replaces it in this text, or renames what is declared here",
                );
                widgets::name(&button, &format!("Replace in {}", found.text));
                cx.requests.extend(button.clicked().then(|| search.replace(Some(found))));
            }
            let row = Row { detail: &found.title, help: "Go there", ..Row::new(&found.text) };
            cx.requests
                .extend(row.show(ui, index).clicked().then(|| Request::Reveal(found.clone())));
        });
    }
}

//! The search panel: text anywhere in the project, or the uses of one name.

use egui::{TextEdit, Ui};
use sandtable_model::counted;
use sandtable_project::{Found, Symbol};

use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::theme;
use crate::ui::widgets::{self, Help, Row};

const MOST_SHOWN: usize = 500;

#[derive(Default)]
pub struct Search {
    pub wants_focus: bool,
    query: String,
    uses_of: Option<Symbol>,
    /// What was found, with the project's revision at that time.
    results: Option<(u64, Vec<Found>)>,
}

impl Search {
    pub fn find_uses(&mut self, symbol: Symbol) {
        *self = Self { query: symbol.name().to_owned(), uses_of: Some(symbol), ..Self::default() };
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let (session, search) = (cx.session, cx.states.get_mut::<Search>());
    ui.horizontal(|ui| {
        let field = ui.add(
            TextEdit::singleline(&mut search.query)
                .hint_text("Search the project")
                .margin(theme::FIELD_MARGIN)
                .desired_width(280.0),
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
    for (index, found) in
        search.results.iter().flat_map(|(_, results)| results).take(MOST_SHOWN).enumerate()
    {
        if (Row { detail: &found.title, help: "Go there", ..Row::new(&found.text) })
            .show(ui, index)
            .clicked()
        {
            cx.requests.push(Request::Reveal(found.clone()));
        }
    }
}

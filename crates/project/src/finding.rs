//! Uses of a symbol, search, and the way from a place to what the window shows.

use std::ops::Range;

use sandtable_compiler::words;
use sandtable_model::{Document, File, Place, line_and_column, paths};

use crate::fields::{Purpose, visit_fields};
use crate::found::Found;
use crate::names::Names;
use crate::{Selection, Session, Symbol};

impl Session {
    /// Finds each text that mentions the symbol, but for its declaration.
    pub fn uses(&self, symbol: &Symbol) -> Vec<Found> {
        let names = Names::new(self.project(), self.compiled());
        let symbol = names.canonical(symbol.clone());
        let mut found = Vec::new();
        names.visit(|field, mentions| {
            if !matches!(field.purpose, Purpose::Declares(_))
                && let Some(mention) = mentions.into_iter().find(|it| it.symbol == symbol)
            {
                let place = field.place.within(mention.span);
                found.push(Found { text: field.text.clone(), ..self.locate(&place) });
            }
        });
        found
    }

    /// Finds each name, expression, comment, note or help that holds the query, whatever its case.
    /// A formula that has it only in its sentence is given as that, with no span.
    pub fn search(&self, query: &str) -> Vec<Found> {
        let (query, symbols) = (Query::new(query), &self.compiled().symbols);
        let mut found = Vec::new();
        for (path, file) in self.project().files() {
            let Some(mut document) = file.document().cloned() else { continue };
            visit_fields(path, &mut document, &mut |field| {
                if let Some(span) = query.matches(field.text).next() {
                    let place = field.place.within(span);
                    found.push(Found { text: field.text.clone(), ..self.locate(&place) });
                } else if matches!(field.purpose, Purpose::Chart) {
                    let text = words::in_words(symbols, field.text, false);
                    if query.matches(&text).next().is_some() {
                        found.push(Found { text, ..self.locate(&field.place) });
                    }
                }
            });
        }
        found
    }

    /// The text is the label of the element there, if there is one.
    pub fn locate(&self, place: &Place) -> Found {
        let stem = paths::stem(&place.file);
        let document = self.project().file(&place.file).and_then(File::document);
        let title = match document {
            Some(Document::Behavior(behavior)) => behavior.name.clone(),
            Some(Document::Case(case)) => format!("case {}", case.name),
            Some(Document::Casebook(book)) => {
                let cue = || Some(format!("cue {}", book.cues.get(place.index_in("cues")?)?.name));
                let goal =
                    || Some(format!("goal {}", book.goals.get(place.index_in("goals")?)?.name));
                cue().or_else(goal).unwrap_or_else(|| stem.to_owned())
            }
            Some(Document::Scenario(_)) => format!("scenario {stem}"),
            Some(Document::Experiment(_)) => format!("experiment {stem}"),
            Some(Document::Population(_)) => format!("population {stem}"),
            Some(Document::Roster(_)) => format!("roster {stem}"),
            Some(Document::Map(_)) => format!("map {stem}"),
            Some(Document::StandIns(all)) => {
                let action = || Some(&all.actions.get(place.index_in("actions")?)?.name);
                let predicate = || Some(&all.predicates.get(place.index_in("predicates")?)?.name);
                action()
                    .or_else(predicate)
                    .map_or("stand-ins".to_owned(), |it| format!("stand-in for {it}"))
            }
            Some(Document::Manifest(_)) => "project settings".to_owned(),
            Some(_) => stem.to_owned(),
            None => {
                let text = self.project().file(&place.file).map(File::text).unwrap_or_default();
                let (line, _) =
                    line_and_column(&text, place.span.as_ref().map_or(0, |span| span.start));
                format!("{}, line {line}", place.file)
            }
        };
        let mut found = Found {
            place: place.clone(),
            chart: None,
            selection: Selection::default(),
            title,
            text: String::new(),
        };
        if let Some(Document::Behavior(behavior)) = document {
            found.narrow_to_chart(behavior);
        }
        found
    }
}

/// Folds a character's case by way of upper case, so that `ß` finds `SS` and a final sigma finds any other.
fn folded(character: char) -> impl Iterator<Item = char> {
    character.to_uppercase().flat_map(char::to_lowercase)
}

/// What is searched for, without the blanks around it. An empty one matches nothing.
pub(crate) struct Query(Vec<char>);

impl Query {
    pub fn new(text: &str) -> Self {
        Self(text.trim().chars().flat_map(folded).collect())
    }

    /// The matches in a text, which do not overlap. Folding can change a text's length, so they are counted in the text as it stands.
    pub fn matches(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let mut free_from = 0;
        text.char_indices().filter_map(move |(start, _)| {
            let with_end =
                |(at, it): (usize, char)| folded(it).map(move |c| (c, at + it.len_utf8()));
            let mut rest = text[start..].char_indices().flat_map(with_end);
            let length = self.0.iter().try_fold(0, |_, wanted| {
                rest.next().filter(|(found, _)| found == wanted).map(|(_, end)| end)
            })?;
            (length > 0 && start >= free_from).then(|| {
                free_from = start + length;
                start..free_from
            })
        })
    }
}

//! Says a difference or a conflict in the words that the window uses.

use sandtable_compiler::{Symbols, words};
use sandtable_model::merging::{Conflict, Reason, Side, Step, Tree, Versions};
use sandtable_model::paths::stem;
use sandtable_model::sentence::words_of;
use sandtable_model::{Behavior, Connector, Document, DocumentKind, Element, ElementKind, Variant};

use super::phrases::{phrase, unit};

const LONGEST_VALUE: usize = 240;

pub(super) fn is_a_formula(field: &str) -> bool {
    matches!(
        field,
        "do" | "if"
            | "of"
            | "weight"
            | "bindings"
            | "steps"
            | "that"
            | "while"
            | "value"
            | "default"
            | "behavior"
    )
}

/// A document's name for a reader.
pub fn title(path: &str, document: Option<&Document>) -> String {
    let kind = match document {
        Some(Document::Behavior(it)) => return it.name.clone(),
        Some(Document::Case(it)) => return format!("Case {}", it.name),
        Some(Document::Manifest(_)) => return "Project settings".into(),
        Some(Document::Scenario(_)) => "Scenario",
        Some(Document::Map(_)) => "Map",
        Some(Document::Experiment(_)) => "Experiment",
        Some(Document::Population(_)) => "Population",
        Some(Document::Roster(_)) => "Roster",
        _ => return path.to_owned(),
    };
    format!("{kind} {}", stem(path))
}

/// What one item of a list is called.
fn noun(list: &str) -> String {
    match list {
        "categories" => "category".into(),
        "expect" => "expectation".into(),
        "stairs" | "shared" => list.into(),
        _ => list.strip_suffix('s').unwrap_or(list).replace('_', " "),
    }
}

pub(super) fn quote(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}

/// The element whose connectors a variant that follows tries in an order of its own, if that is what differs.
fn reordered_element(conflict: &Conflict) -> Option<&str> {
    match &conflict.path[..] {
        [_, _, Step::Field(field), Step::Entry(from), ..] if field == "order" => Some(from),
        _ => None,
    }
}

pub struct Wording<'a> {
    pub path: &'a str,
    pub versions: &'a Versions,
    /// Ours and theirs. Without them, formulas stay as they are written.
    pub symbols: Option<[&'a Symbols; 2]>,
}

impl<'a> Wording<'a> {
    fn variant(&self, conflict: &Conflict, side: Side) -> Option<&'a Variant> {
        let variants = &Behavior::of(self.versions.document(side))?.variants;
        variants.iter().find(|it| Some(it.label().as_str()) == conflict.item_of("variants"))
    }

    /// The document, and the variant if there are several.
    pub fn owner(&self, conflict: &Conflict) -> String {
        let document = self.versions.document(Side::Ours);
        let is_inside = conflict.path.len() > 2;
        match conflict.item_of("variants").filter(|label| is_inside && *label != "Default") {
            Some(label) => format!("{} [{label}]", title(self.path, Some(document))),
            None => title(self.path, Some(document)),
        }
    }

    fn symbols(&self, side: Side) -> Option<&'a Symbols> {
        self.symbols.map(|[ours, theirs]| if side == Side::Ours { ours } else { theirs })
    }

    fn formula(&self, text: &str, is_test: bool, side: Side) -> String {
        self.symbols(side).map_or_else(|| text.to_owned(), |it| words::in_words(it, text, is_test))
    }

    fn label(&self, element: &Element, side: Side) -> String {
        quote(
            &self
                .symbols(side)
                .map_or_else(|| element.label(), |it| words::of_element(it, element)),
        )
    }

    /// The element of an id, as a side has it or else as any does.
    fn element(&self, conflict: &Conflict, id: &str, side: Side) -> String {
        let found = |side| Some(self.label(self.variant(conflict, side)?.element(id)?, side));
        [side, Side::Ours, Side::Theirs].into_iter().find_map(found).unwrap_or_else(|| quote(id))
    }

    /// All that an element does, where its label may be only its title.
    fn whole_element(&self, element: &Element, side: Side) -> String {
        let own = self.label(
            &Element { title: String::new(), bindings: Vec::new(), ..element.clone() },
            side,
        );
        let bindings = element.bindings.iter().map(|it| quote(&self.formula(it, false, side)));
        let does: Vec<String> = bindings.chain([own]).collect();
        let title =
            Some(&element.title).filter(|it| !it.is_empty()).map(|it| format!("{}: ", quote(it)));
        title.unwrap_or_default() + &does.join(", then ")
    }

    fn connector(&self, conflict: &Conflict, connector: &Connector, side: Side) -> String {
        let [from, to] =
            [&connector.from, &connector.to].map(|id| self.element(conflict, id, side));
        format!("from {from} to {to}")
    }

    fn whole_connector(&self, conflict: &Conflict, connector: &Connector, side: Side) -> String {
        let mut parts = vec![self.connector(conflict, connector, side)];
        parts.extend(connector.interrupt.then(|| "as an interrupt".to_owned()));
        parts.extend((!connector.on.is_empty()).then(|| format!("on {}", connector.on)));
        parts.extend(
            connector.texts().map(|it| format!("with {}", quote(&self.formula(it, false, side)))),
        );
        parts.join(", ")
    }

    /// The part of its base that a variant which follows goes without, if that is what it is about.
    pub fn part_left_out(&self, conflict: &Conflict) -> Option<String> {
        let [_, _, Step::Field(removed), Step::Field(list), Step::Item { .. }] = &conflict.path[..]
        else {
            return None;
        };
        let id = conflict.value(conflict.fuller_side()).filter(|_| removed == "removed")?.text();
        // One side's variant has the part, or else one of the others that it follows does.
        let mut variants = [Side::Ours, Side::Theirs].into_iter().flat_map(|side| {
            let all =
                Behavior::of(self.versions.document(side)).into_iter().flat_map(|it| &it.variants);
            self.variant(conflict, side).into_iter().chain(all).map(move |it| (it, side))
        });
        let said = variants.find_map(|(variant, side)| match list.as_str() {
            "elements" => Some(self.label(variant.element(id.as_str())?, side)),
            "connectors" => Some(self.connector(conflict, variant.connector(id.as_str())?, side)),
            _ => None,
        });
        Some(match list.as_str() {
            "elements" => format!("{} {}", self.kind_of_element(conflict, &id), said.unwrap_or(id)),
            "marks" => format!("the {} node", id.to_lowercase()),
            _ => format!("{} {}", noun(list), said.unwrap_or(id)),
        })
    }

    /// Where the connectors out of an element lead, as they are tried.
    fn ways_out(&self, conflict: &Conflict, from: &str, side: Side) -> Option<String> {
        let ways =
            self.variant(conflict, side)?.connectors.iter().filter(|it| it.from.as_str() == from);
        let ends: Vec<String> =
            ways.map(|it| self.element(conflict, it.to.as_str(), side)).collect();
        (!ends.is_empty()).then(|| ends.join(", then "))
    }

    /// What it is about within its owner, as in `variable score, value`. An item that is compared whole is only called by its kind.
    pub fn subject(&self, conflict: &Conflict) -> String {
        if let Some(from) = reordered_element(conflict) {
            return format!(
                "order of the ways out of {}",
                self.element(conflict, from, Side::Ours)
            );
        } else if let Some(part) = self.part_left_out(conflict) {
            return format!("the absence of {part}");
        }
        let skipped =
            if conflict.item_of("variants").is_some() && conflict.path.len() > 2 { 2 } else { 0 };
        let (mut parts, path) = (Vec::new(), &conflict.path[skipped..]);
        let is_a_text = [Side::Ours, Side::Theirs]
            .iter()
            .any(|it| conflict.value(*it).is_some_and(Tree::is_a_text));
        for (index, step) in path.iter().enumerate() {
            let is_last = index + 1 == path.len();
            parts.push(
                match (index.checked_sub(1).map(|it| &path[it]), step, path.get(index + 1)) {
                    (_, Step::Field(_), Some(Step::Item { .. })) => continue,
                    (Some(Step::Field(list)), Step::Item { name, position, .. }, _) => {
                        match (list.as_str(), name) {
                            ("elements", Some(id)) if is_last => {
                                self.kind_of_element(conflict, id).to_owned()
                            }
                            ("connectors", Some(_)) if is_last => "connector".to_owned(),
                            ("elements", Some(id)) => match self.is_said_by_its_value(conflict, id)
                            {
                                true => return self.kind_of_element(conflict, id).to_owned(),
                                false => self.element(conflict, id, Side::Ours),
                            },
                            ("connectors", Some(id)) => {
                                let found =
                                    [Side::Ours, Side::Theirs].into_iter().find_map(|side| {
                                        self.variant(conflict, side)?.connector(id.as_str())
                                    });
                                format!(
                                    "connector {}",
                                    found.map_or_else(
                                        || quote(id),
                                        |it| self.connector(conflict, it, Side::Ours)
                                    )
                                )
                            }
                            (_, Some(name)) => format!("{} {name}", noun(list)),
                            _ if is_last && is_a_text => noun(list),
                            _ => format!("{} {}", noun(list), position + 1),
                        }
                    }
                    (_, Step::Field(field), _) => match (field.as_str(), &conflict.reason) {
                        ("connectors", Reason::Order(from)) => {
                            return format!(
                                "order of the ways out of {}",
                                self.element(conflict, from, Side::Ours)
                            );
                        }
                        (_, Reason::Order(_)) if is_last => format!("order of {field}"),
                        ("do", _) if path.contains(&Step::Field("events".into())) => {
                            "effect".to_owned()
                        }
                        ("do", _) => "action".to_owned(),
                        ("if" | "that" | "while", _) => "condition".to_owned(),
                        ("initial" | "catch" | "always", _) if skipped > 0 => {
                            format!("{field} node")
                        }
                        ("from", _) => "start".to_owned(),
                        ("to", _) => "end".to_owned(),
                        ("at", _) => "place".to_owned(),
                        ("seconds", _) if !path.contains(&Step::Field("devices".into())) => {
                            "length".to_owned()
                        }
                        ("when", _) if path.contains(&Step::Field("events".into())) => {
                            "trigger".to_owned()
                        }
                        ("when", _) if path.contains(&Step::Field("expect".into())) => {
                            "timing".to_owned()
                        }
                        ("on", _) if skipped > 0 => "outcome".to_owned(),
                        ("when", _) if skipped > 0 => "descriptors".to_owned(),
                        ("set", _) => "values".to_owned(),
                        _ => field.replace('_', " "),
                    },
                    (_, Step::Entry(key), _) => key.clone(),
                    (_, Step::Item { position, .. }, _) => format!("item {}", position + 1),
                },
            );
        }
        if parts.is_empty() { "the whole file".to_owned() } else { parts.join(", ") }
    }

    fn any_element(&self, conflict: &Conflict, id: &str) -> Option<&'a Element> {
        [Side::Ours, Side::Theirs]
            .into_iter()
            .find_map(|side| self.variant(conflict, side)?.element(id))
    }

    fn kind_of_element(&self, conflict: &Conflict, id: &str) -> &'static str {
        match self.any_element(conflict, id).map(|it| &it.kind) {
            Some(ElementKind::Condition(_)) => "condition",
            Some(ElementKind::Choice(_)) => "choice",
            Some(ElementKind::Note(_)) => "note",
            _ => "node",
        }
    }

    /// Whether an element's label would only repeat the value that differs.
    fn is_said_by_its_value(&self, conflict: &Conflict, id: &str) -> bool {
        matches!(conflict.field(), "do" | "if" | "text")
            && self.any_element(conflict, id).is_some_and(|it| it.title.is_empty())
    }

    /// What a side has there, if it has anything.
    pub fn value(&self, conflict: &Conflict, side: Side) -> Option<String> {
        let (field, variant) = (conflict.field(), self.variant(conflict, side));
        if let Some(from) = reordered_element(conflict) {
            return self.ways_out(conflict, from, side);
        } else if let [_, _, Step::Field(_), Step::Item { name: Some(id), .. }] = &conflict.path[..]
        {
            // A variant that follows has parts of which its file says nothing.
            let own = conflict.value(side);
            match field {
                "elements" => {
                    let element = own
                        .and_then(Tree::parsed)
                        .or_else(|| variant?.element(id.as_str()).cloned());
                    return Some(self.whole_element(&element?, side));
                }
                "connectors" => {
                    let connector = own
                        .and_then(Tree::parsed)
                        .or_else(|| variant?.connector(id.as_str()).cloned());
                    return Some(self.whole_connector(conflict, &connector?, side));
                }
                _ => {}
            }
        }
        let value = conflict.value(side)?;
        let names_an_element = variant.is_some()
            && matches!(field, "from" | "to" | "initial" | "catch" | "always" | "elements");
        Some(match conflict.reason {
            Reason::Order(_) => {
                let item = |item: &Tree| match (
                    item.text_of("to").filter(|_| field == "connectors"),
                    item.text_of("name"),
                ) {
                    (Some(to), _) => self.element(conflict, &to, side),
                    (_, Some(name)) => name,
                    _ => self.plain(field, item, side),
                };
                value.items().map(item).collect::<Vec<_>>().join(", then ")
            }
            _ if names_an_element && value.is_a_text() => {
                self.element(conflict, &value.text(), side)
            }
            _ if conflict.path.is_empty() => "this side’s file".to_owned(),
            _ if field == "variants" && conflict.reason == Reason::Dependence => {
                let (variant, name) = (variant?, |id: &str| self.element(conflict, id, side));
                let ways =
                    |from: &str| match (variant.element(from), self.ways_out(conflict, from, side))
                    {
                        (None, _) => {
                            format!("without {}", self.element(conflict, from, Side::Base))
                        }
                        (_, None) => format!("with {}", name(from)),
                        (_, Some(ends)) => format!("{} leads to {ends}", name(from)),
                    };
                self.versions.disputed_elements().map(ways).collect::<Vec<_>>().join("; ")
            }
            _ if field == "variants" => {
                format!(
                    "with {}",
                    sandtable_model::counted(variant.map_or(0, |it| it.elements.len()), "element")
                )
            }
            _ => self.plain(field, value, side),
        })
    }

    /// Any value, without RON's quotation marks and the name that its subject has.
    fn plain(&self, field: &str, value: &Tree, side: Side) -> String {
        if value.is_a_text() && is_a_formula(field) {
            return quote(&self.formula(
                &value.text(),
                matches!(field, "if" | "that" | "while"),
                side,
            ));
        } else if value.is_a_text() {
            return quote(&value.text());
        } else if value.bracket.is_none() {
            let is_a_choice = value.word.starts_with(char::is_uppercase);
            let number =
                || value.word.strip_suffix(".0").unwrap_or(&value.word).to_owned() + unit(field);
            return if is_a_choice { words_of(&value.word) } else { number() };
        }
        let phrase = phrase(&value.word, field).filter(|_| value.bracket == Some('('));
        if let Some(said) = phrase.and_then(|phrase| self.in_a_phrase(phrase, value, side)) {
            return said;
        }
        let entry = |(key, inner): &(String, Tree)| match key.as_str() {
            "" => self.plain(field, inner, side),
            _ => format!(
                "{} {}",
                key.trim_matches('"').replace('_', " "),
                self.plain(key, inner, side)
            ),
        };
        let shown = value.entries.iter().filter(|(key, _)| key != "name" || !value.word.is_empty());
        let mut entries: Vec<String> = shown.take(12).map(entry).collect();
        entries.extend((value.entries.len() > 13).then(|| "…".to_owned()));
        format!("{} ({})", value.word, entries.join(", ")).trim_start().to_owned()
    }

    /// A record in the words of a phrase, if it has the fields that the phrase names.
    fn in_a_phrase(&self, phrase: &str, record: &Tree, side: Side) -> Option<String> {
        let (mut said, mut named) = (String::new(), vec!["name"]);
        for part in phrase.split_inclusive('}') {
            let Some((words, key)) = part.trim_end_matches('}').split_once('{') else {
                said += part;
                continue;
            };
            said += &format!("{words}{}", self.plain(key, record.field(key)?, side));
            named.push(key);
        }
        for (key, value) in record.entries.iter().filter(|(key, _)| !named.contains(&key.as_str()))
        {
            said += &format!(", {} {}", key.replace('_', " "), self.plain(key, value, side));
        }
        Some(said)
    }

    /// A conflict's question, without the sides' values.
    pub fn question(&self, conflict: &Conflict) -> String {
        let has = |side| conflict.value(side).is_some();
        let what = match conflict.reason {
            Reason::Order(_) => "must be chosen, as both sides have changed it",
            Reason::Dependence if conflict.path.is_empty() => {
                "is changed in ways that do not fit together"
            }
            Reason::Dependence if conflict.field() == "variants" && has(Side::Base) => {
                "goes its own way on one side, where the other has changed the variant that it follows. The choice is only about that place"
            }
            Reason::Dependence if conflict.field() == "variants" => {
                "is new on one side, and goes its own way where the other has changed the variant that it follows"
            }
            Reason::Dependence if has(Side::Base) => {
                "is removed on one side, and the other has built on it"
            }
            Reason::Dependence => {
                "is new on one side, and the other uses that name for something else. If you keep both, rename one"
            }
            Reason::Value if !self.versions.has_base() => "differs between the two sides",
            Reason::Value if has(Side::Base) && has(Side::Ours) != has(Side::Theirs) => {
                "is changed on one side, and deleted on the other"
            }
            Reason::Value => "is changed on both sides",
        };
        // The subject of a whole element is only its kind, where a value follows to say which it is.
        let subject = self.subject(conflict);
        let which = conflict
            .item_of("elements")
            .filter(|_| !subject.contains('“'))
            .map(|id| format!(" {}", self.element(conflict, id, Side::Base)));
        format!("{}: {subject}{} {what}", self.owner(conflict), which.unwrap_or_default())
    }
}

//! Writes a chart, and notes where in the author's files each element comes from.

use sandtable_model::expression::quote_name;
use sandtable_model::{Behavior, Element, ElementKind, Mode, Place, Variable, Variant};

#[derive(Clone, Debug)]
pub(super) struct Origin {
    place: Place,
    /// How many bytes come before the author's own text, if the element has any.
    prefix: Option<usize>,
    pub label: Option<String>,
}

impl Origin {
    pub fn narrowed(&self, within: &Place) -> Place {
        match (self.prefix, &within.span) {
            (Some(prefix), Some(span)) if span.start >= prefix => {
                self.place.within(span.start - prefix..span.end - prefix)
            }
            _ => self.place.clone(),
        }
    }
}

pub(super) struct Chart {
    pub behavior: Behavior,
    pub variant: Variant,
    source: Place,
    origins: Vec<Origin>,
}

/// The first element that is added is the initial node.
impl Chart {
    pub fn new(name: &str, source: &Place) -> Self {
        let behavior = Behavior { name: name.to_owned(), ..Behavior::default() };
        Self { behavior, variant: Variant::default(), source: source.clone(), origins: Vec::new() }
    }

    /// It runs whole within a tick, so that no caller sees its globals half written.
    pub fn instant(name: &str, source: &Place) -> Self {
        let mut chart = Self::new(name, source);
        (chart.behavior.mode, chart.behavior.non_interruptible) = (Mode::OneTick, true);
        chart
    }

    pub fn local(&mut self, name: &str, type_name: &str) {
        self.variant.locals.push(Variable::new(name, type_name));
    }

    /// Gives the element's bindings, to be filled.
    pub fn add(&mut self, id: &str, kind: ElementKind, label: &str) -> &mut Vec<String> {
        let origin =
            Origin { place: self.source.clone(), prefix: None, label: Some(label.to_owned()) };
        self.push(id, kind, origin)
    }

    /// An element whose text is the author's, after so many bytes.
    pub fn quote(
        &mut self,
        id: &str,
        kind: ElementKind,
        place: Place,
        prefix: usize,
    ) -> &mut Vec<String> {
        self.push(id, kind, Origin { place, prefix: Some(prefix), label: None })
    }

    /// An author's condition, which holds if it is empty.
    pub fn quote_condition(&mut self, id: &str, text: &str, place: Place) -> &mut Vec<String> {
        let text = if text.trim().is_empty() { "true" } else { text };
        self.quote(id, ElementKind::Condition(text.to_owned()), place, 0)
    }

    pub fn condition(&mut self, id: &str, test: String, label: &str) -> &mut Vec<String> {
        self.add(id, ElementKind::Condition(test), label)
    }

    fn push(&mut self, id: &str, kind: ElementKind, origin: Origin) -> &mut Vec<String> {
        self.variant.initial.get_or_insert_with(|| id.to_owned());
        self.origins.push(origin);
        &mut self.variant.elements.push_mut(Element::new(id, kind)).bindings
    }

    /// Gives the connector's bindings, to be filled.
    pub fn connect(&mut self, from: &str, to: &str) -> &mut Vec<String> {
        &mut self.variant.connect(from, to).bindings
    }

    pub fn finish(self) -> (Behavior, Place, Vec<Origin>) {
        (Behavior { variants: vec![self.variant], ..self.behavior }, self.source, self.origins)
    }
}

pub(super) fn set(variable: &str, value: impl std::fmt::Display) -> String {
    format!("{} = {value}", quote_name(variable))
}

pub(super) fn call(behavior: &str) -> String {
    format!("{}()", quote_name(behavior))
}

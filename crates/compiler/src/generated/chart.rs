//! Builds a chart from syntax trees, and notes where in the author's files each element comes from.

use sandtable_model::expression::{Expr, Statement, quote_name};
use sandtable_model::{Behavior, Element, ElementKind, Mode, Place, Variable, Variant};
use sandtable_runtime::code::Origin;

use super::{ElementSource, GeneratedFile};

/// A behavior with one variant. The first element that is added is its initial node.
pub(crate) struct Chart {
    pub behavior: Behavior,
    pub variant: Variant,
    source: Place,
    elements: Vec<ElementSource>,
}

/// An element or a connector that has just been added.
pub(crate) struct Added<'a>(&'a mut Vec<String>);

impl Added<'_> {
    pub fn bind(self, bindings: impl IntoIterator<Item = Statement>) {
        self.0.extend(printed(bindings));
    }
}

fn printed(statements: impl IntoIterator<Item = Statement>) -> impl Iterator<Item = String> {
    statements.into_iter().map(|statement| format!("{statement:#}"))
}

impl Chart {
    pub fn new(name: &str, source: &Place) -> Self {
        let behavior = Behavior { name: name.to_owned(), ..Behavior::default() };
        Self { behavior, variant: Variant::default(), source: source.clone(), elements: Vec::new() }
    }

    /// A chart that runs whole within a tick, so that no caller sees its globals half written.
    pub fn instant(name: &str, source: &Place) -> Self {
        let mut chart = Self::new(name, source);
        (chart.behavior.mode, chart.behavior.non_interruptible) = (Mode::OneTick, true);
        chart
    }

    pub fn local(&mut self, name: &str, type_name: &str) {
        self.variant.locals.push(Variable::new(name, type_name));
    }

    pub fn node(&mut self, id: &str, step: impl Into<Statement>, label: &str) -> Added<'_> {
        self.add(id, ElementKind::Node(printed([step.into()]).collect()), label)
    }

    pub fn empty_node(&mut self, id: &str, label: &str) {
        self.add(id, ElementKind::Node(String::new()), label);
    }

    pub fn compound(&mut self, id: &str, steps: impl IntoIterator<Item = Statement>, label: &str) {
        self.add(id, ElementKind::Compound(printed(steps).collect()), label);
    }

    pub fn final_node(&mut self, id: &str) {
        self.add(id, ElementKind::DONE, "Done");
    }

    pub fn condition(&mut self, id: &str, test: impl Into<Expr>, label: &str) -> Added<'_> {
        self.add(id, ElementKind::Condition(test.into().to_string()), label)
    }

    /// Adds a node whose text is the author's.
    pub fn quote_node(&mut self, id: &str, text: &str, place: Place) -> Added<'_> {
        self.quote(id, ElementKind::Node(text.to_owned()), place, 0)
    }

    /// Adds a node that binds a variable to an expression of the author's.
    pub fn quote_binding(&mut self, id: &str, variable: &str, text: &str, place: Place) {
        let prefix = format!("{} = ", quote_name(variable));
        self.quote(id, ElementKind::Node(format!("{prefix}{text}")), place, prefix.len());
    }

    /// Adds a condition of the author's, which holds if it is empty.
    pub fn quote_condition(&mut self, id: &str, text: &str, place: Place) -> Added<'_> {
        let text = if text.trim().is_empty() { "true" } else { text };
        self.quote(id, ElementKind::Condition(text.to_owned()), place, 0)
    }

    /// Marks the latest element as one that the author knows, so that the debugger's steps stop at it.
    pub fn mark_authored(&mut self) {
        if let Some(latest) = self.elements.last_mut() {
            latest.origin = Origin::Authored;
        }
    }

    pub fn connect(&mut self, from: &str, to: &str) -> Added<'_> {
        Added(&mut self.variant.connect(from, to).bindings)
    }

    /// Connects each element of a path to the next.
    pub fn path(&mut self, ids: &[&str]) {
        ids.windows(2).for_each(|pair| _ = self.connect(pair[0], pair[1]));
    }

    pub fn finish(self, path: String) -> GeneratedFile {
        let behavior = Behavior { variants: vec![self.variant], ..self.behavior };
        GeneratedFile {
            elements: self.elements,
            ..GeneratedFile::new(path, behavior, &self.source)
        }
    }

    fn add(&mut self, id: &str, kind: ElementKind, label: &str) -> Added<'_> {
        self.push(id, kind, self.source.clone(), None, Some(label.to_owned()))
    }

    fn quote(&mut self, id: &str, kind: ElementKind, place: Place, prefix: usize) -> Added<'_> {
        self.push(id, kind, place, Some(prefix), None)
    }

    fn push(
        &mut self,
        id: &str,
        kind: ElementKind,
        place: Place,
        prefix: Option<usize>,
        label: Option<String>,
    ) -> Added<'_> {
        self.variant.initial.get_or_insert_with(|| id.into());
        let origin = Origin::Generated;
        self.elements.push(ElementSource { id: id.to_owned(), origin, place, prefix, label });
        Added(&mut self.variant.elements.push_mut(Element::new(id, kind)).bindings)
    }
}

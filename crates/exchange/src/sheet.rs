//! The charts of a project, each laid out and with a file name of its own.

use std::collections::BTreeSet;

use sandtable_chart::{Chart, Lettering, Shape, ShapeKind};
use sandtable_compiler::{Symbols, words};
use sandtable_model::paths::folder_of;
use sandtable_model::sentence::Span;
use sandtable_model::{Behavior, Project, Variant, file_name};

pub(crate) struct Sheet<'a> {
    pub behavior: &'a Behavior,
    pub variant: &'a Variant,
    pub chart: Chart,
    /// The path of its file in an export, in the folders of the library and with no extension.
    pub path: String,
}

pub(crate) fn all<'a>(project: &'a Project, symbols: &Symbols) -> Vec<Sheet<'a>> {
    let (mut sheets, mut taken) = (Vec::new(), BTreeSet::new());
    for (path, behavior) in project.all::<Behavior>() {
        let folders: String = folders_of(path).map(|it| file_name(it) + "/").collect();
        for variant in &behavior.variants {
            let mut base = folders.clone() + &file_name(&behavior.name);
            if !variant.when.is_empty() {
                base += &format!(".{}", file_name(&variant.label().replace(", ", "-")));
            }
            let (mut path, mut count) = (base.clone(), 1);
            // Some file systems ignore case.
            while !taken.insert(path.to_lowercase()) {
                count += 1;
                path = format!("{base}-{count}");
            }
            sheets.push(Sheet { path, ..Sheet::new(behavior, variant, symbols) });
        }
    }
    sheets
}

/// The folders between `behaviors/` and the file.
pub(crate) fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    folder_of(path).split('/').skip(1)
}

impl<'a> Sheet<'a> {
    pub fn new(behavior: &'a Behavior, variant: &'a Variant, symbols: &Symbols) -> Self {
        let spans = &|text: &str, is_test| {
            words::sentence(symbols, text, is_test).unwrap_or_else(|| vec![Span::plain(text)])
        };
        let chart = Chart::lettered(
            variant,
            &|name| symbols.is_behavior(name),
            Lettering { spans, is_words: true },
        );
        Self { behavior, variant, chart, path: String::new() }
    }

    pub fn title(&self) -> String {
        match self.variant.when.is_empty() {
            true => self.behavior.name.clone(),
            false => format!("{} [{}]", self.behavior.name, self.variant.label()),
        }
    }

    /// An element's formulas, which its shape says in words, and its comment.
    pub fn tooltip(&self, shape: &Shape) -> String {
        let Some(element) = self.variant.element(&shape.id) else { return String::new() };
        let texts = match element.texts().next() {
            Some(_) => element.texts().cloned().collect(),
            None => vec![element.label()],
        };
        joined(&texts, &element.comment)
    }

    pub fn tooltip_of_connector(&self, id: &str) -> String {
        self.variant
            .connector(id)
            .map(|it| joined(&it.texts().cloned().collect::<Vec<_>>(), &it.comment))
            .unwrap_or_default()
    }
}

fn joined(texts: &[String], comment: &str) -> String {
    format!("{}\n\n{comment}", texts.join("\n")).trim().to_owned()
}

pub(crate) const CONNECTOR_COLOUR: &str = "#6f7989";

/// Fill and outline, for paper. An initial node is green, as Graphviz draws no flag.
pub(crate) fn colours(shape: &Shape) -> [&'static str; 2] {
    match (shape.kind, shape.marks.initial) {
        (ShapeKind::Final, _) => ["#fde9e8", "#c4302b"],
        (ShapeKind::Call, true) => ["#e3f6ea", "#1668c9"],
        (_, true) => ["#e3f6ea", "#177a45"],
        (ShapeKind::Action | ShapeKind::Compound | ShapeKind::Each, _) => ["#f4f6f9", "#8892a2"],
        (ShapeKind::Call, _) => ["#e5f0fd", "#1668c9"],
        (ShapeKind::Choice, _) => ["#fdf1d8", "#b57608"],
        (ShapeKind::Condition, _) if shape.marks.event => ["#e0f5f7", "#0f7d89"],
        (ShapeKind::Condition, _) => ["#f1ebfd", "#7350c8"],
        (ShapeKind::Note, _) => ["#fdf6d3", "#d2bf62"],
    }
}

//! Documents that the compiler writes, and the way back from them to the author's files.

mod chart;

use std::collections::BTreeMap;

pub(crate) use chart::Chart;
use sandtable_model::{Behavior, Document, DocumentKind, Place, Problem, Project};
use sandtable_runtime::Site;
use sandtable_runtime::code::Origin;

/// A document that is compiled with the author's, as if it were a file of the project.
pub(crate) struct GeneratedFile {
    /// The file's path. It begins with `~`, which no project's path does, and which sorts last, so that the author's names come first.
    path: String,
    document: Document,
    source: Place,
    /// The source of each element, if the document is a chart.
    elements: Vec<ElementSource>,
}

impl GeneratedFile {
    pub fn new(path: String, document: impl Into<Document>, source: &Place) -> Self {
        let path = format!("~{path}");
        Self { path, document: document.into(), source: source.clone(), elements: Vec::new() }
    }
}

/// Where an element of a generated chart comes from.
#[derive(Clone, Debug)]
struct ElementSource {
    id: String,
    origin: Origin,
    place: Place,
    /// How many bytes come before the author's own text, if the element has any.
    prefix: Option<usize>,
    /// The words that are shown in place of a generated expression.
    label: Option<String>,
}

/// Where in the author's files each generated thing comes from.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceMap {
    /// By path: the source of the whole file, and of each element.
    files: BTreeMap<String, (Place, Vec<ElementSource>)>,
    /// The path of each generated behavior, by its name.
    behaviors: BTreeMap<String, String>,
}

impl SourceMap {
    /// Puts a file into a project, and notes where it comes from.
    pub fn add(&mut self, file: GeneratedFile, project: &mut Project) {
        let GeneratedFile { path, document, source, elements } = file;
        self.behaviors.extend(Behavior::of(&document).map(|it| (it.name.clone(), path.clone())));
        project.set(&path, document);
        self.files.insert(path, (source, elements));
    }

    pub fn origin_of(&self, site: Site) -> Origin {
        let Some(path) = self.behaviors.get(site.behavior) else { return Origin::Authored };
        let element = self.files[path].1.iter().find(|element| element.id == site.id);
        element.map_or(Origin::Generated, |element| element.origin)
    }

    /// The author's place for one in a generated file. Any other place stays as it is.
    pub fn source_of(&self, place: &Place) -> Place {
        let Some((whole, elements)) = self.files.get(&place.file) else { return place.clone() };
        let Some(element) = place.index_in("elements").and_then(|index| elements.get(index)) else {
            return whole.clone();
        };
        match (element.prefix, &place.span) {
            (Some(prefix), Some(span)) if span.start >= prefix => {
                element.place.within(span.start - prefix..span.end - prefix)
            }
            _ => element.place.clone(),
        }
    }

    /// The words that stand in for the expression of a generated element.
    pub fn label_of(&self, path: &str, element: usize) -> Option<&String> {
        self.files.get(path)?.1.get(element)?.label.as_ref()
    }

    /// Moves problems to the author's files, and drops warnings about the shape of a chart that nobody drew.
    pub fn carry_back(&self, problems: &mut Vec<Problem>) {
        problems.retain(|it| {
            // A case's parameters only repeat the types of its cues.
            !self.files.contains_key(&it.place.file)
                || (it.is_error() || it.rule == "duplicate-name" || it.place.span.is_some())
                    && it.place.index_in("parameters").is_none()
        });
        problems.iter_mut().for_each(|it| it.place = self.source_of(&it.place));
    }
}

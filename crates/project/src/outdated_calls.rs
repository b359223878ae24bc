//! Finds the calls that were written before their parameters moved, where the move recorded nothing, as in a text editor.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_compiler::Compiled;
use sandtable_model::{
    Behavior, Document, DocumentKind, Parameter, Place, Problem, Project, Severity,
};

use crate::fields::visit_fields;

/// The parameters of each function, by the function's first name.
type Signatures = BTreeMap<String, Vec<Parameter>>;

/// The `moved_from` that each parameter lacks, by its function's first name and its index.
type Moves = BTreeMap<(String, usize), usize>;

/// What is needed of a version of the project from its history. It may have only some of the files.
pub struct EarlierVersion {
    signatures: Signatures,
    elements: BTreeMap<String, String>,
    /// Whether calls that were written for it may still be arriving by ways that leave no trace, such as a stash.
    is_recent: bool,
}

impl EarlierVersion {
    pub fn new(project: &Project, is_recent: bool) -> Self {
        Self { signatures: signatures(project), elements: elements(project), is_recent }
    }
}

fn documents(project: &Project) -> impl Iterator<Item = (&str, &Document)> {
    project.files().filter_map(|(path, file)| Some((path, file.document()?)))
}

/// Copies of the documents that declare functions.
fn declaring(project: &Project) -> impl Iterator<Item = (&str, Document)> {
    let declares = |document: &Document| match document {
        Document::Behavior(behavior) => !behavior.parameters.is_empty(),
        document => matches!(document, Document::Catalog(_)),
    };
    documents(project).filter(move |it| declares(it.1)).map(|(path, it)| (path, it.clone()))
}

fn first_name(behavior: &Behavior) -> &String {
    behavior.formerly.first().unwrap_or(&behavior.name)
}

fn signatures_in(document: &mut Document) -> Vec<(String, &mut Vec<Parameter>)> {
    match document {
        Document::Behavior(behavior) => {
            vec![(first_name(behavior).clone(), &mut behavior.parameters)]
        }
        Document::Catalog(catalog) => {
            catalog.functions_mut().map(|(name, all)| (name.clone(), all)).collect()
        }
        _ => Vec::new(),
    }
}

fn signatures(project: &Project) -> Signatures {
    let mut all = Signatures::new();
    for (_, mut document) in declaring(project) {
        all.extend(signatures_in(&mut document).into_iter().map(|(name, it)| (name, it.clone())));
    }
    all
}

/// Each text of a document with its place, after a name for its element that outlasts additions, renames and moves of the file.
fn texts(path: &str, document: &Document) -> Vec<(String, String, Place)> {
    let element = |place: &Place| {
        let behavior = Behavior::of(document)?;
        let variant = behavior.variants.get(place.index_in("variants")?)?;
        let id = match place.index_in("elements") {
            Some(index) => variant.elements.get(index)?.id.as_str(),
            None => variant.connectors.get(place.index_in("connectors")?)?.id.as_str(),
        };
        Some(format!("{} {} {id}", first_name(behavior), variant.label()))
    };
    let mut all = Vec::new();
    visit_fields(path, &mut document.clone(), &mut |field| {
        all.push((
            element(&field.place).unwrap_or_else(|| path.to_owned()),
            field.text.clone(),
            field.place,
        ))
    });
    all
}

fn moves(earlier: &Signatures, present: &Signatures) -> Moves {
    let mut moves = Moves::new();
    for (name, parameters) in present {
        let Some(old) = earlier.get(name) else { continue };
        let place_of = |new: &Parameter| {
            old.iter().position(|it| it.name == new.name || new.formerly.contains(&it.name))
        };
        let places: Vec<Option<usize>> = parameters.iter().map(place_of).collect();
        for (now, (parameter, was)) in parameters.iter().zip(&places).enumerate() {
            // A new one may stand where a parameter that has moved was.
            let from = match was {
                Some(was) => (*was != now).then_some(was + 1),
                None => places.contains(&Some(now)).then_some(0),
            };
            let from = from.filter(|_| parameter.moved_from.is_none());
            moves.extend(from.map(|from| ((name.clone(), now), from)));
        }
    }
    moves
}

/// Whether a parameter has another place in the second of two versions, with no `moved_from` to say so.
pub fn has_unrecorded_moves(earlier: &Project, later: &Project) -> bool {
    !moves(&signatures(earlier), &signatures(later)).is_empty()
}

fn with_moves(project: &Project, moves: &Moves) -> Project {
    let mut marked = project.clone();
    for (path, mut document) in declaring(project) {
        let mut has_moved = false;
        for (name, parameters) in signatures_in(&mut document) {
            for (index, parameter) in parameters.iter_mut().enumerate() {
                if let Some(from) = moves.get(&(name.clone(), index)) {
                    (parameter.moved_from, has_moved) = (Some(*from), true);
                }
            }
        }
        if has_moved {
            marked.set(path, document);
        }
    }
    marked
}

fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The name of the element at a problem's place, and the text of the arguments there.
fn arguments_at(project: &Project, place: &Place) -> Option<(String, String)> {
    let all = texts(&place.file, project.file(&place.file)?.document()?);
    let (element, text, _) = all.into_iter().find(|it| it.2.pointer == place.pointer)?;
    let call = text.get(place.span.clone()?)?;
    Some((element, without_blanks(&call[call.find(['(', '['])?..])))
}

/// All the text of each element.
fn elements(project: &Project) -> BTreeMap<String, String> {
    let mut all: BTreeMap<String, String> = BTreeMap::new();
    for (element, text, _) in documents(project).flat_map(|(path, it)| texts(path, it)) {
        *all.entry(element).or_default() += &without_blanks(&text);
    }
    all
}

/// The problem of each call that was written for other parameters. The first of the versions that has a call tells which it was written for.
/// A call that none has gets a warning, if a recent one had another order.
pub(crate) fn outdated_calls(
    project: &Project,
    versions: &[EarlierVersion],
    compile: impl Fn(&Project) -> Compiled,
) -> Vec<Problem> {
    if versions.is_empty() {
        return Vec::new();
    }
    let present = EarlierVersion::new(project, false);
    let moves_since: Vec<Moves> =
        versions.iter().map(|it| moves(&it.signatures, &present.signatures)).collect();
    let first_with = |(element, arguments): (String, String)| {
        versions.iter().position(|version| match version.elements.get(&element) {
            Some(text) => text.contains(&arguments),
            // The element may have had another name.
            None if versions.iter().all(|it| !it.elements.contains_key(&element)) => {
                version.elements.iter().any(|(name, text)| {
                    text.contains(&arguments) && !present.elements.contains_key(name)
                })
            }
            None => false,
        })
    };
    let mut found: Vec<Problem> = Vec::new();
    for moves in moves_since.iter().filter(|it| !it.is_empty()).collect::<BTreeSet<_>>() {
        let is_recent =
            versions.iter().zip(&moves_since).any(|(version, it)| version.is_recent && it == moves);
        for problem in compile(&with_moves(project, moves))
            .problems
            .into_iter()
            .filter(|it| it.rule == "argument-order")
        {
            match arguments_at(project, &problem.place).map(first_with) {
                Some(Some(nth)) if moves_since[nth] == *moves => found.push(problem),
                Some(None) if is_recent && found.iter().all(|it| it.place != problem.place) => {
                    found.push(Problem { severity: Severity::Warning, ..problem })
                }
                _ => {}
            }
        }
    }
    found
}

/// Adds the problems of those calls to what a project has compiled to.
pub fn add_outdated_calls(
    compiled: &mut Compiled,
    project: &Project,
    versions: &[EarlierVersion],
    compile: impl Fn(&Project) -> Compiled,
) {
    let mut found = outdated_calls(project, versions, compile);
    found.retain(|it| compiled.problems.iter().all(|known| known.place != it.place));
    compiled.problems.extend(found);
}

//! Finds the calls that one branch wrote while another moved their parameters and recorded nothing, as a text editor does.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_compiler::Compiled;
use sandtable_model::{Behavior, Document, DocumentKind, Parameter, Place, Problem, Project};

use crate::fields::visit_fields;

/// The parameters of each function that a document declares.
fn signatures(document: &mut Document) -> Vec<(&String, &mut Vec<Parameter>)> {
    match document {
        Document::Behavior(behavior) => vec![(&behavior.name, &mut behavior.parameters)],
        Document::Catalog(catalog) => catalog.functions_mut().collect(),
        _ => Vec::new(),
    }
}

fn documents(project: &Project) -> impl Iterator<Item = (&str, Document)> {
    project.files().filter_map(|(path, file)| Some((path, file.document()?.clone())))
}

/// Each text of a document with its place, and with what tells it from the same text elsewhere, whatever is added round it.
fn texts<'a>(path: &'a str, document: &Document) -> Vec<((&'a str, String, String), Place)> {
    let owner = |place: &Place| {
        let variant = Behavior::of(document)?.variants.get(place.index_in("variants")?)?;
        let id = match place.index_in("elements") {
            Some(index) => variant.elements.get(index)?.id.as_str(),
            None => variant.connectors.get(place.index_in("connectors")?)?.id.as_str(),
        };
        Some(format!("{} {id}", variant.label()))
    };
    let mut all = Vec::new();
    visit_fields(path, &mut document.clone(), &mut |field| {
        all.push(((path, owner(&field.place).unwrap_or_default(), field.text.clone()), field.place))
    });
    all
}

/// A project with `moved_from` on each parameter that a branch has in another place, if there is any.
fn with_moves_from(branch: &Project, project: &Project) -> Option<Project> {
    let (mut earlier, mut marked) = (BTreeMap::new(), None);
    for (_, mut document) in documents(branch) {
        earlier
            .extend(signatures(&mut document).into_iter().map(|it| (it.0.clone(), it.1.clone())));
    }
    for (path, mut document) in documents(project).filter(|_| !earlier.is_empty()) {
        let mut has_moved = false;
        for (name, parameters) in signatures(&mut document) {
            let Some(old) = earlier.get(name) else { continue };
            for (parameter, now) in parameters.iter_mut().zip(1..) {
                let is_it = |it: &Parameter| {
                    it.name == parameter.name || parameter.formerly.contains(&it.name)
                };
                let was = old.iter().position(is_it).map(|index| index + 1);
                if parameter.moved_from.is_none() && was.is_some_and(|was| was != now) {
                    (parameter.moved_from, has_moved) = (was, true);
                }
            }
        }
        if has_moved {
            marked.get_or_insert_with(|| project.clone()).set(path, document);
        }
    }
    marked
}

/// The problems of those calls, given the two branches of each merge. A branch needs only the files in which it differs from the other.
pub fn outdated_calls(
    project: &Project,
    merges: &[[Project; 2]],
    compile: fn(&Project) -> Compiled,
) -> Vec<Problem> {
    let mut found: Vec<Problem> = Vec::new();
    for (branch, other) in
        merges.iter().flat_map(|[first, second]| [(first, second), (second, first)])
    {
        let Some(marked) = with_moves_from(branch, project) else { continue };
        let [own, others] = [branch, other].map(|side| {
            documents(side)
                .flat_map(|(path, it)| texts(path, &it))
                .map(|it| it.0)
                .collect::<BTreeSet<_>>()
        });
        let kept = documents(project)
            .filter(|it| branch.file(it.0).is_some())
            .flat_map(|(path, it)| texts(path, &it));
        let places: Vec<Place> = kept
            .filter(|it| own.contains(&it.0) && !others.contains(&it.0))
            .map(|it| it.1)
            .collect();
        let known = [compile(project).problems, found.clone()].concat();
        found.extend(compile(&marked).problems.into_iter().filter(|it| {
            it.rule == "argument-order"
                && places.iter().any(|place| it.place.is_within(place))
                && known.iter().all(|known| known.place != it.place)
        }));
    }
    found
}

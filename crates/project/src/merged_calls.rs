//! Finds the calls that one branch wrote while another moved their parameters and recorded nothing, as a text editor does.

use std::collections::BTreeMap;

use sandtable_compiler::Compiled;
use sandtable_model::{Behavior, Document, DocumentKind, Parameter, Place, Problem, Project};

use crate::fields::visit_fields;

/// The two branches of a merge. Each needs only the files in which it differs from the other.
pub type Merge = [Project; 2];

/// The parameters of each function that a document declares, by the function's first name.
fn signatures(document: &mut Document) -> Vec<(String, &mut Vec<Parameter>)> {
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

fn first_name(behavior: &Behavior) -> &String {
    behavior.formerly.first().unwrap_or(&behavior.name)
}

fn documents(project: &Project) -> impl Iterator<Item = (&str, Document)> {
    project.files().filter_map(|(path, file)| Some((path, file.document()?.clone())))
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

/// A project with `moved_from` on each parameter that a branch has in another place, if there is any.
fn with_moves_from(branch: &Project, project: &Project) -> Option<Project> {
    let (mut earlier, mut marked) = (BTreeMap::new(), None);
    for (_, mut document) in documents(branch) {
        earlier
            .extend(signatures(&mut document).into_iter().map(|(name, all)| (name, all.clone())));
    }
    for (path, mut document) in documents(project).take_while(|_| !earlier.is_empty()) {
        let mut has_moved = false;
        for (name, parameters) in signatures(&mut document) {
            let Some(old) = earlier.get(&name) else { continue };
            let place_of = |new: &Parameter| {
                old.iter().position(|it| it.name == new.name || new.formerly.contains(&it.name))
            };
            let places: Vec<Option<usize>> = parameters.iter().map(place_of).collect();
            for (now, (parameter, was)) in parameters.iter_mut().zip(&places).enumerate() {
                // One that the branch lacks may stand where a parameter that has moved was.
                let from = match was {
                    Some(was) => (*was != now).then_some(was + 1),
                    None => places.contains(&Some(now)).then_some(0),
                };
                if parameter.moved_from.is_none() && from.is_some() {
                    (parameter.moved_from, has_moved) = (from, true);
                }
            }
        }
        if has_moved {
            marked.get_or_insert_with(|| project.clone()).set(path, document);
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
    for (element, text, _) in documents(project).flat_map(|(path, it)| texts(path, &it)) {
        *all.entry(element).or_default() += &without_blanks(&text);
    }
    all
}

pub(crate) fn outdated_calls(
    project: &Project,
    [first, second]: &Merge,
    compile: impl Fn(&Project) -> Compiled,
) -> Vec<Problem> {
    let mut found: Vec<Problem> = Vec::new();
    for (branch, other) in [(first, second), (second, first)] {
        let Some(marked) = with_moves_from(branch, project) else { continue };
        let [own, others, present] = [branch, other, project].map(elements);
        let is_the_branchs = |(element, arguments): (String, String)| {
            // An element that neither branch has may be one that has since had another name.
            let is_new = !own.contains_key(&element) && !others.contains_key(&element);
            own.iter().any(|(name, text)| {
                (*name == element || (is_new && !present.contains_key(name)))
                    && text.contains(&arguments)
                    && others.get(name).is_none_or(|it| !it.contains(&arguments))
            })
        };
        found.extend(compile(&marked).problems.into_iter().filter(|it| {
            it.rule == "argument-order"
                && arguments_at(project, &it.place).is_some_and(is_the_branchs)
        }));
    }
    found
}

/// Adds the problems of those calls to what a project has compiled to.
pub fn add_outdated_calls(
    compiled: &mut Compiled,
    project: &Project,
    merge: &Merge,
    compile: impl Fn(&Project) -> Compiled,
) {
    let mut found = outdated_calls(project, merge, compile);
    found.retain(|it| compiled.problems.iter().all(|known| known.place != it.place));
    compiled.problems.extend(found);
}

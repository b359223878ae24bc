//! Labels the arguments of parameters that have moved, as the checker asks, in each call that an edit makes.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_compiler::Symbols;
use sandtable_model::expression::{leading_label, quote_name};
use sandtable_model::{Behavior, Catalog, File, Parameter, Project};

use super::Draft;
use super::parameters::function_of;
use crate::Symbol;
use crate::differences::differing_paths;
use crate::fields::{Purpose, visit_fields};
use crate::syntax::brackets;

type Signatures = BTreeMap<String, Vec<Parameter>>;

/// The functions of which a parameter has moved.
fn with_moved_parameters(project: &Project) -> Signatures {
    let behaviors = project.all::<Behavior>().map(|(_, it)| (&it.name, &it.parameters));
    let declared = project.all::<Catalog>().flat_map(|(_, it)| {
        let actions = it.actions.iter().map(|it| (&it.name, &it.parameters));
        let predicates = it.predicates.iter().map(|it| (&it.name, &it.parameters));
        actions.chain(predicates).chain(it.events.iter().map(|it| (&it.name, &it.parameters)))
    });
    let moved =
        behaviors.chain(declared).filter(|(_, all)| all.iter().any(|it| it.moved_from.is_some()));
    moved.map(|(name, parameters)| (name.clone(), parameters.clone())).collect()
}

impl Draft<'_> {
    /// `renamed` is what the edit has renamed, and to what. The labels of a parameter follow it.
    pub(super) fn label_arguments(&mut self, renamed: Option<(Symbol, String)>) {
        let (before, signatures) = (self.session.project(), with_moved_parameters(&self.project));
        let renamed = renamed.filter(|(symbol, _)| matches!(symbol, Symbol::Parameter { .. }));
        if signatures.is_empty() && renamed.is_none() {
            return;
        }
        let paths: Vec<String> =
            match renamed.is_none() && signatures == with_moved_parameters(before) {
                true => differing_paths(before, &self.project).map(str::to_owned).collect(),
                false => self.project.files().map(|(path, _)| path.to_owned()).collect(),
            };
        // A call that is in doubt stays so, until its fix or its author says which order it has.
        let problems =
            self.session.compiled().problems.iter().filter(|it| it.rule == "argument-order");
        let doubtful: BTreeSet<_> =
            problems.map(|it| (&it.place.file, &it.place.pointer)).collect();
        let mut doubtful_texts = BTreeSet::new();
        for path in doubtful.iter().map(|it| it.0).collect::<BTreeSet<_>>() {
            let Some(mut document) = before.file(path).and_then(File::document).cloned() else {
                continue;
            };
            visit_fields(path, &mut document, &mut |field| {
                if doubtful.contains(&(path, &field.place.pointer)) {
                    doubtful_texts.insert(field.text.clone());
                }
            });
        }
        let symbols = self.symbols();
        for path in &paths {
            let Some(old) = self.project.file(path).and_then(File::document) else { continue };
            let mut document = old.clone();
            visit_fields(path, &mut document, &mut |field| {
                let is_a_formula = matches!(
                    field.purpose,
                    Purpose::Chart
                        | Purpose::Value(_)
                        | Purpose::About(_)
                        | Purpose::ValueOf(_)
                        | Purpose::Start
                );
                let is_doubtful = doubtful.contains(&(path, &field.place.pointer))
                    || doubtful_texts.contains(field.text);
                if is_a_formula {
                    label(
                        field.text,
                        symbols,
                        Some(&signatures).filter(|_| !is_doubtful),
                        renamed.as_ref(),
                    );
                }
            });
            if document != *old {
                self.project.set(path, document);
            }
        }
    }
}

fn label(
    text: &mut String,
    symbols: &Symbols,
    signatures: Option<&Signatures>,
    renamed: Option<&(Symbol, String)>,
) {
    let mut changes = Vec::new();
    let all = brackets(text);
    for list in &all {
        let Some(function) = &function_of(list, &all, text, symbols) else { continue };
        let parameters = signatures.and_then(|it| it.get(function)).map_or(&[][..], Vec::as_slice);
        for (index, item) in list.items(text).into_iter().enumerate() {
            match (leading_label(&text[item.clone()]), parameters.get(index), renamed) {
                (Some((label, bytes)), _, Some((Symbol::Parameter { of, name }, to)))
                    if (of, name) == (function, &label) =>
                {
                    changes.push((item.start + bytes.start..item.start + bytes.end, quote_name(to)))
                }
                (None, Some(parameter), _) if parameter.moved_from.is_some() => changes
                    .push((item.start..item.start, format!("{}: ", quote_name(&parameter.name)))),
                _ => {}
            }
        }
    }
    changes.sort_by_key(|(bytes, _)| bytes.start);
    changes.into_iter().rev().for_each(|(bytes, with)| text.replace_range(bytes, &with));
}

//! Records a renamed declaration's former name, so that a game's snapshots and other branches' calls still find it.

use sandtable_model::{Behavior, Catalog, Category, Descriptor, Document, Enumeration, Project};

use super::Draft;
use crate::Symbol;

impl Draft<'_> {
    /// The declaration is in this file, and already has its new name.
    pub(super) fn record_former_name(
        &mut self,
        symbol: &Symbol,
        to: &str,
        path: &str,
        is_used: bool,
    ) {
        let from = symbol.name();
        let document = |project: &Project| project.file(path)?.document().cloned();
        // What has only just been added has a name of ours, which is not worth keeping.
        let is_saved = || {
            document(&self.session.store.saved)
                .is_some_and(|mut saved| former_names(&mut saved, symbol, from).is_some())
        };
        let Some(mut document) = document(&self.project).filter(|_| is_used || is_saved()) else {
            return;
        };
        let Some(formerly) = former_names(&mut document, symbol, to) else { return };
        formerly.push(from.to_owned());
        self.project.set(path, document);
        self.upgrade_format();
    }
}

type FormerNames<'a> = Option<&'a mut Vec<String>>;

/// The former names in a symbol's declaration, which the document has under the name `to`.
fn former_names<'a>(document: &'a mut Document, symbol: &Symbol, to: &str) -> FormerNames<'a> {
    match document {
        Document::Behavior(behavior) => in_behavior(behavior, symbol, to),
        Document::Globals(globals) => {
            let mut all = globals.constants.iter_mut().chain(&mut globals.variables);
            all.find(|global| global.name == to).map(|global| &mut global.formerly)
        }
        Document::Catalog(catalog) => in_catalog(catalog, symbol, to),
        Document::Descriptors(descriptors) => {
            descriptors.categories.iter_mut().find_map(|category| in_category(category, symbol, to))
        }
        _ => None,
    }
}

fn in_behavior<'a>(behavior: &'a mut Behavior, symbol: &Symbol, to: &str) -> FormerNames<'a> {
    Some(match symbol {
        Symbol::Parameter { .. } => {
            &mut behavior.parameters.iter_mut().find(|it| it.name == to)?.formerly
        }
        Symbol::Local { of, .. } => {
            let locals = &mut behavior.variants.get_mut(of.variant)?.locals;
            &mut locals.iter_mut().find(|it| it.name == to)?.formerly
        }
        Symbol::Outcome { .. } => return None,
        _ => &mut behavior.formerly,
    })
}

fn in_catalog<'a>(catalog: &'a mut Catalog, symbol: &Symbol, to: &str) -> FormerNames<'a> {
    Some(match symbol {
        Symbol::Callable(_) => match catalog.events.iter_mut().find(|it| it.name == to) {
            Some(event) => &mut event.formerly,
            None => match catalog.actions.iter_mut().find(|it| it.name == to) {
                Some(action) => &mut action.formerly,
                None => &mut catalog.predicates.iter_mut().find(|it| it.name == to)?.formerly,
            },
        },
        Symbol::Parameter { of, .. } => {
            let parameters = &mut catalog.events.iter_mut().find(|it| it.name == *of)?.parameters;
            &mut parameters.iter_mut().find(|it| it.name == to)?.formerly
        }
        Symbol::Global(_) => {
            let attributes = catalog.attributes.iter_mut().map(|it| (&it.name, &mut it.formerly));
            let of_groups = catalog.groups.iter_mut().flat_map(|group| {
                let shared = group.shared.iter_mut().map(|it| (&it.name, &mut it.formerly));
                shared.chain([(&group.name, &mut group.formerly)])
            });
            attributes.chain(of_groups).find(|(name, _)| *name == to)?.1
        }
        Symbol::Type(_) => match catalog.enums.iter_mut().find(|it| it.name == to) {
            Some(declared) => &mut declared.formerly,
            None => &mut catalog.handles.iter_mut().find(|it| it.name == to)?.formerly,
        },
        Symbol::Choice { of, name } => {
            let has_it = |declared: &&mut Enumeration| {
                declared.name == *of && declared.values.iter().any(|value| value == to)
            };
            let by_value = &mut catalog.enums.iter_mut().find(has_it)?.values_formerly;
            let earlier = by_value.remove(name).unwrap_or_default();
            by_value.entry(to.to_owned()).insert_entry(earlier).into_mut()
        }
        Symbol::Local { .. } | Symbol::Outcome { .. } => return None,
    })
}

fn in_category<'a>(category: &'a mut Category, symbol: &Symbol, to: &str) -> FormerNames<'a> {
    match symbol {
        Symbol::Type(_) if category.name == to => Some(&mut category.formerly),
        Symbol::Global(_) if category.variable_name() == to => {
            Some(&mut category.variable_formerly)
        }
        Symbol::Choice { of, .. } if category.name == *of => {
            in_descriptors(&mut category.descriptors, to)
        }
        _ => None,
    }
}

fn in_descriptors<'a>(descriptors: &'a mut [Descriptor], to: &str) -> FormerNames<'a> {
    descriptors.iter_mut().find_map(|descriptor| match descriptor.name == to {
        true => Some(&mut descriptor.formerly),
        false => in_descriptors(&mut descriptor.descriptors, to),
    })
}

//! Changes a signature, and the arguments of every call with it.

use std::ops::Range;

use sandtable_compiler::Symbols;
use sandtable_model::expression::{ExprKind, parse, quote_name};
use sandtable_model::{Catalog, Parameter};

use super::{Done, Draft, Outcome};
use crate::Refusal;
use crate::assist::{argument_list, stand_in_argument};
use crate::fields::Purpose;
use crate::names::Names;
use crate::refusal::usable_name;
use crate::syntax::{Brackets, brackets};

impl<'a> Draft<'a> {
    /// Adds a last parameter. Calls that now lack an argument are listed among the problems.
    pub(super) fn add_parameter(&mut self, of: &str, mut parameter: Parameter) -> Outcome {
        let name = usable_name(&parameter.name)?.to_owned();
        for variant in self.project.behavior(of).iter().flat_map(|(_, it)| &it.variants) {
            if variant.has_local(&name) {
                return Err(Refusal::taken(&name, "a local"));
            }
            self.require_nothing_hidden(&name, of, variant)?;
        }
        self.change_parameters(of, |parameters| {
            if parameters.iter().any(|other| other.name == name) {
                return Err(Refusal::taken(&name, "a parameter"));
            }
            parameter.name.clone_from(&name);
            parameters.push(parameter);
            Ok(format!("add the parameter {name}"))
        })
    }

    pub(super) fn set_parameter(&mut self, of: &str, index: usize, new: Parameter) -> Outcome {
        self.change_parameters(of, |parameters| {
            let old = parameters.get_mut(index).ok_or_else(|| no_parameter(of))?;
            *old = Parameter {
                name: old.name.clone(),
                formerly: old.formerly.clone(),
                moved_from: old.moved_from,
                ..new
            };
            Ok(format!("change the parameter {}", old.name))
        })
    }

    pub(super) fn remove_parameter(&mut self, of: &str, index: usize) -> Outcome {
        let name = self.parameter_name(of, index)?;
        // Its uses would silently pass to a global of the same name, where they should be flagged.
        for variant in self.project.behavior(of).iter().flat_map(|(_, it)| &it.variants) {
            self.require_nothing_hidden(name, of, variant).map_err(|_| {
                let cause =
                    format!("`{of}` still uses `{name}`, which would then be the project's.");
                Refusal::new(cause, "Rename the parameter, or take its uses out, first.")
            })?;
        }
        self.rearrange_arguments(of, |order| order.retain(|old| *old != index));
        self.change_parameters(of, |parameters| {
            parameters.remove(index);
            Ok(format!("remove the parameter {name}"))
        })
    }

    pub(super) fn move_parameter(&mut self, of: &str, index: usize, to: usize) -> Outcome {
        let name = self.parameter_name(of, index)?;
        self.rearrange_arguments(of, |order| move_item(order, index, to));
        self.change_parameters(of, |parameters| {
            move_item(parameters, index, to);
            Ok(format!("move the parameter {name}"))
        })
    }

    pub(super) fn sort_parameters(&mut self, of: &str, names: &[String]) -> Outcome {
        let old = &self.symbols().event_or_callable(of).ok_or_else(|| no_parameter(of))?.parameters;
        let rank = |name: &str| names.iter().position(|it| it == name).unwrap_or(names.len());
        self.rearrange_arguments(of, |order| order.sort_by_key(|index| rank(&old[*index].name)));
        self.change_parameters(of, |parameters| {
            parameters.sort_by_key(|it| rank(&it.name));
            Ok("reorder the parameters".to_owned())
        })
    }

    fn change_parameters(
        &mut self,
        of: &str,
        change: impl FnOnce(&mut Vec<Parameter>) -> Result<String, Refusal>,
    ) -> Outcome {
        // A function that has never been saved has no calls on another branch.
        let saved = &self.session.store.saved;
        let is_saved = saved.behavior(of).is_some()
            || saved.all::<Catalog>().any(|(_, it)| {
                it.functions().any(|(name, _)| name == of)
                    || it.events.iter().any(|it| it.name == of)
            });
        let change = |(parameters, had): (&mut Vec<Parameter>, &mut usize)| {
            let before: Vec<String> = parameters.iter().map(|it| it.name.clone()).collect();
            let name = change(parameters)?;
            for (parameter, now) in parameters.iter_mut().zip(1..).filter(|_| is_saved) {
                let was =
                    before.iter().position(|name| *name == parameter.name).map(|index| index + 1);
                let was = was.or((now <= *had).then_some(0));
                parameter.moved_from = parameter.moved_from.or(was).filter(|first| *first != now);
            }
            let most = if is_saved { before.len().max(*had) } else { 0 };
            *had = if most > parameters.len() { most } else { 0 };
            Ok::<_, Refusal>(name)
        };
        if let Ok((path, mut behavior)) = self.behavior(of) {
            let name = change((&mut behavior.parameters, &mut behavior.had_parameters))?;
            self.project.set(&path, behavior);
            return Ok(Done::named(name).coming_from(of, 0));
        }
        let catalogs: Vec<_> =
            self.project.all::<Catalog>().map(|(path, it)| (path.to_owned(), it.clone())).collect();
        for (path, mut catalog) in catalogs {
            if let Some(signature) = catalog.signature_mut(of) {
                let name = change(signature)?;
                self.project.set(&path, catalog);
                return Ok(Done::named(name));
            }
        }
        let cause = format!("`{of}` is not declared by this project.");
        Err(Refusal::new(cause, "Change a behavior, or an entry of the project's own catalog."))
    }

    /// `rearrange` is given the indexes of the old parameters, and leaves them in their new order.
    fn rearrange_arguments(&mut self, of: &str, rearrange: impl FnOnce(&mut Vec<usize>)) {
        let symbols = self.symbols();
        let Some(callable) = symbols.event_or_callable(of) else { return };
        let count = callable.parameters.len();
        let mut order: Vec<usize> = (0..count).collect();
        rearrange(&mut order);
        let rewrite = |text: &mut String, list: &Brackets| {
            let old: Vec<&str> = list.items(text).into_iter().map(|span| &text[span]).collect();
            let kept = order.iter().map(|index| old.get(*index).copied().unwrap_or_default());
            let new: Vec<&str> = kept.chain(old.iter().copied().skip(count)).collect();
            let stand_in = |at: usize| {
                let parameter = order.get(at).map(|index| &callable.parameters[*index]);
                // A zero would mend the call with a value that nobody chose.
                let required = parameter.filter(|it| it.default.is_none());
                required.map_or_else(
                    || stand_in_argument(symbols, parameter),
                    |it| quote_name(&it.name),
                )
            };
            let (before, after) = (old.join(", "), argument_list(&new, stand_in));
            if after != before {
                text.replace_range(list.inside.clone(), &after);
            }
        };
        let names = Names::new(self.session.project(), self.session.compiled());
        let changed = names.visit(|field, _| {
            if matches!(
                field.purpose,
                Purpose::Declares(_)
                    | Purpose::Names(_)
                    | Purpose::Label
                    | Purpose::Prose
                    | Purpose::StandIn { .. }
            ) {
                return;
            }
            // From the last, so that rewriting one list leaves the number of each before it.
            for index in (0..brackets(field.text).len()).rev() {
                let all = brackets(field.text);
                if let Some(list) = all.get(index)
                    && function_of(list, &all, field.text, symbols).as_deref() == Some(of)
                {
                    rewrite(field.text, list);
                }
            }
        });
        for (path, document) in changed {
            self.project.set(path, document);
        }
    }

    fn parameter_name(&self, of: &str, index: usize) -> Result<&'a str, Refusal> {
        let parameter =
            self.symbols().event_or_callable(of).and_then(|it| it.parameters.get(index));
        parameter.map(|it| it.name.as_str()).ok_or_else(|| no_parameter(of))
    }
}

fn move_item<T>(items: &mut Vec<T>, from: usize, to: usize) {
    let item = items.remove(from);
    items.insert(to.min(items.len()), item);
}

fn no_parameter(of: &str) -> Refusal {
    Refusal::gone(format!("such parameter of `{of}`"))
}

/// The function whose arguments some brackets hold: a call's own, or the list in the likes of `PushBehavior(Me(), "Name", [1])`.
pub(super) fn function_of(
    list: &Brackets,
    all: &[Brackets],
    text: &str,
    symbols: &Symbols,
) -> Option<String> {
    if let Some((called, _)) = &list.called {
        return list.receiver.is_none().then(|| called.clone());
    }
    let passes_it_on = |call: &Brackets| {
        let parameters = &call.callee(symbols).filter(|it| it.is_built_in())?.parameters;
        let index = parameters.iter().position(|it| it.name == "behavior")?;
        let items = call.items(text);
        let whole: Range<usize> = list.inside.start - 1..list.inside.end + 1;
        match parse(&text[items.get(index)?.clone()]).ok()?.kind {
            ExprKind::Text(name) if items.get(index + 1) == Some(&whole) => Some(name),
            _ => None,
        }
    };
    text[..list.inside.start].ends_with('[').then(|| all.iter().find_map(passes_it_on))?
}

//! Gives a symbol a new name wherever it is mentioned, and changes the meaning of no other name.

use std::collections::HashMap;

use sandtable_compiler::{Compiled, Scope, compile};
use sandtable_model::cases::Case;
use sandtable_model::{Place, Variant, phrase};

use super::{Done, Draft, Outcome};
use crate::fields::Purpose;
use crate::names::{Names, Occurrence};
use crate::refusal::usable_name;
use crate::syntax::variable_names;
use crate::{Refusal, Symbol};

impl Draft<'_> {
    pub(super) fn rename(&mut self, symbol: Symbol, to: &str) -> Outcome {
        let names = Names::new(self.session.project(), self.session.compiled());
        let (symbol, shown) = match names.canonical(symbol) {
            Symbol::Local { of, name } => {
                (Symbol::Local { of: self.owner_of_local(of.clone(), &name), name }, Some(of))
            }
            other => (other, None),
        };
        let from = symbol.name();
        let mut done = Done::named(format!("rename {from}"));
        if to == from || usable_name(to)? == from {
            return Ok(done);
        }
        let to = usable_name(to)?;
        let before = names.occurrences();
        let declaration = self.declaration(&symbol, &before)?;
        self.require_no_clash(&names, &symbol, to, &before)?;

        // An event's parts are read in any chart.
        let is_inner = match &symbol {
            Symbol::Parameter { of, .. } => self.symbols().event(of).is_none(),
            other => matches!(other, Symbol::Local { .. }),
        };
        let changed = names.visit(|field, mentions| {
            // A second declaration of the name is ignored by the compiler, and is not this symbol.
            let is_other = match field.purpose {
                Purpose::Declares(_) => !field.place.is_within(&declaration),
                Purpose::StandIn { .. } => false,
                _ => is_inner && field.place.file != declaration.file,
            };
            for mention in mentions.iter().rev().filter(|it| it.symbol == symbol && !is_other) {
                field.text.replace_range(mention.span.clone(), &mention.spelling.spell(to));
            }
        });
        for (path, document) in changed {
            self.project.set(path, document);
        }
        self.require_same_meaning(&symbol, to, &before)?;
        // A game can start any behavior, whatever the project does with it.
        let is_used = matches!(symbol, Symbol::Callable(_))
            || before.iter().any(|mention| mention.symbol == symbol && !mention.is_declaration);
        self.record_former_name(&symbol, to, &declaration.file, is_used);

        match &symbol {
            Symbol::Callable(_) if self.session.project().behavior(from).is_some() => {
                self.move_beside(&declaration.file, to);
                done = done.on(to, 0).coming_from(from, 0);
            }
            Symbol::Callable(_) if self.project.get::<Case>(&declaration.file).is_some() => {
                self.move_beside(&declaration.file, to);
            }
            Symbol::Parameter { of, .. } => {
                self.rename_in_phrases(&declaration.file, of, [from, to])
            }
            Symbol::Local { of, .. } => {
                self.rename_in_followers(of, [from, to])?;
                done = done.at(shown);
            }
            _ => {}
        }
        Ok(done)
    }

    /// Renames a parameter in the phrases of its function, which is declared in the file at `path`.
    fn rename_in_phrases(&mut self, path: &str, function: &str, [from, to]: [&str; 2]) {
        let Some(mut document) = self.project.file(path).and_then(|it| it.document()).cloned()
        else {
            return;
        };
        for (.., text) in document.phrases_mut(path).into_iter().filter(|it| it.0 == function) {
            let old = text.clone();
            for (_, bytes) in phrase::parameters(&old).rev().filter(|(name, _)| *name == from) {
                text.replace_range(bytes, to);
            }
        }
        self.project.set(path, document);
    }

    fn move_beside(&mut self, path: &str, name: &str) {
        let file = self.project.replace(path, None);
        self.project.replace(&self.path_beside(path, name), file);
    }

    /// Refuses a new local or parameter whose name already means something else on a chart.
    pub(super) fn require_nothing_hidden(
        &self,
        name: &str,
        behavior: &str,
        variant: &Variant,
    ) -> Result<(), Refusal> {
        if !variable_names(variant).contains(name) {
            return Ok(());
        }
        let scope = Scope::global(self.symbols());
        if scope.variables().map(|(name, _)| name).chain(scope.choices()).any(|it| it == name) {
            let cause = format!("`{behavior}` uses the project's `{name}`, which this would hide.");
            return Err(Refusal::new(cause, "Choose another name."));
        }
        Ok(())
    }

    fn declaration(&self, symbol: &Symbol, all: &[Occurrence]) -> Result<Place, Refusal> {
        let name = symbol.name();
        if let (Symbol::Callable(_), Some((path, _))) = (symbol, self.project.behavior(name)) {
            return Ok(Place::file(path).field("name"));
        }
        if let Symbol::Outcome { of, .. } = symbol
            && let Some((path, _)) = self.project.behavior(of)
        {
            return Ok(Place::file(path));
        }
        let found = all.iter().find(|it| it.is_declaration && it.symbol == *symbol);
        found.map(|it| it.place.clone()).ok_or_else(|| {
            let cause = format!("`{name}` is not declared by this project.");
            Refusal::new(cause, "What Sandtable or the project's world declares keeps its name.")
        })
    }

    fn require_no_clash(
        &self,
        names: &Names,
        symbol: &Symbol,
        to: &str,
        all: &[Occurrence],
    ) -> Result<(), Refusal> {
        let is_declared = |is_rival: &dyn Fn(&Symbol) -> bool| {
            all.iter().any(|it| it.is_declaration && it.symbol.name() == to && is_rival(&it.symbol))
        };
        let is_parameter_of = |owner: &str| {
            is_declared(&|it| matches!(it, Symbol::Parameter { of, .. } if of == owner))
        };
        let rival = match symbol {
            Symbol::Callable(_) => return self.free_callable_name(to).map(drop),
            Symbol::Parameter { of, .. } if is_parameter_of(of) => "a parameter",
            Symbol::Local { of, .. } if is_parameter_of(&of.behavior) => "a parameter",
            Symbol::Parameter { of: owner, .. }
                if is_declared(
                    &|it| matches!(it, Symbol::Local { of, .. } if of.behavior == *owner),
                ) =>
            {
                "a local"
            }
            Symbol::Local { .. } if is_declared(&|it| *it == symbol.renamed(to)) => "a local",
            Symbol::Outcome { of, .. }
                if self.symbols().outcomes_of(of).iter().any(|it| it == to) =>
            {
                &format!("an outcome of `{of}`")
            }
            Symbol::Global(_) if names.is_global(to) => "a global, a constant or an attribute",
            Symbol::Type(_) if self.symbols().type_names().any(|name| name == to) => "a type",
            Symbol::Type(name)
                if names.is_own_variable_of_category(name) && names.is_global(to) =>
            {
                "a global, a constant or an attribute"
            }
            Symbol::Type(of) | Symbol::Choice { of, .. } if names.has_choice(of, to) => {
                &format!("a value of `{of}`")
            }
            _ => return Ok(()),
        };
        Err(Refusal::taken(to, rival))
    }

    /// A name that is captured, or becomes ambiguous, leaves some symbol with fewer uses than it had.
    fn require_same_meaning(
        &self,
        symbol: &Symbol,
        to: &str,
        before: &[Occurrence],
    ) -> Result<(), Refusal> {
        let compiled = compile(&self.project, (self.session.rules)(&self.project));
        let mut uses_left = HashMap::new();
        for after in Names::new(&self.project, &compiled).occurrences() {
            *uses_left.entry(after.symbol).or_insert(0) += usize::from(!after.is_declaration);
        }
        // Calls have names of their own, which no variable can capture.
        let can_capture = !matches!(symbol, Symbol::Callable(_));
        for old in before.iter().filter(|it| can_capture && !it.is_declaration) {
            let new = match (&old.symbol, symbol) {
                (old, _) if old == symbol => old.renamed(to),
                (Symbol::Choice { of, name }, Symbol::Type(renamed)) if of == renamed => {
                    Symbol::Choice { of: to.into(), name: name.clone() }
                }
                (old, _) => old.clone(),
            };
            let Some(left) = uses_left.get_mut(&new).filter(|left| **left > 0) else {
                let cause = format!("`{to}` is in use, and would then stand for two things.");
                return Err(Refusal::new(cause, "Choose another name."));
            };
            *left -= 1;
        }

        let unknown = |compiled: &Compiled| {
            compiled.problems.iter().filter(|problem| problem.rule == "unknown-name").count()
        };
        let old = self.session.compiled();
        let is_new = |place: &Place| !old.problems.iter().any(|it| it.place.is_within(place));
        match compiled.problems.iter().find(|it| it.is_error() && is_new(&it.place)) {
            Some(problem) if unknown(&compiled) > unknown(old) => {
                let title = self.session.locate(&problem.place).title;
                let cause = format!("The new name would break {title}: {}.", problem.cause);
                Err(Refusal::new(cause, "Write the name out there first, or choose another."))
            }
            _ => Ok(()),
        }
    }
}

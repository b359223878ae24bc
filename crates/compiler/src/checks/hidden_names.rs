//! Names that hide others: a local or a parameter a global, or the project's own name one of Sandtable's.

use sandtable_model::cases::{Case, Casebook, Pattern};
use sandtable_model::{Behavior, Catalog, Descriptors, Document, Globals, Place, Problem, Project};
use sandtable_runtime::code::Type;

use crate::Symbols;
use crate::symbols::Named;

struct Finder<'a> {
    symbols: &'a Symbols,
    world: Option<&'a Catalog>,
    problems: Vec<Problem>,
}

pub(super) fn check(project: &Project, symbols: &Symbols, world: Option<&Catalog>) -> Vec<Problem> {
    let mut finder = Finder { symbols, world, problems: Vec::new() };
    for (path, file) in project.files() {
        let place = Place::file(path);
        match file.document() {
            Some(Document::Behavior(behavior)) => finder.behavior(&place, behavior),
            Some(Document::Globals(globals)) => finder.globals(&place, globals),
            Some(Document::Catalog(catalog)) => finder.catalog(&place, catalog),
            Some(Document::Descriptors(descriptors)) => finder.descriptors(&place, descriptors),
            Some(Document::Casebook(book)) => finder.casebook(&place, book),
            Some(Document::Case(case)) => finder.case(&place, case),
            _ => {}
        }
    }
    finder.stand_ins();
    finder.problems
}

/// What a name means as an enum's value or a descriptor, in words.
fn as_choice(symbols: &Symbols, name: &str) -> Option<String> {
    let owner = symbols.type_name(Type::Enum(*symbols.choices.get(name)?.first()?));
    Some(format!("a value of `{owner}`"))
}

/// What a name means outside any behavior, in words.
fn as_value(symbols: &Symbols, name: &str) -> Option<String> {
    let kind = match symbols.values.get(name) {
        Some(Named::Variable(_)) if symbols.attributes.iter().any(|it| it == name) => {
            "an attribute"
        }
        Some(Named::Variable(_)) => "a global",
        Some(Named::Constant(_)) => "a constant",
        Some(Named::Category(_)) => "a category",
        None => return as_choice(symbols, name),
    };
    Some(kind.to_owned())
}

impl Finder<'_> {
    fn report(
        &mut self,
        noun: &str,
        name: &str,
        hidden: Option<String>,
        place: impl FnOnce() -> Place,
    ) {
        self.problems.extend(hidden.map(|hidden| {
            let cause = format!("the {noun} `{name}` hides {hidden} of the same name");
            Problem::warning(
                "hidden-name",
                place(),
                cause,
                "Rename it, or delete it if the other one is meant.",
            )
        }));
    }

    fn local(&mut self, noun: &str, name: &str, place: impl FnOnce() -> Place) {
        self.report(noun, name, as_value(self.symbols, name), place);
    }

    fn global(&mut self, noun: &str, name: &str, owner: Place) {
        let is_the_worlds =
            self.world.is_some_and(|world| world.attributes.iter().any(|it| it.name == name));
        let hidden = is_the_worlds.then(|| "one of the sandbox's attributes".to_owned());
        self.report(noun, name, hidden.or_else(|| as_choice(self.symbols, name)), || {
            owner.field("name")
        });
    }

    fn function(&mut self, noun: &str, name: &str, owner: &Place) {
        let is_the_worlds =
            self.world.is_some_and(|world| world.functions().any(|(other, _)| other == name));
        let hidden = match is_the_worlds {
            true => Some("one of the sandbox's functions"),
            false => self.symbols.built_in(name).map(|_| "a built-in function"),
        };
        self.report(noun, name, hidden.map(str::to_owned), || owner.field("name"));
    }

    fn type_name(&mut self, noun: &str, name: &str, owner: Place) {
        let is_the_worlds = self.world.is_some_and(|world| {
            world.enums.iter().any(|it| it.name == name)
                || world.handles.iter().any(|it| it.name == name)
        });
        let hidden = is_the_worlds.then(|| "one of the sandbox's types".to_owned());
        self.report(noun, name, hidden, || owner.field("name"));
    }

    fn behavior(&mut self, file: &Place, behavior: &Behavior) {
        self.function("behavior", &behavior.name, file);
        for (index, parameter) in behavior.parameters.iter().enumerate() {
            self.local("parameter", &parameter.name, || {
                file.item("parameters", index).field("name")
            });
        }
        for (position, variant) in behavior.variants.iter().enumerate() {
            for (index, local) in variant.locals.iter().enumerate() {
                self.local("local", &local.name, || {
                    file.item("variants", position).item("locals", index).field("name")
                });
            }
        }
    }

    fn globals(&mut self, file: &Place, globals: &Globals) {
        for (noun, list, variables) in [
            ("constant", "constants", &globals.constants),
            ("global", "variables", &globals.variables),
        ] {
            for (index, variable) in variables.iter().enumerate() {
                self.global(noun, &variable.name, file.item(list, index));
            }
        }
    }

    fn catalog(&mut self, file: &Place, catalog: &Catalog) {
        for (index, action) in catalog.actions.iter().enumerate() {
            self.function("action", &action.name, &file.item("actions", index));
        }
        for (index, predicate) in catalog.predicates.iter().enumerate() {
            self.function("predicate", &predicate.name, &file.item("predicates", index));
        }
        for (index, enumeration) in catalog.enums.iter().enumerate() {
            self.type_name("enum", &enumeration.name, file.item("enums", index));
        }
        for (index, handle) in catalog.handles.iter().enumerate() {
            self.type_name("handle", &handle.name, file.item("handles", index));
        }
        // One that the world has too is the same attribute, with another default.
        for (index, attribute) in catalog.attributes.iter().enumerate() {
            let hidden = as_choice(self.symbols, &attribute.name);
            self.report("attribute", &attribute.name, hidden, || {
                file.item("attributes", index).field("name")
            });
        }
    }

    fn descriptors(&mut self, file: &Place, descriptors: &Descriptors) {
        for (index, category) in descriptors.categories.iter().enumerate() {
            let place = file.item("categories", index);
            if category.variable_name() != category.name {
                self.global("variable", category.variable_name(), place.clone());
            }
            self.type_name("category", &category.name, place);
        }
    }

    fn casebook(&mut self, file: &Place, book: &Casebook) {
        for (index, cue) in book.cues.iter().enumerate() {
            if let Some(about) = &cue.about {
                self.local("subject", &about.name, || {
                    file.item("cues", index).field("about").field("name")
                });
            }
        }
    }

    fn case(&mut self, file: &Place, case: &Case) {
        self.function("case", &case.name, file);
        for (list, patterns) in [("needs", &case.needs), ("hints", &case.hints)] {
            for (index, pattern) in patterns.iter().enumerate() {
                if let Some(Pattern { subject, .. }) = Pattern::parse(pattern) {
                    self.local("subject", &subject, || file.item(list, index));
                }
            }
        }
    }

    /// A function's parameters are names only within its stand-in.
    fn stand_ins(&mut self) {
        let stand_ins = self.symbols.stand_ins();
        for stand_in in stand_ins.functions.iter().flatten() {
            let Some(place) = &stand_in.place else { continue };
            for (name, _) in &stand_in.parameters.variables {
                let own = stand_ins.value(name).map(|_| "a value of the stand-ins".to_owned());
                self.report(
                    "parameter",
                    name,
                    own.or_else(|| as_value(self.symbols, name)),
                    || place.field("name"),
                );
            }
        }
    }
}

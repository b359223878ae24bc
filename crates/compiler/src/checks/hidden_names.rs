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
        Some(Named::Group) => "a group",
        Some(Named::Shared(_)) => "a shared variable",
        None => return as_choice(symbols, name),
    };
    Some(kind.to_owned())
}

impl Finder<'_> {
    fn report(&mut self, noun: &str, name: &str, hidden: Option<String>, place: Place) {
        let Some(hidden) = hidden else { return };
        let cause = format!("the {noun} `{name}` hides {hidden} of the same name");
        let remedy = "Rename it, or delete it if the other one is meant.";
        self.problems.push(Problem::warning("hidden-name", place, cause, remedy));
    }

    fn local(&mut self, noun: &str, name: &str, place: Place) {
        self.report(noun, name, as_value(self.symbols, name), place);
    }

    fn global(&mut self, noun: &str, name: &str, owner: &Place) {
        let is_the_worlds =
            self.world.is_some_and(|world| world.attributes.iter().any(|it| it.name == name));
        let hidden = is_the_worlds.then(|| "one of the sandbox's attributes".to_owned());
        let hidden = hidden.or_else(|| as_choice(self.symbols, name));
        self.report(noun, name, hidden, owner.field("name"));
    }

    fn function(&mut self, noun: &str, name: &str, owner: &Place) {
        let is_the_worlds =
            self.world.is_some_and(|world| world.functions().any(|(other, _)| other == name));
        let hidden = match is_the_worlds {
            true => Some("one of the sandbox's functions"),
            false => (self.symbols.built_in(name))
                .filter(|built_in| !built_in.is_newer_than_version_1())
                .map(|_| "a built-in function"),
        };
        self.report(noun, name, hidden.map(str::to_owned), owner.field("name"));
    }

    fn type_name(&mut self, noun: &str, name: &str, owner: &Place) {
        let is_the_worlds = self.world.is_some_and(|world| {
            world.enums.iter().any(|it| it.name == name)
                || world.handles.iter().any(|it| it.name == name)
        });
        let hidden = is_the_worlds.then(|| "one of the sandbox's types".to_owned());
        self.report(noun, name, hidden, owner.field("name"));
    }

    fn behavior(&mut self, file: &Place, behavior: &Behavior) {
        self.function("behavior", &behavior.name, file);
        for (place, parameter) in file.items("parameters", &behavior.parameters) {
            self.local("parameter", &parameter.name, place.field("name"));
        }
        for (place, variant) in file.items("variants", &behavior.variants) {
            for (place, local) in place.items("locals", &variant.locals) {
                self.local("local", &local.name, place.field("name"));
            }
            for (index, each) in variant.each_nodes() {
                self.local("item", &each.item, place.item("elements", index).field("item"));
            }
        }
    }

    fn globals(&mut self, file: &Place, globals: &Globals) {
        for (place, variable) in globals.placed(file) {
            let noun = if place.index_in("constants").is_some() { "constant" } else { "global" };
            self.global(noun, &variable.name, &place);
        }
    }

    fn catalog(&mut self, file: &Place, catalog: &Catalog) {
        for (place, action) in file.items("actions", &catalog.actions) {
            self.function("action", &action.name, &place);
        }
        for (place, predicate) in file.items("predicates", &catalog.predicates) {
            self.function("predicate", &predicate.name, &place);
        }
        for (place, enumeration) in file.items("enums", &catalog.enums) {
            self.type_name("enum", &enumeration.name, &place);
        }
        for (place, handle) in file.items("handles", &catalog.handles) {
            self.type_name("handle", &handle.name, &place);
        }
        // One that the world has too is the same attribute, with another default.
        for (place, attribute) in file.items("attributes", &catalog.attributes) {
            let hidden = as_choice(self.symbols, &attribute.name);
            self.report("attribute", &attribute.name, hidden, place.field("name"));
        }
    }

    fn descriptors(&mut self, file: &Place, descriptors: &Descriptors) {
        for (place, category) in file.items("categories", &descriptors.categories) {
            if category.variable_name() != category.name {
                self.global("variable", category.variable_name(), &place);
            }
            self.type_name("category", &category.name, &place);
        }
    }

    fn casebook(&mut self, file: &Place, book: &Casebook) {
        for (place, cue) in file.items("cues", &book.cues) {
            if let Some(about) = &cue.about {
                self.local("subject", &about.name, place.field("about").field("name"));
            }
        }
    }

    fn case(&mut self, file: &Place, case: &Case) {
        self.function("case", &case.name, file);
        let patterns = file.items("needs", &case.needs).chain(file.items("hints", &case.hints));
        for (place, pattern) in patterns {
            if let Some(Pattern { subject, .. }) = Pattern::parse(pattern) {
                self.local("subject", &subject, place);
            }
        }
    }

    /// Checks the functions' parameters, which are names only within their stand-ins.
    fn stand_ins(&mut self) {
        let stand_ins = self.symbols.stand_ins();
        for stand_in in stand_ins.functions.iter().flatten() {
            let Some(place) = &stand_in.place else { continue };
            for (name, _) in &stand_in.parameters.variables {
                let own = stand_ins.value(name).map(|_| "a value of the stand-ins".to_owned());
                let hidden = own.or_else(|| as_value(self.symbols, name));
                self.report("parameter", name, hidden, place.field("name"));
            }
        }
    }
}

//! Checks a project and lowers it to a [`Program`].
//!
//! Internal to Sandtable. Compiling never fails: what is broken is listed among the problems and
//! becomes code that raises an error, so a behavior that reaches no broken part still runs.

mod checks;
mod declare;
mod lower;
mod symbols;
mod typing;

use std::sync::LazyLock;

use sandtable_model::expression::Role;
use sandtable_model::{Catalog, DocumentKind, File, MANIFEST_PATH, Place, Problem, Project};
pub use sandtable_runtime::code::Type;
use sandtable_runtime::{Location, Program};
pub use symbols::{Callable, CallableKind, Parameter, Symbols};
pub use typing::{Mistake, Scope};

pub struct Compiled {
    pub program: Program,
    pub symbols: Symbols,
    /// In order of file and place.
    pub problems: Vec<Problem>,
}

/// What a built-in world adds to the projects that use it.
#[derive(Clone, Copy)]
pub struct WorldRules {
    pub catalog: &'static Catalog,
    pub check: fn(&Project, &Symbols) -> Vec<Problem>,
}

pub fn compile(project: &Project, world: Option<WorldRules>) -> Compiled {
    let mut problems: Vec<Problem> =
        project.files().filter_map(|(_, file)| file.problem().cloned()).collect();
    let symbols = declare::declare(project, world.map(|world| world.catalog), &mut problems);
    let lowered = lower::lower(project, &symbols, &mut problems);
    checks::run(&lowered, &mut problems);
    problems.extend(world.into_iter().flat_map(|world| (world.check)(project, &symbols)));
    let order = |problem: &Problem| {
        let Place { file, pointer, span } = problem.place.clone();
        (file != MANIFEST_PATH, file, pointer, span.map(|span| span.start))
    };
    problems.sort_by_cached_key(order);
    problems.dedup();
    Compiled { program: Program::new(lowered.code), symbols, problems }
}

impl Compiled {
    pub fn error_count(&self) -> usize {
        self.problems.iter().filter(|problem| problem.is_error()).count()
    }
}

/// The actions and predicates that every project has.
pub fn core_catalog() -> &'static Catalog {
    static CORE: LazyLock<Catalog> = LazyLock::new(|| embedded_catalog(include_str!("core.ron")));
    &CORE
}

/// Reads a catalog that is part of Sandtable's own source.
pub fn embedded_catalog(text: &str) -> Catalog {
    let file = File::read("catalog.ron", text.as_bytes());
    let catalog = file.document().and_then(Catalog::of).cloned();
    catalog.unwrap_or_else(|| panic!("a built-in catalog cannot be read: {:?}", file.problem()))
}

/// Where in the project a fault arose.
pub fn place_of(project: &Project, location: &Location) -> Option<Place> {
    let (path, behavior) = project.behavior(&location.behavior)?;
    let variant = behavior.variants.get(location.variant)?;
    let place = Place::file(path).item("variants", location.variant);
    match variant.elements.iter().position(|element| element.id == location.id) {
        Some(index) => Some(place.item("elements", index)),
        None => Some(
            place
                .item("connectors", variant.connectors.iter().position(|it| it.id == location.id)?),
        ),
    }
}

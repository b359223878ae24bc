//! Checks a project and lowers it to a [`Program`].
//!
//! Internal to Sandtable. Compiling never fails: what is broken is listed among the problems and
//! becomes code that raises an error, so a behavior that reaches no broken part still runs.

pub mod cases;
mod checks;
mod declare;
mod lower;
mod roster;
pub mod stand_ins;
mod symbols;
mod typing;

use std::sync::{Arc, LazyLock};

pub use roster::{Individual, Roster};
use sandtable_model::expression::Role;
use sandtable_model::{Catalog, DocumentKind, File, MANIFEST_PATH, Place, Problem, Project};
use sandtable_runtime::Program;
pub use sandtable_runtime::code::Type;
pub use symbols::{Callable, CallableKind, Parameter, Symbols};
pub use typing::{Mistake, Scope};

pub struct Compiled {
    pub program: Program,
    pub symbols: Symbols,
    /// Files that cannot be read come first, and the rest in order of file and place.
    pub problems: Vec<Problem>,
    /// Empty for a project without cases.
    pub cases: cases::Library,
    /// The project with its cases written out as behaviors, if it has any.
    elaborated: Option<(Project, cases::Origins)>,
}

/// What a built-in world adds to the projects that use it.
#[derive(Clone, Copy)]
pub struct WorldRules {
    pub catalog: &'static Catalog,
    /// Whether behaviors can use that catalog too, and not only stand-ins.
    pub is_for_behaviors: bool,
    pub check: fn(&Project, &Symbols) -> Vec<Problem>,
}

pub fn compile(project: &Project, world: Option<WorldRules>) -> Compiled {
    let mut problems: Vec<Problem> =
        project.files().filter_map(|(_, file)| file.problem().cloned()).collect();
    let elaborated = cases::elaborate(project, &mut problems);
    let whole = elaborated.as_ref().map_or(project, |it| &it.project);
    let shared = world.filter(|it| it.is_for_behaviors).map(|it| it.catalog);
    let mut symbols = declare::declare(whole, shared, &mut problems);
    let mut lowered = lower::lower(whole, &symbols, &mut problems);
    checks::run(&lowered, &mut problems);
    if let Some(cases::Elaborated { origins, .. }) = &elaborated {
        origins.carry_back(&mut problems);
        origins.label(&mut lowered);
    }
    let offered = world.map(|it| it.catalog);
    let stand_ins =
        stand_ins::StandIns::compile(whole, &symbols, offered, shared.is_none(), &mut problems);
    symbols.stand_ins = Some(Arc::new(stand_ins));
    problems.extend(world.into_iter().flat_map(|world| (world.check)(project, &symbols)));
    point_at_unreadable_files(project, &mut problems);
    let order = |problem: &Problem| {
        let Place { file, pointer, span } = problem.place.clone();
        (
            problem.rule != "unreadable-file",
            file != MANIFEST_PATH,
            file,
            pointer,
            span.map(|span| span.start),
        )
    };
    problems.sort_by_cached_key(order);
    problems.dedup();
    let (cases, elaborated) = elaborated.map(|it| (it.library, (it.project, it.origins))).unzip();
    Compiled {
        program: Program::new(lowered.code),
        symbols,
        problems,
        cases: cases.unwrap_or_default(),
        elaborated,
    }
}

/// A name that seems unknown may be in a file that cannot be read, and making it anew would be the wrong remedy.
fn point_at_unreadable_files(project: &Project, problems: &mut [Problem]) {
    for (name, path) in project.unreadable() {
        let is_about_it = |problem: &&mut Problem| {
            problem.rule == "unknown-name" && problem.cause.ends_with(&format!("`{name}`"))
        };
        for problem in problems.iter_mut().filter(is_about_it) {
            problem.cause = format!("`{name}` is missing, because {path} cannot be read");
            problem.remedy = "Mend that file first.".to_owned();
        }
    }
}

impl Compiled {
    pub fn error_count(&self) -> usize {
        self.problems.iter().filter(|problem| problem.is_error()).count()
    }

    /// The project that this was compiled from, with its cases written out as behaviors.
    pub fn whole<'a>(&'a self, project: &'a Project) -> &'a Project {
        self.elaborated.as_ref().map_or(project, |it| &it.0)
    }

    /// Where in the author's files a part of the program comes from.
    pub fn place_of(
        &self,
        project: &Project,
        behavior: &str,
        variant: usize,
        id: &str,
    ) -> Option<Place> {
        let place = place_of(self.whole(project), behavior, variant, id)?;
        Some(self.elaborated.as_ref().map_or_else(|| place.clone(), |it| it.1.source_of(&place)))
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

fn place_of(project: &Project, behavior: &str, index: usize, id: &str) -> Option<Place> {
    let (path, behavior) = project.behavior(behavior)?;
    let variant = behavior.variants.get(index)?;
    let place = Place::file(path).item("variants", index);
    let element = variant
        .elements
        .iter()
        .position(|it| it.id == id)
        .map(|index| place.item("elements", index));
    let connector = variant
        .connectors
        .iter()
        .position(|it| it.id == id)
        .map(|index| place.item("connectors", index));
    element.or(connector).or(Some(place))
}

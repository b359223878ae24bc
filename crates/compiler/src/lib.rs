//! Checks a project and lowers it to a [`Program`].
//!
//! Internal to Sandtable. Compiling never fails: what is broken is listed among the problems and
//! becomes code that raises an error, so a behavior that reaches no broken part still runs.

pub mod cases;
mod changes;
mod checks;
mod declare;
mod each;
mod elaborate;
mod generated;
mod lower;
mod mentions;
mod renamed;
mod repeats;
mod roster;
pub mod stand_ins;
mod symbols;
mod typing;
pub mod words;
mod world;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use changes::Changes;
pub use declare::shifted_mean;
use generated::SourceMap;
use lower::{Lowered, Piece};
use mentions::Mentions;
pub use mentions::{Calls, MapMention};
pub use roster::{Individual, Roster};
use sandtable_model::{
    Behavior, Catalog, DocumentKind, File, MANIFEST_PATH, Place, Problem, ProblemKind, Project,
    UnknownName,
};
use sandtable_runtime::code::Origin;
pub use sandtable_runtime::code::Type;
use sandtable_runtime::{Program, Site};
pub use symbols::{Callable, CallableKind, Constraint, Parameter, Symbols, Takes};
pub use typing::{ITEM, Mistake, Reference, Referent, Scope};
pub use world::WorldRules;

pub struct Compiled {
    pub program: Program,
    pub symbols: Arc<Symbols>,
    /// Files that cannot be read come first, and the rest in order of file and place.
    pub problems: Vec<Problem>,
    /// The project's cues, goals and cases, which may be none.
    pub cases: Arc<cases::Library>,
    pieces: Vec<Piece>,
    cache: CompileCache,
}

/// What was compiled, and what was found in it besides the charts.
#[derive(Clone)]
struct CompileCache {
    project: Project,
    world: Option<WorldRules>,
    /// The project with its generated files, if it needs any.
    elaborated: Option<(Project, Arc<SourceMap>)>,
    in_declarations: Vec<Problem>,
    in_stand_ins: Vec<Problem>,
    in_world: Vec<Problem>,
    mentions: Mentions,
}

pub fn compile(project: &Project, world: Option<WorldRules>) -> Compiled {
    let mut in_declarations: Vec<Problem> =
        project.files().filter_map(|(_, file)| file.problem().cloned()).collect();
    let cases = cases::Library::of(project, &mut in_declarations);
    let elaborated = elaborate::elaborate(project, &cases);
    let whole = elaborated.as_ref().map_or(project, |(whole, _)| whole);
    let shared = world.filter(|it| it.is_for_behaviors).map(|it| it.catalog);
    let mut symbols = declare::declare(whole, shared, &mut in_declarations);
    if let Some(world) = world.filter(|it| it.is_for_behaviors) {
        symbols.constrain(world, project.all::<Catalog>().map(|(_, catalog)| catalog));
    }
    let mut lowered = lower::lower(whole, &symbols);
    elaborated.iter().for_each(|(_, sources)| lowered.label(sources));
    let mut in_stand_ins = Vec::new();
    let stand_ins = stand_ins::compile(whole, &symbols, world, shared.is_none(), &mut in_stand_ins);
    symbols.stand_ins = Some(Arc::new(stand_ins));
    let in_world = world.map(|it| (it.check)(project, &symbols)).unwrap_or_default();
    let mentions = Mentions::of(whole, &symbols);
    let elaborated = elaborated.map(|(whole, sources)| (whole, Arc::new(sources)));
    let project = project.clone();
    let cache = CompileCache {
        project,
        world,
        elaborated,
        in_declarations,
        in_stand_ins,
        in_world,
        mentions,
    };
    finish(cache, lowered, Arc::new(symbols), Arc::new(cases))
}

/// Gives what [`compile`] does, and sooner if no declaration has changed since the earlier result.
pub fn recompile(project: &Project, world: Option<WorldRules>, earlier: &Compiled) -> Compiled {
    let Compiled { program, symbols, cases, pieces, cache, .. } = earlier;
    let changes = Changes::between(&cache.project, project).filter(|_| world == cache.world);
    let Some(changes) = changes else { return compile(project, world) };
    let mut cache = cache.clone();
    for (path, file) in changes.files {
        cache.project.replace(path, Some(file.clone()));
        cache.mentions.read(path, file, symbols);
        cache.elaborated.iter_mut().for_each(|it| _ = it.0.replace(path, Some(file.clone())));
    }
    if let Some(world) = world.filter(|_| changes.touch_the_world) {
        cache.in_world = (world.check)(project, symbols);
    }
    let lowered = lower::lower_again((program.code(), pieces), &changes.redrawn, symbols);
    finish(cache, lowered, symbols.clone(), cases.clone())
}

/// Checks the shape of all charts, since what one does can make a loop in another busy, and gathers the problems.
fn finish(
    mut cache: CompileCache,
    lowered: Lowered,
    symbols: Arc<Symbols>,
    cases: Arc<cases::Library>,
) -> Compiled {
    cache.mentions.charts = lowered.pieces.iter().map(|it| it.mentions.clone()).collect();
    let mut problems = cache.in_declarations.clone();
    problems.extend(cache.project.files().filter_map(|(path, file)| file.encoding_warning(path)));
    problems.extend(lowered.pieces.iter().flat_map(|it| &it.source.problems).cloned());
    checks::run(&lowered, &mut problems);
    problems.extend(checks::of_names(&cache, &symbols));
    cache.elaborated.iter().for_each(|(_, origins)| origins.carry_back(&mut problems));
    problems.extend(cache.in_stand_ins.iter().chain(&cache.in_world).cloned());
    let renamed = renamed::former_names(&cache.project);
    renamed::offer_new_names(&cache.project, &renamed, &mut problems);
    point_at_unreadable_files(&cache.project, &mut problems);
    drop_inherited(&cache.project, &mut problems);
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
    let Lowered { mut code, pieces } = lowered;
    code.renamed = renamed;
    Compiled { program: Program::new(code), symbols, problems, cases, pieces, cache }
}

/// A problem that a variant only inherits is told once, in the variant where it can be mended for all.
fn drop_inherited(project: &Project, problems: &mut Vec<Problem>) {
    let key = |problem: &Problem, Place { file, pointer, span }: Place| {
        (problem.rule, file, pointer, span.map(|span| span.start))
    };
    let found: BTreeSet<_> = problems.iter().map(|it| key(it, it.place.clone())).collect();
    problems.retain(|problem| {
        let behavior = project.get::<Behavior>(&problem.place.file);
        let defining =
            behavior.map(|it| it.defining_place(&problem.place)).filter(|it| *it != problem.place);
        defining.is_none_or(|place| !found.contains(&key(problem, place)))
    });
}

/// A name that seems unknown may be in a file that cannot be read, and making it anew would be the wrong remedy.
fn point_at_unreadable_files(project: &Project, problems: &mut [Problem]) {
    for (name, path) in project.unreadable() {
        let declares_names = |file: &&File| {
            matches!(file.claimed_kind(), Some("Globals" | "Catalog" | "Descriptors"))
        };
        let text = project.file(path).filter(declares_names).map(File::text).unwrap_or_default();
        let is_there = |unknown: &&UnknownName| {
            unknown.name == name || text.contains(&format!("\"{}\"", unknown.name))
        };
        for problem in problems.iter_mut().filter(|problem| problem.rule == "unknown-name") {
            let Some(unknown) = problem.kind.unknown_name().filter(is_there) else { continue };
            problem.cause = format!("`{}` is missing, because {path} cannot be read", unknown.name);
            problem.kind = ProblemKind::InUnreadableFile(path.to_owned());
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
        self.cache.elaborated.as_ref().map_or(project, |it| &it.0)
    }

    /// Whether the author knows an element or a connector, or the compiler wrote it for its own use.
    pub fn origin_of(&self, site: Site) -> Origin {
        let sources = self.cache.elaborated.as_ref().map(|(_, sources)| sources);
        sources.map_or(Origin::Authored, |sources| sources.origin_of(site))
    }

    pub fn calls(&self) -> Calls<'_> {
        Calls::new(&self.cache.mentions, &self.symbols)
    }

    /// Each text in quotation marks that names a marker, a door or a patrol, at its place in the author's files.
    pub fn map_mentions(&self) -> Vec<MapMention> {
        let mut mentions = self.cache.mentions.of_map_parts(&self.cache.project);
        if let Some((_, origins)) = &self.cache.elaborated {
            mentions
                .iter_mut()
                .for_each(|mention| mention.place = origins.source_of(&mention.place));
        }
        mentions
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
        Some(
            self.cache
                .elaborated
                .as_ref()
                .map_or_else(|| place.clone(), |it| it.1.source_of(&place)),
        )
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
    let element = variant.elements.iter().position(|it| it.id == id).map(|at| ("elements", at));
    let connector =
        variant.connectors.iter().position(|it| it.id == id).map(|at| ("connectors", at));
    Some(element.or(connector).map_or(place.clone(), |(list, index)| place.item(list, index)))
}

//! Gathers what a project declares, before any chart is read.
//!
//! A project's names hide its world's, and those hide the built-in ones, so a name that a later
//! release adds never changes what a project means.

mod callables;
mod events;
mod first_values;
mod populations;
mod rosters;
mod types;
mod values;

use std::collections::BTreeMap;

use sandtable_model::limits::grouped;
use sandtable_model::{self as model, Catalog, MANIFEST_PATH, Place, Problem, Project};
use sandtable_runtime::code::Rules;

use crate::Symbols;
use crate::repeats::duplicate;
pub use populations::shifted_mean;

struct Declarer<'a> {
    project: &'a Project,
    /// The project's own, then the world's, which has no place.
    catalogs: Vec<(Option<Place>, &'a Catalog)>,
    symbols: Symbols,
    problems: &'a mut Vec<Problem>,
}

pub(crate) fn declare(
    project: &Project,
    world: Option<&Catalog>,
    problems: &mut Vec<Problem>,
) -> Symbols {
    let own = project.all::<Catalog>().map(|(path, catalog)| (Some(Place::file(path)), catalog));
    let catalogs = own.chain(world.map(|catalog| (None, catalog))).collect();
    let mut declarer = Declarer { project, catalogs, symbols: Symbols::default(), problems };
    declarer.rules();
    declarer.types();
    declarer.core();
    declarer.callable_names();
    declarer.values();
    declarer.group_variables();
    declarer.signatures();
    declarer.group_names();
    declarer.events();
    declarer.descriptor_rules();
    declarer.order_first_values();
    declarer.populations();
    declarer.rosters();
    declarer.repeated_stems::<model::Map>();
    declarer.repeated_stems::<model::Scenario>();
    declarer.repeated_stems::<model::experiment::Experiment>();
    declarer.repeated_stems::<model::Population>();
    declarer.repeated_stems::<model::Roster>();
    declarer.symbols
}

impl Declarer<'_> {
    /// Reports two documents of a kind with one name. They are named by their files, whatever folders they are in.
    fn repeated_stems<T: model::DocumentKind>(&mut self) {
        let mut firsts = BTreeMap::new();
        for (name, path, _) in self.project.by_stem::<T>() {
            let first = *firsts.entry(name).or_insert(path);
            if first != path {
                let cause = format!("`{name}` is already taken by {first}, so this one is ignored");
                self.problems.push(Problem { cause, ..duplicate(name, Place::file(path)) });
            }
        }
    }

    fn rules(&mut self) {
        let Some(settings) = self.project.manifest().map(|manifest| manifest.upgraded().settings)
        else {
            return;
        };
        let usual = Rules::default();
        self.symbols.code.rules = Rules {
            backtracking: settings.backtracking.unwrap_or(usual.backtracking),
            ticks_per_second: self.setting(
                "ticks_per_second",
                settings.ticks_per_second,
                model::Settings::MOST_TICKS_PER_SECOND,
                usual.ticks_per_second,
            ),
            passes_per_tick: self.setting(
                "passes_per_tick",
                settings.passes_per_tick,
                model::Settings::MOST_PASSES_PER_TICK,
                usual.passes_per_tick,
            ),
            stack_depth: self.setting(
                "stack_depth",
                settings.stack_depth,
                model::Settings::MOST_STACK_DEPTH,
                usual.stack_depth,
            ),
            queue_length: self.setting(
                "queue_length",
                settings.queue_length,
                model::Settings::MOST_QUEUE_LENGTH,
                usual.queue_length,
            ),
            longest_update_period: settings
                .longest_update_period
                .unwrap_or(usual.longest_update_period),
            removed_agents_finish: settings
                .removed_agents_finish
                .unwrap_or(usual.removed_agents_finish),
        };
    }

    fn setting<T: Copy + Into<u32>>(
        &mut self,
        name: &'static str,
        given: Option<T>,
        most: u32,
        usual: T,
    ) -> T {
        if given.is_some_and(|given| !(1..=most).contains(&given.into())) {
            let place = Place::file(MANIFEST_PATH).field("settings").field(name);
            let cause = format!("`{name}` must be from 1 to {}", grouped(most as usize));
            let remedy =
                format!("Correct it, or leave it out for {}.", grouped(usual.into() as usize));
            self.problems.push(Problem::error("setting", place, cause, remedy));
            return usual;
        }
        given.unwrap_or(usual)
    }

    /// Whether a name is new. If not, and it stands in the project, that is reported.
    fn claim(&mut self, is_taken: bool, name: &str, place: Option<&Place>) -> bool {
        if let (true, Some(place)) = (is_taken, place) {
            self.problems.push(duplicate(name, place.field("name")));
        }
        !is_taken
    }
}

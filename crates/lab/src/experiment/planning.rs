//! Says what an experiment's runs will be, before any is made.

use sandtable_compiler::Compiled;
use sandtable_model::experiment::{Experiment, Vary};
use sandtable_model::{Document, Globals, Map, Place, Problem, Project, Roster, Scenario};

use super::measuring::Samplers;
use crate::{Results, Visits};

/// Changes whenever anything does that an experiment's runs depend on. Moving a node, or editing a help text, does not.
pub fn fingerprint(project: &Project, compiled: &Compiled, experiment: &Experiment) -> String {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let mut add = |it: &dyn std::fmt::Debug| hasher.update(format!("{it:?}").as_bytes());
    add(&(env!("CARGO_PKG_VERSION"), compiled.program.code()));
    add(&experiment.within(project).as_it_runs());
    for (_, scenario) in
        experiment.scenarios().iter().filter_map(|it| project.named::<Scenario>(it))
    {
        add(&Scenario { help: String::new(), tests: Vec::new(), ..scenario.clone() });
        add(&project.named::<Map>(&scenario.map).map(|it| it.1));
        scenario
            .agents
            .iter()
            .for_each(|it| add(&project.named::<Roster>(&it.roster).map(|it| it.1)));
    }
    // A constant may be used by a stand-in alone.
    compiled.symbols.stand_ins().functions.iter().flatten().for_each(|it| add(it));
    let documents = project.files().filter_map(|it| it.1.document());
    documents
        .filter(|it| matches!(it, Document::Numbers(_) | Document::StandIns(_)))
        .for_each(|it| add(it));
    // A measure or a level may name a constant that no behavior does.
    for constant in project.all::<Globals>().flat_map(|(_, globals)| &globals.constants) {
        add(&(&constant.name, &constant.type_name, &constant.value));
    }
    // The code has the constants worked in, so it does not show all that another level of one would change.
    let mut varied = experiment
        .factors
        .iter()
        .map(|it| &it.vary)
        .chain(experiment.filled_numbers().iter().map(|it| &it.vary));
    if varied.any(|vary| matches!(vary, Vary::Constant { .. })) {
        let documents = project.files().filter_map(|(_, file)| file.document());
        documents.filter_map(source_of_code).for_each(|source| add(&source));
    }
    format!("{:016x}", hasher.digest())
}

/// A document that the code is compiled from. A behavior comes without its help and its layout.
fn source_of_code(document: &Document) -> Option<Document> {
    match document {
        Document::Behavior(behavior) => {
            let mut behavior = behavior.clone();
            behavior.help.clear();
            for variant in &mut behavior.variants {
                (variant.positions, variant.bends) = Default::default();
            }
            Some(behavior.into())
        }
        Document::Experiment(_)
        | Document::Map(_)
        | Document::Roster(_)
        | Document::Scenario(_) => None,
        other => Some(other.clone()),
    }
}

impl Results {
    /// Results with no run made yet, or the errors that keep the experiment at a path from running.
    pub fn plan(
        project: &Project,
        compiled: &Compiled,
        path: &str,
        first_seed: u64,
        runs: Option<u32>,
    ) -> Result<Self, Vec<Problem>> {
        let errors: Vec<Problem> = compiled
            .problems
            .iter()
            .filter(|it| (it.is_error() && it.place.file == path) || it.is_a_wrong_setting())
            .cloned()
            .collect();
        let found = project.by_stem::<Experiment>().find(|it| it.1 == path);
        let (name, _, experiment) = found.filter(|_| errors.is_empty()).ok_or(errors)?;
        let scenarios =
            experiment.scenarios().iter().filter_map(|it| project.named::<Scenario>(it));
        let longest_s =
            experiment.seconds.unwrap_or(scenarios.map(|it| it.1.seconds).fold(0.0, f64::max));
        let columns = Samplers::new(&compiled.symbols, experiment, longest_s)
            .map_err(|cause| {
                let remedy = "Correct that measure.";
                vec![Problem::error("experiment", Place::file(path), cause, remedy)]
            })?
            .columns();
        Ok(Self {
            project: project.manifest().map(|it| it.name.clone()).unwrap_or_default(),
            fingerprint: fingerprint(project, compiled, experiment),
            name: name.to_owned(),
            experiment: Experiment {
                runs: runs.unwrap_or(experiment.runs),
                ..experiment.within(project)
            },
            first_seed,
            longest_s,
            columns,
            rows: Vec::new(),
            charts: crate::results::charts_of(project),
            surplus: Default::default(),
            traces: vec![Visits::default(); experiment.combinations()],
        })
    }
}

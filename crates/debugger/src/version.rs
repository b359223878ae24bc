//! A project as it stood at some time in a run, ready to be run.

use std::sync::Arc;

use sandtable_compiler::{Compiled, Scope, Type};
use sandtable_model::{Problem, Project};
use sandtable_rehearsal::{Rehearsal, RunView, World};
use sandtable_runtime::probe::FrameRef;
use sandtable_runtime::{AgentId, Value};
use serde::{Deserialize, Serialize};

/// The settings that choose one run of a project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The scenario's path in the project.
    pub scenario: String,
    /// The position of the scenario's test that is run, if any.
    pub test: Option<usize>,
    pub seed: u64,
    /// A length in place of the scenario's own.
    pub seconds: Option<f64>,
    /// The text of a game's trace, in place of all the above.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Arc<str>>,
}

type Start<W> = fn(&Project, &Compiled, &Setup) -> Result<Rehearsal<W>, Vec<Problem>>;

/// How projects are compiled for a kind of world, and started in it.
#[derive(Clone)]
pub struct WorldFactory<W: World> {
    pub compile: fn(&Project) -> Compiled,
    /// Starts a run. A refusal has at least one problem.
    pub start: Start<W>,
}

pub(crate) struct Version<W: World> {
    pub project: Project,
    pub compiled: Arc<Compiled>,
    /// The run as it would begin.
    pub start: Rehearsal<W>,
    /// The name of each variant, by the program's numbering.
    pub variant_names: Vec<Arc<str>>,
}

impl<W: World> Version<W> {
    pub fn new(
        factory: &WorldFactory<W>,
        project: &Project,
        compiled: Arc<Compiled>,
        setup: &Setup,
    ) -> Result<Arc<Self>, Vec<Problem>> {
        let start = (factory.start)(project, &compiled, setup)?;
        let code = compiled.program.code();
        let variant_names = code.variants.iter().map(|it| code.variant_name(it).into()).collect();
        Ok(Arc::new(Self { project: project.clone(), compiled, start, variant_names }))
    }

    /// The value of a text for an agent, with the locals of a frame. A refusal gives cause and remedy.
    pub fn evaluate(
        &self,
        run_view: &RunView<W>,
        (agent, frame): (AgentId, Option<FrameRef>),
        text: &str,
        ty: Type,
    ) -> Result<Value, String> {
        let chart = frame.and_then(|it| {
            let node = run_view.run.standings(agent, it.lane).nth(it.depth)?.node;
            let site = run_view.run.code.site(node);
            let (_, behavior) = self.compiled.whole(&self.project).behavior(site.behavior)?;
            Some((behavior, behavior.variants.get(site.variant)?))
        });
        let symbols = &self.compiled.symbols;
        let mut scope = match chart {
            Some((behavior, variant)) => Scope::of(symbols, behavior, variant),
            None => Scope::global(symbols),
        };
        let expr = scope
            .onlooking(text, ty)
            .map_err(|mistakes| format!("{}. {}", mistakes[0].cause, mistakes[0].remedy))?;
        run_view.watch(agent, chart.and(frame), &expr).map_err(|fault| format!("{fault}."))
    }
}

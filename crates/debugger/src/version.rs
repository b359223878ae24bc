//! A project as it stood at some time in a run, ready to be run.

use std::sync::Arc;

use crate::headline::Headlines;
use sandtable_compiler::{Compiled, Scope, Type};
use sandtable_model::{Problem, Project};
use sandtable_rehearsal::{Rehearsal, RunView, Setup, WorldFactory};
use sandtable_runtime::probe::FrameRef;
use sandtable_runtime::{AgentId, Value};

pub(crate) struct Version {
    pub project: Project,
    pub compiled: Arc<Compiled>,
    /// The run as it would begin.
    pub start: Rehearsal,
    /// The name of each variant, by the program's numbering.
    pub variant_names: Vec<Arc<str>>,
    pub headlines: Headlines,
}

impl Version {
    pub fn new(
        factory: &WorldFactory,
        project: &Project,
        compiled: Arc<Compiled>,
        setup: &Setup,
    ) -> Result<Arc<Self>, Vec<Problem>> {
        let start = factory.start_setup(project, &compiled, setup)?;
        let code = compiled.program.code();
        let variant_names = code.variants.iter().map(|it| code.variant_name(it).into()).collect();
        let headlines = Headlines::new(compiled.whole(project), code);
        Ok(Arc::new(Self { project: project.clone(), compiled, start, variant_names, headlines }))
    }

    /// The value of a text for an agent, with the locals of a frame. A refusal gives cause and remedy.
    pub fn evaluate(
        &self,
        run_view: &RunView,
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

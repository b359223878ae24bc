//! A scenario in any world: its checks, its cast, and the events that need no map.

mod casting;
mod checker;
mod mapless;
mod scoring_checks;
mod script;
mod task_checks;
mod test_checks;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use casting::cast_of;
pub use checker::{Checker, attribute_out_of_range};

pub use mapless::is_mapless;
use sandtable_compiler::Compiled;
use sandtable_runtime::AgentId;
use sandtable_runtime::code::Expr;
pub use script::{ScenarioAgent, Script};
use serde::Serialize;

use crate::{LogEntries, StandInHost};

/// How far a world has played its scenario.
#[derive(Clone, Debug, Serialize)]
pub struct ScenarioState {
    /// What the event that ended the run says.
    pub outcome: Option<String>,
    /// The host for the project's own catalog. Stored hashes have it under its first name.
    #[serde(skip_serializing_if = "StandInHost::is_idle", rename = "understudy")]
    pub stand_in_host: StandInHost,
    #[serde(skip)]
    pub script: Arc<Script>,
    /// The agents that have come, each with its place in the cast.
    #[serde(skip)]
    pub members: BTreeMap<AgentId, usize>,
    /// When each event was triggered, and whether it has happened. A world writes it as the last of its state.
    #[serde(skip)]
    pub triggered: Vec<Option<(u64, bool)>>,
    /// What has happened in the world since its last step ended.
    #[serde(skip)]
    pub log_entries: LogEntries,
    /// The places in the cast of those who have come.
    #[serde(skip)]
    pub(crate) admitted: BTreeSet<usize>,
    /// The condition of each event that has one.
    #[serde(skip)]
    pub(crate) conditions: Arc<[Option<Expr>]>,
}

impl ScenarioState {
    pub fn new(script: Script, compiled: &Compiled) -> Self {
        let stand_ins = compiled.symbols.stand_ins();
        Self {
            outcome: None,
            stand_in_host: StandInHost::new(stand_ins, script.seed),
            members: BTreeMap::new(),
            triggered: vec![None; script.events.len()],
            log_entries: Vec::new(),
            admitted: BTreeSet::new(),
            conditions: script.conditions(stand_ins),
            script: Arc::new(script),
        }
    }

    pub fn belongs_to(&self, agent: AgentId, who: &str) -> bool {
        self.members.get(&agent).is_some_and(|index| self.script.cast[*index].answers_to(who))
    }

    /// How many of the scenario's agents go by a name, with those who have yet to arrive.
    pub fn head_count(&self, who: &str) -> usize {
        self.script.cast.iter().filter(|agent| agent.answers_to(who)).count()
    }

    /// Takes the stand-ins of an edited run, and its script if the plot is the same. Says whether it is.
    pub fn adopt(&mut self, edited: Option<&Self>) -> bool {
        let Some(edited) = edited else { return false };
        // Those who have yet to arrive must be made in the new program's terms.
        let has_the_same_plot = self.script.has_the_plot_of(&edited.script);
        if has_the_same_plot {
            self.script = edited.script.clone();
        }
        self.stand_in_host.adopt(&edited.stand_in_host);
        self.conditions = self.script.conditions(self.stand_in_host.stand_ins());
        has_the_same_plot
    }

    /// Logs a whole clause, about something that is no agent's doing.
    pub fn announce(&mut self, text: String) {
        self.log_entries.push((None, text));
    }

    /// Logs what the stand-ins have just done.
    pub fn log_stand_ins(&mut self) {
        self.log_entries.extend(self.stand_in_host.take_log_entries());
    }
}

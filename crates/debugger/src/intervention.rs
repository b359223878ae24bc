//! What the author does to a run.

use std::sync::Arc;

use sandtable_compiler::Type;
use sandtable_rehearsal::{Forced, Input, Line, Topic};
use sandtable_runtime::AgentId;
use sandtable_runtime::probe::FrameRef;
use serde::{Deserialize, Serialize};

use crate::RunState;
use crate::notes::{Write, Writer};
use crate::run_state::Forcing;
use crate::version::Version;

#[derive(Clone)]
pub(crate) enum Intervention {
    Input(Input),
    Set(Setting),
    Force(Forcing),
    Edit(Arc<Version>),
}

/// A new value for a variable, an attribute or a descriptor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub agent: AgentId,
    /// The frame of a local, or `None` for a global.
    pub frame: Option<FrameRef>,
    pub name: String,
    /// The new value, as an expression.
    pub value: String,
}

impl RunState {
    /// Carries out an intervention, and gives what the log says of it. After a refusal nothing has changed.
    pub(crate) fn apply(&mut self, intervention: &Intervention) -> Result<Vec<Line>, String> {
        let log_entries = match intervention {
            Intervention::Input(input) => {
                self.rehearsal.apply_input(input);
                Vec::new()
            }
            Intervention::Set(setting) => vec![(Some(setting.agent), self.set(setting)?)],
            Intervention::Force(forcing) => vec![(Some(forcing.agent), self.force(forcing)?)],
            Intervention::Edit(version) => self.take_up(version)?,
        };
        Ok(log_entries
            .into_iter()
            .map(|(agent, text)| self.rehearsal.line(agent, text, Topic::Author))
            .collect())
    }

    fn set(&mut self, Setting { agent, frame, name, value }: &Setting) -> Result<String, String> {
        let run = self.rehearsal.runtime.look();
        let layout = match frame {
            Some(it) => run
                .standings(*agent, it.lane)
                .nth(it.depth)
                .map(|it| &run.code.variant_of(it.node).variables),
            None => Some(&run.code.globals),
        };
        let slot = layout.and_then(|it| it.find(name)).ok_or_else(|| {
            format!("`{name}` is gone when this tick ends, and only then can it be set.")
        })?;
        let new =
            self.version.evaluate(&self.rehearsal.run_view(), (*agent, *frame), value, slot.ty)?;
        self.rehearsal
            .runtime
            .set_variable(*agent, *frame, name, new)
            .map_err(|it| format!("{it}."))?;
        let write = Write { tick: self.tick(), by: Writer::Author };
        self.notes.note_write(
            self.rehearsal.runtime.look(),
            (*agent, *frame),
            name.as_str().into(),
            write,
        );
        Ok(format!("has {name} set to {value}"))
    }

    fn force(&mut self, forcing: &Forcing) -> Result<String, String> {
        let Forcing { agent, predicate, answer } = forcing;
        let functions = self.version.compiled.program.code().functions.iter().enumerate();
        let (function, ty): (usize, Type) = functions
            .filter(|(_, it)| it.name == *predicate)
            .find_map(|(index, it)| Some((index, it.returns?)))
            .ok_or_else(|| format!("the catalog has no predicate `{predicate}`."))?;
        let value =
            |text| self.version.evaluate(&self.rehearsal.run_view(), (*agent, None), text, ty);
        let value = Some(answer.as_str()).filter(|it| !it.is_empty()).map(value).transpose()?;
        self.forcings.retain(|it| it.agent != *agent || it.predicate != *predicate);
        self.rehearsal.forced.retain(|it| it.agent != *agent || it.function != function);
        let Some(value) = value else { return Ok(format!("has {predicate} no longer forced")) };
        self.forcings.push(forcing.clone());
        self.rehearsal.forced.push(Forced { agent: *agent, function, answer: value });
        Ok(format!("has {predicate} forced to {answer}"))
    }

    fn take_up(
        &mut self,
        version: &Arc<Version>,
    ) -> Result<Vec<(Option<AgentId>, String)>, String> {
        let restarts = self.rehearsal.adopt(&version.start).map_err(|it| format!("{it}."))?;
        (self.version, self.globals) = (version.clone(), Default::default());
        // One that no longer makes sense is dropped.
        for forcing in std::mem::take(&mut self.forcings) {
            let _ = self.force(&forcing);
        }
        let mut log_entries = vec![(None, "the project is edited".to_owned())];
        for restart in restarts {
            let is_stopped =
                self.rehearsal.runtime.agent(restart.agent).is_some_and(|it| it.fault().is_some());
            let text = match is_stopped {
                true => format!("stops, as {} can no longer start", restart.behavior),
                false => format!("restarts {}", restart.behavior),
            };
            log_entries.push((Some(restart.agent), text));
        }
        let others = self.rehearsal.runtime.losses().iter().filter(|loss| loss.restart.is_none());
        log_entries
            .extend(others.map(|loss| (loss.agent, format!("loses a value, as {}", loss.message))));
        Ok(log_entries)
    }
}

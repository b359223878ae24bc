//! Lasting actions that stand-ins have under way.

use sandtable_compiler::stand_ins::StandIn;
use sandtable_runtime::{ActionId, AgentId, Fault, HostCall, Progress, Value};
use serde::Serialize;

use super::evaluation::Access;
use super::values::Values;
use super::{MappedWorld, StandInHost, fault_in, stand_in_for, without_error};

#[derive(Clone, Debug, Serialize)]
pub struct Task {
    pub agent: AgentId,
    pub name: String,
    /// The call as text, as in `WalkTo(Counter)`.
    pub text: String,
    /// The least that it takes, if its stand-in says.
    pub seconds: Option<f64>,
    pub is_suspended: bool,
    pub progress: Progress,
    /// How the author has said that it is to end.
    pub verdict: Option<Progress>,
    /// Whether it waits for a lasting action of the mapped world's.
    pub is_mapped: bool,
    pub(super) arguments: Values,
    ticks: u64,
    /// Why it has failed.
    #[serde(skip)]
    excuse: String,
}

impl StandInHost {
    pub fn start(
        &mut self,
        action: ActionId,
        call: HostCall,
        mapped_world: &mut dyn MappedWorld,
    ) -> Result<(), Fault> {
        let stand_ins = self.stand_ins.clone();
        let stand_in = without_error(stand_in_for(&stand_ins, call.function)?)?;
        let blame = |fault| fault_in(stand_in, &fault);
        let mut evaluation = self.begin(stand_in, call.agent, call.arguments);
        let seconds = stand_in.seconds.as_ref();
        let seconds =
            seconds.map(|it| evaluation.value(&it.expr, &mut Access::Looking(mapped_world)));
        let seconds = seconds.transpose().map_err(blame)?.and_then(|it| it.as_float());
        if seconds.is_some_and(f64::is_nan) {
            return Err(blame(Fault::new("its seconds are not a number")));
        }
        let task = Task {
            agent: call.agent,
            name: stand_in.name.clone(),
            text: evaluation.call_text(stand_in),
            seconds,
            is_suspended: false,
            progress: Progress::Running,
            verdict: None,
            is_mapped: evaluation
                .run(&stand_in.at_the_start, Some(action), mapped_world)
                .map_err(blame)?,
            arguments: Values(evaluation.arguments(stand_in).collect()),
            ticks: 0,
            excuse: String::new(),
        };
        let changes = self.keep(evaluation);
        self.log_entries.push((Some(call.agent), format!("begins {}{changes}", task.text)));
        self.tasks.insert(action, task);
        Ok(())
    }

    /// An action's progress, or `None` if no stand-in plays it.
    pub fn poll(&mut self, action: ActionId) -> Option<Progress> {
        let progress = self.tasks.get(&action)?.progress;
        if progress != Progress::Running {
            self.tasks.remove(&action);
        }
        Some(progress)
    }

    /// Drops an action. The caller cancels, suspends and resumes the mapped world's action of the same id.
    pub fn cancel(&mut self, action: ActionId) {
        self.tasks.remove(&action);
    }

    pub fn set_suspended(&mut self, action: ActionId, is_suspended: bool) {
        self.tasks.entry(action).and_modify(|it| it.is_suspended = is_suspended);
    }

    pub fn tasks(&self) -> impl Iterator<Item = (ActionId, &Task)> {
        self.tasks.iter().map(|(action, task)| (*action, task))
    }

    /// How long a task has run, without the time for which it was suspended.
    pub fn seconds_spent(&self, task: &Task) -> f64 {
        task.ticks as f64 * self.tick_seconds()
    }

    fn tick_seconds(&self) -> f64 {
        1.0 / f64::from(self.stand_ins.code().rules.ticks_per_second)
    }

    /// Why it has failed or what it waits for, as a clause. None while it waits for the mapped world.
    pub fn explain_action(&self, action: ActionId) -> Option<String> {
        let task = self.tasks.get(&action)?;
        match task.seconds {
            _ if task.progress != Progress::Running => {
                Some(task.excuse.clone()).filter(|it| !it.is_empty())
            }
            _ if task.is_mapped => None,
            Some(seconds) => {
                let left = (seconds - self.seconds_spent(task)).max(0.0);
                Some(format!("{left:.2} s of {seconds:.2} s are left"))
            }
            None => {
                let is_by_hand = self.stand_ins.named(&task.name)?.by_hand;
                is_by_hand.then(|| "it waits for you to end it by hand".to_owned())
            }
        }
    }

    pub(super) fn advance_tasks(&mut self, mapped_world: &mut dyn MappedWorld) {
        let (stand_ins, mut tasks) = (self.stand_ins.clone(), std::mem::take(&mut self.tasks));
        // An edit may have taken a stand-in away since its action began.
        let plain = StandIn::default();
        for (action, task) in &mut tasks {
            if task.is_suspended || task.progress != Progress::Running {
                continue;
            }
            task.ticks += 1;
            let stand_in = stand_ins.named(&task.name).unwrap_or(&plain);
            let Some(ending) = self.ending(*action, task, stand_in, mapped_world) else { continue };
            mapped_world.forget(*action);
            let entry = match ending.and_then(|()| self.finish(task, stand_in, mapped_world)) {
                Ok(changes) => {
                    task.progress = Progress::Done;
                    format!("finishes {}{changes}", task.text)
                }
                Err(excuse) => {
                    (task.progress, task.excuse) = (Progress::Failed, excuse);
                    format!("fails at {}: {}", task.text, task.excuse)
                }
            };
            self.log_entries.push((Some(task.agent), entry));
        }
        self.tasks = tasks;
    }

    /// How a task ends, or `None` while there is something left to wait for. An error is why it has failed.
    fn ending(
        &self,
        action: ActionId,
        task: &Task,
        stand_in: &StandIn,
        mapped_world: &dyn MappedWorld,
    ) -> Option<Result<(), String>> {
        match task.verdict {
            Some(Progress::Failed) => return Some(Err("you have made it fail".to_owned())),
            Some(_) => return Some(Ok(())),
            None => {}
        }
        match task.is_mapped.then(|| mapped_world.progress(action)) {
            Some((Progress::Running, _)) => return None,
            Some((Progress::Failed, reason)) => {
                return Some(Err(
                    reason.unwrap_or_else(|| "the sandbox's action has failed".to_owned())
                ));
            }
            None if stand_in.by_hand && task.seconds.is_none() => return None,
            _ => {}
        }
        // Half a tick's allowance, so that a duration ends on the tick nearest to it.
        let spent = self.seconds_spent(task) + self.tick_seconds() / 2.0;
        task.seconds.is_none_or(|seconds| spent > seconds).then_some(Ok(()))
    }

    /// Tells what has changed, or why it has failed after all.
    fn finish(
        &mut self,
        task: &Task,
        stand_in: &StandIn,
        mapped_world: &mut dyn MappedWorld,
    ) -> Result<String, String> {
        let argument = |(name, slot): &(String, sandtable_runtime::code::Slot)| {
            task.arguments.0.get(name).cloned().unwrap_or(slot.ty.zero())
        };
        let arguments: Vec<Value> = stand_in.parameters.variables.iter().map(argument).collect();
        let mut evaluation = self.begin(stand_in, task.agent, &arguments);
        let blame = |fault: Fault| format!("its stand-in has an error: {}", fault.message());
        if let (Some(test), None) = (&stand_in.fails_if, task.verdict)
            && evaluation.value(&test.expr, &mut Access::Looking(mapped_world)).map_err(blame)?
                == true.into()
        {
            return Err(format!("its stand-in fails if {}", test.text));
        }
        evaluation.run(&stand_in.then, None, mapped_world).map_err(blame)?;
        Ok(self.keep(evaluation))
    }
}

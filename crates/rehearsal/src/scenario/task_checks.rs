//! Finds misspelt tasks, and units that wait for a report which cannot come.

use sandtable_model::scenario::{Effect, Orders, Participant, Trigger};
use sandtable_model::{Place, Problem, Remedy, closest};

use super::Checker;

fn includes(unit: &Participant, who: &str) -> bool {
    unit.answers_to(who) || unit.names().iter().any(|name| name == who)
}

impl Checker<'_> {
    /// Behaviors may know any task, so only one that is spelt almost like a usual one is reported.
    pub(super) fn spelling_of_task(&mut self, task: &str, place: &Place) {
        if let Some(meant) = closest(task, Orders::USUAL_TASKS).filter(|meant| *meant != task) {
            let cause =
                format!("the task `{task}` is spelt almost like `{meant}`, and is not that task");
            self.problems.push(Problem::warning(
                "scenario",
                place.field("task"),
                cause,
                Remedy::respell(task, meant),
            ));
        }
    }

    /// Lets each unit get as far through its tasks as the others' reports allow, and reports where any is left.
    pub(super) fn endless_waits(&mut self, file: &Place) {
        let (units, events) = (&self.scenario.agents, &self.scenario.events);
        let tasks: Vec<Vec<&Orders>> = units.iter().map(|it| it.orders.tasks().collect()).collect();
        let mut finished = vec![0; units.len()];
        let is_redirected = |unit: &Participant| {
            events
                .iter()
                .any(|it| matches!(&it.effect, Effect::Order { who, .. } if includes(unit, who)))
        };
        let can_begin = |task: &Orders, finished: &[usize]| {
            let Some(Trigger::Reports { who, marker, .. }) = &task.when else { return true };
            let mut awaited =
                (0..units.len()).filter(|unit| includes(&units[*unit], who)).peekable();
            // An unknown name is an error of its own.
            awaited.peek().is_none()
                || awaited.any(|unit| {
                    let mut reported = tasks[unit][..finished[unit]].iter();
                    reported.any(|it| marker.is_empty() || it.marker == *marker)
                        || is_redirected(&units[unit])
                })
        };
        let mut has_advanced = true;
        while std::mem::take(&mut has_advanced) {
            for unit in 0..units.len() {
                while tasks[unit].get(finished[unit]).is_some_and(|it| can_begin(it, &finished)) {
                    (finished[unit], has_advanced) = (finished[unit] + 1, true);
                }
            }
        }
        for (unit, &stuck) in
            finished.iter().enumerate().filter(|(unit, it)| **it < tasks[*unit].len())
        {
            let orders = file.item("agents", unit).field("orders");
            let task =
                stuck.checked_sub(1).map_or(orders.clone(), |later| orders.item("then", later));
            let cause = format!("{} waits here for a report that never comes", units[unit].name);
            let remedy =
                "Check that the other unit has such a task, and does not wait for this one first.";
            self.problems.push(Problem::warning("scenario", task.field("when"), cause, remedy));
        }
    }
}

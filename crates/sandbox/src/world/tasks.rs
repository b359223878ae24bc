//! How a unit works through the tasks in its orders, and reports on each.

use sandtable_model::scenario::{Engagement, Orders, TaskResult, Trigger};
use sandtable_planner::Position;
use sandtable_rehearsal::ScenarioWorld;

use crate::body::{TaskProgress, TaskState};
use crate::{Body, Sandbox};

/// What a unit has said at the end of a task.
#[derive(Clone, Debug, serde::Serialize)]
pub struct TaskReport {
    /// The bodies that had the task.
    pub unit: Vec<usize>,
    pub marker: String,
    pub has_failed: bool,
    pub words: String,
}

impl Sandbox {
    /// A body and those of its team who are at the same task.
    fn tasked_with(&self, body: usize) -> Vec<usize> {
        let me = &self.bodies[body];
        (0..self.bodies.len())
            .filter(|it| *it == body || me.shares_task_with(&self.bodies[*it]))
            .collect()
    }

    /// Gives some bodies new orders. `place` stands in for the first task's marker.
    pub(crate) fn give_orders(
        &mut self,
        bodies: &[usize],
        orders: &Orders,
        place: Option<Position>,
    ) {
        for body in bodies {
            let me = &self.bodies[*body];
            if me.has_a_task()
                && !me.task().task.is_empty()
                && !me.is_out()
                && me.progress.is_taken_up
            {
                self.report(*body, true, "It was broken off by new orders.");
            }
        }
        for body in bodies {
            let me = &mut self.bodies[*body];
            me.orders.clone_from(orders);
            me.progress = TaskProgress { place, ..me.progress.at(0, orders) };
            self.tell(*body, "gets new orders".into());
        }
    }

    /// Ends the task of a body's unit, and moves the unit on to its next. It does nothing without a task.
    pub(crate) fn report(&mut self, body: usize, has_failed: bool, words: &str) {
        let me = &self.bodies[body];
        if !me.has_a_task() {
            return;
        }
        let (Orders { task, marker, .. }, unit) = (me.task().clone(), self.tasked_with(body));
        let task = if task.is_empty() { "the task".to_owned() } else { format!("“{task}”") };
        let at = if marker.is_empty() { String::new() } else { format!(" at {marker}") };
        let result = if has_failed { "has failed" } else { "is done" };
        let colon = if words.is_empty() { "" } else { ": " };
        let clause = format!("{task}{at} {result}{colon}{words}");
        match me.is_out() {
            true => self.announce(clause),
            false => self.tell(body, format!("reports that {clause}")),
        }
        for member in &unit {
            let Body { progress, orders, .. } = &mut self.bodies[*member];
            *progress = progress.at(progress.index + 1, orders);
        }
        self.reports.push(TaskReport { unit, marker, has_failed, words: words.to_owned() });
    }

    pub(crate) fn reports_of(&self, body: &Body) -> impl Iterator<Item = &TaskReport> {
        let own = self.index_of(body.agent);
        self.reports.iter().filter(move |report| own.is_some_and(|it| report.unit.contains(&it)))
    }

    pub(crate) fn has_reported(&self, who: &str, marker: &str, result: TaskResult) -> bool {
        self.reports.iter().any(|report| {
            result != if report.has_failed { TaskResult::Done } else { TaskResult::Failed }
                && (marker.is_empty() || report.marker == marker)
                && report.unit.iter().any(|body| self.bodies[*body].answers_to(who))
        })
    }

    /// Begins and calls off the tasks whose triggers hold, and ends those of a unit that is out of the fight.
    pub(crate) fn follow_tasks(&mut self) {
        for body in 0..self.bodies.len() {
            let me = &self.bodies[body];
            let holds = |trigger: &Option<Trigger>| match trigger {
                Some(Trigger::Time { seconds }) => self.tick >= self.ticks(*seconds),
                Some(trigger) => self.holds(trigger),
                None => false,
            };
            let state = match me.progress.state {
                TaskState::Waiting if holds(&me.task().when) => TaskState::Begun,
                TaskState::Begun if holds(&me.task().until) => TaskState::CalledOff,
                state => state,
            };
            self.bodies[body].progress.state = state;
            let me = &self.bodies[body];
            if me.progress.is_taken_up
                && me.is_out()
                && self.tasked_with(body).iter().all(|it| self.bodies[*it].is_out())
            {
                self.report(body, true, "Nobody is left to do it.");
                self.tasked_with(body)
                    .into_iter()
                    .for_each(|it| self.bodies[it].progress.state = TaskState::AllReported);
            }
        }
    }

    /// Whether a body's rules of engagement let it open fire.
    pub(crate) fn may_open_fire(&self, me: &Body) -> bool {
        let near_misses = me.memory.gunfire.values().filter_map(|it| it.last_near);
        let mut attacks = near_misses.chain(me.memory.injury.map(|(tick, _)| tick));
        match me.task().fire {
            Engagement::Free => true,
            Engagement::Return => {
                attacks.any(|tick| self.seconds_since(tick) <= self.numbers.return_fire_s)
            }
            Engagement::Hold => false,
        }
    }
}

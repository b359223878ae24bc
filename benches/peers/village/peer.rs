//! What the two peers have in common: a villager's variables and tests, and the two interrupts.

use std::collections::VecDeque;

use super::world::{Body, GRAIN, Point, Traits, Village, distance};

pub const BARN: Point = [6.0, 2.0];

fn lerp(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// How the last lasting action stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Action {
    #[default]
    Done,
    Failed,
    Running,
}

pub struct Mind {
    pub traits: Traits,
    pub fright: f64,
    pub action: Action,
    /// How the action stood that an interrupt has come over.
    interrupted: Option<Action>,
    is_facing_a_wolf: bool,
    messages: VecDeque<u8>,
    /// The good that it has just told its neighbour of.
    pub told: Option<u8>,
}

/// One villager's behaviors. Each runs until it must wait, and says whether it has ended.
pub trait Behaviors {
    fn live(&mut self, mind: &mut Mind, body: &mut Body);
    fn meet_a_wolf(&mut self, is_timid: bool);
    fn face_the_wolf(&mut self, mind: &mut Mind, body: &mut Body) -> bool;
}

impl Mind {
    pub fn cancel(&mut self, body: &mut Body) {
        if std::mem::take(&mut self.action) == Action::Running {
            body.cancel();
        }
    }

    pub fn is_weary(&self, body: &Body) -> bool {
        body.fatigue > lerp(60.0, 90.0, self.traits.diligence)
            || (body.is_raining() && distance(body.position, self.traits.home) > 12.0)
    }

    pub fn is_hungry(body: &Body) -> bool {
        body.hunger > 70.0 && body.stock[GRAIN] > 0
    }

    pub fn deadline(&self, body: &Body) -> f64 {
        body.time() + lerp(20.0, 35.0, self.traits.diligence)
    }

    pub fn gather(&mut self, body: &mut Body, plot: u64) {
        body.gather(plot, lerp(4.0, 2.0, self.traits.diligence));
        self.action = Action::Running;
    }

    /// Gives the time at which it gives up.
    pub fn set_out(&mut self, body: &mut Body, target: Point, runs: bool) -> f64 {
        body.walk_to(target, runs);
        self.action = Action::Running;
        body.time() + 2.0 + distance(body.position, target) / 3.0
    }

    pub fn has_arrived(&mut self, body: &mut Body, target: Point, give_up: f64) -> bool {
        if distance(body.position, target) < 1.5 || body.time() > give_up {
            self.cancel(body);
        }
        self.action != Action::Running
    }

    pub fn tell_of_a_shortage(&mut self, body: &Body) {
        self.told = Some(body.scarcest() as u8).filter(|good| body.stock[usize::from(*good)] < 2);
    }

    /// Gives the wolf's lair, and the time until which it runs.
    pub fn flee(&mut self, body: &mut Body) -> (Point, f64) {
        let (at, lair) = (body.position, body.wolf);
        body.walk_to([0, 1].map(|axis| at[axis] + (at[axis] - lair[axis]) * 1.5), true);
        self.action = Action::Running;
        (lair, body.time() + 3.0)
    }

    pub fn has_fled(&mut self, body: &mut Body, lair: Point, until: f64) -> bool {
        if distance(body.position, lair) > 15.0 || body.time() >= until {
            self.cancel(body);
        }
        self.action != Action::Running
    }

    fn interrupt(&mut self, body: &mut Body) {
        if *self.interrupted.insert(std::mem::take(&mut self.action)) == Action::Running {
            body.suspend();
        }
    }

    fn tick(&mut self, behaviors: &mut impl Behaviors, body: &mut Body) {
        if let Some(has_failed) = body.poll().filter(|_| self.action == Action::Running) {
            self.action = if has_failed { Action::Failed } else { Action::Done };
        }
        loop {
            if self.is_facing_a_wolf && !behaviors.face_the_wolf(self, body) {
                return;
            }
            if let Some(action) = self.interrupted.take() {
                (self.action, self.is_facing_a_wolf) = (action, false);
                if action == Action::Running {
                    body.resume();
                }
            }
            let reach = lerp(14.0, 8.0, self.traits.courage);
            if !(body.has_a_wolf_within(16.0) && distance(body.position, body.wolf) < reach) {
                break;
            }
            (self.fright, self.is_facing_a_wolf) = (self.fright + 0.1, true);
            self.interrupt(body);
            behaviors.meet_a_wolf(self.traits.courage - self.fright < 0.3);
        }
        match self.messages.pop_front() {
            Some(good) => {
                self.interrupt(body);
                self.traits.wanted = good.into();
            }
            None => behaviors.live(self, body),
        }
    }
}

pub struct Minds<B>(Vec<(Mind, B)>);

impl<B: Behaviors> Minds<B> {
    pub fn new(count: usize, behaviors: impl Fn() -> B) -> Self {
        let mind = |index| Mind {
            traits: Traits::of(index),
            fright: 0.0,
            action: Action::Done,
            interrupted: None,
            is_facing_a_wolf: false,
            messages: VecDeque::new(),
            told: None,
        };
        Self((0..count).map(|index| (mind(index), behaviors())).collect())
    }

    pub fn tick(&mut self, village: &mut Village) {
        for index in 0..self.0.len() {
            let (mind, behaviors) = &mut self.0[index];
            mind.tick(behaviors, &mut village.0[index]);
            if let Some(good) = mind.told.take() {
                self.0[village.neighbour(index)].0.messages.push_back(good);
            }
        }
    }
}

//! The villager in plain Rust, with an enum for each behavior.

use super::peer::{Action, BARN, Behaviors, Mind};
use super::world::{Body, Point};

#[derive(Default)]
pub struct Villager {
    live: Live,
    wolf: FaceWolf,
}

#[derive(Default)]
enum Live {
    #[default]
    Begin,
    Work {
        good: usize,
        deadline: f64,
        work: Work,
    },
    GoHome(Travel),
    Rest,
}

enum Work {
    Harvest(Harvest),
    Deliver(Travel),
    Unload,
}

enum Harvest {
    Look,
    Go(u64, Travel),
    Gather,
}

struct Travel {
    target: Point,
    give_up: f64,
}

#[derive(Default)]
enum FaceWolf {
    #[default]
    Shout,
    Flee,
    Run(Point, f64),
    Wait,
}

impl Travel {
    fn new(mind: &mut Mind, body: &mut Body, target: Point, runs: bool) -> Self {
        Self { target, give_up: mind.set_out(body, target, runs) }
    }

    fn has_ended(&self, mind: &mut Mind, body: &mut Body) -> bool {
        mind.has_arrived(body, self.target, self.give_up)
    }
}

impl Harvest {
    /// It begins anew whenever it ends.
    fn tick(&mut self, mind: &mut Mind, body: &mut Body, good: usize) {
        loop {
            *self = match self {
                Self::Look if let Some(plot) = body.find_plot(good) => {
                    Self::Go(plot, Travel::new(mind, body, Body::plot_place(plot), false))
                }
                Self::Look => {
                    body.wait(1.0);
                    mind.action = Action::Running;
                    Self::Gather
                }
                Self::Go(plot, travel) if travel.has_ended(mind, body) => {
                    mind.gather(body, *plot);
                    Self::Gather
                }
                Self::Gather if mind.action != Action::Running => {
                    if mind.action == Action::Failed {
                        body.shout(0.25);
                    }
                    Self::Look
                }
                _ => return,
            }
        }
    }
}

impl Work {
    fn has_ended(&mut self, mind: &mut Mind, body: &mut Body, good: usize, deadline: f64) -> bool {
        loop {
            *self = match self {
                Self::Harvest(_) if body.load >= 8 || body.time() > deadline => {
                    mind.cancel(body);
                    Self::Deliver(Travel::new(mind, body, BARN, false))
                }
                Self::Harvest(harvest) => {
                    harvest.tick(mind, body, good);
                    return false;
                }
                Self::Deliver(travel) if travel.has_ended(mind, body) => {
                    body.unload(good, 0.5 + f64::from(body.load) * 0.25);
                    mind.action = Action::Running;
                    Self::Unload
                }
                Self::Unload if mind.action != Action::Running => {
                    mind.tell_of_a_shortage(body);
                    return true;
                }
                _ => return false,
            }
        }
    }
}

impl Behaviors for Villager {
    fn live(&mut self, mind: &mut Mind, body: &mut Body) {
        loop {
            self.live = match &mut self.live {
                Live::Begin => {
                    let (good, deadline) = (mind.traits.wanted, mind.deadline(body));
                    Live::Work { good, deadline, work: Work::Harvest(Harvest::Look) }
                }
                Live::Work { .. } if mind.is_weary(body) => {
                    mind.cancel(body);
                    Live::GoHome(Travel::new(mind, body, mind.traits.home, body.is_raining()))
                }
                Live::Work { .. } if Mind::is_hungry(body) => {
                    mind.cancel(body);
                    body.eat(2.0);
                    mind.action = Action::Running;
                    Live::Rest
                }
                Live::Work { good, deadline, work } => {
                    match work.has_ended(mind, body, *good, *deadline) {
                        true => Live::Begin,
                        false => return,
                    }
                }
                Live::GoHome(travel) if travel.has_ended(mind, body) => {
                    body.sleep(1.0 + body.fatigue / 20.0);
                    (mind.fright, mind.action) = (mind.fright * 0.5, Action::Running);
                    Live::Rest
                }
                Live::Rest if mind.action != Action::Running => Live::Begin,
                _ => return,
            }
        }
    }

    fn meet_a_wolf(&mut self, is_timid: bool) {
        self.wolf = if is_timid { FaceWolf::Flee } else { FaceWolf::Shout };
    }

    fn face_the_wolf(&mut self, mind: &mut Mind, body: &mut Body) -> bool {
        loop {
            self.wolf = match self.wolf {
                FaceWolf::Shout => {
                    body.shout(1.0 + mind.traits.courage);
                    body.scare();
                    mind.action = Action::Running;
                    FaceWolf::Wait
                }
                FaceWolf::Flee => {
                    let (lair, until) = mind.flee(body);
                    FaceWolf::Run(lair, until)
                }
                FaceWolf::Run(lair, until) if mind.has_fled(body, lair, until) => {
                    body.wait(1.5);
                    mind.action = Action::Running;
                    FaceWolf::Wait
                }
                _ => return mind.action != Action::Running,
            }
        }
    }
}

//! The villager as behavior trees, whose leaves are compiled Rust. A tree cannot suspend a branch, so a wolf has its own.

use bonsai_bt::{
    ActionArgs, BT, Behavior, Event, Failure, If, RUNNING, Sequence, Success, UpdateArgs,
    WaitForever, While,
};

use super::peer::{Action, BARN, Behaviors, Mind};
use super::world::{Body, Point};

#[derive(Clone, Copy)]
enum Leaf {
    /// These two run for as long as they hold, and then cancel the action under way.
    Content,
    WantsMore,
    IsWeary,
    FindsPlot,
    BeginWork,
    SetOutForPlot,
    SetOutForBarn,
    SetOutForHome,
    Arrive,
    /// Runs until the lasting action ends, and fails if that does.
    Await,
    Gather,
    Grumble,
    Wait(f64),
    Unload,
    Tell,
    Sleep,
    Eat,
    Scare,
    Flee,
    GetAway,
}

#[derive(Clone, Copy, Default)]
struct Blackboard {
    good: usize,
    deadline: f64,
    plot: u64,
    place: Point,
    until: f64,
}

type Tree = BT<Leaf, Blackboard>;

pub struct Villager {
    live: Tree,
    wolf: Option<Tree>,
}

fn leaves(leaves: &[Leaf]) -> Behavior<Leaf> {
    Sequence(leaves.iter().copied().map(Behavior::Action).collect())
}

impl Villager {
    pub fn new() -> Self {
        use Leaf::*;
        let leaf = Behavior::Action;
        let either =
            |test, then, otherwise| If(Box::new(leaf(test)), Box::new(then), Box::new(otherwise));
        let gather = Sequence(vec![
            leaf(SetOutForPlot),
            leaf(Arrive),
            leaf(Gather),
            Behavior::Select(vec![leaf(Await), leaf(Grumble)]),
        ]);
        let harvest = either(FindsPlot, gather, leaves(&[Wait(1.0), Await]));
        let mut work = vec![leaf(BeginWork), While(Box::new(leaf(WantsMore)), vec![harvest])];
        work.extend([SetOutForBarn, Arrive, Unload, Await, Tell].map(leaf));
        let rest =
            either(IsWeary, leaves(&[SetOutForHome, Arrive, Sleep, Await]), leaves(&[Eat, Await]));
        let live = While(Box::new(WaitForever), vec![While(Box::new(leaf(Content)), work), rest]);
        Self { live: BT::new(live, Blackboard::default()), wolf: None }
    }
}

/// Says whether the tree has ended.
fn tick(tree: &mut Tree, mind: &mut Mind, body: &mut Body) -> bool {
    let event: Event = UpdateArgs { dt: 1.0 }.into();
    let ticked = tree.tick(&event, &mut |leaf: ActionArgs<Event, Leaf>, board: &mut Blackboard| {
        match carry_out(*leaf.action, board, mind, body) {
            None => RUNNING,
            Some(has_succeeded) => (if has_succeeded { Success } else { Failure }, leaf.dt),
        }
    });
    ticked != Some(RUNNING)
}

/// Whether the leaf has succeeded, once it has ended.
fn carry_out(leaf: Leaf, board: &mut Blackboard, mind: &mut Mind, body: &mut Body) -> Option<bool> {
    let mut set_out =
        |place, runs| (board.place, board.until) = (place, mind.set_out(body, place, runs));
    match leaf {
        Leaf::SetOutForPlot => set_out(Body::plot_place(board.plot), false),
        Leaf::SetOutForBarn => set_out(BARN, false),
        Leaf::SetOutForHome => {
            board.place = mind.traits.home;
            board.until = mind.set_out(body, board.place, body.is_raining());
        }
        Leaf::Content => {
            (mind.is_weary(body) || Mind::is_hungry(body)).then(|| mind.cancel(body))?
        }
        Leaf::WantsMore => {
            (body.load >= 8 || body.time() > board.deadline).then(|| mind.cancel(body))?
        }
        Leaf::IsWeary => return Some(mind.is_weary(body)),
        Leaf::FindsPlot => {
            return Some(body.find_plot(board.good).map(|plot| board.plot = plot).is_some());
        }
        Leaf::BeginWork => (board.good, board.deadline) = (mind.traits.wanted, mind.deadline(body)),
        Leaf::Arrive => mind.has_arrived(body, board.place, board.until).then_some(())?,
        Leaf::Await => {
            return (mind.action != Action::Running).then_some(mind.action == Action::Done);
        }
        Leaf::Gather => mind.gather(body, board.plot),
        Leaf::Grumble => body.shout(0.25),
        Leaf::Tell => mind.tell_of_a_shortage(body),
        Leaf::Flee => (board.place, board.until) = mind.flee(body),
        Leaf::GetAway => mind.has_fled(body, board.place, board.until).then_some(())?,
        Leaf::Wait(seconds) => body.wait(seconds),
        Leaf::Unload => body.unload(board.good, 0.5 + f64::from(body.load) * 0.25),
        Leaf::Eat => body.eat(2.0),
        Leaf::Sleep => {
            mind.fright *= 0.5;
            body.sleep(1.0 + body.fatigue / 20.0);
        }
        Leaf::Scare => {
            body.shout(1.0 + mind.traits.courage);
            body.scare();
        }
    }
    if matches!(leaf, Leaf::Wait(_) | Leaf::Unload | Leaf::Eat | Leaf::Sleep | Leaf::Scare) {
        mind.action = Action::Running;
    }
    Some(true)
}

impl Behaviors for Villager {
    fn live(&mut self, mind: &mut Mind, body: &mut Body) {
        tick(&mut self.live, mind, body);
    }

    fn meet_a_wolf(&mut self, is_timid: bool) {
        use Leaf::{Await, Flee, GetAway, Scare, Wait};
        let tree = if is_timid {
            leaves(&[Flee, GetAway, Wait(1.5), Await])
        } else {
            leaves(&[Scare, Await])
        };
        self.wolf = Some(BT::new(tree, Blackboard::default()));
    }

    fn face_the_wolf(&mut self, mind: &mut Mind, body: &mut Body) -> bool {
        self.wolf.as_mut().is_none_or(|tree| tick(tree, mind, body))
    }
}

//! The guard as a behavior tree, whose leaves are compiled Rust.

use bonsai_bt::{
    Action, ActionArgs, BT, Event, Failure, If, RUNNING, Sequence, Success, UpdateArgs,
    WaitForever, While,
};

use super::{AIM, Branch, FIRE, FLEE, Guard, Guards, RELOAD, WAIT, WALK, wanted};

#[derive(Clone, Copy)]
pub enum Leaf {
    /// Runs for as long as this branch is the one to be in.
    Wanted(Branch),
    IsEmpty,
    /// An action, for so many ticks.
    Repeat(i32, u8),
    Flee,
}

/// Its blackboard counts the ticks of a `Repeat`.
type Tree = BT<Leaf, u8>;

/// The branches take turns. Bonsai copies a branch each time that it enters one, so a `Select` over all three is slower.
pub fn trees(guards: &Guards) -> Vec<Tree> {
    let branch = |it, body| While(Box::new(Action(Leaf::Wanted(it))), body);
    let repeat = |action, ticks| Action(Leaf::Repeat(action, ticks));
    let attack = Sequence(vec![repeat(AIM, 3), repeat(FIRE, 1)]);
    let engage = If(Box::new(Action(Leaf::IsEmpty)), Box::new(repeat(RELOAD, 4)), Box::new(attack));
    let branches = vec![
        branch(Branch::Flee, vec![Action(Leaf::Flee)]),
        branch(Branch::Engage, vec![engage]),
        branch(Branch::Patrol, vec![repeat(WALK, 8), repeat(WAIT, 4)]),
    ];
    let guard = While(Box::new(WaitForever), branches);
    guards.0.iter().map(|_| BT::new(guard.clone(), 0)).collect()
}

pub fn tick(tree: &mut Tree, guard: &mut Guard) {
    let event: Event = UpdateArgs { dt: 1.0 }.into();
    tree.tick(&event, &mut |leaf: ActionArgs<Event, Leaf>, had: &mut u8| match *leaf.action {
        Leaf::Wanted(branch) if wanted(guard) == branch => RUNNING,
        Leaf::IsEmpty => (if guard.ammo <= 0 { Success } else { Failure }, leaf.dt),
        Leaf::Flee => {
            guard.act(FLEE);
            RUNNING
        }
        Leaf::Repeat(action, ticks) if *had < ticks => {
            *had += 1;
            guard.act(action);
            RUNNING
        }
        Leaf::Wanted(_) | Leaf::Repeat(..) => {
            *had = 0;
            (Success, leaf.dt)
        }
    });
}

//! Undo and redo should cost the same in a large project as in a small one.

use divan::Bencher;
use sandtable_model::{Behavior, Element, ElementKind, Manifest, Point, Project, Variant};
use sandtable_project::{ChartEdit, ChartRef, Edit, Session};

/// The number of behaviors, and of nodes in each.
const SIZES: [(usize, i32); 3] = [(1, 20), (100, 20), (1, 2_000)];

fn main() {
    divan::main();
}

fn chain(nodes: i32) -> Variant {
    let mut variant = Variant { initial: Some("0".into()), ..Variant::default() };
    for index in 0..nodes {
        let id = index.to_string();
        variant.elements.push(Element::new(&id, ElementKind::Node("None()".into())));
        variant.positions.insert(id.as_str().into(), Point { x: 0, y: 80 * index });
        variant.connect(&id, ((index + 1) % nodes).to_string());
    }
    variant
}

fn session((behaviors, nodes): (usize, i32)) -> Session {
    let mut project = Project::new(Manifest::new("Large"));
    for index in 0..behaviors {
        let name = format!("Behavior{index}");
        let path = project.free_path(&["behaviors"], &name);
        project.set(&path, Behavior { name, variants: vec![chain(nodes)], ..Behavior::default() });
    }
    Session::new(project, |_| None)
}

fn move_a_node(session: &mut Session, x: i32) {
    let chart = ChartRef { behavior: "Behavior0".into(), variant: 0 };
    let edit = ChartEdit::Move([("0".into(), Point { x, y: 0 })].into());
    session.apply(Edit::Chart(chart, edit)).expect("the node exists");
}

#[divan::bench(args = SIZES)]
fn undo_and_redo(bencher: Bencher, size: (usize, i32)) {
    let mut session = session(size);
    move_a_node(&mut session, 10);
    bencher.bench_local(|| (session.undo(), session.redo()));
}

#[divan::bench(args = SIZES)]
fn edit(bencher: Bencher, size: (usize, i32)) {
    let (mut session, mut x) = (session(size), 0);
    bencher.bench_local(|| {
        x += 1;
        move_a_node(&mut session, x);
    });
}

/// What the window then waits for, to list the problems.
#[divan::bench(args = SIZES)]
fn undo_and_compile(bencher: Bencher, size: (usize, i32)) {
    let mut session = session(size);
    move_a_node(&mut session, 10);
    bencher.bench_local(|| {
        session.undo().or_else(|| session.redo());
        session.compiled().problems.len()
    });
}

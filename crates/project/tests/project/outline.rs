use std::collections::HashSet;

use sandtable_model::{Behavior, Element, File, Manifest, Project, Variant};
use sandtable_project::Session;
use sandtable_project::outline::{Fold, Outline, Tree};

use crate::support::*;

/// The outline of behaviors that each have a node for each text, and of a scenario with an agent for each of `started`.
fn outline(behaviors: &[(impl AsRef<str>, Vec<impl AsRef<str>>)], started: &[&str]) -> Outline {
    let mut project = Project::new(Manifest::new("Calls"));
    for (name, texts) in behaviors {
        let element = |(id, text): (usize, _)| Element::new(id.to_string(), node(text));
        let elements = texts.iter().map(AsRef::as_ref).enumerate().map(element).collect();
        let variants = vec![Variant { elements, ..Variant::default() }];
        let behavior = Behavior { name: name.as_ref().into(), variants, ..Behavior::default() };
        project.set(&format!("behaviors/{}.ron", name.as_ref()), behavior);
    }
    let agent = |name: &&str| format!(r#"(name: "{name}", at: (0, 0), behavior: "{name}"),"#);
    let agents: String = started.iter().map(agent).collect();
    let scenario = format!("Scenario(seconds: 1, agents: [{agents}])");
    let file = File::read("assets/s.ron", scenario.as_bytes());
    assert_eq!(file.problem(), None);
    project.replace("assets/s.ron", Some(file));
    Session::new(project, rules).outline(None)
}

fn museum() -> Outline {
    let behaviors = [
        ("Guard", vec!["Chase()", "Look()", "Look()", "StartParallel('Radio')"]),
        ("Chase", vec!["Search()", "SetBehavior(Me(), 'Guard')"]),
        ("Look", vec!["Search()"]),
        ("Search", vec!["Peek()", "Search()"]),
        ("Peek", vec!["Abs(1)"]),
        ("Radio", vec![]),
        ("Old", vec!["Ancient()", "Peek()"]),
        ("Ancient", vec![]),
        ("Ping", vec!["Pong()"]),
        ("Pong", vec!["Ping()"]),
    ];
    outline(&behaviors, &["Guard"])
}

/// Each row with a dot for each caller, and `+` if it is shut, `@` if it is recursive, `?` if no scenario reaches it.
fn listed(outline: &Outline, tree: &Tree) -> String {
    let rows = tree.rows.iter().map(|row| {
        let entry = &outline.behaviors[row.behavior];
        let fold = match row.fold {
            Fold::Shut => "+",
            Fold::Recursive => "@",
            Fold::Leaf | Fold::Open => "",
        };
        let reach = if entry.is_reached { "" } else { "?" };
        format!("{}{}{fold}{reach}", ".".repeat(row.depth), entry.name)
    });
    rows.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_behaviors_calls_are_listed_once_and_what_nothing_reaches_comes_last() {
    let outline = museum();
    assert_eq!(
        listed(&outline, &outline.tree(&HashSet::new())),
        "Guard .Chase ..Guard@ ..Search ...Peek ...Search@ .Look ..Search+ .Radio \
         Old? .Ancient? .Peek Ping? .Pong? ..Ping@?"
    );
}

#[test]
fn a_stack_is_at_its_own_row_or_at_the_nearest_that_is_on_show() {
    let outline = museum();
    let check = |tree: &Tree, stack: &str, expected: &str| {
        let row = outline.row_of(tree, stack.split(' ')).unwrap();
        let rows = tree.callers(row).into_iter().chain([&tree.rows[row]]);
        let names: Vec<&str> = rows.map(|row| &*outline.behaviors[row.behavior].name).collect();
        assert_eq!(names.join(" "), expected);
    };
    let tree = outline.tree(&HashSet::new());
    check(&tree, "Guard Look Search Peek", "Guard Look Search");
    check(&tree, "Guard Chase Search Search Peek", "Guard Chase Search Peek");
    check(&tree, "Radio", "Guard Radio");
    check(&tree, "Guard Look Ancient", "Old Ancient");

    let flipped = outline.tree(&[tree.rows[1].id, tree.rows[7].id].into());
    assert!(
        listed(&outline, &flipped)
            .starts_with("Guard .Chase+ .Look ..Search ...Peek ...Search@ .Radio")
    );
    check(&flipped, "Guard Look Search Peek", "Guard Look Search Peek");
    check(&flipped, "Guard Chase Search", "Guard Chase");
}

#[test]
fn the_graph_has_each_behavior_and_each_call_once() {
    let graph = museum().graph();
    assert_eq!((graph.shapes.len(), graph.routes.len()), (10, 12));
}

#[test]
fn the_tree_of_five_thousand_behaviors_has_a_row_for_each_call_and_no_more() {
    const COUNT: usize = 5_000;
    let callees = |caller: usize| [1, 2].map(|step| format!("B{}()", (caller + step) % COUNT));
    let behaviors: Vec<_> = (0..COUNT).map(|it| (format!("B{it}"), callees(it).to_vec())).collect();
    assert_eq!(outline(&behaviors, &["B0"]).tree(&HashSet::new()).rows.len(), 1 + 2 * COUNT);
}

use sandtable_chart::Chart;
use sandtable_model::{Connector, Element, ElementKind, Variable};
use sandtable_project::{Alignment, ChartEdit, Edit, Mark, Selection, Session};

use crate::support::*;

fn shown(session: &Session, behavior: &str) -> Chart {
    let symbols = &session.compiled().symbols;
    Chart::shapes_only(variant(session, behavior), &|name| symbols.is_behavior(name))
}

#[track_caller]
fn refused(edit: ChartEdit, because: &str) {
    assert_refused(&mut guards(), Edit::Chart(chart("Main"), edit), because);
}

#[test]
fn a_new_node_is_connected_and_moves_no_unplaced_one() {
    let mut session = guards();
    let before = shown(&session, "Main");
    let add = ChartEdit::Add { kind: node("Log(1)"), at: at(900, 0), from: Some("rest".into()) };
    let id = created(draw(&mut session, "Main", add));
    let main = variant(&session, "Main");
    assert_eq!(targets(main, "rest")[2], "Log(1)");
    assert_eq!(main.positions[&id], at(900, 0));
    assert!(before.shapes.iter().all(|shape| main.positions[&shape.id] == shape.position()));
    assert_eq!(session.undo_name(), Some("add a node"));
}

#[test]
fn two_branches_allocate_different_ids() {
    let add = || ChartEdit::Add { kind: ElementKind::DONE, at: at(0, 0), from: None };
    let [a, b] = [1, 2].map(|seed| created(draw(&mut guards().with_id_seed(seed), "Main", add())));
    assert_ne!(a, b);
}

#[test]
fn a_blank_node_is_named_after_its_first_text_and_keeps_its_connector() {
    let mut session = guards();
    let add = ChartEdit::Add { kind: node(""), at: at(900, 0), from: Some("rest".into()) };
    let blank = created(draw(&mut session, "Main", add));
    let set = |id: &str, text| ChartEdit::SetElement(Element::new(id, node(text)));
    let id = created(draw(&mut session, "Main", set(&blank, "Log(1)")));
    assert!(blank.starts_with("do-") && id.starts_with("log-"), "{blank} {id}");
    draw(&mut session, "Main", set(&id, "Wait(1)"));
    let main = variant(&session, "Main");
    assert_eq!((main.positions[&id], &*targets(main, "rest")[2]), (at(900, 0), "Wait(1)"));
    assert!(!text(&session, "behaviors/Main.ron").contains(blank.as_str()));
}

#[test]
fn the_first_node_becomes_initial() {
    let mut session = guards_with("");
    for kind in [ElementKind::Note("hm".into()), node("Log(1)"), node("Log(2)")] {
        draw(&mut session, "Test", ChartEdit::Add { kind, at: at(0, 0), from: None });
    }
    let initial = variant(&session, "Test").initial.clone().unwrap();
    assert_eq!(label(&session, "Test", &initial), "Log(1)");
}

#[test]
fn changing_a_condition_changes_one_line_and_keeps_comments() {
    let mut session = guards();
    let before = text(&session, "behaviors/Main.ron");
    let condition = Element::new("again", ElementKind::Condition("count < 9".into()));
    draw(&mut session, "Main", ChartEdit::SetElement(condition));
    assert_eq!(text(&session, "behaviors/Main.ron"), before.replace("count < LIMIT", "count < 9"));
}

#[test]
fn bindings_become_the_first_steps_of_a_compound() {
    let mut session = guards();
    let mut start = variant(&session, "Main").elements[0].clone();
    start.kind = ElementKind::Compound(vec!["Log(1)".into()]);
    draw(&mut session, "Main", ChartEdit::SetElement(start));
    assert_eq!(label(&session, "Main", "start"), "count += 1; Log(1)");
    assert!(variant(&session, "Main").elements[0].bindings.is_empty());
}

#[test]
fn notes_and_final_nodes_refuse_connectors() {
    let connect = |from: &str, to: &str| ChartEdit::Connect { from: from.into(), to: to.into() };
    refused(connect("start", "note"), "note takes no");
    refused(connect("note", "start"), "note takes no");
    refused(connect("done", "start"), "final node");
    refused(
        ChartEdit::Add { kind: node(""), at: at(0, 0), from: Some("done".into()) },
        "final node",
    );
    refused(ChartEdit::SetElement(Element::new("greet", ElementKind::DONE)), "final node");
    let kind = ElementKind::DONE;
    refused(ChartEdit::InsertNew { connector: "start>greet".into(), kind, at: at(0, 0) }, "final");
    refused(ChartEdit::Mark(Mark::Catch, Some("again".into())), "Only a node");
}

#[test]
fn an_edit_that_changes_nothing_adds_no_step() {
    let mut session = guards();
    let here = shown(&session, "Main").shape("greet").unwrap().position();
    draw(&mut session, "Main", ChartEdit::Move([("greet".into(), here)].into()));
    draw(&mut session, "Main", ChartEdit::Mark(Mark::Initial, Some("start".into())));
    draw(&mut session, "Main", ChartEdit::Delete(Selection::default()));
    assert_eq!((session.undo_name(), session.revision(), session.is_dirty()), (None, 0, false));
}

#[test]
fn bends_follow_when_both_ends_move_alike() {
    let mut session = guards();
    for connector in ["wave>go", "go>done"] {
        let bend = ChartEdit::Bend { connector: connector.into(), through: vec![at(90, 50)] };
        draw(&mut session, "Greet", bend);
    }
    let positions = [("wave".into(), at(10, 5)), ("go".into(), at(50, 135))];
    draw(&mut session, "Greet", ChartEdit::Move(positions.into()));
    let bends = &variant(&session, "Greet").bends;
    assert_eq!((bends["wave>go"][0], bends["go>done"][0]), (at(100, 55), at(90, 50)));
    assert_eq!(session.undo_name(), Some("move 2 elements"));

    draw(&mut session, "Greet", ChartEdit::Bend { connector: "go>done".into(), through: vec![] });
    assert_eq!(variant(&session, "Greet").bends.len(), 1);
    draw(&mut session, "Greet", ChartEdit::Arrange);
    let greet = variant(&session, "Greet");
    assert!(greet.bends.is_empty());
    assert_eq!(greet.positions["wave"].x, greet.positions["go"].x);
}

#[test]
fn alignment_lines_up_centres_edges_and_gaps() {
    let aligned = |alignment| {
        let mut session = guards();
        draw(&mut session, "Greet", ChartEdit::Align(ids(&["wave", "go", "done"]), alignment));
        let shapes = shown(&session, "Greet").shapes;
        [shapes[0].rect, shapes[1].rect, shapes[2].rect]
    };
    let is_level = |values: [f32; 3]| values.iter().all(|it| (it - values[0]).abs() <= 1.0);
    assert_eq!(aligned(Alignment::Column).map(|it| it.centre().x), [20.0; 3]);
    assert_eq!(aligned(Alignment::Row).map(|it| it.centre().y), [100.0; 3]);
    assert!(is_level(aligned(Alignment::Left).map(|it| it.min.x)));
    assert!(is_level(aligned(Alignment::Right).map(|it| it.max.x)));
    let [a, b, c] = aligned(Alignment::SpreadDown);
    assert_eq!((a.centre().y, c.centre().y), (0.0, 200.0));
    assert!(((b.min.y - a.max.y) - (c.min.y - b.max.y)).abs() <= 1.0);
}

#[test]
fn deleting_takes_connectors_and_marks_along() {
    let mut session = guards();
    draw(&mut session, "Greet", ChartEdit::Mark(Mark::Always, Some("go".into())));
    assert_eq!(variant(&session, "Greet").always.as_deref(), Some("go"));
    draw(&mut session, "Greet", ChartEdit::Delete(selection(&["go"])));
    let greet = variant(&session, "Greet");
    assert_eq!((greet.elements.len(), greet.positions.len(), greet.connectors.len()), (2, 2, 0));
    assert_eq!((greet.initial.as_deref(), &greet.always), (Some("wave"), &None));
}

#[test]
fn priorities_are_reordered_and_a_reconnected_connector_goes_last() {
    let mut session = guards();
    let order = |session: &Session| -> Vec<String> {
        variant(session, "Main").leaving("rest").map(|it| it.to.to_string()).collect()
    };
    let old = variant(&session, "Main").connector("start>greet").unwrap().clone();
    draw(&mut session, "Main", ChartEdit::SetConnector(Connector { from: "rest".into(), ..old }));
    assert_eq!(order(&session), ["again", "panic", "greet"]);
    for (priority, expected) in [(1, ["greet", "again", "panic"]), (2, ["again", "greet", "panic"])]
    {
        draw(
            &mut session,
            "Main",
            ChartEdit::SetPriority { connector: "start>greet".into(), priority },
        );
        assert_eq!(order(&session), expected);
    }
}

#[test]
fn an_inserted_element_keeps_the_connector_s_priority() {
    let mut session = guards();
    let kind = ElementKind::Condition("alarm".into());
    let insert = ChartEdit::InsertNew { connector: "rest>again".into(), kind, at: at(5, 5) };
    let id = created(draw(&mut session, "Main", insert));
    assert_eq!(targets(variant(&session, "Main"), "rest")[0], "alarm");
    assert_eq!(targets(variant(&session, "Main"), &id), ["count < LIMIT"]);

    let insert =
        ChartEdit::Insert { connector: "hand>done".into(), element: id.clone(), at: at(7, 7) };
    draw(&mut session, "Main", insert);
    let main = variant(&session, "Main");
    assert_eq!((targets(main, "hand"), main.positions[&id]), (vec!["alarm".into()], at(7, 7)));
    assert_eq!(targets(main, &id), ["count < LIMIT", "Done"]);
}

#[test]
fn inserting_and_reordering_locals_changes_no_other_reference() {
    let mut session = guards();
    let before = trace(&session, "Main");
    let mut locals = variant(&session, "Main").locals.clone();
    locals.push(Variable::new("spare", "int"));
    locals.reverse();
    draw(&mut session, "Main", ChartEdit::SetLocals(locals.clone()));
    assert_eq!(variant(&session, "Main").locals[0].name, "spare");
    assert_eq!(trace(&session, "Main"), before);
    locals.push(Variable::new("alarm", "bool"));
    refused(ChartEdit::SetLocals(locals), "would hide");
}

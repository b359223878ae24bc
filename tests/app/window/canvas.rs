use eframe::App as _;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, RawInput, TouchPhase, vec2};
use sandtable_model::{Behavior, Element, ElementKind, Variant};

use super::{CTRL, SHIFT, Window, three_waits, wiring, with_file};

const FIRST: &str = "Action Wait(1)";
const SECOND: &str = "Action Wait(2)";
const THIRD: &str = "Action Wait(3)";
const DOWN: &str = "Connector 1 from Wait(1) to Wait(2)";

#[test]
fn dragging_moves_onto_the_grid_and_into_line_as_one_undo_step() {
    let mut window = Window::on(three_waits());
    window.drag(window.at(THIRD), window.at(THIRD) + vec2(43.0, 38.0));
    assert_eq!(window.position("Wait(3)"), (240, 300));
    window.drag(window.at(THIRD), window.at(THIRD) + vec2(0.0, -134.0));
    assert_eq!(
        window.position("Wait(3)"),
        (240, 160),
        "166 is nearer to 170, but in line with Wait(2)"
    );
    window.keys(CTRL, Key::Z);
    assert_eq!(window.position("Wait(3)"), (240, 300));
    window.keys(CTRL | SHIFT, Key::Z);
    assert_eq!(window.position("Wait(3)"), (240, 160));
}

#[test]
fn escape_abandons_a_drag() {
    let mut window = Window::on(three_waits());
    let to = window.at(THIRD) + vec2(80.0, 80.0);
    window.hold(PointerButton::Primary, window.at(THIRD), to);
    window.key(Key::Escape);
    window.let_go(PointerButton::Primary, to);
    assert_eq!(window.position("Wait(3)"), (200, 260));
    assert_eq!(window.session().undo_name(), None);
}

#[test]
fn dragging_from_a_dot_or_the_rim_connects_also_to_the_node_itself() {
    let mut window = Window::on(three_waits());
    window.drag(window.rect(THIRD).right_bottom() + vec2(2.0, 2.0), window.at(FIRST));
    window.drag(window.handle(SECOND), window.at(SECOND));
    assert_eq!(
        wiring(window.patrol()),
        ["Wait(1) > Wait(2)", "Wait(2) > Wait(3)", "Wait(2) > Wait(2)", "Wait(3) > Wait(1)"]
    );
}

#[test]
fn either_end_of_a_connector_can_be_dragged_elsewhere() {
    let mut window = Window::on(three_waits());
    window.click(DOWN);
    window.drag(window.rect(SECOND).center_top(), window.at(THIRD));
    assert_eq!(wiring(window.patrol()), ["Wait(1) > Wait(3)", "Wait(2) > Wait(3)"]);
    window.keys(CTRL, Key::Z);
    window.drag(window.rect(FIRST).center_bottom(), window.at(THIRD));
    assert!(wiring(window.patrol()).contains(&"Wait(3) > Wait(2)".to_owned()));
    assert_eq!(window.patrol().connectors.len(), 2);
}

#[test]
fn a_connector_bends_where_it_is_dragged_and_can_be_straightened() {
    let mut window = Window::on(three_waits());
    window.drag(window.at(DOWN), window.at(DOWN) + vec2(-120.0, 0.0));
    assert_eq!(window.patrol().bends["a>b"], [(-120, 80).into()]);
    window.command("Remove the bends");
    assert!(window.patrol().bends.is_empty());
}

#[test]
fn dropping_a_connector_on_empty_canvas_searches_and_adds() {
    let mut window = Window::on(three_waits());
    window.drag(window.handle(FIRST), window.at(FIRST) + vec2(250.0, 3.0));
    window.enter("heardene");
    assert_eq!(window.element("HeardEnemy()").kind, ElementKind::Condition("HeardEnemy()".into()));
    assert_eq!(window.position("HeardEnemy()"), (250, 0));
    assert!(wiring(window.patrol()).contains(&"Wait(1) > HeardEnemy()".to_owned()));
}

#[test]
fn a_double_click_adds_a_typed_expression_as_the_kind_that_it_is() {
    let mut window = Window::on(three_waits());
    window.double_click(window.at(FIRST) + vec2(-220.0, 0.0));
    window.enter("laps > 2");
    window.double_click(window.at(SECOND) + vec2(-220.0, 0.0));
    window.enter("Wait(9)");
    assert_eq!(window.element("laps > 2").kind, ElementKind::Condition("laps > 2".into()));
    assert_eq!(window.element("Wait(9)").kind, ElementKind::Node("Wait(9)".into()));
    assert_eq!(window.position("Wait(9)"), (-220, 160));
}

#[test]
fn a_condition_dropped_on_a_connector_is_inserted() {
    let mut window = Window::on(three_waits());
    window.double_click(window.at(FIRST) + vec2(-220.0, 0.0));
    window.enter("laps > 2");
    window.drag(window.at("Condition laps > 2"), window.at(DOWN));
    let mut wires = wiring(window.patrol());
    wires.sort();
    assert_eq!(wires, ["Wait(1) > laps > 2", "Wait(2) > Wait(3)", "laps > 2 > Wait(2)"]);
}

#[test]
fn entries_of_the_catalog_are_dragged_onto_the_canvas_or_a_connector() {
    let mut window = Window::on(three_waits());
    window.click("Catalog");
    window.scroll_to("HeardEnemy");
    window.drag(window.at("HeardEnemy"), window.at(DOWN));
    assert!(wiring(window.patrol()).contains(&"HeardEnemy() > Wait(2)".to_owned()));
    window.fill("Filter the catalog", "wait");
    window.drag(window.at("Wait"), window.at(FIRST) + vec2(220.0, 0.0));
    window.enter("7");
    assert_eq!(window.position("Wait(7)"), (220, 0));
}

#[test]
fn priorities_are_reordered_by_key_and_in_the_inspector() {
    let mut window = Window::on(three_waits());
    window.drag(window.handle(FIRST), window.at(THIRD));
    let targets =
        |window: &Window| window.patrol().leaving("a").map(|it| it.to.clone()).collect::<Vec<_>>();
    window.keys(Modifiers::ALT, Key::ArrowUp);
    assert_eq!(targets(&window), ["c", "b"]);
    window.click(FIRST);
    window.click("Try wait 3 s later");
    assert_eq!(targets(&window), ["b", "c"]);
}

#[test]
fn a_box_or_shift_selects_several_which_move_align_and_go_together() {
    let mut window = Window::on(three_waits());
    window.drag(window.at(SECOND) + vec2(-120.0, -40.0), window.at(THIRD) + vec2(90.0, 50.0));
    window.drag(window.at(SECOND), window.at(SECOND) + vec2(50.0, 30.0));
    assert_eq!(
        [window.position("Wait(1)"), window.position("Wait(2)"), window.position("Wait(3)")],
        [(0, 0), (50, 190), (250, 290)]
    );
    window.click("Align in a row");
    assert_eq!(window.position("Wait(2)").1, window.position("Wait(3)").1);

    window.click(FIRST);
    window.shift_click(THIRD);
    window.key(Key::Delete);
    assert_eq!(
        window.patrol().elements.iter().map(|it| it.label()).collect::<Vec<_>>(),
        ["Wait(2)"]
    );
    assert!(window.patrol().connectors.is_empty());
}

#[test]
fn duplicating_copies_the_connectors_within_the_selection() {
    let mut window = Window::on(three_waits());
    window.keys(CTRL, Key::A);
    window.keys(CTRL, Key::D);
    assert_eq!((window.patrol().elements.len(), window.patrol().connectors.len()), (6, 4));
}

#[test]
fn a_cut_is_pasted_into_another_window_with_fresh_ids() {
    let mut source = Window::on(three_waits());
    source.click(FIRST);
    source.shift_click(SECOND);
    source.event(Event::Cut);
    assert_eq!(source.patrol().elements.len(), 1);

    let mut target = Window::on(three_waits());
    target.keys(CTRL, Key::N);
    target.enter("Other");
    target.event(Event::Paste(source.clipboard.clone()));
    let pasted = &target.behavior("Other").variants[0];
    assert_eq!(wiring(pasted), ["Wait(1) > Wait(2)"]);
    assert!(pasted.element("a").is_none());
}

#[test]
fn marks_are_set_from_the_context_menu_and_the_inspector() {
    let mut window = Window::on(three_waits());
    window.right_click(SECOND);
    window.click("Make it the initial node");
    window.click(THIRD);
    window.click("Catch");
    window.click(FIRST);
    window.click("Always");
    let chart = window.patrol();
    assert_eq!(
        [&chart.initial, &chart.catch, &chart.always].map(|mark| mark.as_deref().unwrap()),
        ["b", "c", "a"]
    );
}

#[test]
fn a_connector_takes_an_interrupt_a_binding_and_a_comment() {
    let mut window = Window::on(three_waits());
    window.click(DOWN);
    window.click("Interrupt");
    window.fill("New binding", "laps = 1");
    window.fill("Comment", "Only once.");
    let connector = window.patrol().connector("a>b").unwrap();
    assert_eq!(
        (connector.interrupt, connector.bindings.join(";"), connector.comment.as_str()),
        (true, "laps = 1".into(), "Only once.")
    );
    assert!(window.shows("Interrupt 1 from Wait(1) to Wait(2)"));
}

#[test]
fn the_buttons_add_every_kind_of_element() {
    let mut window = Window::on(three_waits());
    window.click(THIRD);
    window.click("+ Compound");
    window.write("laps = 1");
    window.keys(SHIFT, Key::Enter);
    window.enter("Wait(1)");
    window.click("+ Final");
    window.click("+ Note");
    window.enter("Read me");
    assert_eq!(
        window.element("laps = 1; Wait(1)").kind,
        ElementKind::Compound(vec!["laps = 1".into(), "Wait(1)".into()])
    );
    assert_eq!(window.element("Read me").kind, ElementKind::Note("Read me".into()));
    assert_eq!(
        wiring(window.patrol())[2..],
        ["Wait(3) > laps = 1; Wait(1)", "laps = 1; Wait(1) > Done"]
    );
}

#[test]
fn a_chart_can_be_drawn_with_the_keyboard_alone() {
    let mut window = Window::on(three_waits());
    window.keys(CTRL, Key::N);
    window.enter("Count");
    window.keys(CTRL, Key::A);
    window.key(Key::Enter);
    window.enter("Say(1)");
    window.key(Key::C);
    window.enter("Time() > 1");
    window.key(Key::L);
    window.enter("say");
    assert_eq!(
        wiring(&window.behavior("Count").variants[0]),
        ["Say(1) > Time() > 1", "Time() > 1 > Say(1)"]
    );
}

#[test]
fn tab_walks_the_chart_and_the_arrows_move_what_is_selected() {
    let mut window = Window::on(three_waits());
    window.click(FIRST);
    window.key(Key::Tab);
    window.key(Key::ArrowRight);
    window.keys(SHIFT, Key::ArrowDown);
    assert_eq!([window.position("Wait(1)"), window.position("Wait(2)")], [(0, 0), (10, 161)]);
}

#[test]
fn panning_zooming_and_the_minimap_change_the_view_and_no_file() {
    let mut window = Window::on(three_waits());
    let (start, empty) = (window.rect(FIRST), window.at(FIRST) + vec2(200.0, 0.0));
    let wheel = |delta, modifiers| Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta,
        modifiers,
        phase: TouchPhase::Move,
    };
    window.hold(PointerButton::Middle, empty, empty + vec2(60.0, 40.0));
    window.let_go(PointerButton::Middle, empty + vec2(60.0, 40.0));
    assert_eq!(window.rect(FIRST), start.translate(vec2(60.0, 40.0)));
    window.event(wheel(vec2(0.0, -5.0), Modifiers::NONE));
    assert_eq!(window.rect(FIRST), start.translate(vec2(60.0, 35.0)));

    let held = window.at(FIRST);
    window.harness.hover_at(held);
    window.event(Event::Zoom(3.0));
    assert!(
        (window.rect(FIRST).width() - 3.0 * start.width()).abs() < 0.1
            && window.at(FIRST).distance(held) < 0.1
    );
    window.click("Minimap");
    assert!(window.at(FIRST).distance(held) > 10.0);
    window.key(Key::F);
    assert_eq!(window.rect(FIRST), start);
    assert!(!window.shows("Minimap") && !window.session().is_dirty());
}

#[test]
fn automatic_layout_puts_a_sequence_in_a_column() {
    let mut window = Window::on(three_waits());
    window.keys(CTRL, Key::L);
    let [first, second, third] =
        ["Wait(1)", "Wait(2)", "Wait(3)"].map(|label| window.position(label));
    assert!(first.0 == second.0 && second.0 == third.0 && first.1 < second.1 && second.1 < third.1);
}

#[test]
fn a_node_without_a_position_is_placed_and_no_other_moves() {
    let placed = Window::on(three_waits());
    let text = super::PATROL.replace("elements: [", r#"elements: [Node(id: "d", do: "Wait(4)"),"#);
    let window = Window::on(with_file(three_waits(), "behaviors/Patrol.ron", &text));
    assert_eq!(window.at(THIRD) - window.at(FIRST), placed.at(THIRD) - placed.at(FIRST));
    assert!(
        [FIRST, SECOND, THIRD]
            .iter()
            .all(|other| !window.rect(other).intersects(window.rect("Action Wait(4)")))
    );
    assert!(!window.session().is_dirty());
}

#[test]
fn escape_takes_back_an_element_that_was_just_added() {
    let mut window = Window::on(three_waits());
    window.click(THIRD);
    window.key(Key::N);
    window.write("Wait(");
    window.key(Key::Escape);
    assert!(!window.session().is_dirty());
}

#[test]
fn keys_leave_the_chart_alone_while_the_inspector_is_in_use() {
    let mut window = Window::on(three_waits());
    window.click(THIRD);
    window.click("Globals and constants");
    window.key(Key::Delete);
    window.command("Show Inspector");
    window.key(Key::E);
    assert!(!window.session().is_dirty());
    window.key(Key::Tab);
    window.key(Key::Enter);
    assert!(window.shows("Name of new_global"));
}

#[test]
fn tab_enters_the_chart_when_nothing_is_selected() {
    let mut window = Window::on(three_waits());
    window.key(Key::Tab);
    window.key(Key::ArrowLeft);
    assert_eq!(window.position("Wait(1)"), (-10, 0));
}

#[test]
fn what_is_inserted_or_duplicated_gets_room() {
    let tight = super::PATROL.replace("(0, 160)", "(0, 70)");
    let mut window = Window::on(with_file(three_waits(), "behaviors/Patrol.ron", &tight));
    window.click("Catalog");
    window.scroll_to("HeardEnemy");
    window.drag(window.at("HeardEnemy"), window.at(DOWN));
    let [above, new, below] =
        [FIRST, "Condition HeardEnemy()", SECOND].map(|label| window.rect(label));
    assert!(new.top() - above.bottom() > 30.0 && below.top() - new.bottom() > 30.0);
    window.keys(CTRL, Key::A);
    window.keys(CTRL, Key::D);
    let shapes = sandtable_chart::Chart::shapes_only(window.patrol(), &|_| false).shapes;
    assert!((0..8).all(|a| (0..a).all(|b| !shapes[a].rect.overlaps(shapes[b].rect))));
}

#[test]
fn keys_leave_a_chart_alone_that_cannot_be_seen() {
    for panel in ["Enlarge the Inspector panel", "Enlarge the Sandbox panel"] {
        let mut window = Window::on(super::three_waits());
        window.click("Action Wait(3)");
        window.click(panel);
        window.keys(super::CTRL, Key::D);
        window.keys(super::CTRL, Key::A);
        [Key::Delete, Key::N, Key::I].into_iter().for_each(|key| window.key(key));
        assert!(!window.session().is_dirty(), "{panel}");
    }
}

#[test]
fn tab_goes_through_a_large_chart_with_no_screen_reader_listening() {
    let mut variant = Variant { initial: Some("0".into()), ..Variant::default() };
    for index in 0..450 {
        let id = index.to_string();
        variant.elements.push(Element::new(&id, ElementKind::Node(format!("Wait({index})"))));
        variant.positions.insert(id.into(), (index % 20 * 160, index / 20 * 80).into());
    }
    let (mut project, name) = (three_waits(), "Patrol".to_owned());
    project.set(
        "behaviors/Patrol.ron",
        Behavior { name, variants: vec![variant], ..Behavior::default() },
    );
    let mut window = Window::on(project);

    // The harness itself listens as a screen reader does.
    let ctx = window.harness.ctx.clone();
    ctx.disable_accesskit();
    let (tab, back) = ((Modifiers::NONE, Key::Tab), (SHIFT, Key::Tab));
    for (modifiers, key) in [tab, tab, tab, tab, back, (Modifiers::NONE, Key::Delete)] {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        for events in [vec![event(true)], vec![event(false)], vec![], vec![]] {
            let (app, mut frame) = (window.harness.state_mut(), eframe::Frame::_new_kittest());
            let input = RawInput { events, ..RawInput::default() };
            ctx.run_ui(input, |ui| app.ui(ui, &mut frame)).drop_without_applying_deltas();
        }
    }
    let (_, patrol) = window.session().project().behavior("Patrol").unwrap();
    let left: Vec<&str> = patrol.variants[0].elements.iter().map(|it| it.id.as_str()).collect();
    assert_eq!(left[..4], ["0", "1", "3", "4"]);
}

#[test]
fn a_node_that_is_added_by_keys_touches_no_other_in_either_view() {
    let texts = [
        "MoveTo(Vector(10, 20), Run, 0.5)",
        "Say(\"A line that is a good deal longer than any usual node is wide\")",
        "laps = Max(laps, RandomInt(1, 9)) + Min(laps, RandomInt(2, 8))",
        "Wait(RandomInt(1, 5))",
    ];
    let mut window = Window::on(three_waits());
    for (text, key) in texts.into_iter().zip([Key::N, Key::N, Key::A, Key::N]) {
        window.click("Action Wait(1)");
        window.key(key);
        window.enter(text);
        window.key(Key::F);
    }
    assert_eq!(window.patrol().elements.len(), 7);
    for view in ["Words", "Formulas"] {
        window.click(view);
        let labels = window.patrol().elements.iter().map(|it| format!("Action {}", it.label()));
        let shapes: Vec<_> = labels.map(|label| (window.rect(&label), label)).collect();
        for (index, (rect, label)) in shapes.iter().enumerate() {
            let touched =
                shapes[..index].iter().find(|(other, _)| other.intersects(rect.expand(5.0)));
            assert_eq!(touched, None, "{view}: {label} at {rect:?}");
        }
    }
}

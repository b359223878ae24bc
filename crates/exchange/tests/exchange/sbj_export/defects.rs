//! The ways round SimBionic's defects. Sandtable has none of them, so each test also looks at the file.

use roxmltree::Document;

use super::structure::{all, checked_xml, texts};
use super::{MOODS, check, exported, project};

/// As `check`, and the file must hold these texts.
#[track_caller]
fn steered(text: &str, expected: &str, marks: &[&str]) -> String {
    check(text, expected);
    let xml = checked_xml(&exported(&project(text)).unwrap());
    for mark in marks {
        assert!(xml.contains(mark), "{mark} is not in {xml}");
    }
    xml
}

#[test]
fn b1_a_callee_has_a_parameter_for_each_binding_that_must_not_repeat() {
    let text = "global g: int
        [g++; g *= 2 @ Sub()] -> [Log(0); Other(g)] -> [g = 7 @ Plain()]
        behavior Sub\n[Log(g)] -> end\nbehavior Other(n: int)\n[Log(n)] -> end\nbehavior Plain\n[Log(g)]";
    let xml = steered(text, "1 2, 2 0, 2 2, 3 7", &["Sub(null, null)"]);
    let document = Document::parse(&xml).unwrap();
    let behaviors = all(document.root_element(), "behaviors/behavior");
    let counts: Vec<_> = behaviors
        .iter()
        .map(|it| (texts(*it, "name")[0], all(*it, "parameters/param").len()))
        .collect();
    assert_eq!(counts, [("Main", 0), ("Other", 1), ("Plain", 0), ("Sub", 2)]);
}

#[test]
fn b1_a_compound_keeps_its_bindings_apart_from_its_calls() {
    steered(
        "global g: int\n{g++; Sub(); Log(g)}\nbehavior Sub\nend",
        "1 1",
        &["<expr>None()</expr>"],
    );
}

#[test]
fn b2_an_abort_runs_the_always_blocks_innermost_first() {
    let text = r#"global g: int
        a[Outer(g + 1)] -> <g += 10> -> (g >= 12) -> [Log("moved")] -> a
        behavior Outer(p: int)
        local n: int = 5
        [n++ @ Inner()] -> end
        always: [Log("outer " + p + " " + n)] -> {g++; Log(g)} -> end
        behavior Inner
        s[g++] -> s
        always: [Log("inner " + g)] -> end"#;
    // The second abort comes before `Outer` has run a node.
    let expected = "2 inner 12, 2 outer 1 6, 2 13, 3 moved, 4 outer 14 5, 4 24, 4 moved";
    steered(text, expected, &["<var>Outer_always<", "<var>Outer_n<"]);
}

#[test]
fn b2_an_always_block_runs_once_and_for_the_variant_that_was_chosen() {
    let text = r#"global g: int
        [Sub()] -> (g == 1) -> [Mood = Angry @ Sub()] -> (true) -> [Log("moved")]
        behavior Sub
        [Log("plain")] -> end
        always: [g++ @ Log("plain always")] -> [Log("cut off")] -> end
        variant Mood=Angry
        [Log("unreached")] -> end
        always: [Log("angry always")] -> end"#;
    steered(
        &format!("{MOODS}\n{text}"),
        "1 plain, 3 plain always, 4 angry always, 4 moved",
        &["Sub_always"],
    );
}

#[test]
fn b4_an_interrupt_to_an_action_returns_and_one_to_a_final_node_ends() {
    let text = r#"global g: int
        local n: int
        a[Sub()] ~> (g == 1 && n == 0) -> [n = 5 @ Log("aside " + n)]
        a ~> (g == 3) -> end
        behavior Sub
        s[g++ @ Log(g)] -> s"#;
    steered(text, "1 1, 1 aside 5, 2 2, 3 3", &["AfterInterrupt(null, null)"]);
}

#[test]
fn b5_an_interrupt_after_the_callee_has_ended_keeps_it_done() {
    let text = r#"global seen: bool
        a[Sub()] ~> (IsDone() && !seen) -> [Handle()]
        a -> b[Log("after")] -> (IsDone()) -> c[Sub()] -> [Log("last")]
        behavior Sub
        [Log("sub")] -> end
        behavior Handle
        [seen = true @ Log("handled")] -> end"#;
    steered(
        text,
        "1 sub, 2 handled, 3 after, 4 sub, 5 last",
        &["<var>was_done</var><expr>IsDone() || was_done"],
    );
}

#[test]
fn b6_a_compound_that_is_interrupted_or_marked_becomes_an_action_node() {
    let text = r#"global n: int
        a{Log("a"); n++; Log("b")} ~> (n == 1) -> [Handle()]
        a -> end
        always: {Log("always"); n++; Log(n)} -> end
        behavior Handle
        [n++] -> end"#;
    let xml = steered(text, "1 a, 1 b, 3 always, 3 3", &["<isAlways>"]);
    assert!(!xml.contains("compoundActionNode"));
}

#[test]
fn b7_an_error_in_a_simple_compound_is_raised_in_an_action_node() {
    let xml = steered(
        "global n: int\n{n++; Fail(); Log(0)}\ncatch: [Log(n)]",
        "2 1",
        &["Fail(); Log(0)"],
    );
    assert!(!xml.contains("compoundActionNode"));
}

#[test]
fn b8_a_call_that_no_variant_fits_is_an_error() {
    let text =
        format!("{MOODS}\n[Sub()]\ncatch: [Log(\"caught\")]\nbehavior Sub\nvariant Mood=Calm\nend");
    steered(&text, "2 caught", &["Sandtable.NoVariant("]);
}

#[test]
fn b9_each_variable_gets_only_what_its_class_takes() {
    let text = r#"global nothing: any
        global empty: text
        local f: float
        local mixed: any
        local who: agent
        {f = 2; f += 0.1; mixed = f; Log(mixed); mixed = "s"; Log(mixed + nothing + empty + who); who = Me(); Sub(1, null)}
        behavior Sub(x: float, y: any)
        [x /= 4; y = x @ Log(x + y)] -> end"#;
    steered(
        text,
        "1 2.1, 1 snullnull, 1 0.5",
        &["Number(2)", "<initial>undefined<", "<var>x_now<", "[f]"],
    );
}

#[test]
fn b10_a_call_that_failed_is_done_after_resume() {
    let text = "[Sub()] -> [Log(1)] -> [Slow()] -> [Log(3)]\ncatch: [Resume()]
        behavior Sub\n[Fail()]\nbehavior Slow\n[Log(2)] -> end";
    steered(text, "3 1, 4 2, 5 3", &["<var>was_done</var><expr>true"]);
}

#[test]
fn b11_agents_of_one_priority_keep_their_order() {
    let text = r#"{CreateAgent("a", "Talk"); CreateAgent("b", "Talk", [2.7])}
        behavior Talk(n: int = 1)
        a[Log(MyName() + n)] -> a"#;
    steered(text, "2 a1, 2 b2, 3 a1, 3 b2", &["Sandtable.CreateAgent("]);
}

#[test]
fn b12_joining_twice_delivers_once() {
    let text = r#"{JoinGroup("g"); JoinGroup("g"); SendToGroup("g", 1); NextMessage(); Log(HasMessage())}"#;
    steered(text, "1 false", &["Sandtable.JoinGroup("]);
}

#[test]
fn b13_messages_and_boards_give_the_values_themselves() {
    let text = r#"{JoinGroup("g"); SendToGroup("g", "alarm", 4); Log(MessageType() + (MessageData() + 1))} -> b{CreateBoard("b"); Log(ReadBoard("b", "k") == null)}
        b -> {PostToBoard("b", "k", null); Log(ReadBoard("b", "k")); PostToBoard("b", "k", 4); Log(ReadBoard("b", "k") + 1)}"#;
    steered(
        text,
        "1 alarm5, 2 true, 3 null, 3 5",
        &["Sandtable.ReadBoard(", "Sandtable.MessageData()"],
    );
}

#[test]
fn an_action_never_names_simbionics_choice_points() {
    let xml = steered("global chooseDS: int\n[Log(\"chooseDS\" + chooseDS)]", "1 chooseDS0", &[]);
    assert!(
        xml.split("<expr>").skip(1).all(|it| !it
            .split("</expr>")
            .next()
            .unwrap()
            .contains("chooseDS"))
    );
}

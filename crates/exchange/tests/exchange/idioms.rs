//! JavaScript that keeps its meaning. The expected values are JavaScript's.

use crate::story::{check, check_warned, check_with, imported, logged, project, tag};

#[test]
fn locals_start_as_null() {
    check(&["Log(i == null)", "Log('' + s + b)", "i := i + 1", "Log(i)"], "true, nullnull, 1");
    check(&["Log(i * 2 + f + 1)", "if !b", "Log(i == 0)"], "1, false");
}

#[test]
fn a_binding_converts_to_the_declared_type() {
    check_warned(
        &["i := -7 / 2", "f := 0.1", "Log(i + ' ' + f)"],
        "truncated",
        "-3 0.10000000149011612",
    );
    check_warned(
        &["Log(i)", "i := 7 / 2", "Log(i)", "i := 1e10", "Log(i)"],
        "out-of-range",
        "null, 3, 2147483647",
    );
}

#[test]
fn null_survives_a_binding_whichever_way_it_comes() {
    for null in [
        "null",
        "f",
        "If(true, null, 2.5)",
        "(1, null)",
        "0 || f",
        "f && 2",
        "None()",
        "true ? f : 1",
    ] {
        check(&[&format!("i := {null}"), "Log(i)"], "null");
    }
    check(&["i := Log('once') || 2.5", "f := Log('x')", "Log(i + ' ' + f)"], "once, x, 2 null");
    check(&["Log(f)", "f := 2.5", "i := f", "Log(i)"], "null, 2");
}

#[test]
fn an_action_used_as_a_value_is_null() {
    check(&["", "if Log('tested') == null", "Log('' + None())"], "tested, null");
}

#[test]
fn mixed_types_follow_javascript() {
    check(
        &[
            "Log(true + 1)",
            "Log('6' / 2)",
            "Log(1 == '1')",
            "Log(1 === '1')",
            "Log(!5)",
            "Log(0 || 'x')",
            "if 'TRUE'",
            "Log(If(0, 1, 'no'))",
            "if 1",
            "Log('never')",
        ],
        "2, 3, true, false, false, x, no",
    );
}

#[test]
fn an_assignment_lasts_until_its_expression_ends() {
    check(&["i := 1", "i += 5; Log(i)", "Log(i)", "var n = 2; Log(n * i)"], "6, 1, 2");
    check(&["i := 1", "if Log('a'); i = i + 2; i == 3", "Log(i)"], "a, 1");
    check(
        &["i := 1", "f := i += 2; i / 2", "s := o = 'x'", "Log(i + ' ' + f + s + o)"],
        "1 1.5xnull",
    );
}

#[test]
fn agents_are_ints() {
    check(&["i := GetEntityID() + 1", "Log(i)", "Log(IsEntityFinished(i - 1))"], "2, false");
}

#[test]
fn descriptors_globals_and_behaviors_are_named_by_text() {
    let global = |name, value| {
        tag(
            "global",
            format!("<name>{name}</name><type>java.lang.String</type><initial>{value}</initial>"),
        )
    };
    let declarations = tag("globals", global("gMood", "Mood") + &global("word", "\"quoted\""))
        + "<categories><category><name>Mood</name><descriptors><descrptor><name>Calm</name></descrptor></descriptors></category></categories>";
    check_with(
        &declarations,
        &[
            "Log(word + gMood)",
            "gMood := 'Ca' + 'lm'",
            "SetEntityGlobal(1, 'wo' + 'rd', gMood)",
            "Log(word == 'Calm' && gMood != 'Other')",
            "i := CreateEntity('b', 'Ma' + 'in', null, -1, 0)",
            "Log(i)",
        ],
        "\"quoted\"Mood, true, 2",
    );
}

#[test]
fn a_constant_that_is_bound_becomes_a_global() {
    let constant = "<constants><constant><name>K</name><type>java.lang.Integer</type><value>2 * 3</value></constant></constants>";
    check_with(constant, &["K := K + 1", "Log(K)"], "7");
}

#[test]
fn the_plain_parts_of_javas_library_have_counterparts() {
    check(
        &[
            "Log(Math.max(1, java.lang.Math.abs(-4)))",
            "o := java.util.Arrays.asList(7, 8)",
            "Log(o.get(1) + o.size())",
            "Log('ab'.equals('a' + 'b'))",
        ],
        "4, 10, true",
    );
}

#[test]
fn a_hosts_function_may_have_the_name_of_a_built_in_one() {
    check_warned(&["Abs('host')", "Log(Math.abs(-1))"], "hidden-name", "1");
}

#[test]
fn java_is_kept_as_text_and_reported_while_the_rest_runs() {
    for java in ["car.drive(2)", "Log(new java.util.Date())", "for (;;) {}"] {
        let imported = imported(&project("", &["Log('before')", java, "Log('after')"]));
        let [problem] = &imported.report[..] else { panic!("{:?}", imported.report) };
        assert_eq!((problem.rule, problem.place.index_in("elements")), ("import", Some(1)));
        assert_eq!(
            imported.project.behavior("Main").unwrap().1.variants[0].elements[1].label(),
            java
        );
        assert_eq!(logged(&imported), "before, stopped");
    }
}

#[test]
fn an_unused_variable_of_a_java_type_does_no_harm() {
    let global = "<globals><global><name>g</name><type>com.example.Car</type><initial>new Car()</initial></global></globals>";
    let imported = imported(&project(global, &["Log(1)"]));
    assert_eq!((imported.report.len(), logged(&imported).as_str()), (1, "1"));
}

#[test]
fn a_global_that_is_set_by_name_takes_the_value_as_it_is() {
    let global = "<globals><global><name>g</name><type>java.lang.Integer</type><initial>1</initial></global></globals>";
    let steps = [
        "SetEntityGlobal(1, 'g', 7 / 2)",
        "Log(g * 2)",
        "g := g * 3",
        "Log(g)",
        "SetEntityGlobal(1, 'g', 'x')",
        "Log(g)",
    ];
    check_with(global, &steps, "7, 10, x");
}

#[test]
fn escapes_and_numbers_in_text_read_as_in_javascript() {
    check(&[r"Log('\101\ud83d\ude00' + 'a\bc'.length)", "Log(Math.min('2', 3))"], "A😀3, 2");
}

//! Writes small SimBionic projects, and traces what they import as.

use std::cell::RefCell;

use sandtable_exchange::sbj::{Imported, import};
use sandtable_model::Project;
use sandtable_rehearsal::BareHost;
use sandtable_runtime::{Runtime, Spawn, Value};

/// A line for each call of an action in 24 ticks, and a last one if the first agent stopped.
pub fn trace(imported: &Imported, behavior: &str, action: &str) -> String {
    trace_of(&imported.project, behavior, action)
}

pub fn trace_of(project: &Project, behavior: &str, action: &str) -> String {
    let program = sandtable_compiler::compile(project, None).program;
    let (mut runtime, calls) = (Runtime::new(program.clone(), 1), RefCell::new(Vec::new()));
    let main = runtime.spawn(&Spawn::new(behavior).name("main")).unwrap();
    let mut host = BareHost::new(&program, &["Fail".into()], |_, name: &str, values: &[Value]| {
        calls.borrow_mut().extend((name == action).then(|| program.print(&values[0])));
    });
    let mut lines = String::new();
    for tick in 1..=24 {
        runtime.tick(&mut host);
        lines.extend(calls.take().iter().map(|call| format!("{tick} {call}\n")));
    }
    lines + runtime.agent(main).and_then(|main| main.fault()).map_or("", |_| "stopped\n")
}

pub fn tag(name: &str, inner: impl AsRef<str>) -> String {
    format!("<{name}>{}</{name}>", inner.as_ref())
}

/// `Main` as a row of steps: an action, `variable := value` for a binding, or `if test` for a condition.
///
/// It has the locals `i`, `f`, `s`, `b` and `o`, one of each plain type, and `car`, of a Java class.
pub fn project(declarations: &str, steps: &[&str]) -> String {
    let kind = |index: usize| u8::from(steps.get(index).is_some_and(|it| it.starts_with("if ")));
    let expr = |text: &str| tag("expr", format!("<![CDATA[{text}]]>"));
    let (mut nodes, mut conditions, mut starts) = (String::new(), String::new(), String::new());
    for (index, step) in steps.iter().chain(&[""]).enumerate() {
        let id = tag("id", index.to_string());
        match (step.strip_prefix("if "), step.split_once(" := ")) {
            (Some(test), _) => conditions += &tag("condition", id.clone() + &expr(test)),
            (_, Some((name, value))) => {
                let binding = tag("binding", tag("var", name) + &expr(value));
                nodes += &tag("actionNode", id.clone() + &tag("bindings", binding));
            }
            _ => nodes += &tag("actionNode", id.clone() + &expr(step)),
        }
        if index < steps.len() {
            let end = format!("<endId>{}</endId><endType>{}</endType>", index + 1, kind(index + 1));
            let connectors = tag("connectors", tag("connector", end));
            starts += &tag("start", id + &tag("type", kind(index).to_string()) + &connectors);
        }
    }
    let types = [
        ("i", "Integer"),
        ("f", "Float"),
        ("s", "String"),
        ("b", "Boolean"),
        ("o", "Object"),
        ("car", "com.example.Car"),
    ];
    let locals = types.map(|(name, class)| tag("local", tag("name", name) + &tag("type", class)));
    format!(
        "<project><version>1</version>{declarations}\
        <actions><action><name>Log</name></action></actions>\
        <behaviors><behavior><name>Main</name><interrupt>true</interrupt><polys><poly><locals>{}</locals>\
        <nodes><initial>0</initial><actionNodes>{nodes}</actionNodes></nodes>\
        <conditions>{conditions}</conditions><connectors>{starts}</connectors>\
        </poly></polys></behavior></behaviors></project>",
        locals.concat()
    )
}

pub fn imported(xml: &str) -> Imported {
    import(xml.as_bytes(), "Test").unwrap()
}

/// What `Main` logs, without the ticks.
pub fn logged(imported: &Imported) -> String {
    let trace = trace(imported, "Main", "Log");
    let texts = trace.lines().map(|line| line.split_once(' ').map_or(line, |(_, text)| text));
    texts.collect::<Vec<_>>().join(", ")
}

/// The steps must import with nothing to report, and log this.
#[track_caller]
pub fn check_with(declarations: &str, steps: &[&str], expected: &str) {
    let imported = imported(&project(declarations, steps));
    assert_eq!(imported.report, []);
    assert_eq!(logged(&imported), expected, "{steps:?}");
}

#[track_caller]
pub fn check_warned(steps: &[&str], rule: &str, expected: &str) {
    let imported = imported(&project("", steps));
    let report: Vec<_> = imported.report.iter().map(|it| (it.rule, it.is_error())).collect();
    assert_eq!(report, [(rule, false)]);
    assert_eq!(logged(&imported), expected, "{steps:?}");
}

#[track_caller]
pub fn check(steps: &[&str], expected: &str) {
    check_with("", steps, expected);
}

//! Variables, expressions, descriptors and names.

use sandtable_model::{Behavior, Variable};

use super::structure::checked_xml;
use super::{check, exported, project, same_trace};

#[test]
fn locals_get_their_first_values_once() {
    check(
        r#"local n: int = 5
        local s: text
        local b: bool
        local pace: Pace
        a[n++ @ Log(s + n + b + pace)] -> a"#,
        "1 6falseWalk, 2 7falseWalk",
    );
    check("local n: int = 5\n[n++ @ Fail()]\ncatch: [Log(n)] -> [Retry()]", "2 6, 5 7");
    check("local n: int = 5\nend\nalways: [Log(n)] -> end", "2 5");
    check(
        "local n: int = 5\na[Sub(n)] -> <n++> -> a\nbehavior Sub(x: int)\n[Log(x)] -> end",
        "1 5, 2 6",
    );
}

#[test]
fn out_parameters_go_back_only_from_a_callee_that_ends() {
    check(
        "global g: float\nlocal n: int = 1\nlocal x: any
        [Twice(n, x)] -> [Log(n + x)] -> {Twice(n, g); Log(n + g)} -> [Twice(n, x)] -> (n > 0) -> [Log(n)]
        behavior Twice(in-out a: int, out b: float)
        [a *= 2; b = 0.5] -> end",
        "2 2.5, 3 4.5, 4 4",
    );
    check(
        "local n: int\n[Sum(3, n)] -> [Log(n)]
        behavior Sum(k: int, out total: int) until-blocked
        a[None()] -> (k == 0) -> end\na -> [Sum(k - 1, total)] -> <total += k> -> end",
        "1 6",
    );
}

#[test]
fn every_expression_gives_what_it_did() {
    let expressions = r#"i / 2; -i % 4; i - (i - 1); (i + 1) * 2; -i >>> 1; ~i & 12 | 1 << i; !(i > 1) == false; 1e21 * f; 1e-7 * f
        Int(f * -3); Int(s); Float(s); Float(l); Float32(f / 3); Bool(s); Text(v); Text(f); 0 / 0 * f; -1 / 0 * f; i > 1 ? (b ? 1 : 2) : 3
        v + v; v - v * 2; 2 * v / 4; v.y; v == v; v != v * 2; l + l; l == [1, "a"]; l === l; s + l; l[1]; Item(v, 1); Length(l); Length(v)
        Length(s + "😀"); Append(l, l); Remove(l, "a"); Contains(l, i); Distance(v, v * 2); Toward(v, v * 3, 10); Round(Turned(v, 90).x)
        Abs(-f); Min(i, f); Max(i, f); Clamp(i, 0, 2); Lerp(0, i, f); Floor(f); Ceil(f); Round(-f); Sqrt(i); Pow(i, 2); Ln(Exp(i * 0))
        Sin(i * 0) + Cos(i * 0) + Atan2(0, i); If(b, i, s); Agent(i - 6) == Me(); Agent(-i); IsFinished(Me()); MyName(); Failed(); Time() > 0
        x + 1; x == 1; x < 1; x % 2; x && Any(i); x || b; !x; -x; Any(s) * 2; Any(b) + 1; Log(1) == null; (Log(2), i); pace == Run; pace + s
        Random(2, 2); RandomInt(i, i); Chance(1); Chance(0); Rate(30); Rate(0); Abs(l[0]); Distance(Any(v), v); Contains(x, 1); LIMIT + i"#;
    let variables = r#"const LIMIT: int = 3
        global i: int = 7
        global f: float = 1.5
        global s: text = "12"
        global b: bool = true
        global v: vector = Vector(3, 4)
        global l: list = [1, "a"]
        global x: any = [1]
        global pace: Pace = Run"#;
    for line in expressions.lines() {
        let steps: Vec<String> =
            line.trim().split("; ").map(|it| format!("Log(\"\" + ({it}))")).collect();
        let trace = same_trace(&project(&format!("{variables}\n{{{}}}", steps.join("; "))));
        assert!(trace.lines().count() >= steps.len() && !trace.contains("stopped"), "{trace}");
    }
}

#[test]
fn bindings_and_arguments_convert() {
    check(
        r#"global x: any = "TRUE"
        global nothing: any
        local i: int
        local b: bool
        local pace: Pace
        local s: text = "Run"
        {i = 2147483647; i += i; b = x; pace = s; Log(s + i + b + pace); pace = nothing; i = nothing; Log(i + (s + pace)); Sub(i - 2.5)}
        behavior Sub(n: int, more: text = "!")
        [Log(n + more)] -> end"#,
        "1 Run2147483647trueRun, 1 0RunWalk, 1 -2!",
    );
    check("global x: any = \"a\"\n[Log(Abs(x))]\ncatch: [Log(0)]", "2 0");
}

#[test]
fn rules_choose_descriptors_and_variants() {
    check(
        r#"file behaviors/descriptors.ron Descriptors(categories: [(name: "Mood", descriptors: [(name: "Calm"), (name: "Afraid", while: "fear > 1", descriptors: [(name: "Frozen"), (name: "Panicked", while: "fear > 2")])])])
        global fear: int
        a[Mood = Calm; fear++ @ Say()] -> (fear < 3) -> (IsDone()) -> a
        a -> {fear = 2; Mood = Frozen; Say()}
        behavior Say
        [Log("any " + Mood + Is(Afraid))] -> end
        variant Mood=Afraid
        [Log("afraid " + Mood + Is(Afraid) + Is(Frozen))] -> end"#,
        "1 any Calmfalse, 2 afraid Afraidtruefalse, 3 afraid Panickedtruefalse, 4 afraid Frozentruetrue",
    );
}

#[test]
fn a_chance_is_rolled_once_for_each_visit() {
    let text = "a[Log(1)] -> (Chance(0.5)) -> a";
    let xml = checked_xml(&exported(&project(text)).unwrap());
    assert!(xml.contains("<var>roll</var><expr>Number(Math.random())</expr>"), "{xml}");
    assert!(xml.contains("<expr>roll &lt; 0.5</expr>"), "{xml}");
    check("a[Log(1)] -> (Rate(0)) -> end\na -> (Rate(30)) -> [Log(2)]", "1 1, 2 2");
    check("a[Log(1)] -> (Chance(0)) -> end\na -> (Chance(1)) -> [Log(2)]", "1 1, 2 2");
}

#[test]
fn odd_names_stay_apart() {
    let names = [
        "class",
        "2nd",
        "a b",
        "a_b",
        "a-b",
        "it's \"so\"",
        "<&>",
        "敵",
        "враг",
        "😀",
        "ศัตรู",
        "Math",
        "HasMsg",
        "gEmpty",
        "Sandtable",
        "params",
    ];
    let logs: Vec<String> = names.iter().map(|it| format!("Log(`{it}`)")).collect();
    let text = format!(
        "{{{}; `new one`(20)}}\nbehavior Sub(var: int)\n[Log(var + `a b`)] -> end",
        logs.join("; ")
    );
    let mut project = project(&text);
    let variable = |(index, name): (usize, &&str)| Variable {
        value: index.to_string(),
        ..Variable::new(name, "int")
    };
    let variables = names.iter().enumerate().map(variable).collect();
    project.set("behaviors/globals.ron", sandtable_model::Globals { variables, constants: vec![] });
    let (path, sub) =
        project.behavior("Sub").map(|(path, it)| (path.to_owned(), it.clone())).unwrap();
    project.set(
        &path,
        Behavior { name: "new one".into(), help: "</description><name>x".into(), ..sub },
    );
    let expected: String = (0..names.len()).chain([22]).map(|it| format!("1 {it}\n")).collect();
    assert_eq!(same_trace(&project), expected);
    let xml = checked_xml(&exported(&project).unwrap());
    for kept in [
        "<name>敵</name>",
        "<name>a_b</name><type>java.lang.Integer</type><initial>3<",
        "In Sandtable: a b<",
    ] {
        assert!(xml.contains(kept), "{kept} is not in {xml}");
    }
}

#[test]
fn odd_descriptors_keep_their_names() {
    check(
        r#"file behaviors/descriptors.ron Descriptors(categories: [(name: "my mood", descriptors: [(name: "<so> \"calm\"")])])
        [Log(`my mood`)] -> [`my mood` = `<so> "calm"` @ Log(`my mood`)]"#,
        r#"1 my mood, 2 <so> "calm""#,
    );
}

#[test]
fn text_stays_text() {
    let odd = r#"" \"); Fail(); // </expr> ]]> &amp; \\ ' \u0001 \r \u2028 敵 😀 ""#;
    let trace = same_trace(&project(&format!(
        "global g: text = {odd}\nglobal null_: text = \"null\"\n[Log({odd} + null_)] -> [Log(g)]"
    )));
    let printed = " \"); Fail(); // </expr> ]]> &amp; \\ ' \u{1} \r \u{2028} 敵 😀 ";
    assert_eq!(trace, format!("1 {printed}null\n2 {printed}\n"));
}

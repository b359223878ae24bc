//! Each of the checker's rules, firing and not firing.

mod built_ins;
mod declarations;
mod expressions;
mod names;
mod populations;
mod ranges;
mod shapes;
mod stock_parts;

use sandtable_model::{Locator, Problem};

const DECLARED: &str = concat!(
    r#"file behaviors/catalog.ron Catalog(enums: [(name: "Pace", values: ["Walk", "Run"])], actions: ["#,
    r#"(name: "Say", parameters: [(name: "words", type: "text")]),"#,
    r#"(name: "Go", lasting: true, parameters: [(name: "pace", type: "Pace", default: "Walk")])],"#,
    r#"predicates: [(name: "CanSee", returns: "bool")])"#,
    "\n",
    r#"file behaviors/descriptors.ron Descriptors(categories: [(name: "Mood", initial: "Calm","#,
    r#"descriptors: [(name: "Calm"), (name: "Nervous", descriptors: [(name: "Panicked")])])])"#,
    "\nglobal ammo: int\nconst LIMIT: int = 3\n",
);

/// Each problem as its severity, its rule and the text that it underlines, and then as it is.
fn problems(story: &str) -> Vec<(String, Problem)> {
    let project = sandtable_sketch::sketch(&format!("{DECLARED}{story}"));
    let describe = |problem: Problem| {
        let text = project.file(&problem.place.file).unwrap().text();
        let underlined = &text[Locator::new(&text).find(&problem.place)];
        (format!("{:?} {}: {underlined}", problem.severity, problem.rule), problem)
    };
    sandtable_compiler::compile(&project, None).problems.into_iter().map(describe).collect()
}

#[track_caller]
fn check(story: &str, expected: &[&str]) {
    let found: Vec<String> = problems(story).into_iter().map(|(line, _)| line).collect();
    assert_eq!(found, expected, "{story}");
}

/// There must be one problem, whose cause or remedy has these words.
#[track_caller]
fn check_says(story: &str, expected: &str, words: &str) {
    check(story, &[expected]);
    let Problem { cause, remedy, .. } = problems(story).remove(0).1;
    assert!(format!("{cause}. {remedy}").contains(words), "{cause}. {remedy}");
}

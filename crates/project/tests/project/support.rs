//! The project that the tests edit, and ways to look at it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use sandtable_compiler::{WorldRules, embedded_catalog};
use sandtable_model::{Catalog, ElementId, ElementKind, Point, Problem, Project, Variant};
use sandtable_project::{Applied, ChartEdit, ChartRef, Edit, Selection, Session};
use sandtable_rehearsal::BareHost;
use sandtable_runtime::{Runtime, Spawn, Value};
use tempfile::TempDir;

/// A world that declares one action.
pub fn rules(project: &Project) -> Option<WorldRules> {
    static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
        embedded_catalog(
            r#"Catalog(actions: [(name: "Log", parameters: [(name: "what", type: "any")])])"#,
        )
    });
    project.manifest()?.world.map(|_| WorldRules {
        is_for_behaviors: true,
        catalog: &CATALOG,
        constraints: &[],
        check: |_, _| Vec::new(),
    })
}

pub fn guards_project() -> Project {
    Project::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/project/guards")).unwrap()
}

pub fn guards() -> Session {
    Session::new(guards_project(), rules).with_id_seed(1)
}

pub fn guards_on_disk() -> (TempDir, Session) {
    let folder = TempDir::new().unwrap();
    guards_project().write_new(folder.path()).unwrap();
    let session = Session::open(folder.path(), rules).unwrap().with_id_seed(1);
    (folder, session)
}

/// The project with one more behavior, `Test`, whose only variant has these fields.
pub fn guards_with(variant: &str) -> Session {
    let text = format!(r#"Behavior(name: "Test", variants: [({variant})])"#);
    let file = sandtable_model::File::read("behaviors/Test.ron", text.as_bytes());
    assert_eq!(file.problem(), None);
    let mut project = guards_project();
    project.replace("behaviors/Test.ron", Some(file));
    Session::new(project, rules).with_id_seed(1)
}

pub fn chart(behavior: &str) -> ChartRef {
    ChartRef { behavior: behavior.into(), variant: 0 }
}

pub fn variant<'a>(session: &'a Session, behavior: &str) -> &'a Variant {
    session.variant(&chart(behavior)).unwrap()
}

#[track_caller]
pub fn draw(session: &mut Session, behavior: &str, edit: ChartEdit) -> Applied {
    session.apply(Edit::Chart(chart(behavior), edit)).unwrap()
}

/// Also checks that the refused edit left no trace.
#[track_caller]
pub fn assert_refused(session: &mut Session, edit: Edit, because: &str) {
    let before = (texts(session.project()), session.revision());
    let refusal = session.apply(edit).unwrap_err().to_string();
    assert!(refusal.contains(because), "{refusal}");
    assert_eq!((texts(session.project()), session.revision()), before);
}

#[track_caller]
pub fn assert_sound(session: &Session) {
    assert_eq!(problems(session), [] as [&Problem; 0]);
}

/// All but the warning that the guards always have: a local hides the global `alarm`, so that edits must tell them apart.
pub fn problems(session: &Session) -> Vec<&Problem> {
    let is_expected =
        |problem: &Problem| problem.cause == "the local `alarm` hides a global of the same name";
    session.compiled().problems.iter().filter(|problem| !is_expected(problem)).collect()
}

pub fn ids(ids: &[&str]) -> BTreeSet<ElementId> {
    ids.iter().map(|id| (*id).into()).collect()
}

pub fn selection(elements: &[&str]) -> Selection {
    Selection { elements: ids(elements), ..Selection::default() }
}

pub fn created(applied: Applied) -> ElementId {
    applied.selection.unwrap().elements.pop_first().unwrap()
}

pub fn at(x: i32, y: i32) -> Point {
    Point { x, y }
}

pub fn node(text: &str) -> ElementKind {
    ElementKind::Node(text.into())
}

pub fn label(session: &Session, behavior: &str, id: &str) -> String {
    variant(session, behavior).element(id).unwrap().label()
}

/// The labels of what an element leads to, in order of priority.
pub fn targets(variant: &Variant, from: &str) -> Vec<String> {
    variant.leaving(from).map(|it| variant.element(&it.to).unwrap().label()).collect()
}

pub fn texts(project: &Project) -> BTreeMap<String, String> {
    project.files().map(|(path, file)| (path.to_owned(), file.text().into_owned())).collect()
}

pub fn text(session: &Session, path: &str) -> String {
    session.project().file(path).unwrap().text().into_owned()
}

/// The first calls that an agent makes of its host.
pub fn trace(session: &Session, behavior: &str) -> Vec<String> {
    const MOST_CALLS: usize = 30;
    let program = &session.compiled().program;
    let mut calls = Vec::new();
    let mut host = BareHost::new(program, &[], |_, name: &str, arguments: &[Value]| {
        let arguments: Vec<String> = arguments.iter().map(|it| program.print(it)).collect();
        calls.push(format!("{name}({})", arguments.join(", ")));
    });
    let mut runtime = Runtime::new(program.clone(), 1);
    runtime.spawn(&Spawn::new(behavior)).unwrap();
    for _ in 0..10 * MOST_CALLS {
        runtime.tick(&mut host);
    }
    calls.truncate(MOST_CALLS);
    calls
}

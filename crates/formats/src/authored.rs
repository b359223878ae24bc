//! The files that people write.

use std::sync::LazyLock;

use sandtable_lab::targets;
use sandtable_model::experiment::Experiment;
use sandtable_model::expression::parse_statements;
use sandtable_model::merging::{Side, Versions};
use sandtable_model::{Document, File, Locator, MANIFEST_PATH, Project, Scenario};

pub(crate) static PROJECT: LazyLock<Project> =
    LazyLock::new(|| Project::read(&crate::frozen("project")).unwrap());

/// Every problem has a place in its file's text, and a scenario that starts can run.
pub fn put_to_use(project: &Project, scenario: &str) {
    let compiled = sandtable_worlds::compile(project);
    for problem in compiled.problems.iter().take(20) {
        let text = project.file(&problem.place.file).map(File::text).unwrap_or_default();
        let span = Locator::new(&text).find(&problem.place);
        assert!(text.get(span).is_some() && !problem.remedy.is_empty(), "{problem:?}");
    }
    if let Some((path, scenario)) = project.named::<Scenario>(scenario)
        && scenario.agents.iter().all(|it| it.count < Some(20))
        && let Ok(mut run) =
            sandtable_worlds::FACTORY.start_scenario(project, &compiled, path, scenario, 1)
    {
        (0..3).for_each(|_| drop(run.tick()));
    }
}

fn use_in_the_project(path: &str, file: File) {
    let mut project = PROJECT.clone();
    project.replace(path, Some(file));
    put_to_use(&project, "yard");
}

/// Compiling takes far longer than reading a line or two, and would leave the fuzzer few tries.
fn is_worth_compiling(bytes: &[u8]) -> bool {
    bytes.len().is_multiple_of(8)
}

/// What is printed reads as the same again.
pub fn expression(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let print = |text: &str| {
        parse_statements(text)
            .map(|all| all.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
    };
    let printed = match print(&text) {
        Ok(printed) => printed,
        Err(error) => {
            assert!(text.get(error.span).is_some());
            return false;
        }
    };
    assert_eq!(print(&printed).map_err(|it| it.cause).as_ref(), Ok(&printed));
    if !is_worth_compiling(bytes) {
        return true;
    }
    let path = "behaviors/Sentry.ron";
    let mut sentry = PROJECT.behavior("Sentry").unwrap().1.clone();
    sentry.variants[0].elements[0].kind = sandtable_model::ElementKind::Node(text.into_owned());
    let mut project = PROJECT.clone();
    project.set(path, sentry);
    put_to_use(&project, "yard");
    true
}

/// The canonical form means the same, is its own canonical form, and has every comment.
pub fn ron(bytes: &[u8]) -> bool {
    let path = if bytes.starts_with(b"Project") { MANIFEST_PATH } else { "assets/new.ron" };
    let file = File::read(path, bytes);
    let Some(document) = file.document() else { return refused(&file) };
    let canonical = file.canonical_text();
    let again = File::read(path, canonical.as_bytes());
    assert_eq!(again.document(), Some(document), "{canonical}");
    assert_eq!(again.canonical_text(), canonical);
    if !file.text().contains('\\') {
        // One within a text is no comment, but has to be kept just the same.
        assert_eq!(
            canonical.matches("/* kept */").count(),
            file.text().matches("/* kept */").count()
        );
    }
    let kind = |it: &Document| std::mem::discriminant(it);
    let alike = PROJECT.files().filter(|it| it.1.document().map(kind) == Some(kind(document)));
    use_in_the_project(alike.last().map_or(path, |it| it.0), file.clone());
    true
}

/// A table that is written reads as the same again.
pub fn roster(bytes: &[u8]) -> bool {
    let path = "populations/watch.csv";
    let file = File::read(path, bytes);
    let Some(document @ Document::Roster(roster)) = file.document() else {
        return refused(&file);
    };
    let again = File::read(path, roster.to_csv().as_bytes());
    match again.document() {
        Some(Document::Roster(it)) => {
            assert_eq!((&it.columns, &it.rows), (&roster.columns, &roster.rows))
        }
        _ => panic!("{document:?} became {:?}", again.problem()),
    }
    if is_worth_compiling(bytes) {
        use_in_the_project(path, file);
    }
    true
}

/// What is imported can be opened, and lies within its folder.
pub fn sbj(bytes: &[u8]) -> bool {
    let Ok(imported) = sandtable_exchange::sbj::import(bytes, "Imported") else { return false };
    for (path, file) in imported.project.files() {
        assert_eq!(File::read(path, file.text().as_bytes()).document(), file.document(), "{path}");
        assert!(
            path.split('/')
                .all(|it| !it.is_empty() && !it.starts_with('.') && !it.contains(['\\', ':']))
        );
    }
    true
}

fn refused(file: &File) -> bool {
    let text = file.text();
    assert!(text.get(Locator::new(&text).find(&file.problem().unwrap().place)).is_some());
    false
}

/// A map that is imported can be stored and read again.
pub fn map(bytes: &[u8]) -> bool {
    let has = |word: &[u8]| bytes.windows(word.len()).any(|it| it == word);
    let extension = match () {
        () if has(b"<osm") => "osm",
        () if has(b"<map") => "tmx",
        () if has(b"{") => "json",
        () => "asc",
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new").with_extension(extension);
    std::fs::write(&path, bytes).unwrap();
    let Ok(imported) = sandtable_exchange::maps::import(&path, &Default::default(), None) else {
        return false;
    };
    let (mut project, path) = (Project::default(), "assets/new.ron");
    project.set(path, imported.map);
    assert_eq!(File::read(path, project.file(path).unwrap().text().as_bytes()).problem(), None);
    true
}

/// Another side's version of a behavior is merged into a file that can be read, and so is each way of settling it.
pub fn merge(bytes: &[u8]) -> bool {
    let (path, theirs) = ("behaviors/Sentry.ron", String::from_utf8_lossy(bytes));
    let base = PROJECT.file(path).unwrap().text();
    let Some(versions) = Versions::new(path, &base, &base.replace('1', "2"), &theirs) else {
        return false;
    };
    let settled = [Side::Ours, Side::Theirs].map(|side| versions.text(&|_| side));
    for text in settled.into_iter().flatten().chain([versions.marked_text()]) {
        assert!(File::read(path, text.as_bytes()).document().is_some(), "{text}");
    }
    true
}

/// An expert's statement, or a sheet of targets, gives an experiment that can be stored and read again.
pub fn targets(bytes: &[u8]) -> bool {
    static CALIBRATED: LazyLock<(Project, sandtable_compiler::Compiled)> = LazyLock::new(|| {
        let project = Project::read(&crate::frozen("../version-2/calibration/project")).unwrap();
        let compiled = sandtable_worlds::compile(&project);
        (project, compiled)
    });
    let ((project, compiled), text) = (&*CALIBRATED, String::from_utf8_lossy(bytes));
    let (path, old) = project.all::<Experiment>().next().unwrap();
    let read = targets::read_statement(project, &compiled.symbols, old, &text)
        .or_else(|_| targets::read_sheet(old, &text, "").map(|it| it.0));
    let (Ok(experiment), mut project) = (read, Project::default()) else { return false };
    project.set(path, experiment);
    assert_eq!(File::read(path, project.file(path).unwrap().text().as_bytes()).problem(), None);
    true
}

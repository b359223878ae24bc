//! Opening and editing projects that are made of the sample's behaviors, over and over.

use std::collections::BTreeSet;
use std::fs;

use sandtable::review::{Review, Version};
use sandtable::{templates, worlds};
use sandtable_model::expression::{TokenKind, tokens};
use sandtable_model::merging::Versions;
use sandtable_model::{Behavior, Element, ElementKind, MANIFEST_PATH, Manifest, Place, Project};
use sandtable_project::{ChartEdit, ChartRef, Edit, Session};
use tempfile::TempDir;

use crate::timing::{best_of, figure, timed};

const EDITED_BEHAVIORS: usize = 20;

pub fn measure() {
    recheck();
    open();
    review();
}

/// The sample, with copies of its behaviors until it has so many. Those of one copy call one another.
fn grown_sample(count: usize) -> Project {
    let sample = templates::sample();
    let originals: Vec<_> = sample.all::<Behavior>().collect();
    let mut project = sample.clone();
    for (copy, first) in (0..count).step_by(originals.len()).enumerate().skip(1) {
        let copied = &originals[..originals.len().min(count - first)];
        let names: BTreeSet<&str> = copied.iter().map(|(_, it)| it.name.as_str()).collect();
        let suffix = format!("_{copy}");
        for (path, original) in copied {
            let mut behavior = Behavior::clone(original);
            behavior.name.push_str(&suffix);
            for variant in &mut behavior.variants {
                for (_, _, text) in variant.texts_mut(&Place::default()) {
                    redirect_calls(text, &names, &suffix);
                }
            }
            project.set(&path.replace(".ron", &format!("{suffix}.ron")), behavior);
        }
    }
    assert_eq!(project.all::<Behavior>().count(), count);
    project
}

fn redirect_calls(text: &mut String, names: &BTreeSet<&str>, suffix: &str) {
    for pair in tokens(text).windows(2).rev() {
        if let (TokenKind::Name(name), TokenKind::Symbol("(")) = (&pair[0].kind, &pair[1].kind)
            && names.contains(name.as_str())
        {
            text.insert_str(pair[0].span.end, suffix);
        }
    }
}

/// The seconds from an edit to its problems and its program.
fn time_edit(session: &mut Session, edit: Edit) -> f64 {
    // The window's run holds on to the old program until there is a new one.
    let old = session.compiled().clone();
    let (compiling_s, ()) = timed(|| {
        session.apply(edit).expect("the edit is allowed");
        session.compiled();
    });
    assert!(old.program.code() != session.compiled().program.code(), "the program has changed");
    compiling_s + timed(|| drop(old)).0
}

fn recheck() {
    let mut session = Session::new(grown_sample(500), worlds::rules);
    assert_eq!(session.compiled().problems, []);
    let code = session.compiled().program.code();
    let sizes = (code.nodes.len(), code.conditions.len(), code.connectors.len());
    println!("500 behaviors: {} nodes, {} conditions, {} connectors", sizes.0, sizes.1, sizes.2);

    let first_node = |(_, behavior): (&str, &Behavior)| {
        let mut elements = behavior.variants[0].elements.iter();
        let node = elements.find(|it| matches!(it.kind, ElementKind::Node(_)))?;
        Some((ChartRef { behavior: behavior.name.clone(), variant: 0 }, node.clone()))
    };
    let nodes: Vec<_> = session.project().all().filter_map(first_node).collect();
    let nodes: Vec<_> = nodes.iter().step_by(nodes.len().div_ceil(EDITED_BEHAVIORS)).collect();
    let mut break_and_mend = || {
        let mut total_s = 0.0;
        for (chart, node) in &nodes {
            let set = |element| Edit::Chart(chart.clone(), ChartEdit::SetElement(element));
            let misspelt = Element { kind: ElementKind::Node("Wiat(1)".into()), ..node.clone() };
            total_s += time_edit(&mut session, set(misspelt));
            let problems = &session.compiled().problems;
            assert!(problems.iter().any(|it| it.remedy == "Did you mean `Wait`?"));
            total_s += time_edit(&mut session, set(node.clone()));
            assert_eq!(session.compiled().problems, []);
        }
        total_s / (2 * nodes.len()) as f64
    };
    let [chart_s] = best_of(3, [&mut break_and_mend]);

    let mut count = 0;
    let mut declare = || {
        count += 1;
        let edit = Edit::NewBehavior {
            name: format!("Added{count}"),
            folder: String::new(),
            parameters: Vec::new(),
        };
        time_edit(&mut session, edit)
    };
    let [declaration_s] = best_of(8, [&mut declare]);
    println!(
        "recheck: {:.2} ms after editing a node, {:.2} ms after adding a behavior",
        chart_s * 1e3,
        declaration_s * 1e3
    );
    figure("recheck_ms", chart_s * 1e3);
}

/// Without the maps and scenarios, whose fixed cost would hide some of the growth.
fn on_disk(count: usize) -> TempDir {
    let folder = TempDir::new().expect("there is a temporary folder");
    let mut project = grown_sample(count);
    // Without the scenarios and experiments, the objectives and the fitted population would get warnings.
    project.replace("populations/patrolman.ron", None);
    let manifest = project.manifest().expect("the sample has one").clone();
    project.set(MANIFEST_PATH, Manifest { objectives: Vec::new(), ..manifest });
    for (path, file) in project.files().filter(|it| !it.0.starts_with("assets/")) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().expect("it is in the folder")).expect("it can be made");
        fs::write(path, file.text().as_bytes()).expect("it can be written");
    }
    folder
}

fn open() {
    let opener = |count: usize| {
        let folder = on_disk(count);
        move || {
            let (seconds, session) = timed(|| {
                let session = Session::open(folder.path(), worlds::rules).expect("it opens");
                session.compiled();
                session
            });
            assert_eq!(session.compiled().problems, []);
            assert!(session.compiled().program.behaviors().count() >= count);
            seconds
        }
    };
    let [small_s, large_s] = best_of(5, [&mut opener(500), &mut opener(5_000)]);
    println!("open: {:.1} ms for 500 behaviors, {:.1} ms for 5,000", small_s * 1e3, large_s * 1e3);
    figure("open_growth", large_s / small_s);
}

/// Compares two versions in which every behavior differs, from their folders. Then merges a change to each from both sides.
fn review() {
    const COUNT: usize = 1_500;
    let (old, new) = (on_disk(COUNT), on_disk(COUNT));
    let mut texts = Vec::new();
    for (path, file) in Project::read(new.path())
        .expect("it opens")
        .files()
        .filter(|(_, file)| file.text().starts_with("Behavior"))
    {
        let base = file.text().into_owned();
        let ours =
            base.replacen("elements: [", "elements: [Node(id: \"ours\", do: \"Wait(7)\"),", 1);
        fs::write(new.path().join(path), &ours).expect("it can be written");
        texts.push((
            path.to_owned(),
            [
                base.clone(),
                ours,
                base.replacen("elements: [", "elements: [Final(id: \"theirs\"),", 1),
            ],
        ));
    }
    let version = |folder: &TempDir| Version::of(Project::read(folder.path()).expect("it opens"));
    let mut diff =
        || timed(|| assert!(Review::new(version(&old), version(&new)).changes.len() >= COUNT)).0;
    let merge_one = |(path, [base, ours, theirs]): &(String, [String; 3])| {
        let merged =
            Versions::new(path, base, ours, theirs).expect("they can be read").marked_text();
        assert!(
            merged.contains("\"ours\"") && merged.contains("\"theirs\"") && !merged.contains("<<<")
        );
    };
    let [diff_s, merge_s] =
        best_of(3, [&mut diff, &mut || timed(|| texts.iter().for_each(merge_one)).0]);
    figure("diff_seconds", diff_s);
    figure("merge_seconds", merge_s);
}

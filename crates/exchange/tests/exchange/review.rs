//! The formats for reading: pictures, Graphviz and the book.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use sandtable_exchange::{Export, Files, Format, Source};
use sandtable_model::training::Standing;
use sandtable_model::{Behavior, Element, ElementKind, Project, Variant};

const STORY: &str = "file behaviors/d.ron Descriptors(categories: [(name: \"Mood\", descriptors: [(name: \"Calm\")])])
    file behaviors/c.ron Catalog(actions: [(name: \"Log\", parameters: [(name: \"it\", type: \"any\")], help: \"Writes <it>.\"), (name: \"Idle\")])
    global n: int
    a[Log(1)] -> (n > 0) ~> b[Help()] -> <n = 2> -> a -> end
    behavior Help
    {n = 1; Log(n)} -> end
    variant Mood=Calm
    [Missing()] -> [StartParallel('Main')]";
const NAMES: [&str; 11] = [
    "class",
    "2nd",
    "a b",
    "a_b",
    "A B",
    "say \"hi\"",
    "a\\N",
    "<b>&lt;",
    "見張り",
    "../up",
    "NUL",
];

fn export(project: &Project, format: Format) -> Files {
    let compiled = &sandtable_compiler::compile(project, None);
    match format.export(Source {
        project,
        compiled,
        name: None,
        record: &Default::default,
        test: &Standing::of_unrun,
    }) {
        Ok(Export::Folder(files)) => files,
        _ => panic!("{format:?} gave no folder"),
    }
}

/// A behavior of each name, with a note of the same text.
fn oddly_named() -> Project {
    let mut project = sandtable_sketch::sketch("");
    for name in NAMES {
        let mut note = Element::new("note", ElementKind::Note(name.to_owned()));
        note.comment = format!("{name}\u{1}]]>");
        let variants = vec![Variant { elements: vec![note], ..Variant::default() }];
        let behavior = Behavior {
            name: name.to_owned(),
            help: name.to_owned(),
            variants,
            ..Behavior::default()
        };
        project.set(&project.free_path(&["behaviors"], name), behavior);
    }
    project
}

fn texts_in(svg: &str) -> Vec<String> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(svg, options).unwrap();
    let texts = document.descendants().filter(|it| it.has_tag_name("text"));
    let words = |line: roxmltree::Node| {
        line.descendants().filter(|it| it.is_text()).filter_map(|it| it.text()).collect()
    };
    texts.map(words).collect()
}

fn values_of<'a>(page: &'a str, start: &str) -> Vec<&'a str> {
    page.split(start).skip(1).map(|it| it.split('"').next().unwrap()).collect()
}

#[test]
fn each_chart_is_a_picture_with_its_texts_priorities_and_interrupts() {
    let Files { made: files, .. } = export(&sandtable_sketch::sketch(STORY), Format::Svg);
    assert_eq!(files.keys().collect::<Vec<_>>(), ["Help.Calm.svg", "Help.svg", "Main.svg"]);
    assert_eq!(
        texts_in(&files["Main.svg"]),
        ["log: 1", "n is more than 0", "Help", "Done", "1", "2", "set n to 2"]
    );
    assert_eq!(["<path", "dasharray"].map(|it| files["Main.svg"].matches(it).count()), [4, 1]);
}

#[test]
fn odd_names_stay_text_and_get_a_file_each() {
    let Files { made: files, .. } = export(&oddly_named(), Format::Svg);
    let paths: BTreeSet<String> = files.keys().map(|it| it.to_lowercase()).collect();
    assert!(paths.len() == NAMES.len() && paths.iter().all(|it| !it.contains('/')), "{paths:?}");
    let texts: BTreeSet<String> = files.values().flat_map(|it| texts_in(it)).collect();
    assert_eq!(texts, NAMES.map(str::to_owned).into());

    let page = &export(&oddly_named(), Format::Html).made["index.html"];
    assert!(page.contains(">&lt;b&gt;&amp;lt;</h3>") && !page.contains("<b>&lt;"));
    let ids: BTreeSet<&str> = values_of(page, "<h3 id=\"").into_iter().collect();
    assert_eq!(ids.len(), NAMES.len());
}

#[test]
fn the_book_links_calls_and_names_and_tells_of_problems() {
    let page = &export(&sandtable_sketch::sketch(STORY), Format::Html).made["index.html"];
    for part in [
        "<a href=\"#call-Help\"><g><title>Help()</title>",
        "<b>Used by:</b> <a href=\"#call-Main\">Main</a>",
        "<code><a href=\"#variable-n\">n</a> &gt; 0</code>",
        "<li>as an interrupt, to <code>Help()</code></li>",
        "<b>Used by:</b> <a href=\"#call-Help\">Help</a></p>\n<figure>",
        "<h4>When Mood is Calm</h4>",
        "Writes &lt;it&gt;.",
        "there is no action, predicate or behavior <code>Missing</code>",
    ] {
        assert!(page.contains(part), "{part}\n{page}");
    }
    assert!(!page.contains("Idle"));
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_reads_every_text_as_it_was_written() {
    let draw = |dot: &String, engine: &[&str]| {
        let mut command = Command::new("dot");
        command.arg("-Tsvg").args(engine).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(dot.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{dot}");
        texts_in(&String::from_utf8(output.stdout).unwrap())
    };
    for engine in [&[][..], &["-Kneato", "-n"]] {
        let Files { made: files, .. } = export(&oddly_named(), Format::Dot);
        let texts: BTreeSet<String> = files.values().flat_map(|it| draw(it, engine)).collect();
        assert_eq!(texts, NAMES.map(str::to_owned).into());
        let mut texts =
            draw(&export(&sandtable_sketch::sketch(STORY), Format::Dot).made["Main.dot"], engine);
        texts.sort();
        assert_eq!(
            texts,
            ["1", "2", "Done", "Help", "Main", "log: 1", "n is more than 0", "set n to 2", "start"]
        );
    }
}

fn files(all: &[(&str, &str)]) -> Files {
    Files::of(all.iter().map(|it| (it.0.to_owned(), it.1.to_owned())).collect())
}

#[test]
fn exporting_again_replaces_the_last_export_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let read = |path: &str| fs::read_to_string(folder.path().join(path)).ok();
    files(&[("a.svg", "1\n"), ("in/b.svg", "1"), ("c.svg", "1")])
        .write(folder.path(), false)
        .unwrap();
    files(&[("a.dot", "1")]).write(folder.path(), false).unwrap();
    for (path, text) in [("a.svg", "1\r\n"), ("c.svg", "retouched"), ("mine.svg", "mine")] {
        fs::write(folder.path().join(path), text).unwrap();
    }
    files(&[("a.svg", "2")]).write(folder.path(), false).unwrap();
    let found =
        ["a.svg", "in/b.svg", "c.svg", "mine.svg", "a.dot"].map(|it| read(it).unwrap_or_default());
    assert_eq!(found, ["2", "", "retouched", "mine", "1"]);

    for (path, cause) in [("c.svg", "changed since"), ("mine.svg", "not from an export")] {
        let error = files(&[("a.svg", "3"), (path, "3")]).write(folder.path(), false).unwrap_err();
        assert!(error.path.ends_with(path) && error.cause.contains(cause), "{error}");
        assert_eq!(read("a.svg").unwrap(), "2");
    }
}

//! Containers, encodings, and what is carried over besides the logic.

use std::io::{Cursor, Write};

use sandtable_exchange::sbj::import;
use sandtable_model::{Mode, Project};

use crate::story::{imported, logged, project};

fn zipped(xml: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.add_directory("folder", zip::write::SimpleFileOptions::default()).unwrap();
    archive.start_file("folder/.DS_Store", zip::write::SimpleFileOptions::default()).unwrap();
    archive.start_file("folder/any name", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(xml.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_project_reads_the_same_zipped_or_bare_and_in_any_encoding() {
    let xml = project("", &["Log('é')"]);
    let latin = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{xml}");
    for bytes in [
        zipped(&xml),
        format!("\u{feff}\r\n{xml}").into_bytes(),
        format!("\u{feff}{xml}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{feff}{xml}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        latin.chars().map(|c| c as u8).collect(),
    ] {
        assert_eq!(logged(&import(&bytes, "Test").unwrap()), "é");
    }
    let report =
        import(&latin.chars().map(|c| c as u8).collect::<Vec<_>>(), "Test").unwrap().report;
    assert!(report.iter().any(|it| it.rule == "encoding" && it.cause.ends_with("windows-1252")));
}

#[test]
fn only_real_nesting_counts_toward_the_limit_of_depth() {
    let flat = "<extra nil='true'/><!-- <a> --><extra><![CDATA[x <y]]></extra>".repeat(50);
    assert_eq!(logged(&imported(&project(&flat, &["Log(1)"]))), "1");
}

#[test]
fn what_is_no_project_is_refused_with_its_cause() {
    let xml = project("", &["Log(1)"]);
    for (bytes, cause) in [
        (Vec::new(), "not well-formed XML"),
        (zipped(&xml)[..100].to_vec(), "cannot be unpacked"),
        (xml.encode_utf16().flat_map(u16::to_be_bytes).collect(), "without a byte-order mark"),
        (b"<html/>".to_vec(), "begins with <html>"),
        (xml.replace("<version>1", "<version>2").into_bytes(), "version 2"),
        (xml.replace("<endId>1", "<endId>one").into_bytes(), "<endId> on line 1 is `one`"),
        ("<a b='/>'>".repeat(100_000).into_bytes(), "nests more than"),
    ] {
        let error = import(&bytes, "Test").err().expect(cause);
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn layout_comments_folders_and_flags_carry_over() {
    let xml = project("", &["Log(1)", "Log(2)"])
        .replace(
            "<behaviors>",
            "<behaviors><behaviorFolder><name>../Combat</name><behaviorChildren>",
        )
        .replace("</behaviors>", "</behaviorChildren></behaviorFolder></behaviors>")
        .replace("<interrupt>true</interrupt>", "<exec>2</exec><description>Fights.</description>")
        .replace(
            "<actionNode><id>0</id>",
            "<actionNode><id>0</id><cx>900</cx><cy>50</cy><comment>First.</comment>",
        )
        .replace("<actionNode><id>1</id>", "<actionNode><id>1</id><cx>100</cx><cy>450</cy>")
        .replace("<endId>1</endId>", "<endId>1</endId><comment>Onward.</comment>");
    let written = imported(&xml).project;
    let texts: Vec<_> = written.files().map(|(path, file)| (path, file.text())).collect();
    let project = Project::from_files(texts.iter().map(|(path, text)| (*path, text.as_bytes())));
    let (path, main) = project.behavior("Main").unwrap();
    assert_eq!(path, "behaviors/___Combat/Main.ron");
    assert_eq!(
        (&*main.help, main.mode, main.non_interruptible),
        ("Fights.", Mode::UntilBlocked, true)
    );
    let variant = &main.variants[0];
    assert_eq!(
        [&variant.elements[0].comment, &variant.connectors[0].comment],
        ["First.", "Onward."]
    );
    let (first, second) = (variant.positions["n0"], variant.positions["n1"]);
    assert!(first.x - second.x >= 800 && second.y - first.y >= 400, "{first:?} {second:?}");
    assert_eq!(project.manifest().unwrap().settings.backtracking, Some(false));
}

#[test]
fn a_connector_with_a_loose_end_is_reported() {
    let imported = imported(&project("", &["Log(1)"]).replace("<endId>1", "<endId>-1"));
    assert!(imported.report[0].cause.contains("loose end"));
    assert_eq!(logged(&imported), "1");
}

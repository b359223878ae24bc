//! Files that are not in Unicode.

use encoding_rs::{EUC_KR, Encoding, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};
use sandtable_model::{Behavior, DocumentKind, File, Project, Roster};

const ROSTER: &str = "populations/r.csv";

#[track_caller]
fn check_roster(names: &[&str], encoding: &'static Encoding) {
    let rows: String = names.iter().map(|name| format!("{name};0,7\r\n")).collect();
    let file = File::read(ROSTER, &encoding.encode(&format!("name;calmness\r\n{rows}")).0);
    let roster = file.document().and_then(Roster::of).unwrap();
    assert_eq!(roster.rows.iter().map(|row| row[0].as_str()).collect::<Vec<_>>(), names);
    assert!(file.encoding_warning(ROSTER).unwrap().cause.contains("was read as"));
}

#[test]
fn short_western_rosters_read_rightly() {
    let names = "José Müller Zoë Søren Åsa François Hélène Lefèvre Niccolò Nuñez João Conceição Björn Þór Sigríður \
        Éloïse Ærø Jääskeläinen Weiß Noël Benoît Çelik Ángel Iñaki Márquez Ó’Néill Œuvray Šmit Gaël Håkon Mª Inês";
    let names: Vec<&str> = names.split(' ').collect();
    for first in &names {
        check_roster(&[first], WINDOWS_1252);
        names.iter().for_each(|second| check_roster(&[first, second], WINDOWS_1252));
    }
    check_roster(&names, WINDOWS_1252);
}

#[test]
fn rosters_in_other_scripts_read_rightly() {
    check_roster(&["Иван", "Пётр"], WINDOWS_1251);
    check_roster(&["Γιώργος", "Ελένη"], WINDOWS_1253);
    check_roster(&["さとう", "山田たろう"], SHIFT_JIS);
    check_roster(&["김민준", "이서연", "박지훈"], EUC_KR);
}

#[test]
fn a_document_says_its_encoding_until_it_is_edited() {
    let (path, text) = ("behaviors/A.ron", r#"Behavior(name: "A", help: "Часовой у ворот")"#);
    assert_eq!(File::read(path, text.as_bytes()).encoding_warning(path), None);
    let mut project = Project::from_files([(path, &*WINDOWS_1251.encode(text).0)]);
    let warning = |project: &Project| project.file(path).unwrap().encoding_warning(path);
    assert!(warning(&project).unwrap().cause.ends_with("windows-1251"));
    let behavior = project.get::<Behavior>(path).unwrap().clone();
    assert_eq!(behavior.help, "Часовой у ворот");
    project.set(path, Behavior { name: "B".into(), ..behavior });
    assert_eq!(warning(&project), None);
}

//! Projects as people, their editors and their systems leave them.

use std::fs;

use super::{Desk, PATROL, assert_says};

const ROOM: &str = "p/assets/scenarios/room.ron";

fn story(desk: &Desk, folder: &str) -> String {
    let run = desk.run(&["run", folder, "room", "--seconds", "8", "--json"]);
    assert_eq!((run.code, &*run.err), (0, ""));
    assert_says(&desk.run(&["check", folder]).out, &["no problems"]);
    run.out
}

fn rename(desk: &Desk, from: &str, to: &str) {
    fs::rename(desk.0.path().join(from), desk.0.path().join(to)).unwrap();
}

#[test]
fn each_way_of_typing_and_saving_gives_the_same_run() {
    let clean = story(&Desk::with_starter(), "p");
    let habits: [fn(String) -> Vec<u8>; 8] = [
        |it| format!("\u{feff}{it}").into(),
        |it| it.replace('\n', "\r\n").into(),
        |it| format!("\u{feff}{it}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |it| it.replace("    ", "\t").into(),
        |it| it.replace('\n', " // “so”\n/* é */").into(),
        |it| it.replace("\"),\n", "\",),\n").replace("0)", "0,)").into(),
        |it| it.replace(",\n    ]", "]").replace(",\n)", ")").into(),
        |it| it.replace(".0", "").into(),
    ];
    for habit in habits {
        let desk = Desk::with_starter();
        for path in ["p/sandtable.ron", PATROL, ROOM, "p/assets/maps/room.ron"] {
            fs::write(desk.0.path().join(path), habit(desk.read(path))).unwrap();
        }
        assert_eq!(story(&desk, "p"), clean);
    }
}

#[test]
fn capitals_backups_spaces_and_accents_in_paths_make_no_difference() {
    let desk = Desk::with_starter();
    let clean = story(&desk, "p");
    for name in [
        "Patrol.ron~",
        "Patrol.ron.bak",
        "Patrol.ron.orig",
        "#Patrol.ron#",
        ".#Patrol.ron",
        "._Patrol.ron",
        "~Patrol.ron",
    ] {
        desk.write(&format!("p/behaviors/{name}"), "?");
    }
    desk.write("p/populations/~$lesson.csv", "?");
    desk.write("p/populations/LESSON.CSV", "name\nAda\n");
    desk.write(ROOM, &desk.read(ROOM).replace("side:", "roster: \"LESSON\", side:"));
    rename(&desk, PATROL, "p/behaviors/Größere Runde.RON");
    rename(&desk, ROOM, "p/assets/scenarios/room.Ron");
    rename(&desk, "p/assets/maps", "p/assets/mes cartes à moi");
    rename(&desk, "p", "José's 项目");
    assert_eq!(story(&desk, "José's 项目"), clean);
}

#[test]
fn a_copy_beside_the_original_is_named_and_ignored() {
    for (original, copy) in
        [(PATROL, "p/behaviors/Patrol - Copy.ron"), (ROOM, "p/assets/zoo/room.ron")]
    {
        let desk = Desk::with_starter();
        let clean = story(&desk, "p");
        fs::create_dir(desk.0.path().join("p/assets/zoo")).unwrap();
        desk.write(copy, &desk.read(original).replace('3', "2"));
        assert_says(&desk.expect(0, "check p").err, &["this one is ignored", copy]);
        assert_eq!(desk.expect(0, "run p room --seconds 8 --json").out, clean);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_in_capitals_that_only_other_systems_would_find_is_named() {
    for (right, wrong) in [("sandtable.ron", "sandtable.RON"), ("behaviors", "Behaviors")] {
        let desk = Desk::with_starter();
        rename(&desk, &format!("p/{right}"), &format!("p/{wrong}"));
        assert_says(&desk.expect(1, "check p").err, &[wrong, &format!("Rename it to `{right}`")]);
    }
}

#[test]
fn accents_that_are_encoded_differently_are_named() {
    let desk = Desk::with_starter();
    rename(&desk, "p/assets/maps/room.ron", "p/assets/maps/cafe\u{301}.ron");
    desk.write(ROOM, &desk.read(ROOM).replace("\"room\"", "\"caf\u{e9}\""));
    assert_says(&desk.expect(1, "check p").err, &["its accents are encoded differently"]);
}

#[test]
fn a_number_that_may_have_thousands_or_decimals_is_not_guessed() {
    let desk = Desk::with_starter();
    desk.write("p/behaviors/catalog.ron", r#"Catalog(attributes: [(name: "pay", default: 900)])"#);
    let read = |code, text| {
        desk.write("r.csv", text);
        desk.expect(code, "roster p --read r.csv")
    };
    for text in ["name,pay\nAda,\"1,250\"\n", "name;pay\nAda;1.250\n"] {
        assert_says(
            &read(1, text).err,
            &["row of Ada and the column pay", "Write 1250 for thousands"],
        );
    }
    for text in
        ["name,pay\nAda,1.250\n", "name;pay\nAda;1,250\n", "```csv\nname;pay\nAda;1.2500\n```\n"]
    {
        assert_eq!(read(0, text).out, "name,pay\nAda,1.25\n");
    }
}

#[test]
fn a_roster_that_would_lose_or_gain_rows_is_refused() {
    let desk = Desk::with_starter();
    for (text, words) in [
        ("name,speed\n\"Ada,1\nBo,0\n", ["r.csv:2:1", "never closed"]),
        (
            "name\n<<<<<<< ours\nAda\n=======\nBo\n>>>>>>> theirs\n",
            ["r.csv:2:1", "a merge left a conflict"],
        ),
        ("PK\x03\x04\x14\0", ["r.csv:1:1", "not plain text"]),
        ("n\0a\0m\0e\0", ["r.csv:1:1", "UTF-16 without a byte-order mark"]),
    ] {
        desk.write("r.csv", text);
        assert_says(&desk.expect(1, "roster p --read r.csv").err, &words);
    }
}

#[test]
fn a_benchmark_may_have_blank_lines_and_any_line_ends() {
    let desk = Desk::new();
    for end in ["\n", "\r\n", "\r\n\r\n", " \n\t\n"] {
        desk.write(
            "m.map",
            &"\ntype octile\nheight 2\nwidth 3\nmap\n.@.\n...\n".replace('\n', end),
        );
        desk.write("m.scen", &"\nversion 1\n0\tm\t3\t2\t0\t0\t2\t0\t4\n".replace('\n', end));
        assert_eq!(desk.expect(0, "plan --movingai m.map m.scen").out, "4.00000000\n");
    }
}

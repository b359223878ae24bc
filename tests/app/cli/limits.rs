//! Both sides of each limit in `docs/limits.md`. The system kills a command that takes too much memory or time.

use std::process::Command;

use super::{Desk, assert_says};

const CAPS: &str = r#"ulimit -v 1000000; ulimit -t 30; exec "$0" "$@""#;

/// Gives all that the command said.
#[track_caller]
fn capped(desk: &Desk, code: i32, line: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-c", CAPS, env!("CARGO_BIN_EXE_sandtable")]).args(line.split(' '));
    let output = command.current_dir(&desk.0).env("NO_COLOR", "1").output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{line}: {}: {said:.900}", output.status);
    said
}

/// The command takes a file made with the first size, and refuses one made with each of the others.
#[track_caller]
fn check(line: &str, path: &str, sizes: &[usize], words: &str, make: impl Fn(usize) -> String) {
    for (nth, size) in sizes.iter().enumerate() {
        let desk = Desk::with_starter();
        desk.write(path, &make(*size));
        let said = capped(&desk, i32::from(nth > 0), line);
        assert_eq!(said.contains(words), nth > 0, "{size}: {said:.900}");
        assert!(nth == 0 || !desk.0.path().join("new").exists());
    }
}

#[track_caller]
fn check_document(sizes: &[usize], words: &str, make: impl Fn(usize) -> String) {
    check("check p", "p/assets/x.ron", sizes, words, make);
}

fn many(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn ring(nodes: usize, connectors: usize, action: &str) -> String {
    let elements = many(nodes, |it| format!("Node(id: \"{it}\", do: \"{action}\"), // {it}\n"));
    let connectors = many(connectors, |it| {
        format!("(from: \"{}\", to: \"{}\"),\n", it % nodes, (it + 1) % nodes)
    });
    format!(
        "Behavior(name: \"B\", variants: [(initial: \"0\", elements: [\n{elements}], connectors: [{connectors}])])"
    )
}

#[test]
#[ignore = "reads files of the largest size that is allowed"]
fn the_size_of_a_file() {
    let padded = |size: usize| format!("Map()//{}", "x".repeat(size - 7));
    check_document(&[16 << 20, (16 << 20) + 1], "larger than 16 MB", padded);
    let desk = Desk::with_starter();
    for (path, size, line, words) in [
        ("big", 256 << 20, "import big new", "its XML is larger"),
        ("big", (256 << 20) + 1, "import big new", "larger than 256 MB"),
        ("big", 8 << 30, "why big --inbox", "larger than 256 MB"),
        ("big", 8 << 30, "plan --movingai big big", "larger than 256 MB"),
        ("p/assets/big.ron", 200 << 20, "check p", "larger than 16 MB"),
    ] {
        std::fs::File::create(desk.0.path().join(path)).unwrap().set_len(size).unwrap();
        assert_says(&capped(&desk, 1, line), &[words]);
    }
    assert_says(&capped(&desk, 1, "import /dev/zero new"), &["not an ordinary file"]);
}

#[test]
#[ignore = "reads files of the largest size that is allowed"]
fn the_values_of_a_file() {
    let rows = format!("[{}],", "0,".repeat(999));
    let trees = many(248, |it| format!("(at: ({it}, 0)),"));
    check_document(&[0, 1, 7_000], "more than 1,000,000 values", |more| {
        let (rows, hills) = (rows.repeat(998 + more.max(1)), "hills: [],".repeat(more.min(1)));
        format!(
            "Map(help: \"\", {hills} trees: [{trees}], relief: (origin: (0, 0), spacing: 1, rows: [{rows}]))"
        )
    });
}

#[test]
#[ignore = "reads files of the largest size that is allowed"]
fn nesting() {
    check_document(&[22, 23, 100_000], "nest more than 47 deep", |depth| {
        let opening = many(depth, |it| format!("(name: \"d{it}\", descriptors: ["));
        format!("Descriptors(categories: [{opening}(name: \"last\"){}])", "])".repeat(depth))
    });
    check_document(&[98, 99, 1_000_000], "nests more than 100", |depth| {
        ring(1, 1, &format!("Say({}true)", "!".repeat(depth)))
    });
}

#[test]
#[ignore = "reads files of the largest size that is allowed"]
fn the_parts_of_a_chart() {
    check_document(&[10_000, 10_001, 100_000], "`elements` has more than 10,000", |it| {
        ring(it, it, "Wait(1)")
    });
    check_document(&[20_000, 20_001], "`connectors` has more than 20,000", |it| {
        ring(1, it, "Wait(1)")
    });
}

#[test]
#[ignore = "reads files of the largest size that is allowed"]
fn the_largest_chart_is_tidied_with_its_comments_and_its_mistakes_are_told() {
    let desk = Desk::with_starter();
    desk.write("p/assets/x.ron", &ring(10_000, 10_000, "Wiat(1)"));
    capped(&desk, 0, "fmt p");
    assert_says(&desk.read("p/assets/x.ron"), &["Node(id: \"9999\", do: \"Wiat(1)\"), // 9999\n"]);
    assert_says(&capped(&desk, 1, "check p"), &["1 error", "in 9999 more places", "x.ron:26:"]);
    // Each of these is a mistake of its own.
    desk.write("p/assets/x.ron", &desk.read("p/assets/x.ron").replace("Wiat(1)", "Wait(1"));
    assert_says(
        &capped(&desk, 1, "check p"),
        &["10000 errors", "9800 more problems", "x.ron:206:"],
    );
}

#[test]
#[ignore = "reads files of the largest size that is allowed"]
fn the_size_of_a_map() {
    let listed = |list: &'static str, item: fn(usize, usize) -> String| {
        move |count| {
            format!("Map({list}: [{}])", many(count, |it| item(it % 300 * 9, it / 300 * 9) + ",\n"))
        }
    };
    let wall = |x, y| format!("(from: ({x}, {y}), to: ({x}, {y}.5))");
    check_document(&[20_000, 20_001], "more than 20,000", listed("walls", wall));
    check_document(
        &[100_000, 100_001],
        "more than 100,000",
        listed("trees", |x, y| format!("(at: ({x}, {y}))")),
    );
    let hill = |x, y| format!("(at: ({x}, {y}), radius: 4, height: 1)");
    check_document(&[1_000, 1_001], "more than 1,000", listed("hills", hill));
    let everywhere = |_, _| "(surface: Sand, outline: [(0, 0), (9000, 9000)])".to_owned();
    check_document(&[10_000, 10_001], "more than 10,000", listed("grounds", everywhere));
    check_document(&[50_000, 50_001], "to 50,000", |it| {
        format!("Map(extent: ((0, 0), ({it}, {it})))")
    });
    check_document(&[500, 501, 10_000], "250,000 pairs of walls", |count| {
        let cross = |it| {
            format!(
                "(from: (-1, {it}), to: ({count}, {it})), (from: ({it}, -1), to: ({it}, {count})),"
            )
        };
        format!("Map(walls: [{}])", many(count, cross))
    });
}

#[test]
fn the_tiles_of_a_benchmark() {
    let desk = Desk::new();
    desk.write("m.scen", "version 1");
    for (height, words) in [(5_000, "the last of 0 rows"), (5_001, "more than 25,000,000 tiles")] {
        desk.write("m.map", &format!("type octile\nheight {height}\nwidth 5000\nmap\n"));
        assert_says(&capped(&desk, 1, "plan --movingai m.map m.scen"), &[words]);
    }
}

#[test]
#[ignore = "reads files of the largest size that is allowed"]
fn the_size_of_a_roster() {
    let check = |sizes: &[usize], words, size: fn(usize) -> (usize, usize)| {
        check("check p", "p/populations/r.csv", sizes, words, |it| {
            let (rows, columns) = size(it);
            format!(
                "name{}\n{}",
                ",remark".repeat(columns - 1),
                many(rows - 1, |it| format!("{it}\n"))
            )
        });
    };
    check(&[100_000, 100_001, 2_000_000], "more than 100,000 rows", |it| (it, 1));
    check(&[1_000, 1_001, 2_000_000], "more than 1,000 columns", |it| (2, it));
    check(&[2_000, 2_001, 100_000], "more than 2,000,000 cells", |it| (it, 1_000));
}

#[test]
fn the_agents_of_a_scenario() {
    let desk = Desk::new();
    desk.expect(0, "new p --own-game");
    desk.write("p/populations/r.csv", &format!("name\n{}", many(50_000, |it| format!("{it}\n"))));
    for (groups, count, code) in [(1, 50_000, 0), (1, 50_001, 1), (9_000, 65_535, 1)] {
        let others =
            many(groups, |it| format!("(name: \"g{it}\", count: {count}, behavior: \"Main\"),"));
        let listed = r#"(name: "listed", count: 50000, roster: "r", behavior: "Main")"#;
        desk.write(
            "p/assets/x.ron",
            &format!("Scenario(seconds: 1, agents: [{listed}, {others}])"),
        );
        let said = capped(&desk, code, "check p");
        assert_eq!(said.contains("more than 100,000 agents"), code == 1, "{said}");
    }
}

#[test]
fn agents_who_make_agents_without_end_stop_the_run() {
    let desk = Desk::with_starter();
    desk.write("p/assets/x.ron", &ring(1, 1, "CreateAgent('copy', 'B')"));
    desk.write("p/assets/s.ron", r#"Scenario(map: "room", seconds: 600, agents: [(name: "a", side: "red", at: (2, 2), behavior: "B")])"#);
    capped(&desk, 0, "trace p B --ticks 16");
    for line in ["run p s", "trace p B --ticks 10000"] {
        assert_says(
            &capped(&desk, 1, line),
            &["tick 17", "more than 100,000 agents", "`CreateAgent`"],
        );
    }
}

#[test]
fn runs() {
    let experiment = |runs: usize, levels: usize, seconds: usize| {
        let levels = many(levels, |it| format!("\"{it}\","));
        format!(
            r#"Experiment(scenario: "room", runs: {runs}, seconds: {seconds}, measures: [(name: "m", who: "guard", value: "speed", take: Every(1))],
            factors: [(name: "f", vary: Number(name: "sight_m"), levels: [{levels}])])"#
        )
    };
    check_document(&[1_000_000, 1_000_001], "1,000,000 runs", |it| experiment(it, 2, 1));
    check_document(&[256, 257], "256 combinations", |it| experiment(1, it, 1));
    check_document(&[1_000, 1_001], "1,000 times", |it| experiment(1, 2, it));
    check_document(&[100_000, 100_001], "100,000 seeds", |it| {
        format!(
            r#"Scenario(map: "room", seconds: 1, tests: [(name: "t", seeds: {it}, share: 1, expect: [])])"#
        )
    });
    let desk = Desk::with_starter();
    desk.write("p/assets/x.ron", &experiment(7_000, 2, 1_000));
    assert_says(&capped(&desk, 1, "experiment p x --out r.csv"), &["14,000 runs", "256 MB"]);
    assert!(!desk.0.path().join("r.sandlab").exists());
}

#[test]
#[ignore = "reads files of the largest size that is allowed"]
fn imports() {
    let check = |sizes: &[usize], words, inner: &dyn Fn(usize) -> String| {
        check("import x.sbj new", "x.sbj", sizes, words, |it| {
            format!("<project><version>1</version>{}</project>", inner(it))
        });
    };
    let behavior =
        |it: usize, inner: &str| format!("<behavior><name>B{it}</name>{inner}</behavior>");
    check(&[(64 << 20) - 39, (64 << 20) - 38], "larger than 64 MB", &|it| " ".repeat(it));
    check(&[1_999_996, 1_999_997, 16_000_000], "2,000,000 tags", &|it| "<a/>".repeat(it));
    check(&[39, 40, 100_000], "40 levels", &|it| "<a>".repeat(it) + &"</a>".repeat(it));
    check(&[5_000, 5_001], "5,000 behaviors", &|it| {
        format!("<behaviors>{}</behaviors>", many(it, |it| behavior(it, "")))
    });
    check(&[10_000, 10_001], "10,000 nodes", &|it| {
        let conditions = many(it, |it| format!("<condition><id>{it}</id></condition>"));
        let chart = format!("<polys><poly><conditions>{conditions}</conditions></poly></polys>");
        format!("<behaviors>{}</behaviors>", behavior(0, &chart))
    });
    check(&[10_000, 10_001], "could not be opened afterwards", &|it| {
        let locals = many(it, |it| format!("<local><name>v{it}</name></local>"));
        format!(
            "<behaviors>{}</behaviors>",
            behavior(0, &format!("<polys><poly><locals>{locals}</locals></poly></polys>"))
        )
    });
}

#[test]
fn an_archive_that_would_unpack_to_2_gb() {
    // In DEFLATE's fixed code: a space, and then "repeat that 258 times", of which eight fill 13 bytes.
    let bits = format!("11001010000{}", "1100010100000".repeat(9));
    let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | (bit - b'0'));
    let bytes: Vec<u8> = bits.as_bytes().chunks(8).map(byte).collect();
    let packed = [&bytes[..2], &bytes[2..15].repeat(1 << 20)].concat();
    let [size, end] = [0, 31].map(|it| (packed.len() as u32 + it).to_le_bytes());
    let entry =
        [&[20, 0, 0, 0, 8, 0, 0, 0, 33, 0, 0, 0, 0, 0][..], &size, &[0, 0, 0, 129, 1, 0, 0, 0]]
            .concat();
    let file = [b"PK\x03\x04", &entry[..], b"a", &packed].concat();
    let listing = [b"PK\x01\x02\x14\0", &entry[..], &[0; 14], b"a"].concat();
    let ending = [b"PK\x05\x06\0\0\0\0\x01\0\x01\0\x2f\0\0\0", &end[..], &[0, 0]].concat();
    let desk = Desk::new();
    std::fs::write(desk.0.path().join("x.sbj"), [file, listing, ending].concat()).unwrap();
    assert_says(&capped(&desk, 1, "import x.sbj new"), &["larger than 64 MB"]);
}

#[test]
fn fmt_leaves_a_file_that_would_outgrow_the_limit() {
    let desk = Desk::with_starter();
    let text = format!("Map()//{}", "x".repeat((16 << 20) - 7));
    desk.write("p/assets/x.ron", &text);
    assert_says(&capped(&desk, 1, "fmt p"), &["x.ron is left as it is", "16 MB"]);
    assert!(desk.read("p/assets/x.ron") == text);
}

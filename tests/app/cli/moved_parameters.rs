//! Parameters that a text editor swaps on one git branch, while another branch writes a call.

use sandtable::worlds;
use sandtable_project::Session;

use super::branches::on_branch;
use super::{Desk, assert_says};

fn write(desk: &Desk, name: &str, parameters: &[&str], call: &str) {
    let parameters: String =
        parameters.iter().map(|it| format!(r#"(name: "{it}", type: "float"),"#)).collect();
    let chart = format!(r#"initial: "a", elements: [Node(id: "a", do: "{call}")]"#);
    desk.write(
        &format!("p/behaviors/{name}.ron"),
        &format!(r#"Behavior(name: "{name}", parameters: [{parameters}], variants: [({chart})])"#),
    );
}

fn commit(desk: &Desk) {
    desk.git("add -A").and_then(|_| desk.git("commit -qm work")).unwrap();
}

/// The file and the remedy of each call that `check` takes to be written for other parameters.
fn outdated(desk: &Desk) -> Vec<String> {
    flagged(desk, "error")
}

fn flagged(desk: &Desk, severity: &str) -> Vec<String> {
    let problems: Vec<serde_json::Value> =
        serde_json::from_str(&desk.run(&["check", "p", "--json"]).out).unwrap();
    let outdated =
        problems.iter().filter(|it| it["rule"] == "argument-order" && it["severity"] == severity);
    outdated.map(|it| format!("{} {}", it["file"], it["remedy"])).collect()
}

/// The branch `swap` has swapped the parameters of `Rest` and mended its one call, and the branch `call` has added another.
fn two_branches() -> Desk {
    let desk = Desk::with_starter();
    desk.git("init -q -b base").unwrap();
    write(&desk, "Rest", &["long", "short"], "Wait(long - short)");
    write(&desk, "Old", &[], "Rest(9, 1)");
    commit(&desk);
    on_branch(&desk, "swap", "base");
    write(&desk, "Rest", &["short", "long"], "Wait(long - short)");
    write(&desk, "Old", &[], "Rest(1, 9)");
    commit(&desk);
    on_branch(&desk, "call", "base");
    write(&desk, "New", &[], "Rest(8, 2)");
    commit(&desk);
    desk
}

#[test]
#[ignore = "needs git"]
fn a_call_from_before_a_swap_in_a_text_editor_is_an_error_after_the_merge() {
    let desk = two_branches();
    for (ours, theirs) in [("swap", "call"), ("call", "swap")] {
        on_branch(&desk, "merged", ours);
        assert_eq!(outdated(&desk), [""; 0]);
        desk.git(&format!("merge -q --no-commit {theirs}")).unwrap();
        let during = outdated(&desk);
        commit(&desk);
        assert_eq!((during.len(), &during), (1, &outdated(&desk)));
        on_branch(&desk, "notes", "base");
        write(&desk, "Other", &["extra"], "Wait(extra)");
        commit(&desk);
        desk.git("checkout -q merged").and_then(|_| desk.git("merge -q --no-edit notes")).unwrap();
        assert_eq!(outdated(&desk), during, "a later merge does not hide it");
        desk.git("mv behaviors/New.ron behaviors/Moved.ron").unwrap();
        desk.write(
            "p/behaviors/Moved.ron",
            &desk
                .read("p/behaviors/Moved.ron")
                .replace("Rest(8, ", "None(); Rest(8,")
                .replace("\"a\"", "\"b\""),
        );
        assert_eq!(
            outdated(&desk).len(),
            1,
            "nor does a move of its file, or an edit of its id, of blanks or beside it"
        );
        let folder = desk.0.path().join("p");
        let mut session = Session::open(&folder, worlds::rules).unwrap();
        session.set_earlier_versions(sandtable::review::git::earlier_versions(
            &folder,
            session.project(),
        ));
        assert!(session.compiled().problems.iter().any(|it| it.rule == "argument-order"));
        desk.git("reset -q --hard").unwrap();
        assert_says(&during[0], &["behaviors/New.ron", "short: 2, long: 8"]);
        write(&desk, "New", &[], "Rest(short: 2, long: 8)");
        assert_eq!(outdated(&desk), [""; 0]);
    }
}

#[test]
#[ignore = "needs git"]
fn so_it_is_after_a_rebase_a_squash_or_a_cherry_pick_whose_branches_are_then_deleted() {
    for [ours, theirs] in [["swap", "call"], ["call", "swap"]] {
        for join in ["rebase -q", "merge -q --squash", "cherry-pick"] {
            let desk = two_branches();
            on_branch(&desk, "joined", ours);
            desk.git(&format!("{join} {theirs}")).unwrap();
            let at_once = outdated(&desk);
            assert_eq!(at_once.len(), 1, "{join} {theirs}");
            assert_says(&at_once[0], &["behaviors/New.ron", "short: 2, long: 8"]);
            desk.git("commit -q --allow-empty -m joined")
                .and_then(|_| desk.git("branch -qD base swap call"))
                .unwrap();
            write(&desk, "Later", &[], "Rest(3, 7)");
            for nth in 0..12 {
                write(&desk, &format!("Other{nth}"), &["extra"], "Wait(extra)");
                commit(&desk);
            }
            assert_eq!(outdated(&desk), at_once, "{join} {theirs}");
            assert_says(
                &desk.run(&["trace", "p", "New", "--ticks", "1"]).err,
                &["parameters of `Rest` have moved"],
            );
        }
    }
}

#[test]
#[ignore = "needs git"]
fn a_call_that_a_swap_forgets_is_an_error_until_the_swap_is_taken_back() {
    let desk = two_branches();
    write(&desk, "Rest", &["short", "long"], "Wait(long - short)");
    write(&desk, "Old", &[], "Rest(1, 9)");
    assert_says(&outdated(&desk).concat(), &["behaviors/New.ron"]);
    commit(&desk);
    assert_eq!(outdated(&desk).len(), 1);
    write(&desk, "Rest", &["long", "short"], "Wait(long - short)");
    commit(&desk);
    assert_eq!(outdated(&desk).len(), 1);
    assert_says(&outdated(&desk)[0], &["behaviors/Old.ron", "long: 9, short: 1"]);
}

#[test]
#[ignore = "needs git"]
fn a_call_of_which_history_knows_nothing_gets_a_warning_until_it_is_labelled() {
    let desk = two_branches();
    on_branch(&desk, "joined", "base");
    write(&desk, "Stashed", &[], "Rest(7, 3)");
    for command in ["stash -q -u", "merge -q swap", "stash pop -q"] {
        desk.git(command).unwrap();
    }
    let doubted = flagged(&desk, "warning");
    assert_eq!((doubted.len(), outdated(&desk).len()), (1, 0), "{doubted:?}");
    assert_says(
        &doubted[0],
        &["behaviors/Stashed.ron", "short: 3, long: 7", "label them as they stand"],
    );
    commit(&desk);
    assert_eq!(flagged(&desk, "warning"), doubted);
    write(&desk, "Stashed", &[], "Rest(short: 7, long: 3)");
    assert_eq!(flagged(&desk, "warning"), [""; 0]);
}

#[test]
#[ignore = "needs git"]
fn the_error_outlasts_moves_of_the_projects_folder() {
    let desk = two_branches();
    desk.git("merge -q --no-edit swap").unwrap();
    let before = outdated(&desk);
    // The repository stays at `p`, and the project goes to a folder in it.
    for (from, to) in [(".", "ai"), ("ai", "brains")] {
        std::fs::create_dir(desk.0.path().join("p").join(to)).unwrap();
        desk.git(&format!("mv {from}/behaviors {from}/assets {from}/sandtable.ron {to}")).unwrap();
        commit(&desk);
        assert_says(
            &desk.expect(1, &format!("check p/{to}")).err,
            &["New.ron", "short: 2, long: 8"],
        );
    }
    assert_eq!(before.len(), 1);
}

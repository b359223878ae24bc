//! Projects that use their own catalog alone.

use std::path::Path;

use sandtable_model::{Catalog, Project};

use super::{Desk, ROOT, assert_says};

fn shop() -> Project {
    Project::read(&Path::new(ROOT).join("examples/shop")).unwrap()
}

/// With a copy of the shop in `p`.
fn desk() -> Desk {
    let desk = Desk::new();
    shop().write_new(&desk.0.path().join("p")).unwrap();
    desk
}

#[test]
fn the_shop_is_clean_and_passes_its_tests() {
    let desk = desk();
    let checked = desk.expect(0, "check p");
    assert_says(&(checked.out + &checked.err), &["no problems"]);
    desk.expect(0, "fmt p --check");
    assert_says(&desk.expect(0, "test p").out, &["4 passed, 0 failed"]);
}

#[test]
fn the_shop_shares_nothing_with_the_sandbox_or_the_sample() {
    let names = |it: &Catalog| -> Vec<String> {
        let actions = it.actions.iter().map(|it| it.name.clone());
        actions.chain(it.predicates.iter().map(|it| it.name.clone())).collect()
    };
    let (own, theirs) = (
        names(shop().all::<Catalog>().next().unwrap().1),
        names(sandtable_sandbox::rules().catalog),
    );
    assert!(own.len() > 5 && own.iter().all(|it| !theirs.contains(it)));
    assert!(Project::read(Path::new(ROOT)).unwrap().behavior("KeepShop").is_none());
}

#[test]
fn a_run_tells_what_the_stand_ins_do_and_its_recording_says_why() {
    let desk = desk();
    let story = desk.expect(0, "run p sold-out --record r.sandrun").out;
    assert_says(
        &story,
        &[
            "apprentice finishes Restock(4): stock is now 4",
            "The queue has been served.",
            "  keeper: in KeepShop",
            "  queue is 0",
        ],
    );
    let why = desk.expect(0, "why r.sandrun --agent keeper --tick 40").out;
    assert_says(&why, &["MindCounter", "its stand-in is stock"]);
    let json: serde_json::Value =
        serde_json::from_str(&desk.expect(0, "run p day --json").out).unwrap();
    assert_eq!((&json["ticks"], &json["values"]["queue"]), (&850.into(), &"0".into()));
    assert_eq!(json["agents"][1]["values"]["at"], "Door");
}

#[test]
fn an_experiment_gives_the_same_rows_on_any_number_of_threads() {
    let desk = desk();
    desk.expect(0, "experiment p manners --runs 4 --jobs 1 --out one.csv");
    desk.expect(0, "experiment p manners --runs 4 --jobs 3 --out three.csv");
    let rows = desk.read("one.csv");
    assert_eq!((rows.lines().count(), &rows), (17, &desk.read("three.csv")));
    assert_says(&rows, &["friendliness", "sales"]);
}

#[test]
fn trace_uses_the_stand_ins() {
    let desk = Desk::new();
    desk.expect(0, "new p --own-game");
    let out = desk.expect(0, "trace p Main --ticks 200 --print Work --print Rest").out;
    let ticks: Vec<&str> = out.lines().collect();
    assert_eq!(ticks, ["1", "61", "121", "181"]);
    assert_says(&desk.expect(0, "trace p Main --ticks 200").out, &["181 Rest()"]);
    assert_says(&desk.expect(1, "trace p Main --ticks 200 --fail Rest").err, &["`Rest` failed"]);
}

#[test]
fn the_starter_is_clean_and_a_mistake_in_a_stand_in_has_its_line() {
    let desk = Desk::new();
    desk.expect(2, "new p --own-game --sample");
    desk.expect(0, "new p --own-game");
    let checked = desk.expect(0, "check p");
    assert_says(&(checked.out + &checked.err), &["no problems"]);
    desk.expect(0, "fmt p --check");
    assert_says(&desk.expect(0, "run p first").out, &["worker finishes Rest(): energy is now 3"]);
    let path = "p/assets/stand-ins.ron";
    desk.write(path, &desk.read(path).replace("energy -= 1", "enrgy -= 1"));
    let checked = desk.expect(1, "check p");
    assert_says(&(checked.out + &checked.err), &["stand-ins.ron:6:", "Did you mean `energy`?"]);
}

//! `plan`: the paper's figures, what it refuses, and the Moving AI benchmarks.

use serde_json::Value;

use super::{Desk, ROOT, assert_says, files};

struct Leg {
    from: [f64; 2],
    to: [f64; 2],
    json: Value,
}

fn legs(question: &str) -> Vec<Leg> {
    let plan: Value = serde_json::from_str(
        &Desk::with_sample().expect(0, &format!("plan p {question} --json")).out,
    )
    .unwrap();
    let parts = ["distance", "slope", "exposure"].map(|it| plan["cost"][it].as_f64().unwrap());
    assert!((parts.iter().sum::<f64>() - plan["cost"]["total"].as_f64().unwrap()).abs() < 1e-9);
    let point = |json: &Value| ["x", "y"].map(|it| json[it].as_f64().unwrap());
    plan["legs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| Leg { from: point(&it["from"]), to: point(&it["to"]), json: it.clone() })
        .collect()
}

fn having<'a>(legs: &'a [Leg], field: &str, value: &str) -> Vec<&'a Leg> {
    legs.iter().filter(|leg| leg.json[field] == value).collect()
}

#[test]
fn crossing_rushes_where_the_exposed_ground_is_narrowest_and_crawls_behind_low_cover() {
    let legs = legs("crossing --from 12,38 --to 92,36 --threat 48,70");
    let ([rush], [crawl]) =
        (&having(&legs, "pace", "rush")[..], &having(&legs, "pace", "crawl")[..])
    else {
        panic!()
    };
    // The threat sees a wedge between two buildings, which is 8 m wide at their south side and widens from there.
    assert!(
        rush.from[0] < 44.0 && rush.to[0] > 52.0 && rush.json["length"].as_f64().unwrap() < 11.0
    );
    assert!([rush.from, rush.to].iter().all(|it| (18.0..20.0).contains(&it[1])));
    assert!(
        crawl.from[0] < 66.0
            && crawl.to[0] > 87.0
            && crawl.to[1] < 24.0
            && crawl.json["posture"] == "prone"
    );
}

#[test]
fn alley_goes_through_the_building_unless_exposure_costs_nothing() {
    let question = "alley --from 12,26 --to 52,26 --threat 32,32";
    let [careful, fastest] = [question, &format!("{question} --exposure-cost 0")].map(legs);
    assert_eq!(having(&careful, "action", "go through door").len(), 4);
    assert!(careful.iter().all(|leg| leg.json["exposed"] == false));
    assert!(having(&fastest, "action", "go through door").is_empty());
    assert!(fastest.iter().any(|leg| leg.from[1] > 30.0 && leg.to[0] - leg.from[0] > 26.0));
}

#[test]
fn hill_is_climbed_at_an_angle_when_slope_is_weighted_high() {
    let question = "hill --from 40,14 --to 40,44";
    assert_eq!(legs(question).len(), 1);
    let legs = legs(&format!("{question} --slope-cost 4"));
    let is_aslant = |leg: &Leg| (leg.to[0] - leg.from[0]).abs() >= 0.5 * (leg.to[1] - leg.from[1]);
    assert!(legs.iter().all(is_aslant) && legs.len() < 6);
    assert!(legs.iter().any(|leg| (leg.to[0] - 40.0).abs() > 10.0));
}

#[test]
fn tower_goes_from_outside_to_a_room_upstairs() {
    let legs = legs("tower --from 3,20 --to 14,12,1");
    let deeds: Vec<&str> = legs
        .iter()
        .filter_map(|it| it.json["action"].as_str())
        .filter(|it| *it != "move")
        .collect();
    assert_eq!(
        deeds,
        ["go through door", "go through door", "take stairs", "go through door", "go through door"]
    );
    assert_eq!(
        legs.last().unwrap().json["to"],
        serde_json::json!({"x": 14.0, "y": 12.0, "floor": 1})
    );
}

#[test]
fn the_manuals_figures_are_what_its_commands_draw() {
    let desk = Desk::with_sample();
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/planner.md")).unwrap();
    let commands: Vec<&str> =
        manual.lines().filter_map(|line| line.strip_prefix("sandtable plan . ")).collect();
    assert_eq!(commands.len(), 4);
    for command in commands {
        assert_says(
            &desk.expect(0, &format!("plan p {command}")).out,
            &["posture", "pace", "cost"],
        );
        let file = command.rsplit(' ').next().unwrap();
        let stored = std::fs::read_to_string(format!("{ROOT}/docs/planner/{file}")).unwrap();
        assert!(desk.read(file) == stored.replace("\r\n", "\n"), "draw docs/planner/{file} again");
    }
}

#[test]
#[ignore = "runs the program many times"]
fn each_bad_question_gets_a_message_that_names_the_cause() {
    let desk = Desk::with_sample();
    for (code, question, words) in [
        (1, "crossing --from 8,50 --to 92,36", "the start is in wall 4"),
        (1, "crossing --from 12,38 --to 20,50", "the goal is sealed off"),
        (
            1,
            "crossing --from -5,38 --to 92,36",
            "the start is off the map. The map runs from 0,0 to 100,76",
        ),
        (1, "crossing --from 12,38 --to 92,36 --threat 0,-1", "threat 1 is off the map"),
        (1, "crossing --from 12,38 --to 92,36 --threat 48,70,9", "threat 1 is in the air"),
        (1, "crossing --from 12,38 --to 92,36 --threat 65,24.5", "threat 1 is in obstacle 1"),
        (1, "tower --from 3,20 --to 14,12,2", "the goal is in the air"),
        (1, "crosing --from 1,1 --to 2,2", "Did you mean `crossing`?"),
        (2, "crossing --from NaN,38 --to 92,36", "`NaN` is not a number"),
        (2, "crossing --from 12,38 --to 92,north", "`north` is not a number"),
        (2, "crossing --from 12 --to 92,36", "give two numbers"),
        (2, "crossing --from 12,38 --to 92,36 --exposure-cost -1", "from 0 to 1000"),
        (2, "crossing --from 12,38", "--to"),
    ] {
        let output = desk.expect(code, &format!("plan p {question}"));
        assert_says(&output.err, &[words]);
        assert_eq!(output.out, "");
    }
    assert_says(
        &desk.expect(1, "plan p crossing --from 12,38 --to 20,50 --json").out,
        &[r#""outcome": "no route""#],
    );
}

#[test]
fn a_maps_name_stays_text_in_a_drawing() {
    let desk = Desk::with_starter();
    desk.write("p/assets/maps/a&b.ron", "Map()");
    desk.expect(0, "plan p a&b --from -1,-1 --to 3,3 --svg out.svg");
    assert_says(&desk.read("out.svg"), &["<title>A route on a&amp;b</title>"]);
}

#[test]
fn movingai_prints_a_length_or_none_for_each_query_and_names_the_line_of_a_mistake() {
    const MAP: &str = "type octile\r\nheight 3\r\nwidth 4\r\nmap\r\n..@.\r\n.T@.\r\n..@.\r\n";
    const QUERIES: &str =
        "version 1\n0\tmy map.map\t4\t3\t1\t0\t1\t2\t4\n\n0\tm\t4\t3\t0\t0\t3\t0\t0\n";
    let desk = Desk::new();
    let run = |code, map: &str, queries: &str| {
        desk.write("m.map", map);
        desk.write("m.scen", queries);
        desk.expect(code, "plan --movingai m.map m.scen")
    };
    assert_eq!(run(0, MAP, QUERIES).out, "4.00000000\nnone\n");
    assert_says(
        &run(1, &MAP.replace(".T@.", ".T@"), QUERIES).err,
        &["m.map has, on line 6, 3 tiles"],
    );
    assert_says(
        &run(1, &MAP.replace("height 3", "height 4"), QUERIES).err,
        &["3 rows where the height is 4"],
    );
    assert_says(&run(1, QUERIES, MAP).err, &["m.map has, on line 1"]);
    assert_says(
        &run(1, MAP, &QUERIES.replace("3\t0\t0\n", "4\t0\t0\n")).err,
        &["m.scen has, on line 4, the point 4,0"],
    );
}

#[test]
#[ignore = "reads the Moving AI Lab's benchmarks, which are not ours to include"]
fn borrowed_every_optimal_length_of_the_moving_ai_benchmarks_is_matched() {
    let maps = files("../shared/movingai", ".map");
    assert_eq!(maps.len(), 4);
    for map in maps {
        let output = Desk::new().run(&["plan", "--movingai", &map, &format!("{map}.scen")]);
        let queries = std::fs::read_to_string(format!("{map}.scen")).unwrap();
        let optimal: Vec<f64> = queries
            .lines()
            .skip(1)
            .filter_map(|line| line.split_whitespace().last()?.parse().ok())
            .collect();
        assert_eq!(output.out.lines().count(), optimal.len(), "{map}");
        for (ours, optimal) in output.out.lines().zip(optimal) {
            assert!(
                (ours.parse::<f64>().unwrap() - optimal).abs() <= 1e-5 * optimal,
                "{map}: {ours} for {optimal}"
            );
        }
    }
}

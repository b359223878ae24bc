//! Populations: what is drawn from them, and what is wrong with them.

use sandtable_compiler::{Compiled, compile};

fn compiled(population: &str) -> Compiled {
    let project = sandtable_sketch::sketch(&format!(
        r#"file behaviors/catalog.ron Catalog(attributes: [(name: "nerve", default: 0.5), (name: "luck"), (name: "age", default: 30, range: (16, 70), unit: "years")])
        file behaviors/descriptors.ron Descriptors(categories: [(name: "Mood", initial: "Calm", descriptors: [(name: "Calm"), (name: "Nervous", while: "nerve < 0.4")]), (name: "Kind", descriptors: [(name: "Recruit")])])
        file populations/p.ron Population({population})
        file populations/old.ron Population(attributes: [(name: "age", mean: 60), (name: "luck", mean: 0.1)])
        file populations/young.ron Population(descriptors: {{"Kind": "Recruit"}}, attributes: [(name: "age", mean: 20)])
        []"#
    ));
    compile(&project, None)
}

const COUNT: u32 = 20_000;

fn sample(population: &str, seed: u64) -> Vec<f64> {
    let compiled = compiled(population);
    let spreads = &compiled.program.code().population("p").unwrap().spreads;
    (1..=COUNT).map(|nth| spreads.last().unwrap().draw(seed, nth)).collect()
}

fn moments(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, (values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt())
}

#[test]
fn sampled_means_and_deviations_match_their_definitions_within_four_standard_errors() {
    for (mean, deviation) in [(0.5, 0.1), (0.3, 0.07), (0.8, 0.05), (0.25, 0.0)] {
        let found = moments(&sample(
            &format!(r#"attributes: [(name: "nerve", mean: {mean}, deviation: {deviation})]"#),
            1,
        ));
        let error = 4.0 * deviation / f64::from(COUNT).sqrt();
        assert!(
            (found.0 - mean).abs() <= error && (found.1 - deviation).abs() <= error / 2_f64.sqrt(),
            "{found:?}"
        );
    }
}

#[test]
fn a_value_out_of_bounds_is_drawn_again_and_the_author_is_told_the_mean_that_results() {
    let population = r#"attributes: [(name: "nerve", mean: 1, deviation: 0.2)]"#;
    let values = sample(population, 1);
    assert!(
        values.iter().all(|it| (0.0..=1.0).contains(it))
            && values.iter().filter(|it| **it == 1.0).count() < 100
    );
    // Half of a normal distribution has its mean √(2/π) deviations from the middle.
    assert!((moments(&values).0 - (1.0 - 0.2 * 0.7979)).abs() < 0.004);
    assert!(compiled(population).problems[0].cause.contains("will average 0.84"));
}

#[test]
fn a_draw_depends_on_the_seed_and_not_on_the_other_attributes() {
    let [nerve, luck] =
        ["nerve", "luck"].map(|name| format!(r#"(name: "{name}", mean: 0.5, deviation: 0.1)"#));
    let alone = sample(&format!("attributes: [{nerve}]"), 1);
    assert_eq!(alone, sample(&format!("attributes: [{luck}, {nerve}]"), 1));
    for other in
        [sample(&format!("attributes: [{nerve}]"), 2), sample(&format!("attributes: [{luck}]"), 1)]
    {
        let covariance = alone.iter().zip(other).map(|(a, b)| (a - 0.5) * (b - 0.5)).sum::<f64>()
            / f64::from(COUNT);
        assert!((covariance / 0.01).abs() < 0.03);
    }
}

#[test]
fn members_get_the_populations_descriptor_and_others_by_the_rules() {
    let compiled = compiled(
        r#"descriptors: {"Kind": "Recruit"}, attributes: [(name: "nerve", mean: 0.5, deviation: 0.1)]"#,
    );
    let code = compiled.program.code();
    let drawn: Vec<_> = (1..=5_000)
        .map(|nth| code.descriptors_with(code.population("p").unwrap().draw(1, nth)).unwrap())
        .collect();
    assert!(drawn.iter().all(|it| code.descriptor_name((1, it[1])) == "Recruit"));
    let nervous = drawn.iter().filter(|it| code.descriptor_name((0, it[0])) == "Nervous").count();
    assert!((690..=890).contains(&nervous), "{nervous} are one deviation below the mean");
}

#[test]
fn each_mistake_is_named_with_its_remedy() {
    for (population, cause, remedy) in [
        (
            r#"attributes: [(name: "nerv", mean: 0.5)]"#,
            "there is no attribute `nerv`",
            "Did you mean `nerve`?",
        ),
        (
            r#"attributes: [(name: "luck", mean: 70)]"#,
            "the mean of `luck` must be from 0 to 1",
            "Write 70% as 0.7.",
        ),
        (
            r#"attributes: [(name: "luck", mean: 0), (name: "luck", mean: 1)]"#,
            "`luck` is given twice",
            "Delete one of the two.",
        ),
        (
            r#"descriptors: {"Knid": "Recruit"}"#,
            "there is no category `Knid`",
            "Did you mean `Kind`?",
        ),
        (
            r#"descriptors: {"Kind": "Recrut"}"#,
            "`Kind` has no descriptor `Recrut`",
            "Did you mean `Recruit`?",
        ),
        (
            r#"parts: [(population: "p", weight: 1)]"#,
            "`p` is a mixture, so it cannot be a part of one",
            "List its parts in its place.",
        ),
        (
            r#"attributes: [(name: "nerve", mean: 0.5), (name: "luck", mean: 0.5), (name: "age", mean: 30)], correlations: [(of: "nerve", with: "luck", is: 0.9), (of: "nerve", with: "age", is: 0.9)]"#,
            "these correlations cannot all hold at once",
            "Two attributes that both go closely with a third must also go together. Add that, or weaken the others.",
        ),
    ] {
        let problems = compiled(population).problems;
        assert_eq!(
            problems.iter().map(|it| (&*it.cause, &*it.remedy)).collect::<Vec<_>>(),
            [(cause, remedy)]
        );
    }
}

/// What each of many members has for an attribute.
fn drawn(population: &str, attribute: &str) -> Vec<f64> {
    let compiled = compiled(population);
    assert_eq!(compiled.error_count(), 0, "{:?}", compiled.problems);
    let own = compiled.program.code().population("p").unwrap();
    let value = |nth| own.draw(1, nth).find(|it| it.0 == attribute).unwrap().1.as_float().unwrap();
    (1..=COUNT).map(value).collect()
}

#[test]
fn a_mixture_draws_from_its_parts_by_their_weights_and_its_own_attributes_override_theirs() {
    let mixture = r#"attributes: [(name: "luck", mean: 0.9)], parts: [(population: "old", weight: 1), (population: "young", weight: 3)]"#;
    let ages = drawn(mixture, "age");
    let [old, young] = [60.0, 20.0].map(|age| ages.iter().filter(|it| **it == age).count());
    assert!((4_750..=5_250).contains(&old) && old + young == 20_000, "{old} {young}");
    assert!(drawn(mixture, "luck").iter().all(|it| *it == 0.9));
}

#[test]
fn correlated_attributes_have_their_correlation_and_keep_their_own_spreads() {
    for wanted in [-0.7, 0.0, 0.4] {
        let population = format!(
            r#"attributes: [(name: "nerve", mean: 0.5, deviation: 0.1), (name: "age", mean: 40, deviation: 5)], correlations: [(of: "nerve", with: "age", is: {wanted})]"#
        );
        let [nerves, ages] = ["nerve", "age"].map(|name| drawn(&population, name));
        let (nerve, age) = (moments(&nerves), moments(&ages));
        let products = nerves.iter().zip(&ages).map(|(a, b)| (a - nerve.0) * (b - age.0));
        let found = products.sum::<f64>() / f64::from(COUNT) / (nerve.1 * age.1);
        assert!((found - wanted).abs() < 0.03, "{found}");
        assert!(
            (nerve.1 - 0.1).abs() < 0.003
                && (age.0 - 40.0).abs() < 0.15
                && (age.1 - 5.0).abs() < 0.15
        );
    }
}

#[test]
fn an_attribute_stays_within_its_own_range() {
    let ages = drawn(r#"attributes: [(name: "age", mean: 20, deviation: 10)]"#, "age");
    assert!(ages.iter().all(|it| (16.0..=70.0).contains(it)) && ages.iter().any(|it| *it > 40.0));
    let problems = compiled(r#"attributes: [(name: "age", mean: 0.5)]"#).problems;
    assert_eq!(problems[0].cause, "the mean of `age` must be from 16 to 70");
}

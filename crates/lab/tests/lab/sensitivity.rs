//! Space-filling designs, margins and many comparisons, where the answers are known.

use sandtable_lab::{Difference, Finding};

use crate::experiments::{finish, plan, project_with, run};

#[test]
fn the_ranking_of_ishigamis_function_has_its_known_sobol_indices() {
    let story = "const A: float = 0\nconst B: float = 0\nconst C: float = 0\nconst D: float = 0\nglobal y: float
        [y = Sin(A) + 7 * Sin(B) * Sin(B) + 0.1 * Pow(C, 4) * Sin(A) @ Wait(9)]";
    let number = |name| format!(r#"(vary: Constant(name: "{name}"), from: -3.1416, to: 3.1416)"#);
    let numbers = ["A", "B", "C", "D"].map(number).join(",");
    let experiment = format!(
        r#"runs: 512, seconds: 0.1, space_filling: true, numbers: [{numbers}], measures: [(name: "y", who: "a", value: "y")]"#
    );
    let project = project_with(story, "", &experiment);
    let ranking = finish(&project, plan(&project, 1, None), 2).ranking(0, 0).unwrap();
    let known = [("A", 0.314, 0.558), ("B", 0.442, 0.442), ("C", 0.0, 0.244), ("D", 0.0, 0.0)];
    for (effect, (name, alone, total)) in ranking.effects.iter().zip(known) {
        let gaps = [effect.alone - alone, effect.total - total];
        assert!(
            effect.name.ends_with(name) && gaps.iter().all(|it| it.abs() < 0.02),
            "{ranking:#?}"
        );
    }
}

#[test]
fn an_experiment_goes_on_until_its_interval_is_as_tight_as_asked() {
    let results = run(
        r#"runs: 10, measures: [(name: "quit", who: "a", value: "HasGivenUp(Me())", across: Mean, margin: 0.06)]"#,
    );
    let estimate = results.estimate(0, 0).unwrap();
    // Even odds need 263 runs for that.
    assert!(estimate.margin() <= 0.06 && (250..400).contains(&estimate.runs), "{estimate:?}");
    assert!(results.unmet_margins().is_empty());
}

#[test]
fn among_many_comparisons_chance_alone_seldom_makes_any_clear() {
    use rand::{RngExt, SeedableRng};
    let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
    let is_clear =
        |it: Difference| matches!(it.finding, Finding::ClearlyMore | Finding::ClearlyLess);
    let (mut alone, mut corrected) = (0, 0);
    for _ in 0..200 {
        let mut pairs =
            || Difference::of_pairs((0..20).map(|_| [dice.random(), dice.random()])).unwrap();
        let all: Vec<Difference> = (0..20).map(|_| pairs()).collect();
        alone += u32::from(all.iter().any(|it| is_clear(*it)));
        corrected += u32::from(all.iter().any(|it| is_clear(it.among(20))));
    }
    assert!(alone > 100 && corrected <= 20, "{alone} and {corrected} of 200");
}

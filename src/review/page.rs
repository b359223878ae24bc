//! A review as one web page, with each changed chart before and after.

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sandtable_exchange::highlighted_chart;
use sandtable_model::{Change as Kind, OutputKind, counted, is_sealed, printable, sealed};

use super::changes::{Change, Review};
use super::runs::ScenarioRuns;

const SEAL: &str = "changes";
pub const KIND: OutputKind =
    OutputKind { name: "a page of changes", recognises: |bytes| is_sealed(bytes, SEAL, |_| false) };

const STYLE: &str = "
body { margin: 1em 2em; color: #1c222b; background: #fff; font: 15px/1.5 system-ui, sans-serif }
h2 { margin-top: 2em; border-bottom: 2px solid #d3d8e0; overflow-wrap: anywhere }
ul { padding: 0 } li { margin: .3em 0; padding-left: .7em; border-left: 4px solid #d3d8e0; list-style: none }
.charts { display: grid; grid-template-columns: 1fr 1fr; gap: 1em }
figure { margin: 0; min-width: 0 } figcaption { color: #5c6675; font-weight: 600 } svg { max-width: 100%; height: auto }
";

fn colour(kind: Kind) -> &'static str {
    match kind {
        Kind::Added => "#177a45",
        Kind::Changed => "#d9820b",
        Kind::Removed => "#c4302b",
    }
}

pub fn page(review: &Review, [old, new]: [&str; 2], runs: &[ScenarioRuns]) -> String {
    let heading = format!("Changes from {old} to {new}");
    let page = html! {
        (DOCTYPE) "\n"
        html lang="en" {
            head { meta charset="utf-8"; meta name="viewport" content="width=device-width"; title { (heading) } style { (PreEscaped(STYLE)) } }
            body {
                h1 { (heading) }
                p { (counted(review.changes.len(), "change")) ". What is added is green, what is changed is orange, and what is removed is red." }
                @if !review.layout.is_empty() { p { "The layout has changed in " (review.layout.join(", ")) "." } }
                @for changes in review.changes.chunk_by(|a, b| a.path() == b.path()) { (file(review, changes)) "\n" }
                @for scenario in runs {
                    h2 { "Runs of " (scenario.summary()) }
                    ul {
                        @for line in scenario.movements() { li { (line) } }
                        @for parting in &scenario.partings { li { (parting.words(review)) } }
                    }
                }
                "\n"
            }
        }
        "\n"
    };
    sealed(&printable(&page.0), SEAL)
}

fn file(review: &Review, changes: &[Change]) -> Markup {
    let behaviors = review.behaviors(&changes[0]);
    let is_whole = changes[0].difference.is_none();
    let labels = behaviors.iter().flatten().flat_map(|it| &it.variants).map(|it| it.label());
    let labels: BTreeSet<String> = labels
        .filter(|label| is_whole || changes.iter().any(|it| it.variant() == Some(label)))
        .collect();
    html! {
        h2 { (changes[0].path()) }
        ul { @for change in changes { li style={ "border-color: " (colour(change.kind)) } { (change.words) } } }
        @for label in &labels {
            @let highlight = |id: &str| changes.iter().find(|it| it.variant() == Some(label) && it.part() == Some(id)).map(|it| colour(it.kind));
            .charts {
                @for ((behavior, version), caption) in behaviors.iter().zip([&review.old, &review.new]).zip(["Before", "After"]) {
                    figure {
                        figcaption { (caption) @if label != "Default" { " [" (label) "]" } }
                        @match behavior.and_then(|it| Some((it, it.variants.iter().find(|it| it.label() == *label)?))) {
                            Some((behavior, variant)) => (highlighted_chart(behavior, variant, &version.compiled.symbols, &highlight)),
                            None => p { "There is no such chart." },
                        }
                    }
                }
            }
        }
    }
}

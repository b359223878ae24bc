//! A review, or a class's table, as one web page.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sandtable_model::{OutputKind, is_sealed, printable, sealed};

use super::class::Class;
use super::{AfterAction, Views, amount, signed};
use crate::picture::svg;

const SEAL: &str = "review";
pub const KIND: OutputKind =
    OutputKind { name: "a review", recognises: |bytes| is_sealed(bytes, SEAL, |_| false) };

const STYLE: &str = "
body { max-width: 62em; margin: 1em auto; padding: 0 1em; color: #1c222b; background: #fff; font: 15px/1.5 system-ui, sans-serif }
h2 { margin-top: 1.6em; border-bottom: 2px solid #d3d8e0 } h3 { margin: 1.6em 0 .2em } h3 + p, p + p { margin: .2em 0 }
table { border-collapse: collapse } th, td { padding: .2em .8em; text-align: left; border-bottom: 1px solid #e4e8ee }
.gain { color: #177a45 } .loss { color: #c4302b } .weak { color: #5c6675 } .rule { padding-left: 2em }
.views { display: grid; grid-template-columns: 1fr 1fr; gap: 1em; break-inside: avoid }
figure { margin: 0; min-width: 0 } figcaption { color: #5c6675; font-weight: 600 } figure svg { width: 100%; height: auto; border: 1px solid #d3d8e0 }
";

fn page(heading: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE) "\n"
        html lang="en" {
            head { meta charset="utf-8"; meta name="viewport" content="width=device-width"; title { (heading) } style { (PreEscaped(STYLE)) } }
            body { h1 { (heading) } (body) "\n" }
        } "\n"
    };
    sealed(&printable(&page.0), SEAL)
}

fn points(points: f64) -> Markup {
    html! { span.gain[points > 0.0].loss[points < 0.0] { (signed(points)) } }
}

pub fn of_run(review: &AfterAction) -> String {
    let scoring = &review.card.scoring;
    let body = html! {
        p { strong { (review.summary()) } " " span.weak { "The seed was " (review.seed) "." } }
        @if !scoring.briefing.is_empty() { p.weak { (scoring.briefing) } }
        h2 { "The score" }
        table {
            tr { td { "At the start" } td {} td { (scoring.start) } }
            @for (objective, total, rules) in review.by_objective() {
                tr { th { (objective) } th {} th { (points(total)) } } "\n"
                @for index in rules {
                    @let (rule, (count, own)) = (&scoring.rules[index], review.card.of_rule(index));
                    tr { td.rule { (rule.name) } td.weak { (amount(rule, count)) } td { (points(own)) } }
                }
            }
        }
        h2 { "The moments that decided it" }
        @if review.moments.is_empty() { p { "No rule counted in this run." } }
        @for moment in &review.moments {
            h3 { (review.title_of(moment)) } "\n"
            @if !review.rule_of(moment).advice.is_empty() { p { (review.rule_of(moment).advice) } }
            @if let Some((_, account)) = &moment.opponent { p.weak { (account) } }
            @if let Some(views) = &moment.views {
                .views {
                    @for (title, marks) in Views::TITLES.iter().zip(&views.marks) {
                        figure { figcaption { (title) } (svg::figure(title, views.frame, marks)) }
                    }
                }
            }
        }
    };
    page(&format!("After-action review of {}", review.scenario), &body)
}

pub fn of_class(class: &Class) -> String {
    let table = class.table();
    let body = html! {
        @if let Some(difference) = class.difference() { p { (difference) } }
        table {
            tr { @for head in &table[0] { th { (head) } } } "\n"
            @for row in &table[1..] { tr { @for cell in row { td { (cell) } } } "\n" }
        }
        @for refusal in &class.refusals { p.loss { (refusal) } }
    };
    page("The scores of a class", &body)
}

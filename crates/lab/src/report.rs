//! Results as one web page that needs nothing else.

mod plot;

use maud::{Markup, PreEscaped, html};
use sandtable_model::{printable, sealed};

use crate::Results;
use crate::results::Status;
use crate::tables::Table;

/// The kind of page, as its seal names it.
pub(crate) const SEAL: &str = "report";
const MOST_FAILURES: usize = 50;
const MOST_COMPARISONS: usize = 12;
const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;color:#1c222b;max-width:900px;margin:2em auto;padding:0 1em}\
h2{margin-top:2em;border-bottom:1px solid #d3d8e0}.weak{color:#5c6675}.wide{overflow-x:auto}\
table{border-collapse:collapse;margin:1em 0;font-variant-numeric:tabular-nums}th,td{padding:.25em 1.2em .25em 0;text-align:left;border-bottom:1px solid #e2e6ec}\
td{white-space:nowrap}td:last-child{white-space:normal}figure{margin:1.5em 0;break-inside:avoid}svg{width:100%;height:auto;font-size:12px}\
.key span{margin-right:1.2em;white-space:nowrap}.key i{display:inline-block;width:.8em;height:.8em;margin-right:.35em;border-radius:2px}";

fn remark(text: &str) -> Markup {
    html! { p.weak { (text) } "\n" }
}

fn table(rows: &Table) -> Markup {
    html! {
        div.wide { table {
            @for (index, cells) in rows.iter().enumerate() {
                tr { @for cell in cells { @if index == 0 { th { (cell) } } @else { td { (cell) } } "\n" } }
            }
        } } "\n"
    }
}

/// A table under a heading, unless it has no rows.
fn section(title: &str, about: &str, rows: &Table) -> Markup {
    html! { @if rows.len() > 1 { h2 { (title) } "\n" (remark(about)) (table(rows)) } }
}

impl Results {
    pub fn report(&self) -> String {
        let experiment = &self.experiment;
        let last_seed = self.first_seed.wrapping_add(u64::from(experiment.runs).saturating_sub(1));
        let origin = format!(
            "{}, of {} in the project {} (fingerprint {}). Each combination has the seeds {} to {last_seed}. Brackets, bars and bands are 95% confidence intervals, taken over runs.",
            self.tally(),
            experiment.scenarios().join(" and "),
            self.project,
            self.fingerprint,
            self.first_seed
        );
        let page = html! {
            (PreEscaped("<!doctype html>\n"))
            html lang="en" {
                head {
                    meta charset="utf-8"; meta name="viewport" content="width=device-width"; "\n"
                    title { (self.name) } "\n"
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    "\n" h1 { (self.name) } "\n" p { (experiment.help) } "\n" (remark(&origin))
                    @for sentence in self.unmet_margins() { p { (sentence) } "\n" }
                    (section("Targets", crate::targets::ABOUT_DISTANCES, &self.targets_table()))
                    @for index in 0..experiment.measures.len() { (self.measure_section(index)) }
                    @for ranking in self.rankings() { (section(&ranking.title, &ranking.remark(), &ranking.table())) }
                    (self.differences()) (self.failures())
                    (section("Coverage", "The parts of the charts that no run used. Failed runs do not count.", &self.coverage_table()))
                }
            } "\n"
        };
        sealed(&printable(&page.0), SEAL)
    }

    fn measure_section(&self, index: usize) -> Markup {
        let (measure, mut columns) = (&self.experiment.measures[index], self.main_columns());
        columns.retain(|it| self.columns[*it].measure == index && self.varies(*it));
        html! {
            h2 { (measure.name) } "\n" (remark(&measure.definition())) (table(&self.summary_of(index)))
            @for figure in self.overview(index).iter() { (plot::figure(figure)) }
            @if let [column] = columns[..] {
                @for factor in 0..self.experiment.factors.len() { (plot::figure(&self.over_factor(column, factor))) }
                (plot::figure(&self.histogram(column).0))
            }
        }
    }

    /// Says what the findings of its differences allow for.
    pub fn about_comparisons(&self) -> String {
        let all = sandtable_model::counted(self.comparisons(), "comparison");
        format!(
            "A difference is called clear only if it stands out from chance among this experiment's {all}."
        )
    }

    fn varies(&self, column: usize) -> bool {
        let mut values = self.rows.iter().filter_map(|it| it.value(column));
        values.next().is_some_and(|first| values.any(|it| it != first))
    }

    fn differences(&self) -> Markup {
        let others =
            self.combinations().skip(1).take(MOST_COMPARISONS).filter(|_| !self.columns.is_empty());
        let tables: Vec<Markup> =
            others.map(|it| table(&self.comparison(&self.main_columns(), [0, it]))).collect();
        let left_out = match self.combinations().len().saturating_sub(MOST_COMPARISONS + 1) {
            0 => String::new(),
            more => format!(
                " Only the next {MOST_COMPARISONS} are shown, and not the last {more}. The window compares any two."
            ),
        };
        html! {
            @if !tables.is_empty() {
                h2 { "Differences" } "\n"
                (remark(&format!("From the first combination, paired by seed. {}{left_out}", self.about_comparisons())))
                @for table in tables { (table) }
            }
        }
    }

    fn failures(&self) -> Markup {
        let rows = self.rows.iter().filter(|it| it.status != Status::Done).take(MOST_FAILURES);
        let rows = rows.map(|it| {
            vec![
                self.experiment.label(it.combination),
                self.seed_of(it).to_string(),
                it.status.reason().to_owned(),
            ]
        });
        let rows: Table =
            [["", "seed", ""].map(str::to_owned).into()].into_iter().chain(rows).collect();
        html! {
            @if rows.len() > 1 {
                h2 { "Runs that failed" } "\n"
                (remark(&format!("At most the first {MOST_FAILURES}. They are in no mean.")))
                (table(&rows))
            }
        }
    }
}

//! Results as one web page that needs nothing else.

mod plot;

use sandtable_model::{escape_markup, sealed};

use crate::Results;
use crate::results::Status;
use crate::tables::Table;

/// The kind of page, as its seal names it.
pub(crate) const SEAL: &str = "report";
const MOST_TROUBLES: usize = 50;
const MOST_COMPARISONS: usize = 12;
const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;color:#1c222b;max-width:900px;margin:2em auto;padding:0 1em}\
h2{margin-top:2em;border-bottom:1px solid #d3d8e0}.weak{color:#5c6675}.wide{overflow-x:auto}\
table{border-collapse:collapse;margin:1em 0;font-variant-numeric:tabular-nums}th,td{padding:.25em 1.2em .25em 0;text-align:left;border-bottom:1px solid #e2e6ec}\
td{white-space:nowrap}figure{margin:1.5em 0;break-inside:avoid}svg{width:100%;height:auto;font-size:12px}\
.key span{margin-right:1.2em;white-space:nowrap}.key i{display:inline-block;width:.8em;height:.8em;margin-right:.35em;border-radius:2px}";

fn tag(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>\n", escape_markup(text))
}

fn remark(text: &str) -> String {
    format!("<p class=\"weak\">{}</p>\n", escape_markup(text))
}

fn table(rows: &Table) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        format!(
            "<tr>{}</tr>",
            cells
                .iter()
                .map(|it| tag(if index == 0 { "th" } else { "td" }, it))
                .collect::<String>()
        )
    };
    format!(
        "<div class=\"wide\"><table>{}</table></div>\n",
        rows.iter().enumerate().map(row).collect::<String>()
    )
}

impl Results {
    pub fn report(&self) -> String {
        let (experiment, title) = (&self.experiment, tag("title", &self.name));
        let last_seed = self.first_seed.wrapping_add(u64::from(experiment.runs).saturating_sub(1));
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n{title}<style>{STYLE}</style></head><body>\n"
        );
        page += &(tag("h1", &self.name) + &tag("p", &experiment.help));
        page += &remark(&format!(
            "{}, of {} in the project {} (fingerprint {}). Each combination has the seeds {} to {last_seed}. Brackets, bars and bands are 95% confidence intervals, taken over runs.",
            self.tally(),
            experiment.scenarios().join(" and "),
            self.project,
            self.fingerprint,
            self.first_seed
        ));
        for (index, measure) in experiment.measures.iter().enumerate() {
            page += &(tag("h2", &measure.name)
                + &remark(&measure.definition())
                + &table(&self.summary_of(index)));
            page.extend(self.overview(index).iter().map(plot::figure));
            let mut columns = self.main_columns();
            columns.retain(|it| self.columns[*it].measure == index && self.varies(*it));
            if let [column] = columns[..] {
                page.extend(
                    (0..experiment.factors.len())
                        .map(|factor| plot::figure(&self.over_factor(column, factor))),
                );
                page += &plot::figure(&self.histogram(column).0);
            }
        }
        sealed(&(page + &self.differences() + &self.troubles() + "</body></html>\n"), SEAL)
    }

    fn varies(&self, column: usize) -> bool {
        let mut values = self.rows.iter().filter_map(|it| it.value(column));
        values.next().is_some_and(|first| values.any(|it| it != first))
    }

    fn differences(&self) -> String {
        let others =
            self.combinations().skip(1).take(MOST_COMPARISONS).filter(|_| !self.columns.is_empty());
        let tables: String =
            others.map(|it| table(&self.comparison(&self.main_columns(), [0, it]))).collect();
        let left_out = match self.combinations().len().saturating_sub(MOST_COMPARISONS + 1) {
            0 => String::new(),
            more => format!(
                " Only the next {MOST_COMPARISONS} are shown, and not the last {more}. The window compares any two."
            ),
        };
        match tables.is_empty() {
            true => tables,
            false => {
                tag("h2", "Differences")
                    + &remark(&format!("From the first combination, paired by seed.{left_out}"))
                    + &tables
            }
        }
    }

    fn troubles(&self) -> String {
        let rows = self.rows.iter().filter(|it| it.status != Status::Done).take(MOST_TROUBLES);
        let rows = rows.map(|it| {
            vec![
                self.experiment.label(it.combination),
                self.seed_of(it).to_string(),
                it.status.reason().to_owned(),
            ]
        });
        let rows: Table =
            [["", "seed", ""].map(str::to_owned).into()].into_iter().chain(rows).collect();
        match rows.len() {
            1 => String::new(),
            _ => {
                tag("h2", "Runs that failed")
                    + &remark(&format!("At most the first {MOST_TROUBLES}. They are in no mean."))
                    + &table(&rows)
            }
        }
    }
}

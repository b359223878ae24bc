use std::io::Write;
use std::path::{Path, PathBuf};

use sandtable_debugger::Scorecard;
use sandtable_model::Output;
use sandtable_model::paths::Shown;
use serde_json::{Value, json};

use super::force::Force;
use super::{Failure, Outcome, report};
use crate::after_action::class::{Class, recordings_at};
use crate::after_action::{AfterAction, amount, page, played, signed};

/// Score a recorded run and tell the moments that decided it, or compare the scores of many.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable review office.sandrun --html review.html
  sandtable review class-3/ --html class-3.html")]
pub(super) struct Review {
    /// A recording. Several, or a folder of them, give a table.
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// Print JSON in place of the text.
    #[arg(long)]
    json: bool,
    /// Also write it as one web page, with pictures.
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

fn as_json(scenario: &str, card: &Scorecard) -> Value {
    let rules = card.scoring.rules.iter().enumerate().map(|(index, rule)| {
        let (amount, points) = card.of_rule(index);
        json!({ "name": rule.name, "objective": rule.objective, "amount": amount, "points": points })
    });
    json!({
        "scenario": scenario,
        "agent": card.scoring.who,
        "score": card.score(),
        "seconds": card.seconds,
        "outcome": card.outcome,
        "altered": card.was_altered,
        "rules": rules.collect::<Vec<_>>(),
    })
}

impl Review {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let page = self
            .html
            .as_deref()
            .map(|path| Output::new(path, page::KIND, self.force.is_given))
            .transpose()?;
        match &self.recordings[..] {
            [one] if !one.is_dir() => self.of_run(one, page, out),
            _ => self.of_class(page, out),
        }
    }

    fn of_run(&self, path: &Path, page: Option<Output>, out: &mut impl Write) -> Outcome {
        let review =
            AfterAction::of(played(path).map_err(Failure::Message)?).map_err(|reason| {
                Failure::Message(format!("{} cannot be scored, as {reason}", path.shown()))
            })?;
        page.map_or(Ok(()), |file| file.write(&page::of_run(&review)))?;
        if self.json {
            let moments = review.moments.iter().map(|moment| {
                let (scored, why) = (&moment.scored, moment.opponent.as_ref().map(|(_, account)| account));
                json!({ "rule": review.rule_of(moment).name, "tick": scored.tick, "seconds": scored.seconds, "amount": scored.amount, "points": scored.points, "why": why })
            });
            let mut all = as_json(&review.scenario, &review.card);
            all["moments"] = moments.collect();
            return Ok(writeln!(out, "{all:#}")?);
        }
        writeln!(out, "{}\n\n{:>7}  at the start", review.summary(), review.card.scoring.start)?;
        for (objective, total, rules) in review.by_objective() {
            writeln!(out, "{:>7}  {objective}", signed(total))?;
            for index in rules {
                let (rule, (count, points)) =
                    (&review.card.scoring.rules[index], review.card.of_rule(index));
                writeln!(
                    out,
                    "{:11}{}: {}, {}",
                    "",
                    rule.name,
                    amount(rule, count),
                    signed(points)
                )?;
            }
        }
        for moment in &review.moments {
            writeln!(out, "\n{}", review.title_of(moment))?;
            let remarks = moment
                .opponent
                .iter()
                .map(|(_, account)| account)
                .chain([&review.rule_of(moment).advice]);
            remarks
                .filter(|it| !it.is_empty())
                .try_for_each(|remark| writeln!(out, "  {remark}"))?;
        }
        Ok(())
    }

    fn of_class(&self, page: Option<Output>, out: &mut impl Write) -> Outcome {
        let files =
            self.recordings.iter().map(|path| recordings_at(path)).collect::<Result<Vec<_>, _>>();
        let class = Class::of(&files.map_err(Failure::Message)?.concat());
        class.refusals.iter().for_each(|refusal| report::error(refusal));
        page.map_or(Ok(()), |file| file.write(&page::of_class(&class)))?;
        if self.json {
            let runs = class.runs.iter().map(|run| {
                let mut one = as_json(&run.scenario, &run.card);
                one["file"] = run.path.shown().into();
                one
            });
            writeln!(out, "{:#}", runs.collect::<Value>())?;
        } else {
            // A terminal has room for the long names of rules only at the start of a line.
            let table = class.table();
            let widths: Vec<usize> = table
                .iter()
                .map(|row| {
                    row[..row.len() - 1].iter().map(|it| it.chars().count()).max().unwrap_or(0)
                })
                .collect();
            for column in 0..table[0].len() - 1 {
                let cells: Vec<String> = table
                    .iter()
                    .zip(&widths)
                    .skip(1)
                    .map(|(row, width)| format!("{:>width$}", row[column]))
                    .collect();
                writeln!(
                    out,
                    "{:width$}  {}",
                    table[0][column],
                    cells.join("  "),
                    width = widths[0]
                )?;
            }
            writeln!(out)?;
            for (name, notes) in table[1..]
                .iter()
                .filter_map(|row| row.first().zip(row.last()))
                .filter(|it| !it.1.is_empty())
            {
                writeln!(out, "{name}: {notes}")?;
            }
            class.difference().iter().try_for_each(|it| writeln!(out, "{it}"))?;
        }
        if class.refusals.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}

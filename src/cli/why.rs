use std::io::{self, Write};
use std::path::PathBuf;

use sandtable_compiler::Symbols;
use sandtable_debugger::cases::tally;
use sandtable_debugger::why::{Answer, FrameReport, Sentence};
use sandtable_debugger::{Debugger, Part};
use sandtable_model::{Behavior, Project, did_you_mean};
use sandtable_runtime::AgentId;

use super::{Failure, Outcome, read_project, report};
use crate::recordings::{self, Opened};

/// Say what an agent was doing at a tick of a recording, and why each way out was or was not taken.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sandtable why office.sandrun --agent hider --tick 2600")]
pub(super) struct Why {
    /// A file that `run --record` or the window has written, or a game's `.sandflight` or `.sandtrace`.
    recording: PathBuf,
    /// For a game's trace: the project that its library was exported from.
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
    /// The agent to ask about, by its name in the scenario.
    #[arg(
        long,
        value_name = "NAME",
        required_unless_present = "inbox",
        default_value = "",
        hide_default_value = true
    )]
    agent: String,
    /// Counted from 1. At 30 ticks a second, tick 300 is at 10 s.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(required_unless_present = "inbox", default_value_t = 1, hide_default_value = true)]
    tick: u64,
    /// List the cases that failed and the evidence that no case matched, in place of asking about one agent.
    #[arg(long, conflicts_with_all = ["agent", "tick", "about"])]
    inbox: bool,
    /// Ask about one behavior, or about an element or connector of it by its id, as in `Survive:react`.
    #[arg(long, value_name = "BEHAVIOR[:ID]")]
    about: Option<String>,
    /// How many seconds to look back for the nearest miss.
    #[arg(long, value_name = "S", default_value_t = 5.0, value_parser = super::run::seconds)]
    span: f64,
    /// Quote the charts in their words, and not by their formulas.
    #[arg(long)]
    words: bool,
}

impl Why {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let Opened { ending, mut debugger, .. } = self.open()?;
        let is_far_enough = !self.inbox
            && ending.confirms(&mut debugger, self.tick)
            && self.find_agent(&debugger).is_ok();
        if !is_far_enough {
            debugger.seek(ending.tick());
            if let Some(recorded) = ending.correction(&debugger) {
                debugger = recorded;
                debugger.seek(ending.tick());
            }
            ending.doubt(&debugger).iter().for_each(|it| report::warning(it));
        }
        if self.inbox {
            return Ok(write_inbox(&debugger, out)?);
        }
        let (first, last) = (debugger.first_tick() + 1, debugger.moment().tick);
        if !(first..=last).contains(&self.tick) {
            let message = format!(
                "this recording has no tick {}. Give one from {first} to {last}.",
                self.tick
            );
            return Err(Failure::Message(message));
        }
        // One who has yet to arrive is known only at the end, and one who has left only before.
        let at_the_end = self.find_agent(&debugger);
        debugger.seek(self.tick);
        let agent = self.find_agent(&debugger).or(at_the_end)?;
        let parts = self.about.as_ref().map(|it| parts(debugger.project(), it)).transpose()?;

        let inquiry = debugger.inquire(agent, self.span);
        let project = debugger.project();
        let compiled = self.words.then(|| crate::worlds::compile(project));
        let wording = Wording(compiled.as_ref().map(|it| (it.whole(project), &*it.symbols)));
        writeln!(
            out,
            "{} at tick {} ({:.2} s)",
            self.agent,
            self.tick,
            debugger.rehearsal().seconds()
        )?;
        let mut running = inquiry.overview();
        running.retain(|it| self.about.as_ref() == Some(&it.node.behavior));
        match parts {
            Some(_) if !running.is_empty() => wording.write_frames(running, out)?,
            None => {
                inquiry.remarks().iter().try_for_each(|it| writeln!(out, "\n{it}"))?;
                wording.write_frames(inquiry.overview(), out)?;
                write_mind(&debugger, agent, out)?;
            }
            Some(parts) => {
                let answers = parts.iter().map(|part| (part, inquiry.about(part)));
                if let Some((part, answer)) = answers.max_by_key(|it| it.1.verdict) {
                    writeln!(out, "\n{}", part.behavior)?;
                    wording.write_answer((part, &part.label(project)), &answer, out)?;
                }
            }
        }
        Ok(())
    }

    fn open(&self) -> Result<Opened, Failure> {
        let opened = match &self.project {
            Some(folder) => recordings::open_trace(&self.recording, &read_project(folder)?.0),
            None if recordings::is_named_as_a_trace(&self.recording) => {
                Err("a trace holds no charts. Name its project with --project.".to_owned())
            }
            None => recordings::open(&self.recording),
        };
        opened.map_err(Failure::Message)
    }

    fn find_agent(&self, debugger: &Debugger) -> Result<AgentId, Failure> {
        let agents = || debugger.rehearsal().runtime.agents();
        agents().find(|it| it.name() == self.agent).map(|it| it.id()).ok_or_else(|| {
            let names: Vec<String> = agents().map(|it| it.name().into_owned()).collect();
            let otherwise = format!("Choose one of: {}.", names.join(", "));
            let remedy = did_you_mean(&self.agent, names.iter().map(String::as_str), &otherwise);
            Failure::Message(format!("this recording has no agent `{}`. {remedy}", self.agent))
        })
    }
}

/// The part that `--about` names, in each variant that has it. A behavior alone stands for its initial nodes.
fn parts(project: &Project, about: &str) -> Result<Vec<Part>, Failure> {
    let (name, id) = about.split_once(':').map_or((about, None), |(name, id)| (name, Some(id)));
    let Some((_, behavior)) = project.behavior(name) else {
        let names = project.all::<Behavior>().map(|(_, it)| it.name.as_str());
        let remedy = did_you_mean(name, names, "Give a name as the library has it.");
        return Err(Failure::Message(format!("there is no behavior `{name}`. {remedy}")));
    };
    let in_variant = |(variant, chart): (usize, &sandtable_model::Variant)| {
        let id = id.or(chart.initial.as_deref())?;
        (chart.element(id).is_some() || chart.connector(id).is_some()).then(|| Part {
            behavior: name.to_owned(),
            variant,
            id: id.into(),
        })
    };
    let parts: Vec<Part> = behavior.variants.iter().enumerate().filter_map(in_variant).collect();
    if parts.is_empty() {
        let ids = || behavior.variants.iter().flat_map(|it| &it.elements).map(|it| it.id.as_str());
        let otherwise = format!("Its elements are: {}.", ids().collect::<Vec<_>>().join(", "));
        let (id, remedy) =
            (id.unwrap_or("initial"), did_you_mean(id.unwrap_or(""), ids(), &otherwise));
        return Err(Failure::Message(format!(
            "`{name}` has no element or connector `{id}`. {remedy}"
        )));
    }
    Ok(parts)
}

/// How charts are quoted: in a project's words, or else by their formulas.
struct Wording<'a>(Option<(&'a Project, &'a Symbols)>);

impl Wording<'_> {
    fn said(&self, sentence: &Sentence) -> Sentence {
        self.0.map_or_else(
            || sentence.clone(),
            |(project, symbols)| sentence.in_words(project, symbols),
        )
    }

    fn write_answer(
        &self,
        (part, label): (&Part, &str),
        answer: &Answer,
        out: &mut impl Write,
    ) -> io::Result<()> {
        match self.0 {
            Some((project, symbols)) => {
                writeln!(out, "  to “{}”", part.in_words(project, symbols))?
            }
            None => writeln!(out, "  to `{label}`")?,
        }
        [&answer.sentence]
            .into_iter()
            .chain(&answer.details)
            .try_for_each(|it| writeln!(out, "    {}", self.said(it)))
    }

    fn write_frames(&self, reports: Vec<FrameReport>, out: &mut impl Write) -> io::Result<()> {
        for report in reports {
            let is_parallel = report.frame.lane > 0 && report.frame.depth == 0;
            writeln!(
                out,
                "\n{}{}",
                if is_parallel { "In parallel: " } else { "" },
                self.said(&report.title)
            )?;
            report.variant.into_iter().try_for_each(|it| writeln!(out, "  {it}"))?;
            report.ways.iter().try_for_each(|(part, label, answer)| {
                self.write_answer((part, label), answer, out)
            })?;
        }
        Ok(())
    }
}

fn write_mind(debugger: &Debugger, agent: AgentId, out: &mut impl Write) -> io::Result<()> {
    let state = debugger.state();
    let Some(mind) = state.mind(agent) else { return Ok(()) };
    writeln!(out, "\nCases, with the goal {}", mind.goal)?;
    for (title, all) in [("Observations", &mind.observations), ("Evidence", &mind.evidence)] {
        let cues: Vec<String> = tally(all).into_iter().map(|it| it.0).collect();
        writeln!(
            out,
            "  {title}: {}",
            if cues.is_empty() { "none".to_owned() } else { cues.join("; ") }
        )?;
    }
    if let Some((tick, failure)) = debugger.log().inbox.last_failure(agent, state.tick()) {
        writeln!(out, "  In tick {tick}, {failure}")?;
    }
    match &mind.running {
        Some((case, 0)) => writeln!(out, "  Running: {case}, about to begin")?,
        Some((case, step)) => writeln!(out, "  Running: {case}, step {step}")?,
        None => {}
    }
    mind.judge(state.library())
        .iter()
        .try_for_each(|it| writeln!(out, "  {}\n    {}", it.case, it.reason))
}

fn write_inbox(debugger: &Debugger, out: &mut impl Write) -> io::Result<()> {
    let (entries, runtime) = (&debugger.log().inbox.entries, &debugger.rehearsal().runtime);
    for stop in &debugger.rehearsal().stops {
        writeln!(out, "{} was stopped by an error: {}", stop.agent, stop.fault)?;
    }
    if entries.is_empty() && debugger.rehearsal().stops.is_empty() {
        writeln!(out, "No case failed, and there was a case for all evidence.")?;
    }
    entries.iter().try_for_each(|entry| {
        let first = entry.occasions[0];
        let name = runtime.agent(first.agent).map_or("an agent".into(), |it| it.name());
        writeln!(
            out,
            "{} ({}, first for {name} in tick {})",
            entry.trouble,
            entry.times(),
            first.tick
        )
    })
}

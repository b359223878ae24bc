//! Shows problems on standard error, each with its source line underlined.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use sandtable_compiler::Compiled;
use sandtable_lab::Inputs;
use sandtable_model::paths::Shown;
use sandtable_model::{Locator, Pointer, Problem, Project, by_cause, counted, line_and_column};
use sandtable_rehearsal::Stop;

use super::{Failure, Outcome};

/// One mistake that was copied can make thousands of problems.
const MOST_SHOWN_OF_A_FILE: usize = 200;
const MOST_OTHER_PLACES_NAMED: usize = 20;
const MOST_CAVEATS_SHOWN: usize = 20;
const LONGEST_EXCERPT_BYTES: usize = 10_000;

pub(super) struct Reporter<'a> {
    project: &'a Project,
    folder: &'a Path,
    /// A file from elsewhere: its path within the project, and its real one.
    outside_file: Option<(&'a str, &'a Path)>,
    /// The problems that it has been given, so that none is shown twice.
    seen: RefCell<BTreeSet<Identity>>,
}

/// A problem's file, pointer, offset and cause.
type Identity = (String, Pointer, Option<usize>, String);

/// Prints a report on standard error. If that is closed, there is nowhere left to say so.
fn show(report: &[Group]) {
    let _ = writeln!(anstream::stderr(), "{}\n", Renderer::styled().term_width(200).render(report));
}

/// Shows a problem in its file. The renderer gets only the lines concerned, or it would read them all.
fn show_within(problem: &Problem, span: Range<usize>, path: &str, text: &str) {
    let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(&problem.cause).id(problem.rule);
    let [from, to] = [span.start, span.end.max(span.start)].map(|it| text.floor_char_boundary(it));
    // The end of a file is shown on its last line.
    let before = if from == text.len() { text.trim_end_matches('\n') } else { &text[..from] };
    let start = before.rfind('\n').map_or(0, |it| it + 1);
    let end = text[to..].find('\n').map_or(text.len(), |it| to + it + 1);
    let group = if end - start > LONGEST_EXCERPT_BYTES {
        let (line, column) = line_and_column(text, from);
        title.element(Origin::path(path).line(line).char_column(column))
    } else {
        let excerpt = Snippet::source(&text[start..end]).line_start(line_and_column(text, start).0);
        let underline = AnnotationKind::Primary.span(from - start..to - start);
        title.element(excerpt.path(path).annotation(underline))
    };
    show(&[group.element(Level::HELP.message(&problem.remedy))]);
}

pub(super) fn error(message: &str) {
    show(&[Group::with_title(Level::ERROR.primary_title(message))]);
}

pub(super) fn warning(message: &str) {
    show(&[Group::with_title(Level::WARNING.primary_title(message))]);
}

/// Counts problems in words, as in `1 error, 2 warnings`.
pub(super) fn tally(problems: &[Problem]) -> String {
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let parts = [(errors, "error"), (problems.len() - errors, "warning")]
        .into_iter()
        .filter(|(number, _)| *number > 0);
    let parts: Vec<String> = parts.map(|(number, noun)| counted(number, noun)).collect();
    if parts.is_empty() { "no problems".to_owned() } else { parts.join(", ") }
}

impl<'a> Reporter<'a> {
    pub fn new(project: &'a Project, folder: &'a Path) -> Self {
        Self { project, folder, outside_file: None, seen: RefCell::default() }
    }

    pub fn showing(self, path: &'a str, real: &'a Path) -> Self {
        Self { outside_file: Some((path, real)), ..self }
    }

    pub fn problems<'p>(&self, problems: impl IntoIterator<Item = &'p Problem>) {
        let is_new = |Problem { place, cause, .. }: &&Problem| {
            let offset = place.span.as_ref().map(|span| span.start);
            self.seen.borrow_mut().insert((
                place.file.clone(),
                place.pointer.clone(),
                offset,
                cause.clone(),
            ))
        };
        let problems: Vec<&Problem> = problems.into_iter().filter(is_new).collect();
        for of_one_file in problems.chunk_by(|a, b| a.place.file == b.place.file) {
            let file = &of_one_file[0].place.file;
            let text = self.project.file(file).map(|file| file.text()).unwrap_or_default();
            let path = self
                .outside_file
                .filter(|it| it.0 == file)
                .map_or_else(|| self.folder.join(file), |it| it.1.to_owned());
            let (locator, path) = (Locator::new(&text), path.shown());
            let mut by_urgency = of_one_file.to_vec();
            if by_urgency.len() > MOST_SHOWN_OF_A_FILE {
                by_urgency.sort_by_key(|it| it.severity);
            }
            for problem in by_urgency.iter().take(MOST_SHOWN_OF_A_FILE) {
                let stored = self.project.file(file).map(|it| it.stored_place(&problem.place));
                show_within(
                    problem,
                    locator.find(stored.as_ref().unwrap_or(&problem.place)),
                    &path,
                    &text,
                );
            }
            if let Some(more @ 1..) = of_one_file.len().checked_sub(MOST_SHOWN_OF_A_FILE) {
                warning(&format!(
                    "{path} has {}. Mend those above first.",
                    counted(more, "more problem")
                ));
            }
        }
    }

    /// One problem for each cause, whose remedy names the other places that have it.
    pub fn once_for_each_cause(&self, problems: &[Problem]) -> Vec<Problem> {
        let told = |group: Vec<&Problem>| {
            let (mut problem, others) = (group[0].clone(), &group[1..]);
            if !others.is_empty() {
                let count = counted(others.len(), "more place");
                problem.remedy += &format!("\nThe same cause shows in {count}:");
            }
            let named = &others[..others.len().min(MOST_OTHER_PLACES_NAMED)];
            for of_one_file in named.chunk_by(|a, b| a.place.file == b.place.file) {
                let file = &of_one_file[0].place.file;
                let text = self.project.file(file).map(|file| file.text()).unwrap_or_default();
                let (locator, path) = (Locator::new(&text), self.folder.join(file));
                for other in of_one_file {
                    let (line, column) = line_and_column(&text, locator.find(&other.place).start);
                    problem.remedy += &format!("\n{}:{line}:{column}", path.shown());
                }
            }
            if named.len() < others.len() {
                problem.remedy += "\n…";
            }
            problem
        };
        by_cause(problems).into_iter().map(told).collect()
    }

    /// Shows the problems that end a command.
    pub fn failure(&self, problems: &[Problem]) -> Failure {
        self.problems(problems);
        Failure::Reported
    }

    /// Shows the files that a run has to do without.
    pub fn unreadable_files(&self) {
        self.problems(self.project.files().filter_map(|(_, file)| file.problem()));
    }

    /// Shows whatever can make the result differ from what the files ask for.
    pub fn caveats(&self, compiled: &Compiled, inputs: &Inputs) {
        let caveats = inputs.caveats(compiled);
        self.problems(caveats.iter().copied().take(MOST_CAVEATS_SHOWN));
        if let Some(more @ 1..) = caveats.len().checked_sub(MOST_CAVEATS_SHOWN) {
            let more = counted(more, "more problem");
            warning(&format!("{more} may change the result. Run `sandtable check`."));
        } else if caveats.iter().any(|problem| problem.is_error()) {
            let errors = counted(compiled.error_count(), "error");
            warning(&format!(
                "the project has {errors}. Run `sandtable check` to see every problem."
            ));
        }
    }

    /// Shows the caveats, and fails if one is a setting that cannot be had.
    pub fn before_a_run(&self, compiled: &Compiled, inputs: &Inputs) -> Outcome {
        self.caveats(compiled, inputs);
        let mut wrong = inputs.caveats(compiled);
        wrong.retain(|problem| problem.is_a_wrong_setting());
        self.problems(wrong.iter().copied());
        if wrong.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }

    /// Shows what stopped a run's agents, which fails the command. One mistake can stop a great many.
    pub fn stops(&self, compiled: &Compiled, stops: &[Stop]) -> Outcome {
        const MOST_SHOWN: usize = 10;
        stops.iter().take(MOST_SHOWN).for_each(|stop| self.stop(compiled, stop));
        if stops.len() > MOST_SHOWN {
            error(&format!("errors stopped {}", counted(stops.len() - MOST_SHOWN, "more agent")));
        }
        if stops.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }

    /// Shows what stopped one agent, at the node where it arose.
    fn stop(&self, compiled: &Compiled, Stop { agent, tick, fault }: &Stop) {
        let when = if *tick == 0 {
            "could not start".to_owned()
        } else {
            format!("stopped on tick {tick}")
        };
        let cause = format!("{agent} {when}: {}", fault.message());
        let Some(place) = fault
            .location()
            .and_then(|it| compiled.place_of(self.project, &it.behavior, it.variant, &it.id))
        else {
            let advice = if compiled.problems.is_empty() {
                ""
            } else {
                " Run `sandtable check` to see why."
            };
            return error(&format!("{cause}.{advice}"));
        };
        // Where a part did not compile, the checker knows more than the run does.
        let is_the_reason =
            |known: &&Problem| known.place.is_within(&place) && known.cause == fault.message();
        let problem = match compiled.problems.iter().find(is_the_reason) {
            Some(known) => Problem { cause, ..known.clone() },
            None if fault.is_fatal() => {
                let remedy = "Let it wait or end. The limits on passes, stack depth and queues can be raised in sandtable.ron.";
                Problem::error("budget", place, cause, remedy)
            }
            None => Problem::error(
                "run",
                place,
                cause,
                "Mend the cause, or give the behavior a catch node.",
            ),
        };
        self.problems([&problem]);
    }
}

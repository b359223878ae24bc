//! The book's cases, goals and cues.

use maud::{Markup, Render, html};
use sandtable_model::cases::{Argument, Case, Casebook, Cue, Level};

use super::links::Kind;
use super::{Book, code, fact, paragraph, table};
use crate::markup::joined;

const HOW_CASES_WORK: &str = "An agent observes cues. Those that its goal will not put up with are evidence. It carries out \
    the case that fits the evidence best, or with none, its goal's own behavior. Only a case of greater urgency cuts another short.";

impl Book<'_> {
    pub(super) fn cases(&mut self) {
        let project = self.project;
        let books = || project.all::<Casebook>().map(|it| it.1);
        if project.all::<Case>().next().is_some() {
            self.chapter("Cases");
            self.text.push(paragraph(HOW_CASES_WORK));
        }
        for (_, case) in project.all::<Case>() {
            self.entry(Kind::Case, &case.name, &case.help);
            let sets = books().flat_map(|it| &it.sets).filter(|it| it.cases.contains(&case.name));
            let links = &self.links;
            let steps = case
                .steps
                .iter()
                .map(|it| [links.expression(&it.text), links.patterns(&it.expect)]);
            self.text.extend([
                fact("It needs the evidence", links.patterns(&case.needs)),
                fact("It fits better with", links.patterns(&case.hints)),
                fact("Urgency", case.urgency.to_string()),
                fact("In the sets", joined(sets.map(|it| &it.name), ", ")),
                table(["Steps, in order", "Expecting"], steps.collect()),
            ]);
        }

        let goals = books().flat_map(|it| &it.goals).map(|it| {
            [
                Kind::Goal.target(&it.name, &it.name),
                it.help.render(),
                self.links.expression(&it.condition),
                self.links.patterns(&it.never),
                self.links.expression(&it.default),
            ]
        });
        self.list(
            "Goals",
            ["Goal", "Meaning", "Held while", "Will not put up with", "Does, if no case fits"],
            goals.collect(),
        );

        let cues = books()
            .flat_map(|it| &it.cues)
            .map(|it| [Kind::Cue.target(&it.name, &it.name), it.help.render(), self.observed(it)]);
        self.list("Cues", ["Cue", "Meaning", "How it is observed"], cues.collect());
    }

    fn observed(&self, cue: &Cue) -> Markup {
        let about = cue.about.as_ref().map(|it| {
            let relation = if it.each { "each of" } else { "which is" };
            html! { (code(&it.name)) ", " (relation) " " (self.links.expression(&it.value)) }
        });
        html! {
            (fact("About", about.unwrap_or_default()))
            (fact("When", self.links.expression(&cue.when)))
            @for argument in &cue.arguments { (self.argument(argument)) }
        }
    }

    fn argument(&self, argument: &Argument) -> Markup {
        let level = |it: &Level| {
            html! {
                (it.name) @if !it.condition.is_empty() { " if " (self.links.expression(&it.condition)) }
            }
        };
        fact(&argument.name, joined(argument.values.iter().map(level), "; else "))
    }
}

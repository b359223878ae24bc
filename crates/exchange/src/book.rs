//! The library as one web page, for an expert to review without Sandtable.

mod behaviors;
mod cases;
mod declarations;
mod links;

use maud::{Markup, PreEscaped, Render, html};
use sandtable_compiler::Compiled;
use sandtable_model::training::{Objective, Standing};
use sandtable_model::{Behavior, Project, Severity, printable};

use crate::markup::{joined, title};
use crate::{Files, Source};
use links::{Kind, Links};

const STYLE: &str = include_str!("book/style.css");
const HOW_TO_READ: &str = include_str!("book/how-to-read.html");

struct Book<'a> {
    project: &'a Project,
    compiled: &'a Compiled,
    links: Links,
    contents: Vec<Markup>,
    text: Vec<Markup>,
}

pub(crate) fn files(source: &Source) -> Files {
    Files::of([("index.html".into(), page(source))].into())
}

fn page(&Source { project, compiled, test, .. }: &Source) -> String {
    let links = Links::new(project, &compiled.symbols);
    let mut book = Book { project, compiled, links, contents: Vec::new(), text: Vec::new() };
    book.problems();
    book.objectives(test);
    book.behaviors();
    book.cases();
    book.declarations();
    let name = project.manifest().map_or("", |it| &it.name);
    let page = html! {
        (PreEscaped("<!doctype html>\n"))
        html lang="en" {
            head {
                meta charset="utf-8"; meta name="viewport" content="width=device-width"; (title(name)) "\n"
                style { (PreEscaped(STYLE)) }
            } "\n"
            body {
                nav aria-label="Contents" { (joined(book.contents, "")) } "\n"
                main { @if !name.is_empty() { h1 { (name) } } "\n" (PreEscaped(HOW_TO_READ)) (joined(book.text, "")) }
            }
        } "\n"
    };
    printable(&page.0)
}

impl Book<'_> {
    fn chapter(&mut self, title: &str) {
        let id = Kind::Chapter.anchor(title);
        self.contents.push(html! { a.chapter href={ "#" (id) } { (title) } "\n" });
        self.text.push(html! { h2 id=(id) { (title) } "\n" });
    }

    fn entry(&mut self, kind: Kind, name: &str, help: &str) {
        self.contents.push(html! { (kind.link(name)) "\n" });
        self.text.push(html! { h3 id=(kind.anchor(name)) { (name) } (paragraph(help)) "\n" });
    }

    /// A chapter that is one table, if that has any rows.
    fn list<const N: usize>(&mut self, title: &str, heads: [&str; N], rows: Vec<[Markup; N]>) {
        if !rows.is_empty() {
            self.chapter(title);
            self.text.push(table(heads, rows));
        }
    }

    fn objectives(&mut self, test: &dyn Fn(&Objective) -> (Standing, String)) {
        let rows = self.project.manifest().into_iter().flat_map(|it| &it.objectives).map(|objective| {
            let (standing, reason) = test(objective);
            let tests = objective.tests.iter().map(|link| match link.test.as_str() {
                "" => format!("all of {}", link.scenario).render(),
                name => format!("{}: {name}", link.scenario).render(),
            });
            [
                html! { strong { (objective.name) } (paragraph(&objective.notes)) },
                html! { @if standing == Standing::Passing { (standing.word()) } @else { strong { (standing.word()) } } (paragraph(&reason)) },
                joined(objective.behaviors.iter().map(|name| Kind::Call.link(name)), ", "),
                objective.scenarios.join(", ").render(),
                joined(tests, "; "),
            ]
        });
        self.list(
            "Objectives",
            ["Objective", "Standing", "Behaviors", "Scenarios", "Tests"],
            rows.collect(),
        );
    }

    fn problems(&mut self) {
        let rows = self.compiled.problems.iter().map(|it| {
            let severity = if it.severity == Severity::Error { "error" } else { "warning" };
            let behavior = self.project.get::<Behavior>(&it.place.file);
            let place =
                behavior.map_or_else(|| it.place.file.render(), |it| Kind::Call.link(&it.name));
            let part = |(nth, text): (usize, &str)| {
                if nth % 2 == 0 { text.render() } else { code(text) }
            };
            [severity.render(), place, joined(it.cause.split('`').enumerate().map(part), "")]
        });
        self.list("Problems", ["Kind", "In", "Cause"], rows.collect());
    }
}

/// A table without the columns that have nothing in them.
fn table<const N: usize>(heads: [&str; N], rows: Vec<[Markup; N]>) -> Markup {
    let used: Vec<usize> =
        (0..N).filter(|column| rows.iter().any(|row| !row[*column].0.is_empty())).collect();
    html! {
        @if !used.is_empty() {
            table {
                tr { @for column in &used { th { (heads[*column]) } } } "\n"
                @for row in &rows { tr { @for column in &used { td { (row[*column]) } } } "\n" }
            } "\n"
        }
    }
}

/// A line such as "Used by: …", unless there is nothing to say.
fn fact(label: &str, value: impl Render) -> Markup {
    let value = value.render();
    html! { @if !value.0.is_empty() { p.fact { b { (label) ":" } " " (value) } "\n" } }
}

fn code(text: &str) -> Markup {
    html! { @if !text.is_empty() { code { (text) } } }
}

fn paragraph(text: &str) -> Markup {
    html! { @if !text.is_empty() { p { (text) } } }
}

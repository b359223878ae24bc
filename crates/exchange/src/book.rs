//! The library as one web page, for an expert to review without Sandtable.

mod behaviors;
mod cases;
mod declarations;
mod links;

use sandtable_compiler::Compiled;
use sandtable_model::{Behavior, Project, Severity};

use crate::Files;
use crate::markup::{escaped, tag};
use links::{Kind, Links};

const STYLE: &str = include_str!("book/style.css");
const HOW_TO_READ: &str = include_str!("book/how-to-read.html");

struct Book<'a> {
    project: &'a Project,
    compiled: &'a Compiled,
    links: Links,
    contents: String,
    text: String,
}

pub(crate) fn files(project: &Project, compiled: &Compiled) -> Files {
    Files::of([("index.html".into(), page(project, compiled))].into())
}

fn page(project: &Project, compiled: &Compiled) -> String {
    let links = Links::new(project, &compiled.symbols);
    let mut book = Book { project, compiled, links, contents: String::new(), text: String::new() };
    book.problems();
    book.behaviors();
    book.cases();
    book.declarations();
    let name = project.manifest().map_or("", |it| &it.name);
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width\">{}\n<style>{STYLE}</style></head>\n\
         <body><nav aria-label=\"Contents\">{}</nav>\n<main>{}\n{HOW_TO_READ}{}</main></body></html>\n",
        tag("title", name),
        book.contents,
        tag("h1", name),
        book.text
    )
}

impl Book<'_> {
    fn chapter(&mut self, title: &str) {
        let (id, title) = (Kind::Chapter.anchor(title), escaped(title));
        self.contents += &format!("<a class=\"chapter\" href=\"#{id}\">{title}</a>\n");
        self.text += &format!("<h2 id=\"{id}\">{title}</h2>\n");
    }

    fn entry(&mut self, kind: Kind, name: &str, help: &str) {
        let (id, name) = (kind.anchor(name), escaped(name));
        self.contents += &format!("<a href=\"#{id}\">{name}</a>\n");
        self.text += &format!("<h3 id=\"{id}\">{name}</h3>{}\n", tag("p", help));
    }

    /// A chapter that is one table, if that has any rows.
    fn list<const N: usize>(&mut self, title: &str, heads: [&str; N], rows: Vec<[String; N]>) {
        if !rows.is_empty() {
            self.chapter(title);
            self.text += &table(heads, rows);
        }
    }

    fn problems(&mut self) {
        let rows = self.compiled.problems.iter().map(|it| {
            let severity = if it.severity == Severity::Error { "error" } else { "warning" };
            let behavior = self.project.get::<Behavior>(&it.place.file);
            let place =
                behavior.map_or_else(|| escaped(&it.place.file), |it| Kind::Call.link(&it.name));
            let part = |(nth, text): (usize, &str)| {
                if nth % 2 == 0 { escaped(text) } else { tag("code", text) }
            };
            [escaped(severity), place, it.cause.split('`').enumerate().map(part).collect()]
        });
        self.list("Problems", ["Kind", "In", "Cause"], rows.collect());
    }
}

/// The cells are HTML. A column with nothing in it is left out.
fn table<const N: usize>(heads: [&str; N], rows: Vec<[String; N]>) -> String {
    let used: Vec<usize> =
        (0..N).filter(|it| rows.iter().any(|row| !row[*it].is_empty())).collect();
    if used.is_empty() {
        return String::new();
    }
    let head: String = used.iter().map(|it| tag("th", heads[*it])).collect();
    let cells = |row: &[String; N]| -> String {
        used.iter().map(|it| format!("<td>{}</td>", row[*it])).collect()
    };
    let body: String = rows.iter().map(|it| format!("<tr>{}</tr>\n", cells(it))).collect();
    format!("<table><tr>{head}</tr>\n{body}</table>\n")
}

/// A line such as "Used by: …", unless there is nothing to say.
fn fact(label: &str, html: &str) -> String {
    match html.is_empty() {
        true => String::new(),
        false => format!("<p class=\"fact\">{} {html}</p>\n", tag("b", &format!("{label}:"))),
    }
}

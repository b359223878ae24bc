//! The book's behaviors: each chart as drawn, and again as a table.

use std::collections::BTreeMap;

use maud::{Markup, Render, html};
use sandtable_chart::Shape;
use sandtable_compiler::words;
use sandtable_model::expression::last_called_name;
use sandtable_model::{
    Behavior, Change, Connector, Difference, Direction, Element, ElementKind, Mode,
};

use super::links::Kind;
use super::{Book, code, fact, table};
use crate::markup::joined;
use crate::sheet::{self, Sheet};
use crate::svg;

impl Book<'_> {
    pub(super) fn behaviors(&mut self) {
        let sheets = sheet::all(self.project, &self.compiled.symbols);
        let mut folders = BTreeMap::<Vec<&str>, Vec<&Behavior>>::new();
        for (path, behavior) in self.project.all() {
            folders.entry(sheet::folders_of(path).collect()).or_default().push(behavior);
        }
        for (folder, behaviors) in folders {
            self.chapter(&[&["Behaviors"], &folder[..]].concat().join(" › "));
            for behavior in behaviors {
                self.entry(Kind::Call, &behavior.name, &behavior.help);
                self.text.push(self.particulars(behavior));
                for sheet in sheets.iter().filter(|it| std::ptr::eq(it.behavior, behavior)) {
                    self.text.push(self.variant(sheet));
                }
            }
        }
    }

    fn particulars(&self, behavior: &Behavior) -> Markup {
        let parameters = behavior.parameters.iter().map(|it| {
            let direction = match it.direction {
                Direction::In => "",
                Direction::Out => ", handed back",
                Direction::InOut => ", given and handed back",
            };
            let type_name = html! { (it.type_name) (direction) };
            [code(&it.name), type_name, self.links.expression(&it.default), it.help.render()]
        });
        let pace = match behavior.mode {
            Mode::MultiTick => "",
            Mode::UntilBlocked => "as far as it can in each tick",
            Mode::OneTick => "within one tick",
        };
        let callers = if behavior.non_interruptible { "cannot cut it short" } else { "" };
        html! {
            (table(["Parameter", "Type", "Default", "Meaning"], parameters.collect()))
            (fact("It runs", pace))
            (fact("Its outcomes", Vec::from_iter(behavior.outcomes()).join(", ")))
            (fact("Its callers", callers))
            (fact("Used by", self.links.users_of(&behavior.name)))
        }
    }

    fn variant(&self, sheet: &Sheet) -> Markup {
        let variant = sheet.variant;
        let when: Vec<String> =
            variant.when.iter().map(|it| format!("{} is {}", it.0, it.1)).collect();
        let heading = match (when.is_empty(), sheet.behavior.variants.len()) {
            (false, _) => format!("When {}", when.join(" and ")),
            (true, 1) => String::new(),
            (true, _) => "When no other variant fits".to_owned(),
        };
        let link = |shape: &Shape| {
            let name = last_called_name(variant.element(&shape.id)?.texts().last()?)?;
            self.links.is_used(&name).then(|| format!("#{}", Kind::Call.anchor(&name)))
        };
        let comments = variant.elements.iter().map(|it| (it.label(), &it.comment));
        let comments = comments.chain(variant.connectors.iter().map(|it| {
            let [from, to] = [&it.from, &it.to].map(|id| label_of(sheet, id));
            (format!("{from} → {to}"), &it.comment)
        }));
        let comments = comments.filter(|it| !it.1.is_empty());
        let locals = variant.locals.iter().map(|it| {
            let value = self.links.expression(&it.value);
            [code(&it.name), it.type_name.render(), value, it.help.render()]
        });
        html! {
            @if !heading.is_empty() { h4 { (heading) } }
            (self.differences(sheet))
            figure { (svg::picture(sheet, &link)) } "\n"
            (table(["At", "Comment"], comments.map(|(at, comment)| [code(&at), comment.render()]).collect()))
            details {
                summary { "As a table" }
                (table(["Local", "Type", "Starts as", "Meaning"], locals.collect()))
                (self.as_a_table(sheet))
            } "\n"
        }
    }

    /// For a variant that follows another: which that is, and the elements in which it differs.
    fn differences(&self, sheet: &Sheet) -> Markup {
        let Sheet { behavior, variant, .. } = sheet;
        let index = behavior.variants.iter().position(|it| std::ptr::eq(it, *variant));
        let Some((base, overrides)) =
            index.and_then(|it| behavior.base_of(it).zip(behavior.overrides_of(it)))
        else {
            return html! {};
        };
        let told = |(difference, change): (Difference, Change)| {
            let Difference::Element(id) = difference else { return None };
            let element = variant.element(&id).or_else(|| base.element(&id))?;
            Some(format!(
                "“{}” is {}",
                words::of_element(&self.compiled.symbols, element),
                format!("{change:?}").to_lowercase()
            ))
        };
        let changes: Vec<String> =
            overrides.differences(base).into_iter().filter_map(told).collect();
        html! { (fact("It follows", base.label())) (fact("Its own elements", changes.join("; "))) }
    }

    fn as_a_table(&self, sheet: &Sheet) -> Markup {
        let variant = sheet.variant;
        let parameters = sheet.behavior.parameters.iter().map(|it| it.name.as_str());
        let locals: Vec<&str> = parameters
            .chain(variant.locals.iter().map(|it| &*it.name))
            .chain(variant.each_nodes().map(|(_, each)| &*each.item))
            .collect();
        let linked = |text: &String| self.links.among_locals(text, &locals);
        let way = |it: &Connector| {
            let is_a_test = variant
                .element(&it.to)
                .is_some_and(|it| matches!(it.kind, ElementKind::Condition(_)));
            html! {
                li {
                    @if !it.title.is_empty() { b { (it.title) } ": " }
                    @if !it.on.is_empty() { "after " (code(&it.on)) ", " }
                    @if !it.weight.is_empty() { "weighing " (linked(&it.weight)) ", " }
                    @if it.interrupt { "as an interrupt, " }
                    @if is_a_test { "if " } @else { "to " }
                    (code(&label_of(sheet, &it.to)))
                    @if !it.bindings.is_empty() { ", with " (joined(it.bindings.iter().map(linked), "; ")) }
                }
            }
        };
        let row = |it: &Element| {
            let marks = [
                ("start", &variant.initial),
                ("catch", &variant.catch),
                ("always", &variant.always),
            ];
            let marks = marks.iter().filter(|mark| mark.1.as_ref() == Some(&it.id)).map(|it| it.0);
            let title = html! { @if !it.title.is_empty() { b { (it.title) } br; } };
            let lines = || html! { (title) (joined(it.texts().map(linked), html! { br; })) };
            let (kind, text) = match it.kind {
                ElementKind::Condition(_) => ("condition", lines()),
                ElementKind::Note(_) => ("note", it.label().render()),
                ElementKind::Final(_) => ("final node", html! { (title) (it.label()) }),
                ElementKind::Choice(by) => ("choice", html! { (lines()) " " (by.label()) }),
                ElementKind::Each(ref each) => {
                    let options = html! { @if !each.options().is_empty() { br; (each.options()) } };
                    ("each", html! { "for each " (code(&each.item)) " of" br; (lines()) (options) })
                }
                _ => ("node", lines()),
            };
            let ways = joined(variant.leaving(&it.id).map(way), "");
            let ways = html! { @if !ways.0.is_empty() { ol { (ways) } } };
            [joined([kind].into_iter().chain(marks), ", "), text, ways]
        };
        table(["Kind", "Text", "Ways on, in order"], variant.elements.iter().map(row).collect())
    }
}

fn label_of(sheet: &Sheet, id: &str) -> String {
    sheet.variant.element(id).map_or_else(|| "(missing)".to_owned(), Element::label)
}

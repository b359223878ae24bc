//! Lists of patterns, each chosen from drop-down lists: a cue, and any of its values.

use egui::Ui;
use egui_phosphor::regular::X;
use sandtable_model::Place;
use sandtable_model::cases::{About, Cue, Pattern};
use sandtable_project::{CaseEdit, Edit};

use super::{changed, problems_where};
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets;

const SENSES: [&str; 2] = ["At its end", "At no time"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Constraint,
    /// What a case needs or is hinted at by. It may name its subject.
    Precondition,
    /// What a step expects. It may be negated.
    Postcondition,
}

pub(super) struct Patterns<'p> {
    /// Names one of them for screen readers, as in `need`.
    pub noun: &'p str,
    pub kind: Kind,
    pub texts: &'p Vec<String>,
    /// The list's owner, and its field.
    pub place: (&'p Place, &'static str),
    pub make: &'p dyn Fn(Vec<String>) -> Edit,
}

impl Patterns<'_> {
    /// Shows the list under a heading with a button that adds to it.
    pub fn section(&self, cx: &mut Cx, ui: &mut Ui, texts: [&str; 3]) {
        self.offer(cx, &widgets::heading_with_add(ui, texts, self.texts.is_empty()));
        self.show(cx, ui);
    }

    /// Opens the list of cues from a button.
    pub fn offer(&self, cx: &mut Cx, button: &egui::Response) {
        let cues = cx.session.compiled().cases.cues.iter().map(|it| &it.1);
        if let Some(cue) = widgets::menu(button, "Adds this cue", cues.map(|it| it.name.as_str())) {
            let pattern = Pattern {
                cue: cue.to_owned(),
                is_negated: self.kind == Kind::Postcondition,
                ..Pattern::default()
            };
            cx.edit((self.make)(changed(self.texts, |it| it.push(pattern.to_string()))));
        }
    }

    pub fn show(&self, cx: &mut Cx, ui: &mut Ui) {
        for (index, text) in self.texts.iter().enumerate() {
            let name = format!("{} {}", self.noun, index + 1);
            let with = |text: String| (self.make)(changed(self.texts, |it| it[index] = text));
            let library = &cx.session.compiled().cases;
            let known = Pattern::parse(text).and_then(|it| Some((library.cue(&it.cue)?, it)));
            let is_sound = |(cue, pattern): &(&Cue, Pattern)| {
                pattern.values.iter().all(|it| cue.argument_with(it).is_some())
            };
            ui.push_id(&name, |ui| {
                let help = "Correct this to a cue and its values, as in Bot(Militant)";
                widgets::line(ui, help, |ui| {
                    ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
                    if widgets::icon_button(ui, X, &format!("Remove {name}")).clicked() {
                        cx.edit((self.make)(changed(self.texts, |it| drop(it.remove(index)))));
                    }
                    ui.horizontal_wrapped(|ui| match known.filter(is_sound) {
                        Some((cue, pattern)) => {
                            self.row(cx, ui, &name, (cue, &pattern), &|it| with(it.to_string()))
                        }
                        None => drop(Field::new(ui, &format!("Text of {name}"), text).show(
                            cx,
                            ui,
                            |it| with(it.to_owned()),
                        )),
                    })
                })
            });
            let place = self.place.0.item(self.place.1, index);
            problems_where(cx, ui, |it| it.place.is_within(&place));
        }
    }

    fn row(
        &self,
        cx: &mut Cx,
        ui: &mut Ui,
        name: &str,
        (cue, pattern): (&Cue, &Pattern),
        make: &dyn Fn(Pattern) -> Edit,
    ) {
        if self.kind == Kind::Postcondition {
            let texts = [
                &format!("Time of {name}"),
                "Whether the step should end with this, or never meet it",
            ];
            let chosen = widgets::choose_with_help(
                ui,
                texts,
                96.0,
                SENSES[usize::from(pattern.is_negated)],
                &SENSES,
            );
            cx.requests.extend(
                chosen.map(|it| make(Pattern { is_negated: it == 1, ..pattern.clone() }).into()),
            );
        }
        let cues: Vec<&Cue> = cx.session.compiled().cases.cues.iter().map(|it| &it.1).collect();
        let names: Vec<&str> = cues.iter().map(|it| it.name.as_str()).collect();
        let texts = [&format!("Cue of {name}"), "The cue to look for"];
        if let Some(other) =
            widgets::choose_with_help(ui, texts, 108.0, &cue.name, &names).map(|it| cues[it])
        {
            let mut new = Pattern { cue: other.name.clone(), ..pattern.clone() };
            new.values.retain(|it| other.argument_with(it).is_some());
            new.subject.truncate(if other.about.is_some() { usize::MAX } else { 0 });
            cx.edit(make(new));
        }
        for (index, argument) in cue.arguments.iter().enumerate() {
            let any = format!("any {}", argument.name);
            let options: Vec<&str> = [any.as_str()]
                .into_iter()
                .chain(argument.values.iter().map(|it| it.name.as_str()))
                .collect();
            let is_own = |value: &String| cue.argument_with(value) == Some(index);
            let current = pattern.values.iter().find(|it| is_own(it)).unwrap_or(&any);
            let label = format!("{} of {name}", widgets::sentence(&argument.name));
            if let Some(chosen) = widgets::choose_apart(
                ui,
                index + 1,
                [&label, "The value that it must have"],
                112.0,
                current,
                &options,
            ) {
                let mut new = pattern.clone();
                new.values.retain(|it| !is_own(it));
                new.values.extend((chosen > 0).then(|| options[chosen].to_owned()));
                new.values.sort_by_key(|it| cue.argument_with(it));
                cx.edit(make(new));
            }
        }
        if let (Kind::Precondition, Some(about)) = (self.kind, &cue.about) {
            let rename = |to: &str| match pattern.subject.is_empty() || to.is_empty() {
                true => make(Pattern { subject: to.to_owned(), ..pattern.clone() }),
                false => Edit::Cases(CaseEdit::RenameSubject {
                    path: self.place.0.file.clone(),
                    subject: pattern.subject.clone(),
                    to: to.to_owned(),
                }),
            };
            widgets::kept_together(ui, 132.0, |ui| {
                ui.weak("call it");
                let About { name: subject, type_name, .. } = about;
                let help = format!("The name by which the steps know its {subject} ({type_name})");
                Field::new(ui, &format!("Subject of {name}"), &pattern.subject)
                    .hint("(no name)")
                    .help(&help)
                    .width(84.0)
                    .show(cx, ui, rename);
            });
        }
    }
}

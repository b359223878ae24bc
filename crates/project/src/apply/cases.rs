//! Edits of cues, goals and cases.

use sandtable_model::cases::{Case, Casebook, Cue, Pattern, WILDCARD};

use super::{Done, Draft, Outcome};
use crate::refusal::usable_name;
use crate::syntax::rename_variable;
use crate::{CaseEdit, Refusal};

impl Draft<'_> {
    pub(super) fn edit_cases(&mut self, edit: CaseEdit) -> Outcome {
        match edit {
            CaseEdit::SetBook { path, book } => self.set_numeric(&path, book, "cues and goals"),
            CaseEdit::SetCase { path, case } => self.set_document(&path, case, "case"),
            CaseEdit::NewCase { mut case, set } => {
                case.name = self.free_callable_name(&case.name)?.to_owned();
                self.change_books(|book| {
                    let own = book.sets.iter_mut().filter(|it| it.name == set);
                    own.for_each(|it| it.cases.push(case.name.clone()))
                });
                let done = Done::named(format!("add the case {}", case.name));
                self.project
                    .set(&self.project.free_path(&["behaviors", "cases"], &case.name), case);
                Ok(done)
            }
            CaseEdit::DeleteCase { path } => {
                let name = self.project.get::<Case>(&path).map(|it| it.name.clone());
                self.change_books(|book| {
                    book.sets
                        .iter_mut()
                        .for_each(|set| set.cases.retain(|it| Some(it) != name.as_ref()))
                });
                self.delete_file::<Case>(&path, "case")
            }
            CaseEdit::RenameCue { cue, to } => {
                let to = usable_name(&to)?;
                if self.session.compiled().cases.cue(to).is_some() {
                    return Err(Refusal::taken(to, "a cue"));
                }
                self.change_cue(&cue, |it| to.clone_into(&mut it.name));
                self.change_patterns(&cue, |it| to.clone_into(&mut it.cue));
                Ok(Done::named(format!("rename {cue}")))
            }
            CaseEdit::RenameValue { cue, value, to } => {
                let to = usable_name(&to)?;
                if to == WILDCARD
                    || self
                        .session
                        .compiled()
                        .cases
                        .cue(&cue)
                        .and_then(|it| it.argument_with(to))
                        .is_some()
                {
                    return Err(Refusal::taken(to, "a value of this cue"));
                }
                let rename = |name: &mut String| {
                    if *name == value {
                        to.clone_into(name)
                    }
                };
                self.change_cue(&cue, |it| {
                    it.arguments
                        .iter_mut()
                        .flat_map(|it| &mut it.values)
                        .for_each(|it| rename(&mut it.name))
                });
                self.change_patterns(&cue, |it| it.values.iter_mut().for_each(rename));
                Ok(Done::named(format!("rename {value}")))
            }
            CaseEdit::RenameAbout { cue, to } => {
                let to = usable_name(&to)?;
                self.change_cue(&cue, |cue| {
                    let Some(about) = &mut cue.about else { return };
                    let from = std::mem::replace(&mut about.name, to.to_owned());
                    let levels = cue.arguments.iter_mut().flat_map(|it| &mut it.values);
                    levels
                        .map(|it| &mut it.condition)
                        .chain([&mut cue.when])
                        .for_each(|it| rename_variable(it, &from, to));
                });
                Ok(Done::named(format!("rename what {cue} is about")))
            }
            CaseEdit::RenameSubject { path, subject, to } => {
                let to = usable_name(&to)?;
                let mut case = self
                    .project
                    .get::<Case>(&path)
                    .cloned()
                    .ok_or_else(|| Refusal::gone("such case"))?;
                for text in case.patterns_mut() {
                    change_pattern(text, |it| {
                        if it.subject == subject {
                            to.clone_into(&mut it.subject)
                        }
                    });
                }
                case.steps.iter_mut().for_each(|it| rename_variable(&mut it.text, &subject, to));
                self.project.set(&path, case);
                Ok(Done::named(format!("rename {subject}")))
            }
        }
    }

    fn change_books(&mut self, change: impl Fn(&mut Casebook)) {
        for (path, old) in self.project.clone().all::<Casebook>() {
            let mut new = old.clone();
            change(&mut new);
            self.project.set(path, new);
        }
    }

    fn change_cue(&mut self, name: &str, change: impl Fn(&mut Cue)) {
        self.change_books(|book| {
            book.cues.iter_mut().filter(|it| it.name == name).for_each(&change)
        });
    }

    /// Changes the patterns of one cue, in goals and cases.
    fn change_patterns(&mut self, cue: &str, change: impl Fn(&mut Pattern)) {
        let change = |text: &mut String| {
            change_pattern(text, |it| {
                if it.cue == cue {
                    change(it)
                }
            })
        };
        self.change_books(|book| {
            book.goals.iter_mut().flat_map(|it| &mut it.never).for_each(change)
        });
        for (path, old) in self.project.clone().all::<Case>() {
            let mut new = old.clone();
            new.patterns_mut().for_each(change);
            self.project.set(path, new);
        }
    }
}

/// A text that keeps its meaning keeps its spelling.
fn change_pattern(text: &mut String, change: impl FnOnce(&mut Pattern)) {
    let Some(old) = Pattern::parse(text) else { return };
    let mut new = old.clone();
    change(&mut new);
    if new != old {
        *text = new.to_string();
    }
}

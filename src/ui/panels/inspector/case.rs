//! A case: the cues by which its threat is known, and the steps that answer it.

use egui::{RichText, Ui};
use egui_phosphor::regular::PLUS;
use sandtable_compiler::Scope;
use sandtable_debugger::{Part, Trigger};
use sandtable_model::Place;
use sandtable_model::cases::{Case, CaseStep, Casebook};
use sandtable_model::expression::Role;
use sandtable_project::{CaseEdit, Edit, Symbol};

use super::form::Form;
use super::lists::{MENU_WIDTH, row_menu};
use super::patterns::{Kind, Patterns};
use super::{Set, changed, help_field, name_and_delete, problems_where, title};
use crate::ui::shared::context::Cx;
use crate::ui::shared::debugging;
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, Help};

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str) -> Option<()> {
    let (case, file) = (cx.session.project().get::<Case>(path)?, Place::file(path));
    let set: Set<Case> = &|change| {
        Edit::Cases(CaseEdit::SetCase { path: path.to_owned(), case: changed(case, change) })
    };
    let symbol = Symbol::Callable(case.name.clone());
    title(cx, ui, "Case", Some(symbol.clone()));
    let deletion = Edit::Cases(CaseEdit::DeleteCase { path: path.to_owned() });
    name_and_delete(cx, ui, ("case", &case.name), |to| Edit::Rename { symbol, to }, deletion);
    help_field(cx, ui, &case.help, |help| set(&|it| it.help.clone_from(&help)));
    let help = "How pressing it is, from 0 to 255";
    Form { cx, of: "the case", set }.line(ui, "Urgency", help, |form, ui| {
        form.count(ui, "Urgency", case.urgency, |it, urgency| it.urgency = urgency);
        widgets::aside(ui, "It pre-empts a case that has less.");
    });
    problems_where(cx, ui, |it| {
        it.place.file == path
            && ["needs", "hints", "steps"].iter().all(|list| it.place.index_in(list).is_none())
    });

    let kind = Kind::Precondition;
    let make = &|texts: Vec<String>| set(&|it| it.needs.clone_from(&texts));
    let needs = Patterns { noun: "need", kind, texts: &case.needs, place: (&file, "needs"), make };
    let texts = [
        "Needs all of this evidence",
        "Add a cue that it needs",
        "Cues without which it is not chosen.",
    ];
    needs.section(cx, ui, texts);
    let make = &|texts: Vec<String>| set(&|it| it.hints.clone_from(&texts));
    let hints = Patterns { noun: "hint", kind, texts: &case.hints, place: (&file, "hints"), make };
    let texts = [
        "Matches better with this",
        "Add a cue that hints at it",
        "Cues that favour it over other cases.",
    ];
    hints.section(cx, ui, texts);
    steps(cx, ui, case, &file, set);
    sets(cx, ui, &case.name);
    Some(())
}

fn steps(cx: &mut Cx, ui: &mut Ui, case: &Case, file: &Place, set: Set<Case>) {
    widgets::heading(ui, "Steps, and what each expects");
    let whole = cx.session.compiled().whole(cx.session.project());
    let chart = whole.behavior(&case.name).and_then(|(_, it)| Some((it, it.variants.first()?)));
    let mut scope = chart.map_or_else(
        || Scope::global(cx.symbols()),
        |(behavior, variant)| Scope::of(cx.symbols(), behavior, variant),
    );
    for (index, step) in case.steps.iter().enumerate() {
        let (number, place) = (index + 1, file.item("steps", index));
        let (label, noun) = (format!("Step {number}"), format!("step {number}'s expectation"));
        let make = &|texts: Vec<String>| set(&|it| it.steps[index].expect.clone_from(&texts));
        let expected = Patterns {
            noun: &noun,
            kind: Kind::Postcondition,
            texts: &step.expect,
            place: (&place, "expect"),
            make,
        };
        ui.push_id(index, |ui| {
            widgets::line(ui, "The action or behavior that this step runs", |ui| {
                breakpoint(cx, ui, &case.name, number);
                let field = Field::new(ui, &label, &step.text).expression(&mut scope, Role::Node);
                field
                    .width(ui.available_width() - 2.0 * MENU_WIDTH)
                    .show(cx, ui, |text| set(&|it| text.clone_into(&mut it.steps[index].text)));
                expected.offer(
                    cx,
                    &widgets::icon_button(ui, PLUS, &format!("Add what step {number} expects")),
                );
                if let Some(change) = row_menu(cx, ui, &label, (index, case.steps.len()), None) {
                    cx.edit(set(&|it| change.apply(&mut it.steps, index)));
                }
            });
            problems_where(cx, ui, |it| it.place.is_within(&place.field("do")));
            widgets::indented(ui, 26, |ui| {
                expected.show(cx, ui);
                if !step.expect.is_empty() {
                    widgets::line(
                        ui,
                        "How long after the step begins this must be so. It cannot fail sooner.",
                        |ui| {
                            widgets::aside(ui, "within");
                            let mut form =
                                super::form::Form { cx, of: &format!("step {number}"), set };
                            form.optional_number(ui, "Seconds", step.within, "0", |it, seconds| {
                                it.steps[index].within = seconds
                            });
                            widgets::aside(ui, "seconds");
                        },
                    );
                }
            });
        });
    }
    let field = Field::with_id(ui.id().with(("new", case.steps.len())), "New step", "")
        .hint("Add an action or a behavior")
        .help("Type the next step, and press Enter");
    field.expression(&mut scope, Role::Node).show(cx, ui, |text| {
        set(&|it| it.steps.push(CaseStep { text: text.to_owned(), ..CaseStep::default() }))
    });
}

/// A step's number, which is also the switch of its breakpoint.
fn breakpoint(cx: &mut Cx, ui: &mut Ui, case: &str, number: usize) {
    let part = Part {
        behavior: case.to_owned(),
        variant: 0,
        id: sandtable_compiler::cases::id_of_step(number).into(),
    };
    let is_set =
        cx.run.debug_setup.breakpoints.iter().any(|it| it.on == Trigger::Part(part.clone()));
    let text = RichText::new(number.to_string());
    let button = match is_set {
        true => egui::Button::new(text.color(cx.theme.canvas)).fill(cx.theme.error),
        false => egui::Button::new(text.weak()).frame_when_inactive(false),
    };
    let button = ui.add(button.small().min_size(egui::vec2(20.0, 20.0)));
    widgets::name(&button, &format!("Breakpoint on step {number}"));
    if button.help("Pause the run at this step, or stop doing so").clicked() {
        cx.ask(debugging::toggle_breakpoint(cx, part));
    }
}

fn sets(cx: &mut Cx, ui: &mut Ui, case: &str) {
    widgets::heading(ui, "Sets that hold it");
    widgets::hint(ui, "An agent without a set holds every case.");
    ui.horizontal_wrapped(|ui| {
        for (path, book) in cx.session.project().all::<Casebook>() {
            for (index, set) in book.sets.iter().enumerate() {
                super::casebook::membership(cx, ui, &set.name, (path, book, index), case);
            }
        }
    });
}

//! The selected node, condition or note.

use egui::Ui;
use egui_phosphor::regular::{ARROW_DOWN, ARROW_UP};
use sandtable_model::expression::Role;
use sandtable_model::sentence::words_of;
use sandtable_model::{ChoiceBy, Difference, Each, Element, ElementKind};
use sandtable_project::{ChartEdit, Mark, Selection};

use super::{
    arguments, changed, comment_field, each, lists, problems_of_part, sentence, title, title_field,
};
use crate::ui::shared::commands::{MARK_ALWAYS, MARK_CATCH, MARK_INITIAL};
use crate::ui::shared::context::{Cx, OpenChart};
use crate::ui::shared::elements::{can_lead_on, label, text_of, with_formula, with_text};
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, Help, Row};

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, element: &Element) {
    let set =
        |change: &dyn Fn(&mut Element)| chart.edit(ChartEdit::SetElement(changed(element, change)));
    let retext = |text: &str| with_text(chart, element, text);
    let ((text, role), mut scope) = (text_of(element), cx.scope(chart));
    let heading = match &element.kind {
        ElementKind::Node(_)
            if element.last_called_name().is_some_and(|name| cx.symbols().is_behavior(&name)) =>
        {
            "Call node"
        }
        ElementKind::Node(_) => "Action node",
        ElementKind::Compound(_) => "Compound node",
        ElementKind::Each(_) => "Each node",
        ElementKind::Choice(_) => "Choice",
        ElementKind::Final(_) => "Final node",
        ElementKind::Condition(_) => "Condition",
        ElementKind::Note(_) => "Note",
    };
    title(cx, ui, heading, None);
    sentences(cx, ui, chart, element);
    if let ElementKind::Each(each) = &element.kind {
        each::show(cx, ui, chart, element, each);
    }
    match (&element.kind, role) {
        (ElementKind::Note(_), _) => {
            let help = "A note on the chart. Shift+Enter starts a new line.";
            return drop(Field::new(ui, "Note", &text).help(help).prose().show(cx, ui, retext));
        }
        (ElementKind::Compound(steps), _) => {
            lists::texts(cx, ui, &mut scope, Role::Step, steps, |steps| {
                set(&|it| it.kind = ElementKind::Compound(steps.clone()))
            });
        }
        (_, Some(role)) => {
            let (hint, help) = match role {
                Role::Condition => ("What must hold", "An agent passes only if this is true"),
                _ => ("Nothing: it only waits", "The action or behavior that this node runs"),
            };
            let help = format!("{help}. Ctrl+Space lists what fits.");
            Field::new(ui, "Expression", &text)
                .hint(hint)
                .help(&help)
                .expression(&mut scope, role)
                .show(cx, ui, retext);
            arguments::show(cx, ui, &mut scope, &text, &retext);
        }
        (ElementKind::Choice(by), _) => {
            if let Some(by) = choice(ui, *by) {
                cx.edit(set(&|it| it.kind = ElementKind::Choice(by)));
            }
        }
        (_, None) => {
            widgets::hint(ui, "The behavior ends here, and its caller goes on.");
            let help = "How it ended. A caller's connector can wait for this outcome, and Failed makes Failed() true.";
            widgets::labelled(ui, "Outcome", help, |ui| {
                Field::new(ui, "Outcome", &text).hint("None, or such as Lost").show(cx, ui, retext)
            });
        }
    }
    problems_of_part(cx, ui, chart, &element.id);
    super::following::differences(
        cx,
        ui,
        chart,
        |it| matches!(it, Difference::Element(id) | Difference::Order(id) if *id == element.id),
    );
    if !matches!(element.kind, ElementKind::Compound(_) | ElementKind::Final(_)) {
        lists::texts(cx, ui, &mut scope, Role::Binding, &element.bindings, |texts| {
            set(&|it| it.bindings.clone_from(&texts))
        });
    }
    exits(cx, ui, chart, element);

    ui.add_space(6.0);
    kind(cx, ui, element, &text, &|kind| set(&|it| it.kind = kind.clone()));
    if element.is_node() {
        let help = "The special parts that this node plays in its chart";
        widgets::labelled(ui, "Marks", help, |ui| marks(cx, ui, chart, element));
    }
    title_field(cx, ui, &element.title, |text| set(&|it| it.title = text.into()));
    comment_field(cx, ui, &element.comment, |text| set(&|it| it.comment = text.into()));
}

fn sentences(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, element: &Element) {
    let scope = cx.scope(chart);
    for index in 0..element.texts().count() {
        let mut copy = element.clone();
        let Some((role, text)) = copy.text_mut(index).map(|(role, text)| (role, text.clone()))
        else {
            continue;
        };
        if let (Role::List, ElementKind::Each(each)) = (role, &element.kind) {
            ui.label(format!("For each {} of", words_of(&each.item)));
        }
        sentence::show(cx, ui, ("text", index), (&scope, role, &text), |formula| {
            with_formula(&scope, chart, element, index, formula)
        });
    }
}

/// Gives the way of picking that was just chosen.
fn choice(ui: &mut Ui, current: ChoiceBy) -> Option<ChoiceBy> {
    widgets::hint(
        ui,
        match current {
            ChoiceBy::Chance => {
                "It draws one of its connectors by weight, once for each visit to the node before it. One whose path is shut is left out."
            }
            ChoiceBy::Score => {
                "It takes the connector with the highest score. One whose path is shut is left out."
            }
        },
    );
    let all = [ChoiceBy::Chance, ChoiceBy::Score];
    let chosen = widgets::labelled(ui, "Picks", "How it picks among its connectors", |ui| {
        widgets::choose(ui, "Picks", 150.0, current.label(), &all.map(ChoiceBy::label))
    });
    chosen.map(|index| all[index])
}

fn kind(
    cx: &mut Cx,
    ui: &mut Ui,
    element: &Element,
    text: &str,
    make: &dyn Fn(ElementKind) -> sandtable_project::Edit,
) {
    let text = if element.is_final() { "" } else { text };
    let one_line = text.lines().collect::<Vec<_>>().join("; ");
    let kinds = [
        ("Action or call", ElementKind::Node(one_line.clone())),
        ("Compound", ElementKind::Compound(text.lines().map(str::to_owned).collect())),
        ("Each", ElementKind::Each(Each { body: one_line.clone(), ..Each::blank() })),
        ("Condition", ElementKind::Condition(one_line)),
        ("Choice", ElementKind::Choice(ChoiceBy::Chance)),
        ("Final", ElementKind::DONE),
    ];
    let is_current =
        |kind: &ElementKind| std::mem::discriminant(kind) == std::mem::discriminant(&element.kind);
    let current = kinds.iter().find(|(_, kind)| is_current(kind)).map_or("", |(name, _)| name);
    let chosen = widgets::labelled(ui, "Kind", "Turns it into another kind of element", |ui| {
        widgets::choose(ui, "Kind", 150.0, current, &kinds.each_ref().map(|(name, _)| *name))
    });
    if let Some(kind) = chosen.map(|index| kinds[index].1.clone()).filter(|kind| !is_current(kind))
    {
        cx.edit(make(kind));
    }
}

fn marks(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, element: &Element) {
    for (mark, holder, command, help) in [
        (Mark::Initial, &chart.variant.initial, &MARK_INITIAL, "The behavior starts here"),
        (Mark::Catch, &chart.variant.catch, &MARK_CATCH, "An error leads here"),
        (Mark::Always, &chart.variant.always, &MARK_ALWAYS, "Runs however the behavior ends"),
    ] {
        let help = widgets::with_key(help, &command.key_text(ui.ctx()));
        let mut is_marked = holder.as_ref() == Some(&element.id);
        if ui.checkbox(&mut is_marked, format!("{mark:?}")).help(help).changed() {
            cx.edit_chart(&chart.at, ChartEdit::Mark(mark, is_marked.then(|| element.id.clone())));
        }
    }
}

fn exits(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, element: &Element) {
    let exits: Vec<_> = chart.variant.leaving(&element.id).collect();
    if can_lead_on(element) || !exits.is_empty() {
        widgets::heading(ui, "Connectors, in the order tried");
    }
    if can_lead_on(element) && exits.is_empty() {
        widgets::hint(ui, "To lead on from here, drag from a dot beside it on the chart.");
    }
    for (priority, connector) in (1..).zip(&exits) {
        let target =
            chart.variant.element(&connector.to).map(|it| label(cx, it)).unwrap_or_default();
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 0.0), layout, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (glyph, when, to) in
                [(ARROW_DOWN, "later", priority + 1), (ARROW_UP, "earlier", priority - 1)]
            {
                let button =
                    |ui: &mut Ui| widgets::icon_button(ui, glyph, &format!("Try {target} {when}"));
                if ui.add_enabled((1..=exits.len()).contains(&to), button).clicked() {
                    cx.edit_chart(
                        &chart.at,
                        ChartEdit::SetPriority { connector: connector.id.clone(), priority: to },
                    );
                }
            }
            let (text, detail) = (
                format!("{priority}  {target}"),
                match connector.interrupt {
                    true => "interrupt",
                    false if connector.on.is_empty() => &connector.weight,
                    false => &connector.on,
                },
            );
            let help = "Select this connector";
            if (Row { detail, help, ..Row::new(&text) }).show(ui, &connector.id).clicked() {
                cx.view.select(Selection::connector(&connector.id));
            }
        });
    }
}

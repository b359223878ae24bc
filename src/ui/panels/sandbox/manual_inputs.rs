//! Switches, sliders and fields for the stand-ins. Each gives an input, which is rewound and recorded with the run.

use egui::{Slider, Ui};
use egui_phosphor::regular::ARROW_COUNTER_CLOCKWISE;
use sandtable_compiler::Type;
use sandtable_compiler::stand_ins::{KeptValue, StandIn};
use sandtable_rehearsal::{ManualInput, Rehearsal, StandInHost};
use sandtable_runtime::{AgentId, Value};

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::field::Field;
use crate::ui::shared::run::Control;
use crate::ui::widgets::{self, Help};

const HELP: &str = "Set it by hand. The change is part of this run, and not of the project.";
const CONTROL_WIDTH: f32 = 96.0;
/// The width of a value with its label.
const COLUMN_WIDTH: f32 = 200.0;

struct ValueControl<'a> {
    stand_in_host: &'a StandInHost,
    name: &'a str,
    label: String,
    agent: Option<AgentId>,
    ty: Type,
    range: Option<(f64, f64)>,
    value: Value,
}

pub fn request(hand: ManualInput) -> Request {
    Request::Run(Control::Input(hand.into()))
}

pub fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    rehearsal: &Rehearsal,
    stand_in_host: &StandInHost,
    is_for_one: &mut bool,
) {
    let selected = cx.run.agent();
    let stand_ins = stand_in_host.stand_ins();
    let by_hand =
        stand_ins.functions.iter().flatten().filter(|it| it.by_hand && it.returns.is_some());
    if by_hand.clone().next().is_some() {
        widgets::heading_with(ui, "By hand", |ui| {
            if let Some(agent) = selected.filter(|_| rehearsal.runtime.agents().count() > 1) {
                ui.checkbox(is_for_one, format!("Only for {}", agent.name()))
                    .help("Otherwise your answers hold for every agent");
            }
        });
    }
    let agent = selected.map(|it| it.id()).filter(|_| *is_for_one);
    for stand_in in by_hand {
        ui.push_id(&stand_in.name, |ui| answer(cx, ui, rehearsal, stand_in_host, stand_in, agent));
    }
    let values = |is_shared| {
        stand_ins.values.iter().filter(|it| it.is_shared == is_shared).collect::<Vec<_>>()
    };
    list(cx, ui, stand_in_host, "World", &values(true), None);
    if let Some(agent) = selected {
        list(
            cx,
            ui,
            stand_in_host,
            &format!("Values of {}", agent.name()),
            &values(false),
            Some(agent.id()),
        );
    }
}

fn answer(
    cx: &mut Cx,
    ui: &mut Ui,
    rehearsal: &Rehearsal,
    stand_in_host: &StandInHost,
    stand_in: &StandIn,
    agent: Option<AgentId>,
) {
    let (world, name) = (rehearsal.world.mapped_world(), stand_in.name.as_str());
    let ty = stand_in_host.stand_ins().answer_type(name).unwrap_or(Type::Any);
    let by_hand = stand_in_host.answer_by_hand(name, agent).cloned();
    let is_set = by_hand.is_some();
    let asker = agent.or_else(|| rehearsal.runtime.agents().next().map(|it| it.id()));
    let usual = || stand_in_host.usual_answer(stand_in, asker?, &[], world).ok();
    let value = by_hand.or_else(usual).unwrap_or(ty.zero());
    let hand = |answer: &str| ManualInput::Answer {
        predicate: name.to_owned(),
        agent,
        answer: answer.to_owned(),
    };
    let control = ValueControl {
        stand_in_host,
        name,
        label: format!("{name} by hand"),
        agent,
        ty,
        range: stand_in.range,
        value,
    };
    widgets::labelled(ui, name, HELP, |ui| {
        control.show(cx, ui, &hand);
        if is_set
            && widgets::icon_button(ui, ARROW_COUNTER_CLOCKWISE, &format!("Let go of {name}"))
                .clicked()
        {
            cx.ask(request(hand("")));
        }
    });
}

fn list(
    cx: &mut Cx,
    ui: &mut Ui,
    stand_in_host: &StandInHost,
    title: &str,
    values: &[&KeptValue],
    agent: Option<AgentId>,
) {
    if values.is_empty() {
        return;
    }
    widgets::heading(ui, title);
    let columns = ((ui.available_width() / COLUMN_WIDTH) as usize).max(1);
    for row in values.chunks(columns) {
        ui.columns(columns, |columns| {
            for (ui, KeptValue { name, slot, .. }) in columns.iter_mut().zip(row) {
                let value = stand_in_host.value(name, agent).cloned().unwrap_or_default();
                let label = format!("Present {name}");
                let control = ValueControl {
                    stand_in_host,
                    name,
                    label,
                    agent,
                    ty: slot.ty,
                    range: None,
                    value,
                };
                let hand = |value: &str| ManualInput::Set {
                    name: name.clone(),
                    agent,
                    value: value.to_owned(),
                };
                let id = egui::UiBuilder::new().id(egui::Id::new(("value", name, agent)));
                ui.scope_builder(id, |ui| {
                    widgets::labelled(ui, name, HELP, |ui| control.show(cx, ui, &hand))
                });
            }
        });
    }
}

impl ValueControl<'_> {
    fn show(&self, cx: &mut Cx, ui: &mut Ui, hand: &dyn Fn(&str) -> ManualInput) {
        let symbols = &self.stand_in_host.stand_ins().symbols;
        let text = symbols.literal(&self.value);
        let chosen = match (self.ty, self.range) {
            (Type::Bool, _) => {
                let mut is_on = self.value == true.into();
                let switch = ui.checkbox(&mut is_on, &text).help(HELP);
                widgets::name(&switch, &self.label);
                switch.changed().then(|| is_on.to_string())
            }
            (Type::Enum(_), _) => {
                let options = symbols.choices_of(self.ty);
                let chosen = widgets::choose(ui, &self.label, CONTROL_WIDTH, &text, options);
                // As text, since another enum or a variable may have the same name.
                chosen.map(|it| sandtable_model::expression::quote_text(&options[it]))
            }
            (Type::Int | Type::Float, Some(range)) => {
                self.slider(ui, range).map(|it| it.to_string())
            }
            _ => {
                let typed = |text: &str| {
                    if let Some(cause) =
                        self.stand_in_host.objection(self.name, self.agent, text, self.ty)
                    {
                        return Err(format!("{} cannot be set: {cause}.", self.name));
                    }
                    widgets::number::require_fit(
                        self.stand_in_host.stand_ins().scope(None),
                        text,
                        self.ty,
                    )?;
                    Ok(request(hand(text)))
                };
                Field::new(ui, &self.label, &text).width(CONTROL_WIDTH).show_checked(cx, ui, typed);
                None
            }
        };
        cx.requests.extend(chosen.map(|it| request(hand(&it))));
    }

    /// A drag is one input, given when it ends.
    fn slider(&self, ui: &mut Ui, (least, most): (f64, f64)) -> Option<f64> {
        let id = ui.id().with("dragged");
        let mut number = ui.data(|it| it.get_temp(id)).or(self.value.as_float()).unwrap_or(least);
        let slider = Slider::new(&mut number, least..=most)
            .clamping(egui::SliderClamping::Edits)
            .show_value(false);
        let response =
            ui.add(if self.ty == Type::Int { slider.integer() } else { slider }).help(HELP);
        widgets::name(&response, &self.label);
        let read = |text: &str| match widgets::number::decimal_within(text, &(least..=most))? {
            typed if self.ty == Type::Int && typed.fract() != 0.0 => {
                Err(format!("`{text}` is not a whole number, which {} must be.", self.name))
            }
            typed => Ok(typed),
        };
        let texts = [&format!("{}, as a number", self.label), HELP];
        if let Some(typed) =
            widgets::number::entry(ui, texts, 44.0, &sandtable_model::trimmed(number, 3), read)
        {
            return Some(typed);
        }
        if response.dragged() || response.is_pointer_button_down_on() {
            ui.data_mut(|it| it.insert_temp(id, number));
            return None;
        }
        let was_held = ui.data_mut(|it| it.remove_temp::<f64>(id)).is_some();
        (was_held && Some(number) != self.value.as_float() || response.changed()).then_some(number)
    }
}

//! Commands for stepping, breakpoints and questions.

use egui::Key;
use sandtable_debugger::StepCommand;

use super::{Command, control, plain, shift};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::debugging::{self, selected_part};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;

fn step(cx: &Cx, step: StepCommand) -> Option<Request> {
    let can_step = step == StepCommand::Tick || cx.run.agent().is_some();
    cx.run.debugger().filter(|it| can_step && !it.is_over())?;
    Some(Request::Run(Control::Step(step, cx.run.frame_in(cx.view.chart.as_ref()))))
}

pub static TICK: Command = Command {
    name: "Run one tick",
    help: "For every agent.",
    keys: &[plain(Key::F6)],
    request: &|cx| step(cx, StepCommand::Tick),
};
pub static STEP_BACK: Command = Command {
    name: "Go back one tick",
    help: "Rewinds the whole run.",
    keys: &[shift(Key::F6)],
    request: &|cx| {
        (cx.run.debugger()?.moment().tick > 0).then_some(Request::Run(Control::StepBack))
    },
};
pub static STEP_INTO: Command = Command {
    name: "Step into",
    help: "To the selected agent's next node, even inside a call.",
    keys: &[plain(Key::F11)],
    request: &|cx| step(cx, StepCommand::Into),
};
pub static STEP_OVER: Command = Command {
    name: "Step over",
    help: "To its next node in this chart, past any call.",
    keys: &[plain(Key::F12)],
    request: &|cx| step(cx, StepCommand::Over),
};
pub static STEP_OUT: Command = Command {
    name: "Step out",
    help: "Until this behavior returns to its caller.",
    keys: &[shift(Key::F11)],
    request: &|cx| step(cx, StepCommand::Out),
};
pub static STEP_CONDITION: Command = Command {
    name: "Step one condition",
    help: "To the next condition that it tests.",
    keys: &[control(Key::F11)],
    request: &|cx| step(cx, StepCommand::Condition),
};
pub static RUN_TO: Command = Command {
    name: "Run to here",
    help: "Until the selected agent reaches the selected part.",
    keys: &[plain(Key::F4)],
    request: &|cx| step(cx, StepCommand::To(selected_part(cx)?)),
};

pub static BREAKPOINT: Command = Command {
    name: "Set or remove a breakpoint",
    help: "The run stops when an agent reaches the selected part.",
    keys: &[plain(Key::F9)],
    request: &|cx| {
        Some(debugging::toggle_breakpoint(
            cx,
            selected_part(cx).or_else(|| cx.run.halted_part().cloned())?,
        ))
    },
};
pub static SWITCH_BREAKPOINTS: Command = Command {
    name: "Turn every breakpoint off, or on",
    help: "They stay in their list.",
    keys: &[],
    request: &|cx| {
        cx.run.debug_setup.breakpoints.first()?;
        let is_any_on = cx.run.debug_setup.breakpoints.iter().any(|it| it.is_enabled);
        Some(debugging::change_marks(cx, |marks| {
            marks.breakpoints.iter_mut().for_each(|it| it.is_enabled = !is_any_on)
        }))
    },
};
pub static WHY: Command = Command {
    name: "Why, or why not?",
    help: "Pauses, and explains the selected part, or else each way on for the selected agent.",
    keys: &[plain(Key::W)],
    request: &|cx| {
        let pause = cx.run.is_playing().then_some(Request::Run(Control::Pause));
        let requests = pause.into_iter().chain([Request::Front(Pane::WHY)]).collect();
        cx.run.has_begun().then_some(Request::All(requests))
    },
};

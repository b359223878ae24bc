//! Commands for the open behavior, its variants and its calls.

use egui::Key;
use sandtable_model::ElementKind;
use sandtable_model::expression::last_called_name;
use sandtable_project::{ChartEdit, ChartRef, Edit, Symbol};

use super::chart::element;
use super::{Command, control, control_shift, plain, shift};
use crate::ui::shared::context::{Cx, Dialog, Request};
use crate::ui::shared::dialogs;
use crate::ui::shared::view::Navigation;
use crate::ui::widgets::Notice;

/// The behavior, action or predicate that the selected element calls.
fn called(cx: &Cx) -> Option<String> {
    let (ElementKind::Node(text) | ElementKind::Condition(text)) = &element(cx)?.kind else {
        return None;
    };
    last_called_name(text).filter(|name| cx.symbols().callable(name).is_some())
}

fn behavior(cx: &Cx) -> Option<String> {
    Some(cx.view.chart.as_ref()?.behavior.clone())
}

pub static FIND_USES: Command = Command {
    name: "Find uses",
    help: "Of what the selected element calls, or else of the open behavior.",
    keys: &[control_shift(Key::F)],
    request: &|cx| Some(Request::FindUses(Symbol::Callable(called(cx).or_else(|| behavior(cx))?))),
};

pub static NEW_BEHAVIOR: Command = Command {
    name: "New behavior…",
    help: "A new chart.",
    keys: &[control(Key::N)],
    request: &|_| Some(dialogs::new_behavior(String::new())),
};
pub static RENAME_BEHAVIOR: Command = Command {
    name: "Rename the behavior…",
    help: "Every call of it follows.",
    keys: &[],
    request: &|cx| Some(dialogs::rename_behavior(behavior(cx)?)),
};
pub static DUPLICATE_BEHAVIOR: Command = Command {
    name: "Duplicate the behavior",
    help: "With all its variants.",
    keys: &[],
    request: &|cx| Some(Request::Edit(Edit::DuplicateBehavior { behavior: behavior(cx)? })),
};
pub static DELETE_BEHAVIOR: Command = Command {
    name: "Delete the behavior",
    help: "Its calls become problems.",
    keys: &[],
    request: &|cx| {
        let behavior = behavior(cx)?;
        let text = format!(
            "Deleted {behavior}. Any call of it is now among the problems. Undo brings it back."
        );
        Some(Request::All(vec![
            Request::Edit(Edit::DeleteBehavior { behavior }),
            Request::Tell(Notice::lasting(text)),
        ]))
    },
};
pub static MOVE_BEHAVIOR: Command = Command {
    name: "Move to a folder…",
    help: "Folders only order the library.",
    keys: &[],
    request: &|cx| {
        let behavior = behavior(cx)?;
        let folder = &cx.symbols().callable(&behavior)?.folder;
        let make = move |folder: &str| Edit::MoveBehavior {
            behavior: behavior.clone(),
            folder: folder.to_owned(),
        };
        Some(Request::Dialog(Dialog::name(
            "Move to a folder",
            "Such as Combat/Reloading, or empty for none",
            folder,
            make,
        )))
    },
};
pub static EXTRACT: Command = Command {
    name: "Extract into a new behavior…",
    help: "Moves the selection there, and leaves a call.",
    keys: &[control(Key::E)],
    request: &|cx| {
        let (chart, elements) = (
            cx.view.chart.clone()?,
            Some(cx.view.selection.elements.clone()).filter(|it| !it.is_empty())?,
        );
        let make = move |name: &str| {
            Edit::Chart(
                chart.clone(),
                ChartEdit::Extract { elements: elements.clone(), name: name.to_owned() },
            )
        };
        Some(Request::Dialog(Dialog::name("Extract into a new behavior", "Name", "", make)))
    },
};
pub static ENTER: Command = Command {
    name: "Open the called behavior",
    help: "The one that the selected node calls.",
    keys: &[control(Key::Enter)],
    request: &|cx| {
        let behavior = called(cx).filter(|name| cx.symbols().is_behavior(name))?;
        let running = cx.run.stack().into_iter().find(|chart| chart.behavior == behavior);
        Some(Request::Go(Navigation::Enter(running.unwrap_or(ChartRef { behavior, variant: 0 }))))
    },
};

pub static ADD_VARIANT: Command = Command {
    name: "Add a variant…",
    help: "An empty chart of this behavior, for agents with certain descriptors.",
    keys: &[],
    request: &|cx| Some(Request::Dialog(Dialog::variant(behavior(cx)?, None))),
};
pub static DUPLICATE_VARIANT: Command = Command {
    name: "Duplicate the variant…",
    help: "A chart for agents with other descriptors, which follows this one and stores only what differs.",
    keys: &[],
    request: &|cx| {
        cx.open_chart().map(|chart| {
            Request::Dialog(Dialog::variant(chart.at.behavior, Some(chart.at.variant)))
        })
    },
};
pub static DELETE_VARIANT: Command = Command {
    name: "Delete the variant",
    help: "A behavior keeps at least one.",
    keys: &[],
    request: &|cx| {
        cx.open_chart()
            .filter(|it| it.behavior.variants.len() > 1)
            .map(|it| Request::Edit(Edit::DeleteVariant(it.at)))
    },
};

fn next_variant(cx: &Cx) -> Option<ChartRef> {
    let chart = cx.open_chart().filter(|chart| chart.behavior.variants.len() > 1)?;
    Some(ChartRef { variant: (chart.at.variant + 1) % chart.behavior.variants.len(), ..chart.at })
}

pub static NEXT_VARIANT: Command = Command {
    name: "Next variant",
    help: "Of the open behavior.",
    keys: &[plain(Key::V)],
    request: &|cx| Some(Request::Go(Navigation::Open(next_variant(cx)?))),
};
pub static SIDE_BY_SIDE: Command = Command {
    name: "Two variants side by side",
    help: "To compare them, or to copy between them.",
    keys: &[shift(Key::V)],
    request: &|cx| {
        Some(Request::Go(Navigation::Beside(
            Some(next_variant(cx)?.variant).filter(|_| cx.view.beside.is_none()),
        )))
    },
};

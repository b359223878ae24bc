//! Commands for the open chart and the selection.

use egui::Key;
use sandtable_model::{ChoiceBy, Connector, Each, Element, ElementKind};
use sandtable_project::{Alignment, ChartEdit, Clip, Mark, Selection};

use super::{Command, alt, control, plain, shift};
use crate::ui::shared::context::{CanvasRequest, Cx, Dialog, Request};
use crate::ui::shared::view::{only_connector, only_element};
use crate::ui::shared::{elements, maps};
use crate::ui::widgets::Item;

fn on_canvas(cx: &Cx, request: CanvasRequest) -> Option<Request> {
    cx.open_chart().map(|_| Request::Canvas(request))
}

fn edit(cx: &Cx, edit: ChartEdit) -> Option<Request> {
    Some(Request::Edit(cx.open_chart()?.edit(edit)))
}

fn selection(cx: &Cx) -> Option<Selection> {
    Some(cx.view.selection.clone()).filter(|selection| *selection != Selection::default())
}

pub(super) fn element<'a>(cx: &Cx<'a>) -> Option<&'a Element> {
    cx.open_chart()?.variant.element(only_element(&cx.view.selection)?)
}

fn connector<'a>(cx: &Cx<'a>) -> Option<&'a Connector> {
    cx.open_chart()?.variant.connector(only_connector(&cx.view.selection)?)
}

pub static COPY: Command = Command {
    name: "Copy",
    help: "The selection, in the chart or on the map.",
    keys: &[control(Key::C)],
    request: &|cx| {
        if cx.layout.is_on_the_map() {
            return maps::copy(cx);
        }
        let clip = Clip::copy(cx.open_chart()?.variant, &selection(cx)?, &|name| {
            cx.symbols().is_behavior(name)
        })?;
        Some(Request::Copy(clip.to_text()))
    },
};
pub static CUT: Command = Command {
    name: "Cut",
    help: "Copies the selection, and deletes it.",
    keys: &[control(Key::X)],
    request: &|cx| Some(Request::All(vec![(COPY.request)(cx)?, (DELETE.request)(cx)?])),
};
pub static PASTE: Command = Command {
    name: "Paste",
    help: "Also from another Sandtable window.",
    keys: &[control(Key::V)],
    request: &|cx| {
        (cx.layout.is_on_the_map() || cx.open_chart().is_some()).then_some(Request::Paste)
    },
};
pub static DUPLICATE: Command = Command {
    name: "Duplicate",
    help: "The selection, in the chart or on the map.",
    keys: &[control(Key::D)],
    request: &|cx| match cx.layout.is_on_the_map() {
        true => maps::duplicate(cx, false),
        false => {
            edit(cx, ChartEdit::Duplicate(selection(cx).filter(|it| !it.elements.is_empty())?))
        }
    },
};
pub static DELETE: Command = Command {
    name: "Delete",
    help: "The selection, with its connectors.",
    keys: &[plain(Key::Delete), plain(Key::Backspace)],
    request: &|cx| match cx.layout.is_on_the_map() {
        true => maps::delete(cx),
        false => edit(cx, ChartEdit::Delete(selection(cx)?)),
    },
};
pub static SELECT_ALL: Command = Command {
    name: "Select all",
    help: "In the open chart, or on this floor of the map.",
    keys: &[control(Key::A)],
    request: &|cx| match cx.layout.is_on_the_map() {
        true => maps::select_all(cx),
        false => on_canvas(cx, CanvasRequest::SelectAll),
    },
};
fn add(cx: &Cx, kind: ElementKind) -> Option<Request> {
    on_canvas(cx, CanvasRequest::Add(kind))
}

pub static ADD: Command = Command {
    name: "Search and add…",
    help: "Any action, sense or behavior, by its name.",
    keys: &[plain(Key::A)],
    request: &|cx| on_canvas(cx, CanvasRequest::SearchAndAdd),
};
pub static ADD_NODE: Command = Command {
    name: "Add a node",
    help: "A box: something that the agent does.",
    keys: &[plain(Key::N)],
    request: &|cx| add(cx, ElementKind::Node(String::new())),
};
pub static ADD_CONDITION: Command = Command {
    name: "Add a condition",
    help: "An oval: it lets the agent through only if it is true.",
    keys: &[plain(Key::C)],
    request: &|cx| add(cx, ElementKind::Condition(String::new())),
};
pub static ADD_EACH: Command = Command {
    name: "Add an Each node",
    help: "Does one thing for each item of a list.",
    keys: &[plain(Key::R)],
    request: &|cx| add(cx, ElementKind::Each(Each::blank())),
};
pub static ADD_CHOICE: Command = Command {
    name: "Add a choice",
    help: "Picks one of its connectors, by chance or by score.",
    keys: &[plain(Key::H)],
    request: &|cx| add(cx, ElementKind::Choice(ChoiceBy::Chance)),
};
pub static ADD_COMPOUND: Command = Command {
    name: "Add a compound node",
    help: "Several steps in one tick.",
    keys: &[plain(Key::M)],
    request: &|cx| add(cx, ElementKind::Compound(Vec::new())),
};
pub static ADD_FINAL: Command = Command {
    name: "Add a final node",
    help: "Ends the behavior, and returns to its caller.",
    keys: &[plain(Key::E)],
    request: &|cx| add(cx, ElementKind::DONE),
};
pub static ADD_NOTE: Command = Command {
    name: "Add a note",
    help: "Words for the reader. It does nothing.",
    keys: &[plain(Key::T)],
    request: &|cx| add(cx, ElementKind::Note(String::new())),
};
pub static ADDITIONS: &[&Command] = &[
    &ADD,
    &ADD_NODE,
    &ADD_CONDITION,
    &ADD_EACH,
    &ADD_CHOICE,
    &ADD_COMPOUND,
    &ADD_FINAL,
    &ADD_NOTE,
];

pub static EDIT_TEXT: Command = Command {
    name: "Edit the text",
    help: "Of the selected element.",
    keys: &[plain(Key::Enter), plain(Key::F2)],
    request: &|cx| {
        element(cx)
            .filter(|it| !matches!(it.kind, ElementKind::Choice(_)))
            .map(|_| Request::Canvas(CanvasRequest::EditText))
    },
};
pub static CONNECT: Command = Command {
    name: "Connect to…",
    help: "Draws a connector from the selected element.",
    keys: &[plain(Key::L)],
    request: &|cx| {
        let (chart, from) = (cx.open_chart()?, element(cx).filter(|it| elements::can_lead_on(it))?);
        let targets =
            chart.variant.elements.iter().filter(|it| !matches!(it.kind, ElementKind::Note(_)));
        let offer = |to: &Element| {
            let connect = ChartEdit::Connect { from: from.id.clone(), to: to.id.clone() };
            let detail =
                if chart.variant.initial.as_ref() == Some(&to.id) { "initial node" } else { "" };
            (
                Item::new(&elements::label(cx, to), detail).found_by(&to.label()),
                Request::Edit(chart.edit(connect)),
            )
        };
        Some(Request::Dialog(Dialog::choice(
            "Connect to which element?",
            targets.map(offer).collect(),
        )))
    },
};

fn toggle(cx: &Cx, mark: Mark) -> Option<Request> {
    let (variant, node) = (cx.open_chart()?.variant, element(cx).filter(|it| it.is_node())?);
    let holder = match mark {
        Mark::Initial => &None,
        Mark::Catch => &variant.catch,
        Mark::Always => &variant.always,
    };
    edit(cx, ChartEdit::Mark(mark, Some(node.id.clone()).filter(|id| holder.as_ref() != Some(id))))
}

pub static MARK_INITIAL: Command = Command {
    name: "Make it the initial node",
    help: "Where the behavior begins.",
    keys: &[plain(Key::I)],
    request: &|cx| toggle(cx, Mark::Initial),
};
pub static MARK_CATCH: Command = Command {
    name: "Catch node, on or off",
    help: "Where the behavior goes after an error.",
    keys: &[],
    request: &|cx| toggle(cx, Mark::Catch),
};
pub static MARK_ALWAYS: Command = Command {
    name: "Always node, on or off",
    help: "What runs however the behavior ends.",
    keys: &[],
    request: &|cx| toggle(cx, Mark::Always),
};

fn reorder(cx: &Cx, by: isize) -> Option<Request> {
    let connector = connector(cx)?;
    let siblings: Vec<_> = cx.open_chart()?.variant.leaving(&connector.from).collect();
    let index = siblings
        .iter()
        .position(|it| it.id == connector.id)?
        .checked_add_signed(by)
        .filter(|it| *it < siblings.len())?;
    edit(cx, ChartEdit::SetPriority { connector: connector.id.clone(), priority: index + 1 })
}

pub static INTERRUPT: Command = Command {
    name: "Interrupt, on or off",
    help: "An interrupt suspends what is running, and resumes it afterwards.",
    keys: &[shift(Key::I)],
    request: &|cx| {
        edit(
            cx,
            ChartEdit::SetConnector(
                connector(cx).map(|it| Connector { interrupt: !it.interrupt, ..it.clone() })?,
            ),
        )
    },
};
pub static EARLIER: Command = Command {
    name: "Try it earlier",
    help: "Than the other connectors from its source.",
    keys: &[alt(Key::ArrowUp)],
    request: &|cx| reorder(cx, -1),
};
pub static LATER: Command = Command {
    name: "Try it later",
    help: "Than the other connectors from its source.",
    keys: &[alt(Key::ArrowDown)],
    request: &|cx| reorder(cx, 1),
};
pub static STRAIGHTEN: Command = Command {
    name: "Remove the bends",
    help: "Lets the connector find its own way.",
    keys: &[],
    request: &|cx| {
        let id = &connector(cx)?.id;
        cx.open_chart()?.variant.bends.get(id)?;
        edit(cx, ChartEdit::Bend { connector: id.clone(), through: Vec::new() })
    },
};

fn align(cx: &Cx, alignment: Alignment, fewest: usize) -> Option<Request> {
    edit(
        cx,
        ChartEdit::Align(
            Some(cx.view.selection.elements.clone()).filter(|elements| elements.len() >= fewest)?,
            alignment,
        ),
    )
}

pub static ARRANGE: Command = Command {
    name: "Lay out automatically",
    help: "Places the whole chart afresh.",
    keys: &[control(Key::L)],
    request: &|cx| {
        Some(Request::All(vec![edit(cx, ChartEdit::Arrange)?, Request::Canvas(CanvasRequest::Fit)]))
    },
};
pub static ALIGN: &[&Command] = &[
    &Command {
        name: "Align in a column",
        help: "Lines up the middles of the selected elements.",
        keys: &[shift(Key::C)],
        request: &|cx| align(cx, Alignment::Column, 2),
    },
    &Command {
        name: "Align in a row",
        help: "Lines up the middles of the selected elements.",
        keys: &[shift(Key::R)],
        request: &|cx| align(cx, Alignment::Row, 2),
    },
    &Command {
        name: "Align left edges",
        help: "Of the selected elements.",
        keys: &[],
        request: &|cx| align(cx, Alignment::Left, 2),
    },
    &Command {
        name: "Align right edges",
        help: "Of the selected elements.",
        keys: &[],
        request: &|cx| align(cx, Alignment::Right, 2),
    },
    &Command {
        name: "Space evenly across",
        help: "For three or more selected elements.",
        keys: &[],
        request: &|cx| align(cx, Alignment::SpreadAcross, 3),
    },
    &Command {
        name: "Space evenly down",
        help: "For three or more selected elements.",
        keys: &[],
        request: &|cx| align(cx, Alignment::SpreadDown, 3),
    },
];

pub static ZOOM_IN: Command = Command {
    name: "Zoom in",
    help: "Ctrl and the wheel also zoom the chart.",
    keys: &[plain(Key::Plus), plain(Key::Equals)],
    request: &|cx| on_canvas(cx, CanvasRequest::Zoom(Some(1.25))),
};
pub static ZOOM_OUT: Command = Command {
    name: "Zoom out",
    help: "Ctrl and the wheel also zoom the chart.",
    keys: &[plain(Key::Minus)],
    request: &|cx| on_canvas(cx, CanvasRequest::Zoom(Some(0.8))),
};
pub static ACTUAL_SIZE: Command = Command {
    name: "Zoom to 100%",
    help: "Shows the chart at its own size.",
    keys: &[plain(Key::Num0)],
    request: &|cx| on_canvas(cx, CanvasRequest::Zoom(None)),
};
pub static FIT: Command = Command {
    name: "Fit the chart",
    help: "Brings all of it into view.",
    keys: &[plain(Key::F)],
    request: &|cx| on_canvas(cx, CanvasRequest::Fit),
};
pub static FORMULAS: Command = Command {
    name: "Words or formulas",
    help: "Shows every chart as sentences, or as the formulas behind them.",
    keys: &[plain(Key::X)],
    request: &|cx| Some(Request::ShowFormulas(!cx.view.shows_formulas)),
};

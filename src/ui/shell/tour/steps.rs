//! What the tour asks for, in the museum sample.

use sandtable_exchange::Format;
use sandtable_model::{Connector, ConnectorId, Element, ElementKind, Point, Variant};
use sandtable_project::{ChartEdit, ChartRef, Edit, Found, Selection};

use super::{Highlight, Tour};
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::file_request::{FileRequest, OutputFile, Purpose};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;
use crate::ui::shared::view::Navigation;

const GUARD: &str = "Guard";
const SEARCH: &str = "Search";
/// A moment at which a wall hides the thief from Ben.
const HIDDEN_TICK: u64 = 480;
const FIRST_TIME: &str = "After(12)";

pub struct TourStep {
    pub title: &'static str,
    pub task: &'static str,
    /// What to notice once it is done.
    pub afterword: &'static str,
    pub highlight: Highlight,
    pub prepare: fn(&Cx) -> Option<Request>,
    pub is_done: fn(&Cx) -> bool,
    /// Makes the request that does the step, or none if the author has deleted what it is about.
    pub demonstrate: fn(&Cx) -> Option<Request>,
}

pub static STEPS: [TourStep; 10] = [
    TourStep {
        title: "Run",
        task: "Ann and Ben guard a museum, and both follow the chart below. Press Run, or F5.",
        afterword: "The ringed box is what Ann is doing now. An oval lets her on to the next box as soon as it is true.",
        highlight: Highlight::RunButton,
        prepare: |_| reveal(GUARD, Selection::default()),
        is_done: |cx| cx.run.has_begun(),
        demonstrate: |cx| (commands::PLAY.request)(cx),
    },
    TourStep {
        title: "Select an agent",
        task: "Click Ben on the map. F7 also goes from one agent to the next.",
        afterword: "The chart and the cone of sight now follow Ben.",
        highlight: Highlight::Pane(Pane::SANDBOX),
        prepare: |_| Some(Request::Front(Pane::SANDBOX)),
        is_done: |cx| cx.run.agent().is_some_and(|it| it.name() == "Ben"),
        demonstrate: select_ben,
    },
    TourStep {
        title: "Open a call",
        task: "A box with a card behind it calls another chart. Double-click “Chase”.",
        afterword: "This is all that Chase does. It ends as Caught or as Lost, and Guard has an arrow for each. \
            While a call runs, its caller's ovals are still tested, and can cut it short.",
        highlight: Highlight::Pane(Pane::CHART),
        prepare: |_| reveal(GUARD, Selection::element("chase")),
        is_done: |cx| cx.view.chart == Some(chart("Chase")),
        demonstrate: |cx| {
            variant(cx, "Chase").map(|_| Request::Go(Navigation::Enter(chart("Chase"))))
        },
    },
    TourStep {
        title: "Follow an event",
        task: "Chase sends an Alert to the radio, and the oval with the envelope waits for one. Let the run go on \
            until a guard sees the thief.",
        afterword: "The Alert flew across the map, and it is an arrow on the timeline. The diamond then chose by \
            chance what the other guard does about it.",
        highlight: Highlight::Pane(Pane::TIMELINE),
        prepare: |cx| {
            Some(all([
                reveal(GUARD, Selection::element("called")),
                play(cx).filter(|_| !has_had_an_event(cx)),
                Some(Request::Front(Pane::TIMELINE)),
            ]))
        },
        is_done: has_had_an_event,
        demonstrate: |cx| Some(Request::Run(Control::Seek(cx.run.rehearsal()?.length))),
    },
    TourStep {
        title: "Change a priority",
        task: "The arrows out of “Patrol” are tried in the order of their numbers. Arrow 2 is selected: choose \
            “Try it earlier” in the Chart menu.",
        afterword: "A guard who is called and sees the thief at the same moment now answers the call first.",
        highlight: Highlight::Menu("Chart"),
        prepare: |cx| reveal(GUARD, Selection::connector(way_into(cx, GUARD, "called")?)),
        is_done: |cx| {
            let first = variant(cx, GUARD)
                .and_then(|it| it.connectors.iter().find(|way| way.from == "patrol"));
            first.is_some_and(|way| way.to == "called")
        },
        demonstrate: |cx| {
            edit(
                GUARD,
                ChartEdit::SetPriority {
                    connector: way_into(cx, GUARD, "called")?.clone(),
                    priority: 1,
                },
            )
        },
    },
    TourStep {
        title: "Change a time while it runs",
        task: "The guards give up too soon. Click the 12 in “after 12 s”, type 30, and press Enter.",
        afterword: "An edit goes straight into the run, and Undo takes it out again.",
        highlight: Highlight::Pane(Pane::CHART),
        prepare: |cx| Some(all([play(cx), reveal(GUARD, Selection::element("late")), None])),
        is_done: |cx| time_limit(cx).is_some_and(|it| it.label() != FIRST_TIME),
        demonstrate: |cx| {
            let kind = ElementKind::Condition("After(30)".into());
            edit(GUARD, ChartEdit::SetElement(Element { kind, ..time_limit(cx)?.clone() }))
        },
    },
    TourStep {
        title: "Add a condition",
        task: "The arrow marked “found” is selected. Press C, type “enemy in sight”, and press Enter.",
        afterword: "An oval lets an agent through only while it is true. So a guard now ends his search only if he still sees the thief.",
        highlight: Highlight::Pane(Pane::CHART),
        prepare: |cx| reveal(GUARD, Selection::connector(&found(cx)?.id)),
        is_done: |cx| {
            let next = found(cx).and_then(|way| variant(cx, GUARD)?.element(&way.to));
            next.is_some_and(
                |it| matches!(&it.kind, ElementKind::Condition(text) if !text.is_empty()),
            )
        },
        demonstrate: |cx| {
            let (kind, connector) =
                (ElementKind::Condition("VisibleEnemy()".into()), found(cx)?.id.clone());
            edit(
                GUARD,
                ChartEdit::KeepingClear(
                    ChartEdit::InsertNew { connector, kind, at: Point { x: 590, y: 30 } }.into(),
                ),
            )
        },
    },
    TourStep {
        title: "Make a Nervous variant",
        task: "A nervous guard should search differently. In the Behavior menu, choose “Duplicate the variant”, and set \
            Calmness to Nervous.",
        afterword: "Nervous guards now get this variant. It stores only what you change in it, and follows the first in all else.",
        highlight: Highlight::Menu("Behavior"),
        prepare: |_| reveal(SEARCH, Selection::default()),
        is_done: |cx| {
            let is_nervous = |it: &Variant| it.when.values().any(|it| it == "Nervous");
            cx.session
                .project()
                .behavior(SEARCH)
                .is_some_and(|it| it.1.variants.iter().any(is_nervous))
        },
        demonstrate: |cx| {
            let when = [("Calmness".into(), "Nervous".into())].into();
            variant(cx, SEARCH).map(|_| {
                Edit::AddVariant { behavior: SEARCH.into(), when, copy_of: Some(0) }.into()
            })
        },
    },
    TourStep {
        title: "Ask why",
        task: "Why is Ben not chasing anyone? “Chase” is selected, so choose “Why, or why not?” in the Debug menu.",
        afterword: "The Why panel says what kept him from it. With nothing selected, it explains each way on. What it names \
            lights up on the map. Click in the timeline to ask about any other moment.",
        highlight: Highlight::Menu("Debug"),
        prepare: |cx| {
            Some(all([
                select_ben(cx),
                Some(Request::Run(Control::Seek(HIDDEN_TICK))),
                Some(all([
                    reveal(GUARD, Selection::element("chase")),
                    Some(Request::Front(Pane::INSPECTOR)),
                    None,
                ])),
            ]))
        },
        is_done: |cx| cx.layout.shown.contains(&Pane::WHY) && !cx.run.is_playing(),
        demonstrate: |cx| (commands::WHY.request)(cx),
    },
    TourStep {
        title: "Export",
        task: "In the Export menu, choose your game's language, or a book for an expert to review. Then choose a folder.",
        afterword: "That is the tour. Draw, Rehearse, Tune and Game at the top each have the panels for one job, and \
            Help › Welcome has the other samples.",
        highlight: Highlight::Menu("Export"),
        prepare: |_| None,
        is_done: |cx| {
            cx.states.get::<Option<Tour>>().copied().flatten().is_some_and(|it| it.has_exported)
        },
        demonstrate: |_| {
            Some(Request::File(FileRequest::Pick(Purpose::Write(OutputFile::Library(
                Format::CSharp,
            )))))
        },
    },
];

fn chart(behavior: &str) -> ChartRef {
    ChartRef { behavior: behavior.into(), variant: 0 }
}

fn variant<'a>(cx: &Cx<'a>, behavior: &str) -> Option<&'a Variant> {
    cx.session.variant(&chart(behavior))
}

fn time_limit<'a>(cx: &Cx<'a>) -> Option<&'a Element> {
    variant(cx, GUARD)?.element("late")
}

fn found<'a>(cx: &Cx<'a>) -> Option<&'a Connector> {
    variant(cx, GUARD)?.connectors.iter().find(|way| way.on == "Found")
}

fn way_into<'a>(cx: &Cx<'a>, behavior: &str, element: &str) -> Option<&'a ConnectorId> {
    Some(&variant(cx, behavior)?.connectors.iter().find(|it| it.to == element)?.id)
}

fn edit(behavior: &str, edit: ChartEdit) -> Option<Request> {
    Some(Edit::Chart(chart(behavior), edit).into())
}

fn all(requests: [Option<Request>; 3]) -> Request {
    Request::All(requests.into_iter().flatten().collect())
}

/// Lets the run go on, from its start if it has ended.
fn play(cx: &Cx) -> Option<Request> {
    (!cx.run.is_playing()).then_some(Request::Run(Control::Play))
}

/// Shows a selection, with the keyboard in the chart and not on the button that led here.
fn reveal(behavior: &str, selection: Selection) -> Option<Request> {
    let (place, title, text) = Default::default();
    let found = Found { chart: Some(chart(behavior)), selection, place, title, text };
    Some(Request::All(vec![Request::Show(Pane::CHART), Request::Reveal(found)]))
}

fn has_had_an_event(cx: &Cx) -> bool {
    cx.run.debugger().is_some_and(|it| !it.log().deliveries.is_empty())
}

fn select_ben(cx: &Cx) -> Option<Request> {
    let ben = cx.run.rehearsal()?.runtime.agents().find(|it| it.name() == "Ben")?;
    Some(Request::Run(Control::Select(ben.id())))
}

//! What the tour asks for, in the project of `src/templates/tour`.

use sandtable_exchange::Format;
use sandtable_model::{ConnectorId, Element, ElementKind, Point, Variant};
use sandtable_project::{ChartEdit, ChartRef, Edit, Found, Selection};

use super::{Highlight, Tour};
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::file_request::{FileRequest, OutputFile, Purpose};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;

const ROUND: &str = "MakeRound";
const FIRST_WAIT: &str = "Wait(6)";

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

pub static STEPS: [TourStep; 7] = [
    TourStep {
        title: "Run",
        task: "Two guards keep a gate, and both follow the chart below. Press Run, or F5.",
        afterword: "The glowing box is what the veteran is doing now. The arrows lead him to the next.",
        highlight: Highlight::RunButton,
        prepare: |_| reveal(Selection::default()),
        is_done: |cx| cx.run.has_begun(),
        demonstrate: |cx| (commands::PLAY.request)(cx),
    },
    TourStep {
        title: "Select an agent",
        task: "Click the recruit in the Sandbox panel. F7 also goes from one agent to the next.",
        afterword: "The chart, the timeline and the panels on the right now follow the recruit.",
        highlight: Highlight::Pane(Pane::SANDBOX),
        prepare: |_| Some(Request::Front(Pane::SANDBOX)),
        is_done: |cx| cx.run.agent().is_some_and(|it| it.name() == "recruit"),
        demonstrate: select_the_recruit,
    },
    TourStep {
        title: "Change a wait while it runs",
        task: "They rest too long. Click “wait 6 s”, then click its 6, type 1, and press Enter.",
        afterword: "Their next rest is short. An edit goes straight into the run, and Undo takes it out again.",
        highlight: Highlight::Pane(Pane::CHART),
        prepare: |_| reveal(Selection::element("rest")),
        is_done: |cx| rest(cx).is_some_and(|it| it.label() != FIRST_WAIT),
        demonstrate: |cx| {
            let kind = ElementKind::Node("Wait(1)".into());
            edit(ChartEdit::SetElement(Element { kind, ..rest(cx)?.clone() }))
        },
    },
    TourStep {
        title: "Add a condition",
        task: "They call out even when nobody is there. With the arrow into “say” selected, press C or click \
            + Condition. Type “enemy in sight” and press Enter.",
        afterword: "An oval lets an agent through only while it is true. So each guard now stays at the gate \
            until he sees the stranger.",
        highlight: Highlight::Pane(Pane::CHART),
        prepare: |cx| reveal(Selection::connector(way_to_the_call(cx)?)),
        is_done: |cx| {
            round(cx).is_some_and(|chart| {
                let is_filled = |id: &str| {
                    let kind = chart.element(id).map(|it| &it.kind);
                    matches!(kind, Some(ElementKind::Condition(text)) if !text.is_empty())
                };
                let mut ways_in = chart.connectors.iter().filter(|it| it.to == "call").peekable();
                ways_in.peek().is_some() && ways_in.all(|it| is_filled(&it.from))
            })
        },
        demonstrate: |cx| {
            let kind = ElementKind::Condition("VisibleEnemy() != null".into());
            let connector = way_to_the_call(cx)?.to_owned();
            edit(ChartEdit::InsertNew { connector, kind, at: Point { x: 0, y: 240 } })
        },
    },
    TourStep {
        title: "Make a Nervous variant",
        task: "The recruit is nervous, and should act otherwise. In the Behavior menu, choose “Duplicate the \
            variant”, and set Calmness to Nervous.",
        afterword: "From his next round, the recruit follows this copy. Give him other words: click what he says. \
            The tabs under the chart show which variant is running.",
        highlight: Highlight::Menu("Behavior"),
        prepare: |_| reveal(Selection::default()),
        is_done: |cx| {
            let is_nervous = |it: &Variant| it.when.values().any(|it| it == "Nervous");
            cx.session
                .project()
                .behavior(ROUND)
                .is_some_and(|it| it.1.variants.iter().any(is_nervous))
        },
        demonstrate: |cx| {
            let when = [("Calmness".into(), "Nervous".into())].into();
            round(cx)
                .map(|_| Edit::AddVariant { behavior: ROUND.into(), when, copy_of: Some(0) }.into())
        },
    },
    TourStep {
        title: "Ask why",
        task: "Wait until the recruit stands at the gate in silence. Then choose “Why, or why not?” in the Debug menu.",
        afterword: "The run has paused. The Why panel gives each way on, and the reason that it was or was not \
            taken. Click in the timeline to ask about any earlier moment.",
        highlight: Highlight::Menu("Debug"),
        prepare: |cx| {
            let play = (commands::PLAY.request)(cx).filter(|_| !cx.run.is_playing());
            let requests = [select_the_recruit(cx), play, Some(Request::Front(Pane::INSPECTOR))];
            Some(Request::All(requests.into_iter().flatten().collect()))
        },
        is_done: |cx| cx.layout.shown.contains(&Pane::WHY) && !cx.run.is_playing(),
        demonstrate: |cx| (commands::WHY.request)(cx),
    },
    TourStep {
        title: "Export",
        task: "In the Export menu, choose your game's language, or a book for an expert to review. Then choose \
            a folder.",
        afterword: "An export for a game carries recorded runs, to prove that it decides as it did here. That is \
            the tour: Help › Welcome has the samples and new projects.",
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

fn chart() -> ChartRef {
    ChartRef { behavior: ROUND.into(), variant: 0 }
}

fn round<'a>(cx: &Cx<'a>) -> Option<&'a Variant> {
    cx.session.variant(&chart())
}

fn rest<'a>(cx: &Cx<'a>) -> Option<&'a Element> {
    round(cx)?.element("rest")
}

fn way_to_the_call<'a>(cx: &Cx<'a>) -> Option<&'a ConnectorId> {
    Some(&round(cx)?.connectors.iter().find(|it| it.to == "call")?.id)
}

fn edit(edit: ChartEdit) -> Option<Request> {
    Some(Edit::Chart(chart(), edit).into())
}

/// Shows a selection, with the keyboard in the chart and not on the button that led here.
fn reveal(selection: Selection) -> Option<Request> {
    let (place, title, text) = Default::default();
    let found = Found { chart: Some(chart()), selection, place, title, text };
    Some(Request::All(vec![Request::Show(Pane::CHART), Request::Reveal(found)]))
}

fn select_the_recruit(cx: &Cx) -> Option<Request> {
    let recruit = cx.run.rehearsal()?.runtime.agents().find(|it| it.name() == "recruit")?;
    Some(Request::Run(Control::Select(recruit.id())))
}

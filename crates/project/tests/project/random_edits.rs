//! Random edits of every kind: each state saves, reopens and compiles as if afresh, and the history leads both ways.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_compiler::{WorldRules, compile};
use sandtable_model::{
    Attribute, Behavior, Catalog, Category, Connector, Descriptors, Element, ElementId,
    ElementKind, Globals, Manifest, Map, Mode, Parameter, Point, Project, Scenario, Variable,
    Variant,
};
use sandtable_project::{
    Alignment, ChartEdit, ChartRef, Clip, Edit, Mark, Selection, Session, Symbol,
};

use crate::support::*;

const CHART_KINDS: usize = 18;
const KINDS: usize = CHART_KINDS + 22;
const NAMES: [&str; 12] =
    ["Greet", "greet", "Main", "alarm", "count", "Mood", "Run", "Жук", "a b", "CON", "x/`y\"", ""];
const TEXTS: [&str; 8] = [
    "Greet(count, Run)",
    "count += 1",
    "alarm",
    "Gret(nerv",
    "\"#\\\r\n\u{feff}",
    "门()",
    "Go(1)",
    "",
];

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count.max(1))
    }

    fn one_of<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }

    fn name(&mut self) -> String {
        NAMES[self.below(NAMES.len())].into()
    }

    fn text(&mut self) -> String {
        TEXTS[self.below(TEXTS.len())].into()
    }

    fn point(&mut self) -> Point {
        let x = if self.below(30) == 0 { i32::MIN } else { self.0.random_range(-400..400) };
        Point { x, y: self.0.random_range(-400..400) }
    }

    fn kind(&mut self) -> ElementKind {
        match self.below(6) {
            0 => ElementKind::DONE,
            1 => ElementKind::Note(self.text()),
            2 => ElementKind::Condition(self.text()),
            3 => ElementKind::Compound(vec![self.text(), self.text()]),
            _ => ElementKind::Node(self.text()),
        }
    }

    fn element(&mut self, variant: &Variant) -> ElementId {
        self.one_of(&variant.elements).map(|it| it.id).unwrap_or_default()
    }

    fn when(&mut self) -> BTreeMap<String, String> {
        (0..self.below(3)).map(|_| (self.name(), self.name())).collect()
    }

    fn chart_edit(&mut self, kind: usize, variant: &Variant) -> Option<ChartEdit> {
        let (element, other, at) = (self.element(variant), self.element(variant), self.point());
        let elements: BTreeSet<ElementId> = (0..3).map(|_| self.element(variant)).collect();
        let connector = self.one_of(&variant.connectors).unwrap_or_default();
        let selection =
            Selection { elements: elements.clone(), connectors: [connector.id.clone()].into() };
        let (bindings, comment) = (vec![self.text()], self.text());
        Some(match kind {
            0 => ChartEdit::Add { kind: self.kind(), at, from: self.one_of(&[None, Some(other)])? },
            1 => ChartEdit::SetElement(Element {
                id: element,
                title: comment.clone(),
                kind: self.kind(),
                bindings,
                comment,
            }),
            2 => ChartEdit::Move([(element, at)].into()),
            3 => ChartEdit::Align(
                elements,
                self.one_of(&[Alignment::Left, Alignment::SpreadAcross])?,
            ),
            4 => ChartEdit::Arrange,
            5 => ChartEdit::Mark(
                self.one_of(&[Mark::Initial, Mark::Catch, Mark::Always])?,
                Some(element),
            ),
            6 => ChartEdit::Delete(Selection { elements: [element].into(), ..selection }),
            7 => {
                let text = Clip::copy(variant, &selection, &|_| false)?.to_text();
                Clip::from_text(&text).unwrap().paste_at(at)
            }
            8 => ChartEdit::Duplicate(selection),
            9 => ChartEdit::Extract { elements, name: self.name() },
            10 => ChartEdit::Connect { from: element, to: other },
            11 => ChartEdit::SetConnector(Connector { to: other, bindings, comment, ..connector }),
            12 => {
                let is_one_of_several = |it: &&Connector| variant.leaving(&it.from).count() > 1;
                let connector = variant.connectors.iter().find(is_one_of_several)?.id.clone();
                ChartEdit::SetPriority { connector, priority: 2 + self.below(3) }
            }
            13 => ChartEdit::Bend { connector: connector.id, through: vec![at] },
            14 => ChartEdit::Insert { connector: connector.id, element, at },
            15 => ChartEdit::InsertNew { connector: connector.id, kind: self.kind(), at },
            16 => ChartEdit::SetLocals(vec![Variable::new(&self.name(), "int")]),
            _ => ChartEdit::SetDescriptors(self.when()),
        })
    }

    /// One that only a world's checks would notice.
    fn world_edit(&mut self, project: &Project) -> Option<Edit> {
        if self.below(2) == 0 {
            let (path, old) = self.one_of(&project.all::<Map>().collect::<Vec<_>>())?;
            let map = Box::new(Map { walls: Vec::new(), markers: Vec::new(), ..old.clone() });
            return Some(Edit::SetMap { path: path.into(), map });
        }
        let (path, old) = self.one_of(&project.all::<Scenario>().collect::<Vec<_>>())?;
        let scenario = Scenario { map: self.name(), ..old.clone() };
        Some(Edit::SetScenario { path: path.into(), scenario })
    }

    fn edit(&mut self, kind: usize, session: &Session) -> Option<Edit> {
        let behaviors: Vec<&Behavior> = session.project().all().map(|(_, it)| it).collect();
        let chosen = self.one_of(&behaviors)?;
        let (behavior, of) = (chosen.name.clone(), chosen.name.clone());
        let chart = ChartRef { behavior: of.clone(), variant: self.below(chosen.variants.len()) };
        let (name, index) = (self.name(), self.below(2));
        let parameter =
            Parameter { name: self.name(), default: self.text(), ..Parameter::default() };
        let Some(kind) = kind.checked_sub(CHART_KINDS) else {
            let edit = self.chart_edit(kind, session.variant(&chart)?)?;
            return Some(Edit::Chart(chart, edit));
        };
        Some(match kind {
            0 => {
                let symbols = [
                    Symbol::Callable(behavior),
                    Symbol::Parameter { of, name: "times".into() },
                    Symbol::Local { of: chart, name: "count".into() },
                    Symbol::Global("alarm".into()),
                    Symbol::Type("Mood".into()),
                    Symbol::Choice { of: "Pace".into(), name: "Run".into() },
                ];
                Edit::Rename { symbol: self.one_of(&symbols)?, to: name }
            }
            1 if index == 0 => Edit::Replace {
                query: self.one_of(&["a", "pace", "Greet", "alarm", "1"])?.into(),
                with: name,
                only: None,
            },
            1 => Edit::ReplaceText {
                place: self.one_of(&session.search("a"))?.place,
                with: self.text(),
            },
            2 => Edit::NewBehavior { name, folder: self.name(), parameters: Vec::new() },
            3 => Edit::DuplicateBehavior { behavior },
            4 => (behaviors.len() > 1).then_some(Edit::DeleteBehavior { behavior })?,
            5 => Edit::MoveBehavior { behavior, folder: name },
            6 => Edit::SetHelp { behavior, help: self.text() },
            7 => {
                Edit::SetMode { behavior, mode: self.one_of(&[Mode::OneTick, Mode::UntilBlocked])? }
            }
            8 => Edit::SetInterruptible { behavior, interruptible: index == 0 },
            9 => Edit::BringIn {
                from: guards_project(),
                behavior: self.one_of(&["Main", "Greet"])?.into(),
            },
            10 => Edit::AddParameter { of, parameter },
            11 => Edit::SetParameter { of, index, parameter },
            12 => Edit::RemoveParameter { of, index },
            13 => Edit::MoveParameter { of, index, to: self.below(3) },
            14 => Edit::AddVariant {
                behavior,
                when: self.when(),
                copy_of: self.one_of(&[None, Some(0)])?,
            },
            15 => Edit::DeleteVariant(chart),
            16 => {
                let globals =
                    Globals { variables: vec![Variable::new(&name, "int")], constants: vec![] };
                Edit::SetGlobals { path: format!("behaviors/{}.ron", self.name()), globals }
            }
            17 => {
                let default = self.one_of(&[0.1, -1e300, f64::INFINITY])?;
                let attributes =
                    vec![Attribute { name, default, help: self.text(), ..Attribute::default() }];
                let catalog = Catalog { attributes, ..Catalog::default() };
                Edit::SetCatalog { path: session.home::<Catalog>(), catalog }
            }
            18 => {
                let categories =
                    vec![Category { name, initial: Some(self.name()), ..Category::default() }];
                let descriptors = Descriptors { categories };
                Edit::SetDescriptors { path: session.home::<Descriptors>(), descriptors }
            }
            19 => Edit::SetManifest(Manifest::new(&name)),
            20 if index == 0 && self.one_of(&[true, false])? => {
                let (path, _) = session.project().all::<Scenario>().last()?;
                let path = path.to_owned();
                self.one_of(&[
                    Edit::RenameScenario { path: path.clone(), to: name },
                    Edit::DeleteScenario { path },
                ])?
            }
            20 if index == 1 => Edit::NewScenario { name, behavior },
            20 if index == 2 => {
                let (path, old) = session.project().all::<Scenario>().last()?;
                Edit::SetScenario {
                    path: path.into(),
                    scenario: Scenario { help: name, ..old.clone() },
                }
            }
            20 => Edit::AssignBehavior { scenario: "yard".into(), agent: index, behavior },
            _ => {
                let problem = self.one_of(&session.compiled().problems)?;
                self.one_of(&session.fixes(&problem))?.edit
            }
        })
    }
}

#[track_caller]
fn save_and_reopen(session: &mut Session) -> BTreeMap<String, String> {
    session.save().unwrap();
    assert!(session.reload().unwrap().is_empty() && session.clashes().is_empty());
    assert!(!session.is_dirty());
    let reopened = Project::read(session.folder().unwrap()).unwrap();
    for (path, file) in session.project().files() {
        assert_eq!(reopened.file(path).and_then(|it| it.document()), file.document(), "{path}");
    }
    assert_eq!(reopened.files().count(), session.project().files().count());
    texts(&reopened)
}

#[test]
#[ignore = "tries many generated cases"]
fn every_state_saves_and_the_history_leads_both_ways() {
    let mut kinds_applied = BTreeSet::new();
    for seed in 0..10 {
        let (_folder, mut session) = guards_on_disk();
        let mut dice = Dice(Pcg32::seed_from_u64(seed));
        let mut states = vec![texts(session.project())];
        for _ in 0..80 {
            let (kind, revision) = (dice.below(KINDS), session.revision());
            let Some(edit) = dice.edit(kind, &session) else { continue };
            let _ = session.apply(edit);
            let is_changed = session.revision() != revision;
            assert_eq!(session.is_dirty(), is_changed);
            if is_changed {
                kinds_applied.insert(kind);
                states.push(save_and_reopen(&mut session));
            }
        }
        for state in states.iter().rev().skip(1) {
            session.undo().unwrap();
            assert_eq!(texts(session.project()), *state, "seed {seed}");
        }
        assert_eq!(session.undo(), None);
        assert_eq!(save_and_reopen(&mut session), states[0], "seed {seed}");
        while session.redo().is_some() {}
        assert_eq!(Some(save_and_reopen(&mut session)), states.pop(), "seed {seed}");
    }
    assert_eq!(kinds_applied, (0..KINDS).collect());
}

/// Makes edits, undoes and redoes, and holds what the session compiles against a fresh compile.
/// Gives how often the earlier result was built on.
fn check_recompiling(
    project: &Project,
    rules: fn(&Project) -> Option<WorldRules>,
    seed: u64,
) -> usize {
    let mut session = Session::new(project.clone(), rules).with_id_seed(seed);
    let (mut dice, mut reuses) = (Dice(Pcg32::seed_from_u64(seed)), 0);
    for turn in 0..60 {
        let (earlier, revision) = (session.compiled().clone(), session.revision());
        // Several changes can come between two looks at the problems.
        for _ in 0..=dice.below(3) {
            let kind = dice.below(KINDS);
            let edit = match dice.below(10) {
                0 => session.undo().and(None),
                1 => session.redo().and(None),
                2 => dice.world_edit(session.project()),
                3 => dice.edit(kind, &session),
                _ => dice.edit(kind % CHART_KINDS, &session),
            };
            edit.into_iter().for_each(|edit| _ = session.apply(edit));
        }
        let (kept, fresh) =
            (session.compiled(), compile(session.project(), rules(session.project())));
        assert_eq!(kept.problems, fresh.problems, "seed {seed}, turn {turn}");
        assert!(kept.program.code() == fresh.program.code(), "seed {seed}, turn {turn}");
        let [ours, theirs] = [&**kept, &fresh].map(|it| it.whole(session.project()).files());
        let documents = |(path, file)| (path, sandtable_model::File::document(file));
        assert!(ours.map(documents).eq(theirs.map(documents)), "seed {seed}, turn {turn}");
        reuses += usize::from(
            session.revision() != revision && Arc::ptr_eq(&kept.symbols, &earlier.symbols),
        );
    }
    reuses
}

#[test]
#[ignore = "tries many generated cases"]
fn compiling_after_edits_gives_what_a_fresh_compile_does() {
    let reuses: usize = (0..20).map(|seed| check_recompiling(&guards_project(), rules, seed)).sum();
    assert!(reuses > 300, "{reuses}");
}

#[test]
#[ignore = "compiles the sample after each of many edits"]
fn so_it_does_with_cases_maps_and_the_checks_of_a_world() {
    let sample = Project::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap();
    let rules = sandtable_worlds::rules;
    let reuses: usize = (0..2).map(|seed| check_recompiling(&sample, rules, seed)).sum();
    assert!(reuses > 30, "{reuses}");
}

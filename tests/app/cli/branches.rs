//! Random edits of the sample's charts and declarations on two git branches, merged by the driver.

use std::collections::BTreeSet;

use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable::worlds;
use sandtable_model::{
    Action, Behavior, Catalog, Connector, Element, ElementId, ElementKind, Globals, Point, Project,
    Variable,
};
use sandtable_project::{ChartEdit, ChartRef, Edit, Selection, Session};

use super::{Desk, assert_says};

/// One of two authors. Each keeps to their own elements of one chart, and to names of their own.
#[derive(Clone)]
struct Author {
    name: &'static str,
    seed: u64,
    chart: ChartRef,
    own: BTreeSet<ElementId>,
    /// The elements to which a connector leads from one that is not this author's, before any edit.
    entered_by_others: BTreeSet<ElementId>,
}

fn node(text: String) -> ElementKind {
    ElementKind::Node(text)
}

impl Author {
    fn edit(&self, dice: &mut Pcg32, session: &Session) -> Option<Edit> {
        let (variant, number) = (session.variant(&self.chart)?, dice.random_range(0..1_000));
        let [one, other] = [(); 2].map(|()| self.own.iter().choose(dice).cloned());
        let (one, other, at) =
            (variant.element(&one?)?.clone(), other?, Point { x: number, y: -number });
        let is_own = |it: &&Connector| self.own.contains(&it.from) && self.own.contains(&it.to);
        let mut connectors: Vec<&Connector> = variant.connectors.iter().filter(is_own).collect();
        connectors.sort_by_key(|it| &it.id);
        let (connector, name) =
            (connectors.choose(dice).copied().cloned(), format!("{}{number}", self.name));
        let edit = match dice.random_range(0..12) {
            0 => ChartEdit::SetElement(Element { title: name, ..one }),
            1 if one.is_node() => {
                ChartEdit::SetElement(Element { kind: node(format!("Wait({number})")), ..one })
            }
            2 | 3 => {
                ChartEdit::Add { kind: node(format!("Wait({number})")), at, from: Some(one.id) }
            }
            4 => ChartEdit::Move(variant.elements.iter().map(|it| (it.id.clone(), at)).collect()),
            5 => ChartEdit::Connect { from: one.id, to: other },
            6 => {
                // Else it would take away a connector that the other may reorder or build on.
                let mut incoming = variant.connectors.iter().filter(|it| it.to == one.id);
                (incoming.all(|it| is_own(&it)) && !self.entered_by_others.contains(&one.id))
                    .then_some(())?;
                ChartEdit::Delete(Selection::element(one.id))
            }
            7 => ChartEdit::SetPriority { connector: connector?.id, priority: 1 },
            8 => ChartEdit::InsertNew {
                connector: connector?.id,
                kind: ElementKind::Condition(format!("After({number})")),
                at,
            },
            9 => ChartEdit::SetLocals(
                [variant.locals.clone(), vec![Variable::new(&name, "int")]].concat(),
            ),
            10 => {
                let path = session.home::<Globals>();
                let mut globals = session.project().get::<Globals>(&path)?.clone();
                globals.variables.push(Variable::new(&name, "int"));
                return Some(Edit::SetGlobals { path, globals });
            }
            _ => {
                let path = session.home::<Catalog>();
                let mut catalog = session.project().get::<Catalog>(&path)?.clone();
                catalog.actions.push(Action { name, ..Action::default() });
                return Some(Edit::SetCatalog { path, catalog });
            }
        };
        Some(Edit::Chart(self.chart.clone(), edit))
    }

    /// Makes and commits the same edits on whichever branch is checked out, and then some last ones.
    fn work(&self, desk: &Desk, last: Vec<ChartEdit>) {
        let mut session =
            Session::open(&desk.0.path().join("p"), worlds::rules).unwrap().with_id_seed(self.seed);
        let (mut author, mut dice) = (self.clone(), Pcg32::seed_from_u64(self.seed));
        for _ in 0..10 {
            let applied =
                author.edit(&mut dice, &session).and_then(|edit| session.apply(edit).ok());
            author
                .own
                .extend(applied.and_then(|it| it.selection).into_iter().flat_map(|it| it.elements));
        }
        last.into_iter()
            .for_each(|edit| drop(session.apply(Edit::Chart(self.chart.clone(), edit)).unwrap()));
        session.save().unwrap();
        desk.git("add -A").and_then(|_| desk.git("commit -q --allow-empty -m edit")).unwrap();
    }
}

/// Two authors who share a chart, and a node of it that is left to neither.
fn authors(project: &Project, seed: u64) -> ([Author; 2], Element) {
    let mut dice = Pcg32::seed_from_u64(seed);
    let is_plain = |it: &&Element| matches!(it.kind, ElementKind::Node(_));
    let behaviors = project.all::<Behavior>().map(|(_, it)| it);
    let behavior = behaviors
        .filter(|it| it.variants[0].elements.iter().filter(is_plain).count() > 3)
        .choose(&mut dice)
        .unwrap();
    let shared =
        behavior.variants[0].elements.iter().filter(is_plain).choose(&mut dice).unwrap().clone();
    let mut ids: Vec<ElementId> = behavior.variants[0]
        .elements
        .iter()
        .map(|it| it.id.clone())
        .filter(|id| *id != shared.id)
        .collect();
    ids.shuffle(&mut dice);
    let (ours, theirs) = ids.split_at(ids.len() / 2);
    let chart = ChartRef { behavior: behavior.name.clone(), variant: 0 };
    let author = |(name, own): (_, &[ElementId])| Author {
        name,
        seed: dice.random(),
        chart: chart.clone(),
        own: own.iter().cloned().collect(),
        entered_by_others: behavior.variants[0]
            .connectors
            .iter()
            .filter(|it| !own.contains(&it.from))
            .map(|it| it.to.clone())
            .collect(),
    };
    ([("ann", ours), ("ben", theirs)].map(author), shared)
}

fn repository() -> (Desk, Project) {
    let desk = Desk::with_sample();
    desk.git("init -q -b base").unwrap();
    desk.expect(0, "git-setup p");
    desk.git("add -A").and_then(|_| desk.git("commit -qm base")).unwrap();
    let project = Project::read(&desk.0.path().join("p")).unwrap();
    (desk, project)
}

pub(super) fn on_branch(desk: &Desk, branch: &str, from: &str) {
    desk.git(&format!("checkout -q -f -B {branch} {from}")).unwrap();
}

#[test]
#[ignore = "needs git"]
fn disjoint_edits_merge_cleanly_in_either_order_and_as_if_made_in_turn() {
    let (desk, project) = repository();
    for seed in 0..12 {
        let ([ann, ben], _) = authors(&project, seed);
        for (branch, from, author) in
            [("ann", "base", &ann), ("ben", "base", &ben), ("both", "ann", &ben)]
        {
            on_branch(&desk, branch, from);
            author.work(&desk, Vec::new());
        }
        for (ours, theirs) in [("ann", "ben"), ("ben", "ann")] {
            on_branch(&desk, "merged", ours);
            assert_eq!(
                desk.git(&format!("merge -q --no-edit {theirs}")).err(),
                None,
                "seed {seed}"
            );
            assert_eq!(
                desk.run(&["diff", "p@both", "p"]).out.lines().last(),
                Some("The two mean the same."),
                "seed {seed}: {}",
                desk.run(&["diff", "p@both", "p"]).out
            );
        }
        desk.expect(0, "fmt p --check");
    }
}

#[test]
#[ignore = "needs git"]
fn every_true_conflict_is_reported_among_other_edits() {
    let (desk, project) = repository();
    for seed in 0..12 {
        let (authors, shared) = authors(&project, seed);
        let does = |text: &str| {
            ChartEdit::SetElement(Element { kind: node(text.into()), ..shared.clone() })
        };
        let leads_to = |text: &str| ChartEdit::Add {
            kind: node(text.into()),
            at: Point::default(),
            from: Some(shared.id.clone()),
        };
        let delete = ChartEdit::Delete(Selection::element(shared.id.clone()));
        let (edits, words) = match seed % 4 {
            0 => ([does("Wait(1001)"), does("Wait(1002)")], "is changed on both sides"),
            1 => ([delete, does("Wait(1002)")], "deleted on the other"),
            2 => ([leads_to("Wait(1001)"), delete], "has built on it"),
            _ => ([leads_to("Wait(1001)"), leads_to("Wait(1002)")], "order of the ways out"),
        };
        for (author, edit) in authors.iter().zip(edits) {
            on_branch(&desk, author.name, "base");
            author.work(&desk, vec![edit]);
        }
        assert_says(&desk.git("merge -q --no-edit ann").unwrap_err(), &[words]);
        assert_says(&desk.expect(1, "check p").err, &["a merge left a conflict here"]);
        assert!(
            Project::read(&desk.0.path().join("p"))
                .unwrap()
                .behavior(&authors[0].chart.behavior)
                .is_some()
        );
        desk.git("merge --abort").unwrap();
    }
}

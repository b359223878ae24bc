//! A* over nodes and the exposed run with which each is reached.
//!
//! What a step costs depends on how many exposed cells came just before it. So the cheapest way to a
//! node is not always the best start for what follows, and a node may hold several labels. A longer
//! run never makes anything cheaper, so a label is dropped if another is no dearer and no longer.

mod queue;

use std::cell::Cell;

use queue::Queue;

pub(crate) type Node = u32;
/// Exposed cells in a row.
pub(crate) type ExposedRun = u8;

pub(crate) trait Graph {
    /// The A* heuristic. It is no more than the cost to a goal, and falls by no more than a step costs.
    fn estimate(&self, node: Node) -> f64;
    fn is_goal(&mut self, node: Node) -> bool;
    /// Offers every step out of a node.
    fn expand(&mut self, node: Node, run: ExposedRun, steps: &mut impl Steps);
}

pub(crate) trait Steps {
    /// Whether a step with at least this run and cost could be of any use. It saves pricing those that
    /// cannot. It may be asked of a node that does not exist.
    fn may_help(&self, to: Node, least_run: ExposedRun, least_cost: f64) -> bool;
    /// Makes room for the nodes of a graph that has grown.
    fn make_room(&mut self, node_count: usize);
    fn offer(&mut self, graph: &impl Graph, to: Node, run: ExposedRun, cost: f64);
}

#[derive(Debug, PartialEq)]
pub(crate) enum Ending {
    Found { path: Vec<Node>, cost: f64 },
    Exhausted,
    OutOfBudget,
}

#[derive(Clone, Copy, Debug)]
struct Label {
    cost: f64,
    node: Node,
    parent: u32,
    run: ExposedRun,
}

/// What is known of one node. It is packed, so that a whole window's records fit a core's cache.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(2))]
struct Record {
    /// The cheapest label so far.
    cost: f64,
    run: ExposedRun,
    /// The shortest run with which the node has been expanded.
    expanded_run: ExposedRun,
}

impl Record {
    /// Whether a new label would be dominated. It has no branch, as no processor could predict one here.
    #[inline]
    fn beats(&self, run: ExposedRun, cost: f64) -> bool {
        (run >= self.expanded_run) | ((cost >= self.cost) & (run >= self.run))
    }
}

const UNSEEN: Record =
    Record { cost: f64::INFINITY, run: ExposedRun::MAX, expanded_run: ExposedRun::MAX };

/// The memory of an A* search. It can be used again, which saves setting it up.
#[derive(Clone, Debug)]
pub(crate) struct Search {
    records: Vec<Record>,
    labels: Vec<Label>,
    queue: Queue,
    current: u32,
    cost_so_far: f64,
}

impl Search {
    /// Lends the memory of this thread's last search, as fresh pages cost a fifth of a large plan.
    pub fn borrowed<T>(node_count: usize, step_cost: f64, act: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: Cell<Option<Search>> = const { Cell::new(None) });
        let mut search = SPARE.take().unwrap_or_else(|| Self::new(0, step_cost));
        search.labels.clear();
        search.records.clear();
        search.make_room(node_count);
        search.queue.set_step_cost(step_cost);
        let outcome = act(&mut search);
        SPARE.set(Some(search));
        outcome
    }

    /// A search with memory of its own. `step_cost` is that of an ordinary step.
    pub fn new(node_count: usize, step_cost: f64) -> Self {
        Self {
            records: vec![UNSEEN; node_count],
            labels: Vec::new(),
            queue: Queue::new(step_cost),
            current: 0,
            cost_so_far: 0.0,
        }
    }

    /// Searches from a start to a goal. Each expansion takes one from the budget.
    pub fn run(
        &mut self,
        graph: &mut impl Graph,
        (start, run): (Node, ExposedRun),
        budget: &mut usize,
    ) -> Ending {
        for label in self.labels.drain(..) {
            self.records[label.node as usize] = UNSEEN;
        }
        self.queue.clear();
        (self.current, self.cost_so_far) = (0, 0.0);
        self.offer(graph, start, run, 0.0);
        while let Some(current) = self.pop() {
            self.current = current;
            let Label { cost, node, run, .. } = self.labels[current as usize];
            let record = &mut self.records[node as usize];
            if graph.is_goal(node) {
                return Ending::Found { path: self.path(), cost };
            }
            let Some(left) = budget.checked_sub(1) else { return Ending::OutOfBudget };
            (*budget, record.expanded_run, self.cost_so_far) = (left, run, cost);
            graph.expand(node, run, self);
        }
        Ending::Exhausted
    }

    fn pop(&mut self) -> Option<u32> {
        self.queue.pop(|label| {
            let label = &self.labels[label as usize];
            label.run < self.records[label.node as usize].expanded_run
        })
    }

    fn path(&self) -> Vec<Node> {
        let parent = |label: &u32| (*label != 0).then(|| self.labels[*label as usize].parent);
        let labels = std::iter::successors(Some(self.current), parent);
        let mut path: Vec<Node> = labels.map(|label| self.labels[label as usize].node).collect();
        path.reverse();
        path
    }
}

impl Steps for Search {
    fn make_room(&mut self, node_count: usize) {
        self.records.resize(node_count, UNSEEN);
    }

    #[inline]
    fn may_help(&self, to: Node, least_run: ExposedRun, least_cost: f64) -> bool {
        let record = self.records.get(to as usize);
        record.is_some_and(|it| !it.beats(least_run, self.cost_so_far + least_cost))
    }

    #[inline(always)]
    fn offer(&mut self, graph: &impl Graph, node: Node, run: ExposedRun, cost: f64) {
        let (cost, record) = (self.cost_so_far + cost, &mut self.records[node as usize]);
        if record.beats(run, cost) {
            return;
        }
        if cost <= record.cost {
            (record.cost, record.run) = (cost, run);
        }
        self.queue.push(cost + graph.estimate(node));
        self.labels.push(Label { cost, node, parent: self.current, run });
    }
}

//! Which nodes need a frame to count its time on them.

use super::{Code, Op, Step, Target};

impl Code {
    /// Whether the search out of a node can ask `After`, `For` or `Becomes`.
    #[inline]
    pub(crate) fn is_timed(&self, node: u32) -> bool {
        self.timed_nodes.get(node as usize) == Some(&true)
    }

    pub(crate) fn find_timed_nodes(&self) -> Vec<bool> {
        let asks = |op: &Op| matches!(op, Op::Core(function, _) if function.times_the_node());
        let mut is_timed: Vec<bool> =
            self.conditions.iter().map(|condition| condition.test.expr.any(&asks)).collect();
        let mut waiting: Vec<usize> = (0..is_timed.len()).filter(|at| is_timed[*at]).collect();
        let mut steps = self.nodes.iter().flat_map(|node| &node.steps);
        if waiting.is_empty() && !steps.any(|step| matches!(step, Step::Wait(_))) {
            return Vec::new();
        }
        let condition_at = |exit: u32| match self.connectors[exit as usize].target {
            Target::Condition(condition) => Some(condition as usize),
            Target::Node(_) => None,
        };
        let mut sources = vec![Vec::new(); self.conditions.len()];
        for (source, condition) in self.conditions.iter().enumerate() {
            condition
                .exits
                .clone()
                .filter_map(condition_at)
                .for_each(|to| sources[to].push(source));
        }
        while let Some(condition) = waiting.pop() {
            for &source in &sources[condition] {
                if !std::mem::replace(&mut is_timed[source], true) {
                    waiting.push(source);
                }
            }
        }
        let leads_to_one = |exit: u32| condition_at(exit).is_some_and(|to| is_timed[to]);
        self.nodes.iter().map(|node| node.exits.clone().any(leads_to_one)).collect()
    }
}

//! Why an event that waits for an agent is not taken.

use std::collections::BTreeSet;

use sandtable_runtime::AgentId;
use sandtable_runtime::code::{Code, Core, Expr, Op, Target};
use sandtable_runtime::probe::RuntimeView;

/// Whether a test has `On` of the event at this position.
pub fn waits_for(test: &Expr, event: usize) -> bool {
    test.any(&|op| matches!(op, Op::Core(Core::On, operands) if operands.first().is_some_and(|it| it.op == Op::Number(event as f64))))
}

fn has_a_way_on(code: &Code, node: u32, event: usize) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), Vec::from_iter(code.node(node).exits.clone()));
    while let Some(connector) = waiting.pop() {
        if let Target::Condition(index) = code.connectors[connector as usize].target
            && seen.insert(index)
        {
            let condition = &code.conditions[index as usize];
            if waits_for(&condition.test.expr, event) {
                return true;
            }
            waiting.extend(condition.exits.clone());
        }
    }
    false
}

/// The obstacle of the frame that came nearest to taking an event, as the agent's stacks stand. It is a clause to follow "because".
pub fn why_not_taken(run: RuntimeView, agent: AgentId, event: usize) -> String {
    let (code, who) = (run.code, run.name_of(agent));
    let chart = |node: u32| code.variant_name(code.variant_of(node));
    let mut obstacles = Vec::new();
    for lane in 0..run.agent(agent).map_or(0, |agent| agent.stacks().count()) {
        let frames: Vec<_> = run.standings(agent, lane).collect();
        let Some(top) = frames.last() else { continue };
        for (depth, frame) in frames.iter().enumerate() {
            if frame.is_aside || !has_a_way_on(code, frame.node, event) {
                continue;
            }
            obstacles.push(match frames.iter().rfind(|it| it.is_midway) {
                _ if frame.is_suspended => (
                    1,
                    format!("{who} was in an interrupt, which had suspended {}", chart(frame.node)),
                ),
                Some(compound) if depth < top.floor || top.is_midway => (
                    1,
                    format!(
                        "{who} was in a compound node of {}, which cannot be interrupted",
                        chart(compound.node)
                    ),
                ),
                _ if depth < top.floor => (
                    1,
                    format!(
                        "{who} was in {}, which cannot be interrupted",
                        chart(frames[top.floor].node)
                    ),
                ),
                _ => (
                    2,
                    format!(
                        "no path through its condition in {} could be taken",
                        chart(frame.node)
                    ),
                ),
            });
        }
    }
    let top = run.standings(agent, 0).last();
    let elsewhere = || match top {
        Some(top) => {
            format!("{who} was in {}, at a node from which nothing waits for it", chart(top.node))
        }
        None => format!("nothing that {who} was doing waits for it"),
    };
    obstacles
        .into_iter()
        .max_by_key(|(nearness, _)| *nearness)
        .map_or_else(elsewhere, |(_, clause)| clause)
}

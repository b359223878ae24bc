//! When each agent last tested each condition, and with what result. Only a probed tick adds to it.

use sandtable_runtime::AgentId;
use sandtable_runtime::code::{Code, Variant};
use sandtable_runtime::probe::RuntimeView;

#[derive(Clone, Default)]
pub struct LastTests {
    /// By agent and condition. It is walked only to be changed as a whole, so its order decides nothing.
    results: foldhash::HashMap<(AgentId, u32), (u64, bool)>,
    /// How many results there were when those of removed agents were last dropped.
    kept: usize,
}

/// Each condition with what names it through an edit.
fn named(code: &Code) -> impl Iterator<Item = ((&str, usize, &str), u32)> {
    code.variants.iter().flat_map(move |variant| {
        let behavior = code.behavior_of(variant).name.as_str();
        let name =
            move |it: u32| (behavior, variant.position, code.conditions[it as usize].id.as_str());
        code.conditions_of(variant).into_iter().map(move |it| (name(it), it))
    })
}

impl LastTests {
    #[inline]
    pub(crate) fn note(&mut self, agent: AgentId, condition: u32, tick: u64, holds: bool) {
        self.results.insert((agent, condition), (tick, holds));
    }

    pub(crate) fn forget_the_removed(&mut self, run: RuntimeView) {
        if self.results.len() > 2 * self.kept {
            self.results.retain(|(agent, _), _| run.agent(*agent).is_some());
            self.kept = self.results.len();
        }
    }

    pub(crate) fn carry_over(&mut self, old: &Code, new: &Code) {
        if self.results.is_empty() {
            return;
        }
        let new: foldhash::HashMap<_, u32> = named(new).collect();
        let numbers: foldhash::HashMap<u32, u32> =
            named(old).filter_map(|(name, it)| Some((it, *new.get(&name)?))).collect();
        let carried = self
            .results
            .iter()
            .filter_map(|((agent, it), last)| Some(((*agent, *numbers.get(it)?), *last)));
        self.results = carried.collect();
    }

    /// By the conditions' ids. A choice always holds, so it is left out.
    pub fn in_chart<'a>(
        &'a self,
        code: &'a Code,
        agent: AgentId,
        variant: &Variant,
    ) -> impl Iterator<Item = (&'a str, (u64, bool))> + use<'a> {
        code.conditions_of(variant).into_iter().filter_map(move |index| {
            let condition =
                Some(&code.conditions[index as usize]).filter(|it| it.choice.is_none())?;
            Some((condition.id.as_str(), *self.results.get(&(agent, index))?))
        })
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        self.results.capacity() * size_of::<((AgentId, u32), (u64, bool))>()
    }
}

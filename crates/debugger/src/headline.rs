//! What a designer would say that an agent is doing, such as Patrol or Chase.

use std::collections::HashMap;
use std::sync::Arc;

use sandtable_model::sentence::{capitalised, words_of};
use sandtable_model::{Behavior, Project, colour};
use sandtable_runtime::AgentId;
use sandtable_runtime::code::Code;
use sandtable_runtime::probe::RuntimeView;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Headline {
    pub title: Arc<str>,
    /// The colour that the author has given the behavior, if any.
    pub colour: Option<[u8; 3]>,
}

/// The headlines of a program's parts.
pub(crate) struct Headlines {
    /// One for each variant, by the program's numbering. A behavior that the compiler wrote has none.
    behaviors: Vec<Option<Headline>>,
    /// The nodes that have titles.
    nodes: HashMap<u32, Headline>,
    grey: Option<[u8; 3]>,
}

impl Headlines {
    pub fn new(project: &Project, code: &Code) -> Self {
        let by_name: HashMap<&str, &Behavior> =
            project.all::<Behavior>().map(|(_, it)| (it.name.as_str(), it)).collect();
        let (mut behaviors, mut nodes) = (vec![None; code.variants.len()], HashMap::new());
        let mut titles = HashMap::new();
        for (index, node) in (0..).zip(&code.nodes) {
            let site = code.site(index);
            let behavior = by_name.get(site.behavior).filter(|_| site.origin.is_authored());
            let Some((behavior, variant)) =
                behavior.and_then(|it| Some((it, it.variants.get(site.variant)?)))
            else {
                continue;
            };
            let colour = colour::rgb(&behavior.colour);
            behaviors[node.variant as usize].get_or_insert_with(|| {
                titles.extend(
                    variant
                        .elements
                        .iter()
                        .map(|it| ((node.variant, it.id.as_str()), it.title.trim())),
                );
                Headline { title: capitalised(&words_of(&behavior.name)).into(), colour }
            });
            let title = titles.get(&(node.variant, site.id)).filter(|title| !title.is_empty());
            nodes.extend(title.map(|title| (index, Headline { title: (*title).into(), colour })));
        }
        Self { behaviors, nodes, grey: colour::rgb("grey") }
    }

    pub fn colour_of(&self, variant: usize) -> Option<[u8; 3]> {
        self.behaviors[variant].as_ref()?.colour
    }

    /// The innermost call that has a colour other than grey, or else the first call. With none, it is the first
    /// behavior's node if that has a title, or that behavior.
    pub fn of(&self, run: RuntimeView, agent: AgentId) -> Option<&Headline> {
        let frames = run.standings(agent, 0).filter(|frame| !frame.is_aside);
        let mut frames = frames.filter_map(|it| {
            Some((it.node, self.behaviors[run.code.node(it.node).variant as usize].as_ref()?))
        });
        let (node, base) = frames.next()?;
        let stands_out = |call: &Headline| call.colour.is_some() && call.colour != self.grey;
        let call = frames
            .map(|(_, call)| call)
            .reduce(|outer, inner| if stands_out(inner) { inner } else { outer });
        let titled = || self.nodes.get(&node);
        call.filter(|call| stands_out(call)).or_else(titled).or(call).or(Some(base))
    }
}

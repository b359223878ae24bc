//! Which texts name a map's parts, and in which scenarios.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_model::map::NamedPart;
use sandtable_model::{Map, Place, Project, Scenario};

use super::call_graph::CallGraph;
use super::{Mentions, Owner};
use crate::typing::holders::{Flow, FlowKind, Holder, Source};

/// A text in quotation marks that names a marker, a door or a patrol.
#[derive(Clone, Debug)]
pub struct MapMention {
    pub place: Place,
    pub part: NamedPart,
    pub name: String,
    /// Whether it is the argument of the world's function itself, with no variable between.
    pub(crate) is_direct: bool,
    pub(crate) uses: Vec<Use>,
}

/// A scenario that reaches a mention.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    pub scenario: String,
    pub map: String,
    /// Whether the map must have the name. Otherwise the text may only be a placeholder.
    pub must_be_there: bool,
}

impl MapMention {
    /// The names of the maps of the scenarios that reach it.
    pub fn maps(&self) -> BTreeSet<&str> {
        self.uses.iter().map(|usage| usage.map.as_str()).collect()
    }
}

/// Flows, by the holder that they go into.
struct Inflows<'a>(BTreeMap<&'a Holder, Vec<&'a Flow>>);

impl<'a> Inflows<'a> {
    fn new(flows: impl Iterator<Item = &'a Flow>) -> Self {
        let mut inflows: BTreeMap<_, Vec<_>> = BTreeMap::new();
        flows.for_each(|flow| inflows.entry(&flow.to).or_default().push(flow));
        Self(inflows)
    }

    /// The flows by which a text can come to be taken for the name of such a part.
    fn leading_to(&self, part: NamedPart) -> Vec<&'a Flow> {
        let mut found = self.0.get(&Holder::Map(part)).cloned().unwrap_or_default();
        let (mut seen, mut next) = (BTreeSet::new(), 0);
        while let Some(&flow) = found.get(next) {
            if let Source::Variable(holder) = &flow.from
                && seen.insert(holder)
            {
                found.extend(self.0.get(holder).into_iter().flatten());
            }
            next += 1;
        }
        found
    }

    /// Whether a literal is given as a name for sure. A variable may hold one that stands for none, and test for that.
    fn is_meant_as_a_name(&self, flow: &Flow, name: &str) -> bool {
        let siblings = || self.0[&flow.to].iter();
        let is_tested_for = siblings().any(|other| {
            other.how == FlowKind::Compared
                && matches!(&other.from, Source::Literal(text) if text == name)
        });
        let is_replaced =
            flow.how == FlowKind::First && siblings().any(|other| other.how == FlowKind::Given);
        matches!(flow.to, Holder::Map(_)) || !(name.is_empty() || is_tested_for || is_replaced)
    }
}

impl Mentions {
    pub(crate) fn of_map_parts(&self, project: &Project) -> Vec<MapMention> {
        if !self.flows().any(|flow| matches!(flow.to, Holder::Map(_))) {
            return Vec::new();
        }
        let key = |flow: &Flow, part| {
            let Place { file, pointer, span } = flow.place.clone();
            (file, pointer, span.map(|span| span.start), part)
        };
        let (everywhere, mut mentions, mut carriers) =
            (Inflows::new(self.flows()), BTreeMap::new(), BTreeSet::new());
        for part in NamedPart::ALL {
            for flow in everywhere.leading_to(part) {
                carriers.insert(&flow.to);
                if let Source::Literal(name) = &flow.from {
                    let (place, is_direct) = (flow.place.clone(), flow.to == Holder::Map(part));
                    mentions.insert(
                        key(flow, part),
                        MapMention { place, part, name: name.clone(), is_direct, uses: Vec::new() },
                    );
                }
            }
        }
        let calls = CallGraph::of(self);
        let maps: BTreeSet<&str> = project.by_stem::<Map>().map(|(name, ..)| name).collect();
        for (name, _, scenario) in
            project.by_stem::<Scenario>().filter(|(.., scenario)| maps.contains(&*scenario.map))
        {
            let owners = calls.reached_from(vec![Owner::Project, Owner::Scenario(name.to_owned())]);
            let flows =
                owners.iter().flat_map(|owner| calls.units(owner)).flat_map(|unit| &unit.flows);
            let inflows = Inflows::new(flows.filter(|flow| carriers.contains(&flow.to)));
            for part in NamedPart::ALL {
                for flow in inflows.leading_to(part) {
                    if let Source::Literal(_) = flow.from
                        && let Some(mention) = mentions.get_mut(&key(flow, part))
                    {
                        let must_be_there = inflows.is_meant_as_a_name(flow, &mention.name);
                        mention.uses.push(Use {
                            scenario: name.to_owned(),
                            map: scenario.map.clone(),
                            must_be_there,
                        });
                    }
                }
            }
        }
        mentions.into_values().collect()
    }
}

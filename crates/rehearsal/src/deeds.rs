//! How often, and when, each agent has started and finished each behavior and action.

use std::collections::BTreeMap;

use sandtable_runtime::watch::Tally;
use sandtable_runtime::{ActionId, AgentId, Departure, Event, Progress};

const START: usize = 0;
const FINISH: usize = 1;

/// An agent's.
#[derive(Clone, Default)]
struct Record {
    tallies: BTreeMap<String, [Tally; 2]>,
    under_way: BTreeMap<ActionId, String>,
}

#[derive(Clone, Default)]
pub(crate) struct Deeds(BTreeMap<AgentId, Record>);

impl Deeds {
    pub fn tallies(&self, agent: AgentId, name: &str) -> [Tally; 2] {
        self.0.get(&agent).and_then(|it| it.tallies.get(name)).copied().unwrap_or_default()
    }

    pub fn note(&mut self, agent: AgentId, event: Event, seconds: f64) {
        match event {
            Event::Pushed(site) => self.tally(agent, site.behavior, START, seconds),
            Event::Popped(site, Departure::Finished) => {
                self.tally(agent, site.behavior, FINISH, seconds)
            }
            Event::Acted(name) => {
                [START, FINISH].into_iter().for_each(|it| self.tally(agent, name, it, seconds))
            }
            Event::Started(action, name) => {
                self.tally(agent, name, START, seconds);
                self.0.entry(agent).or_default().under_way.insert(action, name.to_owned());
            }
            Event::Ended(action, _) | Event::Cancelled(action) => {
                let name = self.0.get_mut(&agent).and_then(|it| it.under_way.remove(&action));
                if let (Some(name), Event::Ended(_, Progress::Done)) = (name, event) {
                    self.tally(agent, &name, FINISH, seconds);
                }
            }
            _ => {}
        }
    }

    fn tally(&mut self, agent: AgentId, name: &str, which: usize, seconds: f64) {
        let tallies = &mut self.0.entry(agent).or_default().tallies;
        match tallies.get_mut(name) {
            Some(known) => known[which].note(seconds),
            None => tallies.entry(name.to_owned()).or_default()[which].note(seconds),
        }
    }
}

//! How often, and when, each agent has started and finished each behavior and action.

use std::collections::BTreeMap;
use std::ops::Range;

use sandtable_runtime::code::FAILED;
use sandtable_runtime::watch::{Tallied, Tally};
use sandtable_runtime::{ActionId, AgentId, Departure, Event, Progress};

const START: Range<usize> = 0..1;
const FINISH: Range<usize> = 1..2;
const BOTH: Range<usize> = 0..2;

/// One agent's tallies, and its actions under way.
#[derive(Clone, Default)]
struct Record {
    /// The starts and finishes by name. The map is never walked, so its order decides nothing.
    tallies: foldhash::HashMap<String, [Tally; 2]>,
    under_way: BTreeMap<ActionId, String>,
    /// Whether the frame that is about to leave has the outcome `Failed`.
    is_failing: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Tallies(BTreeMap<AgentId, Record>);

impl Tallies {
    pub fn tallies(&self, agent: AgentId, name: &str) -> [Tally; 2] {
        self.0.get(&agent).and_then(|it| it.tallies.get(name)).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn note(&mut self, agent: AgentId, event: Event, seconds: f64) {
        match event {
            Event::Pushed(site) => self.tally(agent, site.behavior, START, seconds),
            Event::Concluded(site, outcome) => {
                self.count(agent, Tallied::Ended(site.behavior, outcome), seconds);
                self.0.entry(agent).or_default().is_failing = outcome == FAILED;
            }
            Event::Popped(site, Departure::Finished) => {
                let has_failed = std::mem::take(&mut self.0.entry(agent).or_default().is_failing);
                if !has_failed {
                    self.tally(agent, site.behavior, FINISH, seconds)
                }
            }
            Event::Sent(name, ..) => self.count(agent, Tallied::Sent(name), seconds),
            Event::Took(name, _) => self.count(agent, Tallied::Taken(name), seconds),
            Event::Lapsed(name, _) => self.count(agent, Tallied::Lapsed(name), seconds),
            Event::Acted(name) => self.tally(agent, name, BOTH, seconds),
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

    fn count(&mut self, agent: AgentId, tallied: Tallied, seconds: f64) {
        self.tally(agent, &tallied.to_string(), START, seconds);
    }

    fn tally(&mut self, agent: AgentId, name: &str, which: Range<usize>, seconds: f64) {
        let tallies = &mut self.0.entry(agent).or_default().tallies;
        let note = |it: &mut [Tally; 2]| it[which].iter_mut().for_each(|it| it.note(seconds));
        match tallies.get_mut(name) {
            Some(known) => note(known),
            None => note(tallies.entry(name.to_owned()).or_default()),
        }
    }
}

//! A scenario's test: what its runs must show, over a number of seeds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::expression::{TokenKind, quote_text, tokens};
use crate::{Place, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub name: String,
    /// How many runs it has.
    pub seeds: u32,
    /// The seed of the first run, if that is not 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_seed: Option<u64>,
    /// The least share of the runs that must meet every expectation.
    pub share: f64,
    /// The greatest share that may, for what should happen only now and then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at_most: Option<f64>,
    /// More seeds are run until the interval of the share reaches no further than this to either side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub margin: Option<f64>,
    /// How long a run lasts, in place of the scenario's own length.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub maps: Maps,
    #[serde(default, skip_serializing_if = "is_default")]
    pub changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Vec<Expectation>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Vec<TimedInput>,
}

/// The maps that a test's runs are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Maps {
    /// The scenario's map.
    #[default]
    AsDrawn,
    /// That map turned by an angle that the seed gives, and mirrored for every even seed.
    Turned,
    /// That map mirrored from east to west if asked, and then turned anticlockwise.
    TurnedBy {
        degrees: f64,
        #[serde(default, skip_serializing_if = "is_default")]
        mirrored: bool,
    },
    /// A building that is made up from the seed.
    Generated,
}

/// Something that the author did by hand in the run that a test was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimedInput {
    /// The time in seconds, at the end of a tick.
    pub at: f64,
    /// The input as a recording has it, in JSON.
    #[serde(rename = "do")]
    pub input: String,
}

/// How some of the scenario's agents differ in one test. What is left empty stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub who: String,
    /// The population that they are drawn from. It takes the place of their roster too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub population: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub behavior: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub set: BTreeMap<String, String>,
}

/// A condition that each of `who` must meet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    pub who: String,
    pub when: When,
    pub that: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum When {
    #[default]
    Eventually,
    /// At some time up to so many seconds.
    By(f64),
    /// It turns from false to true no later than so many seconds after another condition first holds.
    Within {
        seconds: f64,
        after: String,
    },
    Never,
    Always,
    AtTheEnd,
}

impl Expectation {
    /// Its conditions with their places, given its own: `that`, and then `after` if it has one.
    pub fn conditions(&self, place: &Place) -> impl Iterator<Item = (Place, &str)> + use<'_> {
        let after = if let When::Within { after, .. } = &self.when { Some(after) } else { None };
        places_of_conditions(place).zip([&self.that].into_iter().chain(after).map(String::as_str))
    }

    pub fn conditions_mut(&mut self, place: &Place) -> Vec<(Place, &mut String)> {
        let after =
            if let When::Within { after, .. } = &mut self.when { Some(after) } else { None };
        places_of_conditions(place).zip([&mut self.that].into_iter().chain(after)).collect()
    }

    /// Whether one of its conditions asks if someone is there at all, as `Named("x") == null` and `Count("x", true)` do.
    pub fn asks_for_the_presence_of(&self, who: &str) -> bool {
        use TokenKind::{Keyword, Name, Symbol, Text};
        let all = self.conditions(&Place::default()).flat_map(|(_, text)| tokens(text));
        let kinds: Vec<TokenKind> = all.map(|it| it.kind).collect();
        kinds.windows(6).any(|phrase| match phrase {
            [Name(call), _, Text(name), Symbol(")"), Symbol("==" | "!="), Keyword("null")]
            | [Keyword("null"), Symbol("==" | "!="), Name(call), _, Text(name), Symbol(")")] => {
                call == "Named" && name == who
            }
            [Name(call), _, Text(name), Symbol(","), Keyword("true"), Symbol(")")] => {
                call == "Count" && name == who
            }
            _ => false,
        })
    }
}

fn places_of_conditions(expectation: &Place) -> impl Iterator<Item = Place> + use<> {
    [expectation.field("that"), expectation.field("when").field("after")].into_iter()
}

impl Test {
    pub const MOST_SEEDS: u32 = 100_000;

    pub fn new(name: &str) -> Self {
        let (changes, expect) = (Vec::new(), Vec::new());
        Self {
            name: name.to_owned(),
            seeds: 50,
            first_seed: None,
            inputs: Vec::new(),
            share: 1.0,
            at_most: None,
            margin: None,
            seconds: None,
            maps: Maps::AsDrawn,
            changes,
            expect,
        }
    }

    /// Its first seed, and how many there are.
    pub fn seeds(&self) -> (u64, u32) {
        (self.first_seed.unwrap_or(1), self.seeds)
    }

    /// Lets `visit` change each name of an agent, group, team or side, also within expressions.
    pub(crate) fn visit_addressees(&mut self, visit: impl Fn(&mut String)) {
        self.changes.iter_mut().for_each(|it| visit(&mut it.who));
        self.expect.iter_mut().for_each(|it| visit(&mut it.who));
        for (_, that) in self.expect.iter_mut().flat_map(|it| it.conditions_mut(&Place::default()))
        {
            visit_addressees_in(that, &visit);
        }
    }
}

/// Lets `visit` change each name of an agent, group, team or side within an expression.
pub(crate) fn visit_addressees_in(expression: &mut String, visit: impl Fn(&mut String)) {
    for call in tokens(expression).windows(3).rev() {
        if let [TokenKind::Name(function), TokenKind::Symbol("("), TokenKind::Text(old)] =
            [0, 1, 2].map(|it| &call[it].kind)
            && ["Named", "Of", "Count"].contains(&function.as_str())
        {
            let mut new = old.clone();
            visit(&mut new);
            if new != *old {
                expression.replace_range(call[2].span.clone(), &quote_text(&new));
            }
        }
    }
}

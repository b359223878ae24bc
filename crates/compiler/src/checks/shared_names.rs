//! Groups, boards, their keys and the types of messages, whose names are texts that two places must spell alike.

use std::collections::BTreeSet;

use sandtable_model::{Place, Problem, Remedy, closest, did_you_mean};
use sandtable_runtime::Value;

use crate::Symbols;
use crate::mentions::Mentions;
use crate::symbols::Named;
use crate::typing::holders::{Holder, Shared, Side, Source};

/// The names that one side gives.
#[derive(Default)]
struct Names<'a> {
    written: Vec<(String, &'a Place)>,
    distinct: BTreeSet<String>,
    /// How each name begins that is only known in the run.
    beginnings: BTreeSet<&'a str>,
}

impl<'a> Names<'a> {
    fn given_to(holder: &Holder, mentions: &'a Mentions, symbols: &Symbols) -> Self {
        let mut names = Self::default();
        for flow in mentions.flows().filter(|flow| flow.to == *holder) {
            match &flow.from {
                Source::Literal(name) => names.written.push((name.clone(), &flow.place)),
                Source::Variable(Holder::Global(global))
                    if let Some(Named::Constant(value)) = symbols.values.get(global)
                        && let Some(Value::Text(name)) = value.as_constant() =>
                {
                    names.written.push((name.to_string(), &flow.place))
                }
                Source::Variable(_) => _ = names.beginnings.insert(""),
                Source::Computed { beginning } => _ = names.beginnings.insert(beginning),
            }
        }
        names.distinct = names.written.iter().map(|(name, _)| name.clone()).collect();
        names
    }

    fn may_have(&self, name: &str) -> bool {
        self.distinct.contains(name)
            || self.beginnings.iter().any(|beginning| name.starts_with(beginning))
    }

    fn all(&self) -> impl Iterator<Item = &str> {
        self.distinct.iter().map(String::as_str)
    }
}

/// The name of which this one is probably a misspelling. One of a series, such as `squad 1` or `squad A`, is none.
fn meant<'a>(name: &str, others: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    fn stem(name: &str) -> &str {
        let numberless = name.trim_end_matches(char::is_numeric);
        let is_lettered = numberless == name
            && name.rsplit([' ', '-', '_']).next().is_some_and(|last| last.len() == 1);
        if is_lettered { &name[..name.len() - 1] } else { numberless }
    }
    closest(name, others.filter(|other| stem(other) != stem(name)))
}

pub(super) fn check(mentions: &Mentions, symbols: &Symbols) -> Vec<Problem> {
    let mut problems = Vec::new();
    for kind in [Shared::Group, Shared::Board, Shared::Key, Shared::MessageType] {
        let [made, used] = [Side::Makes, Side::Uses]
            .map(|side| Names::given_to(&Holder::Shared(kind, side), mentions, symbols));
        // Only the first two are wrong for sure. A handler may wait for a message that nothing sends as yet.
        let (rule, never_made, maker) = match kind {
            Shared::Group => ("unknown-group", "no agent ever joins the group", Some("JoinGroup")),
            Shared::Board => {
                ("unknown-board", "no agent ever creates the board", Some("CreateBoard"))
            }
            Shared::Key => ("unknown-key", "nothing is ever posted under the key", None),
            Shared::MessageType => {
                ("unknown-message", "no message is ever sent with the type", None)
            }
        };
        for (name, place) in used.written.iter().filter(|(name, _)| !made.may_have(name)) {
            let remedy = match maker {
                Some(_) if kind == Shared::Group && symbols.is_group(name) => {
                    Some(format!("Put `Join({name})` in a node that its members run.").into())
                }
                Some(maker) => Some(did_you_mean(
                    name,
                    made.all(),
                    &format!("Call `{maker}` with this name first."),
                )),
                None => meant(name, made.all()).map(|meant| Remedy::respell(name, meant)),
            };
            let cause = format!("{never_made} `{name}`");
            problems.extend(
                remedy.map(|remedy| Problem::warning(rule, (*place).clone(), cause, remedy)),
            );
        }
        let never_used = match kind {
            Shared::Group => "nothing is ever sent to the group",
            Shared::Board => "nothing ever uses the board",
            // A message may be taken with no look at its type, and an entry may be there for the debugger.
            Shared::Key | Shared::MessageType => continue,
        };
        for (name, place) in
            made.written.iter().filter(|(name, _)| !used.may_have(name) && !symbols.is_group(name))
        {
            let in_use = made.all().filter(|other| used.distinct.contains(*other));
            problems.extend(meant(name, in_use).map(|meant| {
                let cause = format!("{never_used} `{name}`");
                Problem::warning(rule, (*place).clone(), cause, Remedy::respell(name, meant))
            }));
        }
    }
    problems
}

//! A finding as a sentence.

use sandtable_runtime::code::{Binding, Code, Expr, NodeKind, Step, Target};
use sandtable_runtime::probe::RuntimeView;
use sandtable_runtime::{AgentId, Fault, Status};

use super::finding::{Finding, Question};
use super::operands::{Test, parts_of};
use super::record::{FORCED, Lapse, Scan, TickRecord, address};
use super::{Inquiry, Link, Sentence, Verdict, choices};
use crate::Part;
use crate::notes::{Write, Writer};
use sandtable_rehearsal::Explanation;
use sandtable_runtime::probe::Spot;

const MOST_SOURCES_NAMED: usize = 3;

pub(super) fn time(code: &Code, tick: u64) -> Sentence {
    let seconds = tick as f64 / f64::from(code.rules.ticks_per_second);
    Sentence::link(format!("{seconds:.2} s"), Link::Tick(tick))
}

pub(super) fn node(code: &Code, node: u32) -> Sentence {
    Sentence::code(&code.node(node).label, Some(Link::Part(code.site(node).into())))
}

/// The chart that a node is in.
pub(super) fn chart(code: &Code, node: u32) -> Sentence {
    let site = code.site(node);
    let link = Link::Chart { behavior: site.behavior.to_owned(), variant: site.variant };
    Sentence::link(code.variant_name(code.variant_of(node)), link)
}

fn error(fault: &Fault) -> Sentence {
    let Some(part) = fault.location().map(Part::from) else { return say![": ", fault.message()] };
    say![" in ", Sentence::link(part.behavior.clone(), Link::Part(part)), ": ", fault.message()]
}

/// The binding of a name at a spot, with the id of what it stands on.
fn binding<'a>(
    code: &'a Code,
    node: u32,
    spot: Option<Spot>,
    name: &str,
) -> (&'a str, Option<&'a Binding>) {
    let (id, steps) = match spot {
        None | Some(Spot::Step(_)) => (&code.node(node).id, &code.node(node).steps),
        Some(Spot::Condition(it)) => {
            (&code.conditions[it as usize].id, &code.conditions[it as usize].bindings)
        }
        Some(Spot::Connector(it)) => {
            (&code.connectors[it as usize].id, &code.connectors[it as usize].bindings)
        }
    };
    let mut bindings =
        steps.iter().filter_map(|it| if let Step::Bind(it) = it { Some(it) } else { None });
    (id, bindings.rfind(|it| it.name == name))
}

pub(super) fn writer(
    run: RuntimeView,
    owner: AgentId,
    (name, is_global): (&str, bool),
    write: Option<&Write>,
) -> Sentence {
    let variable = Sentence::code(name, None);
    let Some(Write { tick, by }) = write else {
        let since = if is_global { "the agent began with" } else { "its behavior began with" };
        return say![variable, " still has the value that ", since, "."];
    };
    let by = match by {
        Writer::Unknown => {
            return say![
                variable,
                " has not been set since ",
                time(run.code, *tick),
                ", before which nothing is known."
            ];
        }
        Writer::World => say!["the world or the scenario"],
        Writer::Author => say!["you"],
        Writer::Chart { agent, program, node, spot } => {
            let code = program.code();
            let (id, binding) = binding(code, *node, *spot, name);
            // The binding of an Each node's item has no text of its own.
            let text = binding.map(|it| it.value.text.to_string()).filter(|text| !text.is_empty());
            let text = text.unwrap_or_else(|| code.node(*node).label.clone());
            let link = Link::Part(code.site_beside(*node, id).into());
            let who = run.agent(*agent).filter(|it| it.id() != owner);
            let who = who.map_or_else(String::new, |it| format!("{}, with ", it.name()));
            say![who, Sentence::code(&text, Some(link)), " in ", chart(code, *node)]
        }
    };
    say![variable, " was last set at ", time(run.code, *tick), " by ", by, "."]
}

impl Inquiry {
    pub(super) fn code(&self) -> &Code {
        self.runtime.program().code()
    }

    /// A finding in words, with no full stop.
    pub(super) fn clause(&self, question: &Question, finding: &Finding) -> Sentence {
        let (code, name) = (self.code(), self.name.as_str());
        let asked = &code.variants[question.variant as usize];
        let Some((scan, depth)) = finding.at else {
            return match finding.verdict {
                Verdict::NotOnStack => {
                    say![code.behavior_of(asked).name.as_str(), " was not on ", name, "'s stack"]
                }
                _ => self.idleness(finding.record),
            };
        };
        let frame = &scan.frames[depth];
        let here = frame.standing.node;
        let test = finding.tried.and_then(|it| Test::of(code, it));
        match finding.verdict {
            Verdict::OtherVariant => {
                say![
                    chart(code, here),
                    " was chosen",
                    self.choice(scan, depth).map_or_else(Sentence::default, |it| say![", as ", it])
                ]
            }
            Verdict::Unconnected if question.node == asked.initial && asked.initial.is_some() => {
                say!["only a new call leads there, and ", name, " was at ", node(code, here)]
            }
            Verdict::Unconnected if question.node.is_some() && question.node == asked.catch => {
                say!["it is the catch node, and no error led there"]
            }
            Verdict::Unconnected if question.node.is_some() && question.node == asked.always => {
                say!["it is the always node, and the behavior had not ended"]
            }
            Verdict::Unconnected => say!["no connector leads there from any node"],
            Verdict::NotCurrent => {
                let sources =
                    question.sources.iter().take(MOST_SOURCES_NAMED).map(|it| node(code, *it));
                let more =
                    if question.sources.len() > MOST_SOURCES_NAMED { " and others" } else { "" };
                say![
                    name,
                    " was at ",
                    node(code, here),
                    ", and this way starts from ",
                    Sentence::join(sources, " or "),
                    more
                ]
            }
            Verdict::NotRunYet => say![
                node(code, here),
                " had not run yet, and its ways out are tried only after that"
            ],
            Verdict::Suspended => {
                let mut above = scan.frames[depth + 1..].iter().map(|it| it.standing);
                let by = match above.find(|it| it.interrupts.is_some_and(|it| it <= depth)) {
                    Some(it) if it.is_aside => say![", which ran ", node(code, it.node)],
                    Some(it) => say![", which ran ", chart(code, it.node)],
                    None => Sentence::default(),
                };
                say![chart(code, here), " was suspended by an interrupt", by]
            }
            Verdict::ShutOut => {
                match scan.frames[depth..].iter().map(|it| it.standing).rfind(|it| it.is_midway) {
                    Some(it) => say![
                        "the compound node ",
                        node(code, it.node),
                        " had steps left, and shuts out its callers until it is through"
                    ],
                    None => {
                        let guard =
                            scan.frames.get(scan.floor()).map_or(here, |it| it.standing.node);
                        say![
                            chart(code, guard),
                            " is non-interruptible, and shut out ",
                            chart(code, here)
                        ]
                    }
                }
            }
            Verdict::CallerWon => {
                say!["a caller came first: ", self.transition(scan, finding.record)]
            }
            Verdict::EarlierWon => {
                say!["an earlier connector won: ", self.transition(scan, finding.record)]
            }
            Verdict::Outweighed => say![
                finding
                    .connector
                    .and_then(|it| choices::account(code, (scan, depth), it))
                    .unwrap_or_default()
            ],
            Verdict::OtherOutcome => {
                let awaited =
                    finding.connector.and_then(|it| code.connectors[it as usize].on.as_deref());
                let ending = frame
                    .outcome
                    .as_ref()
                    .map_or("with no outcome".to_owned(), |it| format!("as {it}"));
                say![
                    node(code, here),
                    " had ended ",
                    ending,
                    ", and this way is for ",
                    awaited.unwrap_or_default()
                ]
            }
            Verdict::DeadEnd => match test {
                Some(test) => say![
                    self.values(test, here, finding.record),
                    ", but no connector leads on from there"
                ],
                None if code.rules.backtracking => say!["the search ended before it came to this"],
                None => say![
                    "an earlier connector led to a dead end, and this project does not back up"
                ],
            },
            Verdict::Waiting => {
                let what = match code.node(here).kind {
                    NodeKind::Compound => " had steps left",
                    NodeKind::Call => " had not returned",
                    _ => " had not ended",
                };
                say![
                    node(code, here),
                    what,
                    frame.remark.as_ref().map_or_else(String::new, |it| format!(": {it}"))
                ]
            }
            Verdict::ActionFailed => {
                let last = self
                    .records
                    .iter()
                    .rev()
                    .filter(|it| it.tick <= finding.record.tick)
                    .flat_map(|it| &it.failures);
                let excuse =
                    last.filter(|it| code.node(here).label.contains(&it.0)).map(|it| &it.1).next();
                say![
                    node(code, here),
                    " had failed",
                    excuse
                        .and_then(Option::as_ref)
                        .map_or_else(String::new, |it| format!(", as {it}"))
                ]
            }
            Verdict::ConditionFalse => {
                test.map(|it| self.values(it, here, finding.record)).unwrap_or_default()
            }
            Verdict::Raised => {
                say!["an error arose", scan.fault.as_ref().map(error).unwrap_or_default()]
            }
            Verdict::Current => say![name, " was at ", node(code, here)],
            _ => self.transition(scan, finding.record),
        }
    }

    pub(super) fn idleness(&self, record: &TickRecord) -> Sentence {
        let name = self.name.as_str();
        match (record.status, &record.fault) {
            (_, Some(fault)) => say![name, " was stopped by an error", error(fault)],
            (None, _) => say![name, " was not in the run"],
            (Some(Status::Running), _) => say![name, " had no turn in this tick"],
            _ => say![
                name,
                " ",
                record.halt.as_deref().unwrap_or("had no behavior running any more")
            ],
        }
    }

    /// The latest error of the span, unless it has stopped the agent.
    pub fn caught_error(&self) -> Option<Sentence> {
        let record =
            self.records.iter().rfind(|it| it.raised.is_some()).filter(|it| it.fault.is_none())?;
        let when = time(self.code(), record.tick);
        Some(say![
            "At ",
            when,
            " an error arose and was caught",
            error(record.raised.as_ref()?),
            "."
        ])
    }

    /// The latest lapse in the span of each event that passes a test.
    pub(super) fn lapses_of(&self, is_asked: impl Fn(usize) -> bool) -> Vec<Sentence> {
        let (code, mut told) = (self.code(), std::collections::BTreeSet::new());
        let all = self.records.iter().rev().flat_map(|record| &record.lapses);
        let sentence = |lapse: &Lapse| {
            let (name, obstacle) =
                (code.events[lapse.event].name.as_str(), lapse.obstacle.as_str());
            say![
                name,
                " was sent at ",
                time(code, lapse.sent),
                " and lapsed, because ",
                obstacle,
                "."
            ]
        };
        all.filter(|lapse| is_asked(lapse.event) && told.insert(lapse.event))
            .map(sentence)
            .collect()
    }

    /// What holds of the whole agent: that it was idle, the error that it caught, and the events that it missed.
    pub fn remarks(&self) -> Vec<Sentence> {
        self.idle().into_iter().chain(self.caught_error()).chain(self.lapses_of(|_| true)).collect()
    }

    /// The descriptors by which a frame's variant was chosen.
    pub(super) fn choice(&self, scan: &Scan, depth: usize) -> Option<Sentence> {
        let call = scan.frames[depth].call.as_ref().filter(|it| !it.descriptors.is_empty())?;
        let descriptor = |(category, descriptor): &(String, String)| {
            say![
                category.as_str(),
                " was ",
                if category == descriptor { "not set" } else { descriptor }
            ]
        };
        Some(say![
            Sentence::join(call.descriptors.iter().map(descriptor), " and "),
            " at the call, at ",
            time(self.code(), call.tick)
        ])
    }

    fn transition(&self, scan: &Scan, record: &TickRecord) -> Sentence {
        let (code, Some((depth, path))) = (self.code(), &scan.taken) else {
            return Sentence::default();
        };
        let from = scan.frames[*depth].standing.node;
        let to = match path.last().map(|it| code.connectors[*it as usize].target) {
            Some(Target::Node(to)) => say![" to ", node(code, to)],
            _ => Sentence::default(),
        };
        let reasons = |&connector: &u32| {
            let outcome = code.connectors[connector as usize]
                .on
                .as_ref()
                .map(|on| say![format!("it had ended as {on}")]);
            let choice = choices::account(code, (scan, *depth), connector).map(Sentence::from);
            let test = scan.tried(*depth, connector).and_then(|tried| Test::of(code, tried));
            // A test that always holds is no reason.
            let test = test.filter(|test| test.condition.test.expr.as_constant().is_none());
            [outcome, choice, test.map(|test| self.values(test, from, record))]
        };
        let values: Vec<Sentence> = path.iter().flat_map(reasons).flatten().collect();
        let because = if values.is_empty() {
            Sentence::default()
        } else {
            say![", as ", Sentence::join(values, " and ")]
        };
        say![chart(code, from), " went from ", node(code, from), to, because]
    }

    /// A test's operands, with the world's reasons if it was false. `here` is a node of its chart.
    fn values(&self, test: Test, here: u32, record: &TickRecord) -> Sentence {
        let link = Link::Part(self.code().site_beside(here, &test.condition.id).into());
        test.values(self.runtime.look(), &link, |part| {
            let mut reasons = self.reasons(test, part, record);
            reasons.retain(|it| test.tried.result != Some(true) || it.clause.starts_with(FORCED));
            Sentence::join(reasons.into_iter().map(Sentence::explaining), "; ")
        })
    }

    /// Why the world gave the answers in one part of a test, also by way of a variable bound in the same tick.
    fn reasons<'a>(&self, test: Test, part: &Expr, record: &'a TickRecord) -> Vec<&'a Explanation> {
        let mut reasons = Vec::new();
        for part in parts_of(part) {
            let mut parts = vec![part];
            if let Some((
                name,
                _,
                Some(Write { tick, by: Writer::Chart { program, node, spot, .. } }),
            )) = test.tried.operand(part).and_then(|it| it.variable.as_ref())
                && *tick == record.tick
            {
                parts.extend(
                    binding(program.code(), *node, *spot, name)
                        .1
                        .into_iter()
                        .flat_map(|it| parts_of(&it.value.expr)),
                );
            }
            for (_, reason) in
                record.reasons.iter().filter(|it| parts.iter().any(|part| address(part) == it.0))
            {
                reasons.extend((!reasons.contains(&reason)).then_some(reason));
            }
        }
        reasons
    }
}

//! Random projects with tangled chains.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{project, same_trace};
use crate::story::trace_of;

const NODES: u32 = 4;
const CONDITIONS: u32 = 5;
const LEVELS: u32 = 3;

struct Author(Pcg32);

impl Author {
    fn below(&mut self, limit: u32) -> u32 {
        self.0.random_range(0..limit)
    }

    fn one_of<'a>(&mut self, all: &[&'a str]) -> &'a str {
        all[self.0.random_range(0..all.len())]
    }

    fn binding(&mut self) -> &'static str {
        self.one_of(&[
            "g += 1",
            "n = (n + g) % 7",
            // Quarters, since JavaScript may round the sixteenth digit the other way when it prints.
            "f = (f + n) % 8 + 0.25",
            "x = n % 2 == 0 ? f : \"odd\"",
            "p += n; g += 2",
        ])
    }

    /// Conditions lead only to later ones.
    fn exits(&mut self, from: &str, first_condition: u32) -> String {
        let mut lines = String::new();
        // A node tries two of the shared conditions before anything else.
        let leading = if first_condition == 0 { 2 } else { 0 };
        for order in 0..=leading + self.below(2) {
            let binding = if self.below(3) == 0 {
                format!(" -> <{}>", self.binding())
            } else {
                String::new()
            };
            let end = match if order < leading { 0 } else { self.below(20) } {
                0..=7 if first_condition < CONDITIONS => {
                    format!("-> c{}", first_condition + self.below(CONDITIONS - first_condition))
                }
                8 => "~> (t > handled + 2) -> h".to_owned(),
                9 => "-> end".to_owned(),
                10..=11 => format!("-> n{}", self.below(NODES)),
                // A last test that can fail makes the condition before it a dead end.
                _ => format!("-> ((t + n) % 3 == {}) -> n{}", self.below(3), self.below(NODES)),
            };
            lines += &format!("{from}{binding} {end}\n");
        }
        lines
    }

    fn chart(&mut self, level: u32) -> String {
        let log = |tag: String| {
            format!("Log(\"{level}{tag} \" + g + \" \" + n + \" \" + f + \" \" + x + \" \" + p)")
        };
        let mut text = "local n: int = 1\nlocal f: float\nlocal x: any\n".to_owned();
        for node in 0..NODES {
            let (binding, log) = (self.binding(), log(format!("n{node}")));
            text += &match self.below(4) {
                0 if node > 0 && level + 1 < LEVELS => {
                    format!("n{node}[{binding} @ B{}(n)]\n", level + 1)
                }
                1 => format!("n{node}{{t++; {log}; {binding}}}\n"),
                _ => format!("n{node}[t++; {binding} @ {log}]\n"),
            };
        }
        text += "h[handled = t @ Handle()]\n";
        for condition in 0..CONDITIONS {
            let binding =
                if self.below(2) == 0 { format!("{} @ ", self.binding()) } else { String::new() };
            let test = self.one_of(&[
                "(t + n) % 3 != 0",
                "g % 2 == 0",
                "t % 4 < 2",
                "IsDone()",
                "f < n",
                "true",
            ]);
            text += &format!("c{condition}({binding}({}, {test}))\n", log(format!("c{condition}")));
        }
        if self.below(2) == 0 {
            let (binding, log) = (self.binding(), log(" always".into()));
            text += &format!("always: [{binding} @ {log}] -> end\n");
        }
        text.extend((0..NODES).map(|it| self.exits(&format!("n{it}"), 0)));
        text.extend((0..CONDITIONS).map(|it| self.exits(&format!("c{it}"), it + 1)));
        text
    }

    fn project(&mut self) -> String {
        let mut text = format!(
            "global g: int\nglobal t: int\nglobal handled: int\nlocal p: int\n{}",
            self.chart(0)
        );
        for level in 1..LEVELS {
            let mark = self.one_of(&["", "", " non-interruptible"]);
            text += &format!("behavior B{level}(p: int){mark}\n{}", self.chart(level));
        }
        text + "behavior Handle one-tick\n[Log(\"handled\")] -> end"
    }
}

#[test]
#[ignore = "exports and imports many projects"]
fn random_projects_keep_their_traces() {
    // Calls that abort one another can spin for ever, and SimBionic has no budget to stop them.
    let ends_its_ticks = |text: &String| {
        !trace_of(&project(&format!("settings passes_per_tick: 50\n{text}")), "Main", "Log")
            .ends_with("stopped\n")
    };
    let texts = (0..).map(|seed| Author(Pcg32::seed_from_u64(seed)).project());
    let mut backed_up = 0;
    for text in texts.filter(ends_its_ticks).take(40) {
        println!("{text}");
        let without =
            project(&format!("settings backtracking: false, passes_per_tick: 50\n{text}"));
        backed_up += u32::from(same_trace(&project(&text)) != trace_of(&without, "Main", "Log"));
    }
    assert!(backed_up >= 15, "only {backed_up} projects depend on backing up");
}

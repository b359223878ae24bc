//! Prints lowered code as Rust, for `export --to rust-source`.
//!
//! Registers and addresses stay as they are, so the machine cannot tell the source from the interpreter's loop.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::{Address, Branch, Call, ChartCode, END, NEXT_FRAME, Op, Passing, SCAN, Word};
use crate::code::Code;
use crate::stored::digest;

/// Beyond so many instructions, each part stays a function, since one long function takes long to compile.
const MOST_INLINED: usize = 4_000;

struct Printer<'a> {
    program: &'a Code,
    lowered: &'a ChartCode,
    constants: BTreeSet<Word>,
    /// The addresses that anything jumps to.
    leaders: BTreeSet<Address>,
}

impl ChartCode {
    pub fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| {
            let words: Vec<u64> = self.registers.words.iter().map(|it| it.to_bits()).collect();
            let Self { code, nodes, steps, connectors, .. } = self;
            digest(format!("{code:?}{words:?}{nodes:?}{steps:?}{connectors:?}").bytes())
        })
    }

    /// A module with one item, `Charts`, which implements `Generated`.
    pub fn source(&self, program: &Code) -> String {
        let parts = self.parts_of_source(program);
        let targets = self
            .code
            .iter()
            .flat_map(|it| { it.op }.targets_mut().map(|it| *it).collect::<Vec<_>>());
        let retries = self.connectors.iter().flat_map(|it| [it.start, it.after]);
        let mut leaders: BTreeSet<Address> =
            targets.chain(retries).chain(parts.keys().copied()).collect();
        let mut printer = Printer {
            program,
            lowered: self,
            constants: self.constants.iter().copied().collect(),
            leaders: BTreeSet::new(),
        };
        for (at, instruction) in (0..).zip(&self.code) {
            leaders.extend(matches!(instruction.op, Op::JumpIfNoNews { .. }).then_some(at + 1));
            // The machine may take a turn over at any instruction that needs it.
            let is_a_branch = matches!(
                instruction.op,
                Op::Less(_)
                    | Op::AtMost(_)
                    | Op::Equal(_)
                    | Op::Host(_)
                    | Op::Jump { .. }
                    | Op::JumpIfNoNews { .. }
            );
            leaders
                .extend((!is_a_branch && printer.on_words(instruction.op).is_none()).then_some(at));
        }
        printer.leaders =
            leaders.into_iter().filter(|it| (*it as usize) < self.code.len()).collect();

        let ends = parts.keys().copied().skip(1).chain([self.code.len() as Address]);
        let inline = if self.code.len() > MOST_INLINED {
            "inline(never)"
        } else {
            "cfg_attr(not(debug_assertions), inline(always))"
        };
        let (mut arms, mut midway, mut functions) = (String::new(), String::new(), String::new());
        for ((&start, title), end) in parts.iter().zip(ends) {
            _ = writeln!(arms, "            {start} => part_{start}(engine, w, {start})?,");
            let entries: Vec<String> =
                printer.leaders.range(start + 1..end).map(Address::to_string).collect();
            if !entries.is_empty() {
                _ = writeln!(
                    midway,
                    "        {} => part_{start}(engine, w, at),",
                    entries.join(" | ")
                );
            }
            _ = write!(
                functions,
                "\n// {title}\n#[{inline}]\nfn part_{start}(engine: &mut (impl Engine + ?Sized), w: &mut Words, mut at: u32) -> Outcome<u32> {{\n{}    Ok(at)\n}}\n",
                printer.blocks(start, end)
            );
        }
        format!(
            include_str!("source.rs.in"),
            words = self.registers.words.len(),
            fingerprint = self.fingerprint(),
            arms = arms,
            midway = midway,
            functions = functions
        )
    }

    /// The first address of each function of the source, and what it is for. Names are quoted, so that they stay text.
    fn parts_of_source(&self, program: &Code) -> BTreeMap<Address, String> {
        let mut parts = BTreeMap::new();
        for (index, (node, lowered)) in program.nodes.iter().zip(&self.nodes).enumerate() {
            let name = format!("{:?} in {:?}", node.label, program.site(index as u32).behavior);
            for step in &self.steps[lowered.first_step as usize..][..node.steps.len()] {
                parts.insert(step.start, format!("A step of {name}"));
            }
            parts.insert(lowered.plain_pass, format!("The steps of {name}, and then a scan"));
            parts.insert(lowered.search, format!("The ways out of {name}"));
            parts.insert(lowered.when_done, format!("The way on from {name}"));
        }
        for instruction in &self.code {
            if let Op::Enter { target, .. } = instruction.op {
                parts.entry(target).or_insert_with(|| "The ways out of a condition".to_owned());
            }
        }
        parts.entry(0).or_insert_with(|| "The first instruction".to_owned());
        parts.retain(|address, _| (*address as usize) < self.code.len());
        parts
    }
}

fn literal(number: f64) -> String {
    match number.is_finite() {
        true => format!("{number:?}_f64"),
        false => format!("f64::from_bits({:#x})", number.to_bits()),
    }
}

fn address(target: Address) -> String {
    let named = [(END, "END"), (NEXT_FRAME, "NEXT_FRAME"), (SCAN, "SCAN")];
    named.iter().find(|it| it.0 == target).map_or_else(|| target.to_string(), |it| it.1.to_owned())
}

fn choice(test: &str, if_true: Address, if_false: Address) -> String {
    match if_true == if_false {
        true => address(if_true),
        false => format!("if {test} {{ {} }} else {{ {} }}", address(if_true), address(if_false)),
    }
}

impl Printer<'_> {
    /// Each block is an `if` on the address. Rust has no `goto`, and its compiler makes plain jumps of these.
    fn blocks(&self, start: Address, end: Address) -> String {
        let mut text = String::new();
        for &leader in self.leaders.range(start..end) {
            let (mut lines, mut at) = (Vec::new(), leader);
            let next = loop {
                if let Some(next) = self.instruction(at, &mut lines) {
                    break next;
                }
                at += 1;
                if at == end || self.leaders.contains(&at) {
                    break at.to_string();
                }
            };
            let lines: String = lines.iter().map(|line| format!("        {line}\n")).collect();
            _ = writeln!(text, "    if at == {leader} {{\n{lines}        at = {next};\n    }}");
        }
        text
    }

    fn first_value(&self, word: Word) -> String {
        literal(self.lowered.registers.words[word as usize])
    }

    fn word(&self, word: Word) -> String {
        if self.constants.contains(&word) { self.first_value(word) } else { format!("w[{word}]") }
    }

    /// Adds an instruction's statements. One that ends its block gives the formula of the next address.
    fn instruction(&self, at: Address, lines: &mut Vec<String>) -> Option<String> {
        let instruction = &self.lowered.code[at as usize];
        lines.extend((instruction.tests > 0).then(|| format!("engine.spend_test({at})?;")));
        let w = |word| self.word(word);
        let branch = |Branch { a, b, if_true, if_false }, test| {
            Some(choice(&format!("{} {test} {}", w(a), w(b)), if_true, if_false))
        };
        lines.push(match instruction.op {
            Op::Jump { target } => return Some(address(target)),
            Op::Less(it) => return branch(it, "<"),
            Op::AtMost(it) => return branch(it, "<="),
            Op::Equal(it) => return branch(it, "=="),
            Op::Host(call) => return Some(self.call(at, call, lines)),
            Op::JumpIfNoNews { target } => {
                return Some(choice("engine.has_news()", at + 1, target));
            }
            op if let Some(statement) = self.on_words(op) => statement,
            Op::Take { node, is_plain: true, .. } => {
                return Some(format!("engine.take({at}, {node}, w)?"));
            }
            Op::Take { .. } | Op::Enter { .. } | Op::BackUp | Op::Abandon { .. } => {
                return Some(format!("engine.interpret({at}, w)?"));
            }
            _ => format!(
                "match engine.interpret({at}, w)? {{ {} => {{}} next => return Ok(next) }}",
                at + 1
            ),
        });
        None
    }

    /// The statement of an instruction that works on words alone and does not jump.
    fn on_words(&self, op: Op) -> Option<String> {
        let w = |word| self.word(word);
        let vector = |first: Word| format!("[w[{first}], w[{}], w[{}]]", first + 1, first + 2);
        Some(match op {
            Op::IsDone { to } => format!("w[{to}] = u8::from(engine.is_done()).into();"),
            Op::LoadGlobal { index, to } => format!("w[{to}] = engine.load(true, {index});"),
            Op::LoadLocal { index, to } => format!("w[{to}] = engine.load(false, {index});"),
            Op::LoadVector { is_global, index, to } => {
                format!("{} = engine.load_vector({is_global}, {index});", vector(to))
            }
            Op::StoreGlobal { from, index } => format!("engine.store(true, {index}, {});", w(from)),
            Op::StoreLocal { from, index } => format!("engine.store(false, {index}, {});", w(from)),
            Op::Copy { from, to } => format!("w[{to}] = {};", w(from)),
            Op::CopyVector { from, to } => format!("{} = {};", vector(to), vector(from)),
            Op::Add { a, b, to } => format!("w[{to}] = {} + {};", w(a), w(b)),
            Op::Subtract { a, b, to } => format!("w[{to}] = {} - {};", w(a), w(b)),
            Op::Multiply { a, b, to } => format!("w[{to}] = {} * {};", w(a), w(b)),
            Op::Calculate { arithmetic, a, b, to } => {
                format!("w[{to}] = calculate(Arithmetic::{arithmetic:?}, {}, {});", w(a), w(b))
            }
            Op::Truncate { from, to } => format!("w[{to}] = ({} as i32).into();", w(from)),
            Op::Math { function, arguments, to } => {
                format!("w[{to}] = math(Pure::{function:?}, {});", arguments.map(w).join(", "))
            }
            Op::Distance { a, b, to } => {
                format!("w[{to}] = distance({}, {});", vector(a), vector(b))
            }
            Op::CalculateVector { arithmetic, a, b, stride, to } => {
                let part = |nth: u32| {
                    let b = b + nth * u32::from(stride);
                    format!("calculate(Arithmetic::{arithmetic:?}, {}, {})", w(a + nth), w(b))
                };
                format!("{} = [{}];", vector(to), [0, 1, 2].map(part).join(", "))
            }
            _ => return None,
        })
    }

    fn call(&self, at: Address, call: Call, lines: &mut Vec<String>) -> String {
        let Call { function, answer, arguments, to, inside, outside, .. } = call;
        let declared = &self.program.functions[function as usize];
        lines.push(format!("// {:?}", declared.name));
        if call.passing == Passing::Values {
            return format!("engine.interpret({at}, w)?");
        }
        if call.passing == Passing::Constants {
            // The words have these already, but the compiler does not know that.
            let width: usize = declared.parameters.iter().map(|(_, ty)| ty.width()).sum();
            lines.extend(
                (arguments..).take(width).map(|it| format!("w[{it}] = {};", self.first_value(it))),
            );
        }
        lines.push(format!(
            "engine.call({at}, {function}, AnswerKind::{answer:?}, [{arguments}, {to}], w)?;"
        ));
        let [low, high] = [to + 3, to + 4].map(|it| self.first_value(it));
        choice(&format!("{low} <= w[{to}] && w[{to}] <= {high}"), inside, outside)
    }
}

//! A program as a file, which every runtime loads. `docs/library-format.md` specifies it.
//!
//! These types are the format, so that [`Code`](crate::code::Code) is free to change.

mod read;
mod renumber;
mod write;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::code::{ChoiceBy, Enum, Mode, NodeKind, Renamed, Rules, Spread, Type};
use crate::saved::SavedValue;
use crate::stored::{check_version, digest, json};
use crate::{Fault, Program};

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Library {
    sandtable_library: u32,
    checksum: String,
    rules: Rules,
    enums: Vec<Enum>,
    handles: Vec<String>,
    functions: Vec<Function>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    events: Vec<EventType>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shared: Vec<Shared>,
    globals: Vec<Variable>,
    /// Version 1 has none.
    #[serde(default)]
    first_values: Vec<(usize, Formula)>,
    categories: Vec<Category>,
    populations: Vec<Population>,
    behaviors: Vec<Behavior>,
    /// Version 1 has none.
    #[serde(default)]
    renamed: Vec<Renamed>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Function {
    name: String,
    parameters: Vec<(String, Type)>,
    returns: Option<Type>,
    lasting: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EventType {
    name: String,
    parameters: Vec<Variable>,
    keeps: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Shared {
    group: String,
    variable: Variable,
    formerly: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Variable {
    name: String,
    #[serde(rename = "type")]
    ty: Type,
    value: SavedValue,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Category {
    global: usize,
    parents: Vec<u32>,
    rules: Vec<(u32, Formula)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Population {
    name: String,
    spreads: Vec<Spread>,
    descriptors: Vec<(String, SavedValue)>,
    /// The names of the populations that it is a mixture of, with their weights.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parts: Vec<(String, f64)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Behavior {
    name: String,
    mode: Mode,
    interruptible: bool,
    parameters: Vec<Variable>,
    variants: Vec<Variant>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Variant {
    position: u32,
    when: Vec<(u32, u32)>,
    locals: Vec<Variable>,
    initial: Option<u32>,
    catch: Option<u32>,
    always: Option<u32>,
    nodes: Vec<Node>,
    conditions: Vec<Condition>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Node {
    id: String,
    label: String,
    kind: NodeKind,
    steps: Vec<StoredStep>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outcome: Option<Arc<str>>,
    exits: Vec<Connector>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Condition {
    id: String,
    label: String,
    bindings: Vec<StoredStep>,
    test: Formula,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    choice: Option<ChoiceBy>,
    exits: Vec<Connector>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Connector {
    id: String,
    bindings: Vec<StoredStep>,
    interrupt: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weight: Option<Formula>,
    to: Target,
}

/// A connector's target, by its position within the variant.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Target {
    Node(u32),
    Condition(u32),
}

/// A variable, by its position. A variant's locals are counted after its behavior's parameters.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reference {
    Global(usize),
    Local(usize),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredStep {
    Bind {
        variable: Reference,
        value: Formula,
    },
    Do(Formula),
    Start {
        function: u32,
        arguments: Vec<Formula>,
    },
    Wait(Formula),
    Call {
        behavior: u32,
        arguments: Vec<Formula>,
        outputs: Vec<(usize, Reference)>,
    },
    Each {
        list: Formula,
        given: Reference,
        order: Reference,
        position: Reference,
        forever: bool,
        shuffle: bool,
        resume: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Formula {
    text: String,
    /// Operands before their operator, so that a deep expression is no deep JSON.
    code: Vec<Instruction>,
}

#[derive(Serialize, Deserialize)]
struct Instruction {
    #[serde(flatten)]
    op: Op,
    #[serde(rename = "type")]
    ty: Type,
    #[serde(default, skip_serializing_if = "is_zero")]
    operands: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    span: Option<(u32, u32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Op {
    Constant { value: SavedValue },
    Variable { variable: Reference },
    Descriptor { category: u32 },
    IsUnder { category: u32, descriptor: u32 },
    Arithmetic { name: String },
    Compare { name: String },
    Dynamic { name: String },
    Not,
    And,
    Or,
    Choice,
    Sequence,
    List,
    Convert,
    Pure { name: String },
    Core { name: String },
    Host { function: u32 },
    Over { name: String },
    Item,
    Broken { message: String },
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The checksum of all from the key `rules` on, but for white space between tokens, which editors and version control change.
fn checksum_of(text: &str) -> String {
    let (mut is_in_string, mut is_escaped) = (false, false);
    digest(text[text.find("\"rules\"").unwrap_or(0)..].bytes().filter(|byte| {
        is_in_string ^= *byte == b'"' && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        is_in_string || !matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
    }))
}

impl Program {
    /// Loads a library that `sandtable export` has written. One that is damaged or newer is refused.
    pub fn from_json(text: &str) -> Result<Self, Fault> {
        let damaged =
            |cause: &str| Fault::new(format!("this library is damaged: {cause}; export it again"));
        let text = check_version(text, "sandtable_library", "library", VERSION)?;
        let library: Library =
            serde_json::from_str(text).map_err(|error| damaged(&error.to_string()))?;
        if library.checksum != checksum_of(text) {
            return Err(damaged("it has changed since it was written"));
        }
        let program = Self::new(read::code(&library).map_err(|cause| damaged(&cause))?);
        program.derived.checksum.get_or_init(|| library.checksum);
        Ok(program)
    }

    #[doc(hidden)]
    pub fn to_json(&self) -> String {
        let library = write::library(self.code(), &[]);
        json(&Library { checksum: checksum_of(&json(&library)), ..library }) + "\n"
    }

    /// Tells this library from every other. A trace names its library by it.
    pub fn checksum(&self) -> &str {
        self.derived.checksum.get_or_init(|| checksum_of(&json(&write::library(self.code(), &[]))))
    }
}

//! Gives everything a name that JavaScript takes, and that hides nothing else.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_runtime::code::{Code, Slot};

use super::survey::{Survey, calls};
use crate::sbj::vocabulary::is_simbionics_own;
use std::rc::Rc;

/// JavaScript's words, and what Nashorn, SimBionic and the export define themselves.
const RESERVED: &str = "break case catch class const continue debugger default delete do else enum \
    export extends false finally for function if implements import in instanceof interface let new \
    null package private protected public return static super switch this throw true try typeof var \
    void while with yield arguments undefined NaN Infinity encodeURI encodeURIComponent decodeURI \
    decodeURIComponent escape unescape print load loadWithNewGlobal exit quit Object Function Array \
    String Boolean Number Math Date RegExp JSON JSAdapter Error EvalError RangeError ReferenceError \
    SyntaxError TypeError URIError ArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray \
    Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array Java JavaImporter \
    Packages com edu java javafx javax org constructor hasOwnProperty isPrototypeOf \
    propertyIsEnumerable toLocaleString toString valueOf context engine params GetCurrentEntity \
    Double Sandtable SandtableTime Core";

/// SimBionic takes any action whose text holds this for a choice point of its dynamic scripting.
pub(super) const CHOICE_POINT: &str = "chooseDS";

/// Letters that Java 8, with its older Unicode, surely knows.
fn is_known_letter(c: char) -> bool {
    let is_old = matches!(c as u32, 0..=0x24f | 0x386..=0x3ce | 0x400..=0x481 | 0x5d0..=0x5ea
        | 0x621..=0x64a | 0x3041..=0x3096 | 0x30a1..=0x30fa | 0x30fc | 0x4e00..=0x9fcc | 0xac00..=0xd7a3);
    is_old && c.is_alphabetic()
}

fn spelt_plainly(name: &str) -> String {
    let spell = |c: char| match c {
        _ if c.is_ascii_digit() || is_known_letter(c) => c.to_string(),
        _ if c.is_ascii() => "_".to_owned(),
        _ => format!("u{:04x}", c as u32),
    };
    let plain = name.chars().map(spell).collect::<String>().replace(CHOICE_POINT, "choose_DS");
    // SimBionic and Nashorn keep names that begin with an underscore for themselves.
    if plain.starts_with(char::is_alphabetic) { plain } else { format!("n{plain}") }
}

/// Functions and variables share one, since a function hides a variable of the same name.
#[derive(Clone)]
pub(super) struct Namespace {
    /// The library's names, which each behavior's copy shares.
    outer: Rc<BTreeSet<String>>,
    own: BTreeSet<String>,
}

impl Namespace {
    fn is_free(&self, name: &str) -> bool {
        !self.outer.contains(name) && !self.own.contains(name) && !is_simbionics_own(name)
    }

    pub fn claim(&mut self, wish: &str) -> String {
        let plain = spelt_plainly(wish);
        let (mut name, mut count) = (plain.clone(), 1);
        while !self.is_free(&name) {
            count += 1;
            name = format!("{plain}_{count}");
        }
        self.own.insert(name.clone());
        name
    }

    /// Names that can stay as they are come first, so that `a b` does not displace `a_b`.
    pub fn claim_all(&mut self, wishes: &[&str]) -> Vec<String> {
        let mut keep = |wish: &&str| {
            (spelt_plainly(wish) == *wish && self.is_free(wish)).then(|| self.claim(wish))
        };
        let kept: Vec<_> = wishes.iter().map(&mut keep).collect();
        kept.into_iter()
            .zip(wishes)
            .map(|(it, wish)| it.unwrap_or_else(|| self.claim(wish)))
            .collect()
    }
}

pub(super) struct Names {
    pub taken: Namespace,
    pub functions: Vec<String>,
    pub behaviors: Vec<String>,
    /// The globals' names, in the order of the program's globals.
    pub globals: Vec<String>,
    /// SimBionic needs one even where nothing varies. It chooses variants by the global `g` + name.
    pub categories: Vec<String>,
    /// The global that carries each out parameter to the caller, by behavior and position.
    pub results: BTreeMap<(u32, usize), String>,
    /// A behavior that takes as long as an interrupt to an action node does.
    pub pause: String,
}

impl Names {
    pub fn of(code: &Code, survey: &Survey) -> Self {
        let mut taken = Namespace {
            outer: Rc::default(),
            own: RESERVED.split_whitespace().map(str::to_owned).collect(),
        };
        let mut wishes: Vec<&str> =
            code.enums[..code.categories.len()].iter().map(|it| it.name.as_str()).collect();
        wishes.extend(wishes.is_empty().then_some("Empty"));
        let selectors: Vec<String> =
            wishes.iter().map(|it| format!("g{}", spelt_plainly(it))).collect();
        let selectors = taken.claim_all(&Vec::from_iter(selectors.iter().map(String::as_str)));

        let selector = |slot: &Slot| {
            let position =
                code.categories.iter().position(|it| it.slot == *slot && it.rules.is_empty());
            position.map(|it| selectors[it].clone())
        };
        let mut wishes: Vec<&str> = code.functions.iter().map(|it| it.name.as_str()).collect();
        wishes.extend(code.behaviors.iter().map(|it| it.name.as_str()));
        let variables = &code.globals.variables;
        wishes.extend(
            variables.iter().filter(|it| selector(&it.1).is_none()).map(|it| it.0.as_str()),
        );
        // A host may use Nashorn's own `print`, or define it anew.
        if code.functions.iter().any(|it| it.name == "print") {
            taken.own.remove("print");
        }
        let mut granted = taken.claim_all(&wishes).into_iter();
        let functions = granted.by_ref().take(code.functions.len()).collect();
        let behaviors: Vec<String> = granted.by_ref().take(code.behaviors.len()).collect();
        let globals =
            variables.iter().filter_map(|it| selector(&it.1).or_else(|| granted.next())).collect();

        let mut results = BTreeMap::new();
        for call in survey.live_nodes().flat_map(|node| calls(code.node(node))) {
            let parameters = &code.behaviors[call.behavior as usize].parameters.variables;
            for (position, (name, slot)) in parameters.iter().enumerate() {
                if call.outputs.iter().any(|it| it.parameter == *slot) {
                    results.entry((call.behavior, position)).or_insert_with(|| {
                        taken.claim(&format!("{}_{name}", behaviors[call.behavior as usize]))
                    });
                }
            }
        }
        let categories = selectors.iter().map(|it| it[1..].to_owned()).collect();
        let pause = taken.claim("AfterInterrupt");
        let taken = Namespace { outer: taken.own.into(), own: BTreeSet::new() };
        Self { taken, functions, behaviors, globals, categories, results, pause }
    }
}

//! A compiled library of behaviors.

use std::sync::{Arc, OnceLock};

use crate::bytecode::{ChartCode, Detail};
use crate::capacity::StackCapacity;
use crate::code::{Code, Function, Type};
use crate::generated::Generated;
use crate::{Site, Value};

/// A compiled library of behaviors, loaded by [`from_json`](Self::from_json). It never changes, and clones share it.
///
/// A game that loads libraries at run time checks them against what it offers:
///
/// ```
/// # let project = sandtable_sketch::sketch(
/// #     r#"file behaviors/catalog.ron Catalog(actions: [(name: "Say", parameters: [(name: "words", type: "text")])])
/// #     behavior Greet
/// #     [Say("Hello")]"#,
/// # );
/// # let library = sandtable_compiler::compile(&project, None).program.to_json();
/// let program = sandtable_runtime::Program::from_json(&library)?;
/// assert!(program.functions().eq(["Say"]));
/// assert_eq!(program.bind(&["Jump()", "Say(words: text)"])?, [1]);
/// assert!(program.bind(&["Jump()"]).is_err());
/// # Ok::<(), sandtable_runtime::Fault>(())
/// ```
#[derive(Clone, Debug)]
pub struct Program {
    code: Arc<Code>,
    pub(crate) derived: Arc<Derived>,
}

/// What follows from the code. Each part is worked out when it is first needed, since most programs are only checked.
#[derive(Debug, Default)]
pub(crate) struct Derived {
    pub checksum: OnceLock<String>,
    pub capacities: OnceLock<Vec<StackCapacity>>,
    /// The lowered code for each [`Detail`].
    lowered: [OnceLock<Arc<ChartCode>>; 4],
}

impl Program {
    #[doc(hidden)]
    pub fn new(mut code: Code) -> Self {
        code.timed_nodes = code.find_timed_nodes();
        Self { code: Arc::new(code), derived: Arc::default() }
    }

    #[doc(hidden)]
    pub fn code(&self) -> &Code {
        &self.code
    }

    pub(crate) fn lowered(&self, detail: Detail) -> &Arc<ChartCode> {
        self.derived.lowered[detail as usize]
            .get_or_init(|| ChartCode::new(&self.code, detail).into())
    }

    /// The Rust source of its lowered code, which [`generated`](crate::generated) describes.
    #[doc(hidden)]
    pub fn rust_source(&self) -> String {
        self.lowered(Detail::Deeds).source(&self.code)
    }

    /// Whether this is the library that the source of `G` was printed from, by this version of the runtime.
    #[doc(hidden)]
    pub fn fits_generated<G: Generated>(&self) -> bool {
        self.lowered(Detail::Deeds).fingerprint() == G::fingerprint()
    }

    /// The names of the host's actions and predicates, in the order that [`HostCall::function`] counts.
    ///
    /// [`HostCall::function`]: crate::HostCall::function
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.code.functions.iter().map(|function| function.name.as_str())
    }

    /// Each of [`functions`](Self::functions) with its parameters, as in `Stock(good: Good{Bread,Milk}) -> int`.
    pub fn signatures(&self) -> impl Iterator<Item = String> {
        let code = self.code();
        let spelt = |ty: Type| match ty {
            Type::Enum(of) => {
                format!("{}{{{}}}", code.type_name(ty), code.enums[of as usize].values.join(","))
            }
            _ => code.type_name(ty).to_owned(),
        };
        code.functions.iter().map(move |Function { name, parameters, returns, is_lasting }| {
            let parameters: Vec<String> =
                parameters.iter().map(|(name, ty)| format!("{name}: {}", spelt(*ty))).collect();
            let lasting = if *is_lasting { " lasting" } else { "" };
            let ending = returns.map_or(lasting.to_owned(), |ty| format!(" -> {}", spelt(ty)));
            format!("{name}({}){ending}", parameters.join(", "))
        })
    }

    /// The names of the behaviors, sorted.
    pub fn behaviors(&self) -> impl Iterator<Item = &str> {
        self.code.behaviors.iter().map(|behavior| behavior.name.as_str())
    }

    /// How often the host is expected to tick.
    pub fn ticks_per_second(&self) -> u32 {
        self.code.rules.ticks_per_second.into()
    }

    /// The variant that a site is in, as in `EngageEnemy [Nervous]`.
    #[doc(hidden)]
    pub fn variant_name(&self, site: Site) -> String {
        let code = self.code();
        let behavior =
            code.find_behavior(site.behavior).map(|index| &code.behaviors[index as usize]);
        let mut variants = behavior
            .into_iter()
            .flat_map(|it| &it.variants)
            .map(|index| &code.variants[*index as usize]);
        variants
            .find(|it| it.position == site.variant)
            .map_or_else(|| site.behavior.to_owned(), |it| code.variant_name(it))
    }

    /// A value as an expression would join it to text.
    pub fn print(&self, value: &Value) -> String {
        self.code.print(value).into_owned()
    }
}

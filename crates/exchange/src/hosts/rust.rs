//! A typed host trait over the runtime crate.

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use sandtable_compiler::Type;

use super::names::{Convention, Names};
use super::{Catalog, Constants, Function, comment, fill};
use crate::Files;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield";
const TYPES_IN_USE: &str = "ActionId AgentId Bound Err Fault From G Game Library List MyGame None Ok Option \
    Progress Result Self Some String Value Vec";

struct Writer<'a> {
    catalog: &'a Catalog<'a>,
    names: Names,
}

/// The longest tuple that a typed call's arguments can be read as.
const MOST_TYPED_ARGUMENTS: usize = 8;

pub(crate) fn files(catalog: &Catalog) -> Files {
    files_with(catalog, None)
}

/// The same crate, with the charts as source.
pub(crate) fn files_with_source(catalog: &Catalog) -> Files {
    // A game lowers the library as it has read it, which need not give the code that the compiler's program does.
    let read = sandtable_runtime::Program::from_json(&catalog.program.to_json())
        .expect("a library reads what it writes");
    files_with(catalog, Some(read.rust_source()))
}

fn files_with(catalog: &Catalog, source: Option<String>) -> Files {
    let bound = "Bound { methods: &self.methods, is_renumbered: self.is_renumbered, game }";
    let (module, host, replay) = match source {
        None => ("", bound.to_owned(), "it.replay(&program)".to_owned()),
        Some(_) => (
            "#[doc(hidden)]\n#[rustfmt::skip]\npub mod charts;\n\n",
            format!("runtime::generated::WithGenerated(charts::Charts, {bound})"),
            format!(
                "it.replay_generated(&program, {}::charts::Charts)",
                catalog.name_in(str::to_snake_case, KEYWORDS, "behaviors")
            ),
        ),
    };
    let methods = format!(
        "{KEYWORDS} poll poll_after cancel suspend resume agent_created agent_destroyed into"
    );
    let parameters = format!("{KEYWORDS} agent action");
    let conventions = [
        Convention(str::to_upper_camel_case, TYPES_IN_USE),
        Convention(str::to_upper_camel_case, "Self ALL"),
        Convention(str::to_snake_case, &methods),
        Convention(str::to_snake_case, &parameters),
    ];
    let writer = Writer { catalog, names: Names::new(catalog, conventions) };
    let arms = |is_lasting| catalog.each_of_kind(is_lasting, |index, it| writer.arm(index, it));
    let individual = catalog.first_population.map(|it| format!(".individual({it:?}, 1)"));
    let texts = [
        ("project", &*comment(catalog.project_name)),
        ("types", &catalog.types.iter().map(|it| writer.declaration(*it)).collect::<String>()),
        ("crate", &catalog.name_in(str::to_snake_case, KEYWORDS, "behaviors")),
        ("constants", &constants(catalog)),
        ("signatures", &catalog.each(|_, it| format!("    {:?},\n", it.signature))),
        (
            "methods",
            &catalog.each(|index, it| {
                format!("    /// {}\n    {};\n\n", it.help, writer.head(index, it))
            }),
        ),
        (
            "poll_ending",
            if catalog.has_lasting_actions() { ";" } else { " {\n        Progress::Done\n    }" },
        ),
        ("module", module),
        ("host", &host),
        ("replay", &replay),
        (
            "typed",
            &catalog
                .each_of_kind(false, |index, it| writer.typed_arm(index, it).unwrap_or_default()),
        ),
        ("calls", &arms(false)),
        ("starts", &arms(true)),
        ("stubs", &catalog.each(|index, it| writer.stub(index, it))),
        ("behavior", &format!("{:?}", catalog.first_behavior)),
        ("individual", &individual.unwrap_or_default()),
    ];
    let file = |(path, template): (&str, &str)| (path.to_owned(), fill(template, &texts));
    let made = [
        ("README.md", include_str!("../../templates/rust/README.md")),
        ("src/lib.rs", include_str!("../../templates/rust/lib.rs.in")),
        ("examples/replay.rs", include_str!("../../templates/rust/replay.rs.in")),
    ];
    let starters = [
        ("Cargo.toml", include_str!("../../templates/rust/Cargo.toml.in")),
        ("examples/host/main.rs", include_str!("../../templates/rust/main.rs.in")),
        ("examples/host/game.rs", include_str!("../../templates/rust/game.rs.in")),
    ];
    let source = source.map(|text| ("src/charts.rs".to_owned(), text));
    Files {
        made: made.map(file).into_iter().chain(source).collect(),
        starters: starters.map(file).into(),
    }
}

fn constants(catalog: &Catalog) -> String {
    let module = |kind: &Constants| {
        let lines = kind.each(Convention(str::to_shouty_snake_case, ""), |it| {
            format!(
                "        /// {}\n        pub const {}: &str = {:?};\n",
                it.help, it.identifier, it.name
            )
        });
        format!("    pub mod {} {{\n{lines}    }}\n", kind.kind.to_lowercase())
    };
    catalog.constants.iter().map(module).collect()
}

impl Writer<'_> {
    fn declaration(&self, ty: Type) -> String {
        let position = self.catalog.position_of(ty);
        let (name, values) = (&self.names.types[position], &self.names.values[position]);
        let head = format!(
            "/// \"{}\"\n#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]",
            comment(self.catalog.code.type_name(ty))
        );
        if values.is_empty() {
            return format!("{head}\npub struct {name}(pub u64);\n\n");
        }
        let lines: String = values.iter().map(|it| format!("    {it},\n")).collect();
        let all: Vec<String> = values.iter().map(|it| format!("Self::{it}")).collect();
        format!(
            "{head}\npub enum {name} {{\n{lines}}}\n\nimpl {name} {{\n    pub const ALL: [Self; {}] = [{}];\n}}\n\n",
            all.len(),
            all.join(", ")
        )
    }

    fn type_name(&self, ty: Type, is_borrowed: bool) -> String {
        let own = || &self.names.types[self.catalog.position_of(ty)];
        match (ty, is_borrowed) {
            (Type::Enum(_), _) => own(),
            (Type::Handle(_), _) => return format!("Option<{}>", own()),
            (Type::Bool, _) => "bool",
            (Type::Int, _) => "i32",
            (Type::Float, _) => "f64",
            (Type::Agent, _) => "Option<AgentId>",
            (Type::Vector, _) => "[f64; 3]",
            (Type::Text, true) => "&str",
            (Type::Text, false) => "String",
            (Type::List, true) => "&[Value]",
            (Type::List, false) => "List",
            (Type::Any, true) => "&Value",
            (Type::Any, false) => "Value",
        }
        .to_owned()
    }

    fn head(&self, index: usize, function: &Function) -> String {
        let parameters = self.names.parameters[index].iter().zip(function.parameters);
        let parameters: String = parameters
            .map(|(name, it)| format!(", {name}: {}", self.type_name(it.1, true)))
            .collect();
        format!(
            "fn {}(&mut self, agent: AgentId{}{parameters}) -> Result<{}, Fault>",
            self.names.functions[index],
            if function.is_lasting { ", action: ActionId" } else { "" },
            function.returns.map_or("()".to_owned(), |ty| self.type_name(ty, false)),
        )
    }

    fn arm(&self, index: usize, function: &Function) -> String {
        let argument = |(nth, &(_, ty)): (usize, &(String, Type))| {
            let own = || &self.names.types[self.catalog.position_of(ty)];
            match ty {
                Type::Any => format!(", &given[{nth}]"),
                Type::Agent => format!(", given[{nth}].as_agent()"),
                Type::Enum(_) => format!(", choice(&given[{nth}], &{}::ALL)?", own()),
                Type::Handle(_) => format!(", handle(&given[{nth}]).map({})", own()),
                _ => format!(", as_{}(&given[{nth}])?", self.catalog.code.type_name(ty)),
            }
        };
        let arguments: String = function.parameters.iter().enumerate().map(argument).collect();
        let (action, answer) = match function.returns {
            None if function.is_lasting => (", action", ""),
            None => ("", ".map(|()| Value::Null)"),
            Some(Type::Any) => ("", ""),
            Some(Type::Enum(_)) => ("", ".map(|it| runtime::Choice::new(it as u32).into())"),
            Some(Type::Handle(_)) => {
                ("", ".map(|it| it.map(|it| runtime::Handle::new(it.0)).into())")
            }
            Some(_) => ("", ".map(Value::from)"),
        };
        let name = &self.names.functions[index];
        format!(
            "            {index} => G::{name}(self.game, call.agent{action}{arguments}){answer},\n"
        )
    }

    /// There is none for a function that takes or gives something of no fixed size.
    fn typed_arm(&self, index: usize, function: &Function) -> Option<String> {
        let own = |ty| &self.names.types[self.catalog.position_of(ty)];
        let is_fixed = |ty: &Type| !matches!(ty, Type::Text | Type::List | Type::Any);
        let types = || function.parameters.iter().map(|(_, ty)| *ty);
        if !types().chain(function.returns).all(|ty| is_fixed(&ty))
            || types().count() > MOST_TYPED_ARGUMENTS
        {
            return None;
        }
        let (mut given, mut arguments) = (String::new(), String::new());
        for (nth, ty) in types().enumerate() {
            let (read_as, argument) = match ty {
                Type::Enum(_) => (
                    "runtime::Choice".to_owned(),
                    format!("chosen(given.{nth}, &{}::ALL)?", own(ty)),
                ),
                Type::Handle(_) => (
                    "Option<runtime::Handle>".to_owned(),
                    format!("given.{nth}.map(|it| {}(it.id()))", own(ty)),
                ),
                _ => (self.type_name(ty, true), format!("given.{nth}")),
            };
            given += &format!("{read_as}, ");
            arguments += &format!(", {argument}");
        }
        let called = format!("G::{}(self.game, agent{arguments})?", self.names.functions[index]);
        let answer = match function.returns {
            Some(Type::Enum(_)) => format!("runtime::Choice::new({called} as u32)"),
            Some(Type::Handle(_)) => format!("{called}.map(|it| runtime::Handle::new(it.0))"),
            _ => called,
        };
        Some(format!(
            "            {index} => {{\n                let given: ({}) = call.arguments();\n                call.answer({answer})\n            }}\n",
            given.trim_end()
        ))
    }

    fn stub(&self, index: usize, function: &Function) -> String {
        let shown: Vec<String> =
            self.names.parameters[index].iter().map(|it| format!("{{{it}:?}}")).collect();
        let body = match function.returns {
            None => {
                let (name, shown) = (&self.names.functions[index], shown.join(", "));
                format!("println!(\"agent {{agent}}: {name}({shown})\");\n        Ok(())")
            }
            Some(ty @ Type::Enum(_)) => format!("Ok({}::ALL[0])", self.type_name(ty, false)),
            Some(_) => "Ok(::std::default::Default::default())".to_owned(),
        };
        format!("    {} {{\n        {body}\n    }}\n\n", self.head(index, function))
    }
}

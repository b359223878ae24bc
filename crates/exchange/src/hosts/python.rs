//! A typed host class over the `sandtable` package.

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use sandtable_compiler::Type;

use super::names::{Convention, Names};
use super::{Catalog, Constants, Function, comment, fill};
use crate::Files;

/// Python's keywords, with the built-in names that the generated annotations use.
const KEYWORDS: &str = "and as assert async await bool break class continue def del elif else except finally float \
    for from global if import in int is lambda list nonlocal not or pass print raise return sandtable self str try \
    while with yield";

struct Writer<'a> {
    catalog: &'a Catalog<'a>,
    names: Names,
}

fn literal(text: &str) -> String {
    let character = |it: char| match it {
        '"' | '\\' => format!("\\{it}"),
        _ if it.is_alphanumeric() || (' '..='~').contains(&it) => it.to_string(),
        _ => format!("\\U{:08x}", u32::from(it)),
    };
    format!("\"{}\"", text.chars().map(character).collect::<String>())
}

pub(crate) fn files(catalog: &Catalog) -> Files {
    let methods = format!(
        "{KEYWORDS} abc catalog call start poll poll_after cancel suspend resume agent_created agent_destroyed"
    );
    let parameters = format!("{KEYWORDS} agent action");
    let conventions = [
        Convention(
            str::to_upper_camel_case,
            "False Game None True CHARTS LibraryNames LIBRARY SIGNATURES",
        ),
        Convention(str::to_shouty_snake_case, ""),
        Convention(str::to_snake_case, &methods),
        Convention(str::to_snake_case, &parameters),
    ];
    let writer = Writer { catalog, names: Names::new(catalog, conventions) };
    let method = |index, it: &Function| {
        let (head, help) = (writer.head(index, it, ""), it.help.replace('"', "'"));
        format!("\n    @abc.abstractmethod\n    {head}\n        \"\"\"{help}\"\"\"\n")
    };
    let individual =
        catalog.first_population.map(|it| format!(", individual=({}, 1)", literal(it)));
    let poll = "\n    @abc.abstractmethod\n    def poll(self, agent: sandtable.Agent, action: int) -> sandtable.Progress:\n        \
        \"\"\"Says how a lasting action is getting on.\"\"\"\n";
    let module = catalog.name_in(
        str::to_snake_case,
        &format!("{KEYWORDS} abc game host pathlib typing"),
        "catalog",
    );
    let texts = [
        ("project", &*comment(catalog.project_name)),
        ("types", &catalog.types.iter().map(|it| writer.declaration(*it)).collect::<String>()),
        (
            "import",
            &if module == "catalog" { module.clone() } else { format!("{module} as catalog") },
        ),
        ("constants", &constants(catalog)),
        ("signatures", &catalog.each(|_, it| format!("    {},\n", literal(&it.signature)))),
        ("methods", &catalog.each(method)),
        ("poll", if catalog.has_lasting_actions() { poll } else { "" }),
        ("entries", &catalog.each(|index, it| writer.entry(index, it))),
        ("stubs", &catalog.each(|index, it| writer.stub(index, it))),
        ("behavior", &literal(catalog.first_behavior)),
        ("individual", &individual.unwrap_or_default()),
    ];
    let file = |(path, template): (&str, &str)| (path.to_owned(), fill(template, &texts));
    let made = [
        ("README.md", include_str!("../../templates/python/README.md")),
        (&*format!("{module}.py"), include_str!("../../templates/python/catalog.py.in")),
    ];
    let starters = [
        ("host.py", include_str!("../../templates/python/host.py.in")),
        ("game.py", include_str!("../../templates/python/game.py.in")),
    ];
    Files { made: made.map(file).into(), starters: starters.map(file).into() }
}

fn constants(catalog: &Catalog) -> String {
    let class = |kind: &Constants| {
        let lines = kind.each(Convention(str::to_shouty_snake_case, ""), |it| {
            format!(
                "        #: {}\n        {}: typing.Final = {}\n",
                it.help,
                it.identifier,
                literal(it.name)
            )
        });
        format!("\n    class {}:\n{lines}", kind.kind)
    };
    catalog.constants.iter().map(class).collect()
}

impl Writer<'_> {
    fn own(&self, ty: Type) -> &str {
        &self.names.types[self.catalog.position_of(ty)]
    }

    fn declaration(&self, ty: Type) -> String {
        let values = &self.names.values[self.catalog.position_of(ty)];
        let (name, title) = (self.own(ty), comment(self.catalog.code.type_name(ty)));
        if values.is_empty() {
            return format!("# \"{title}\"\nclass {name}(sandtable.Handle):\n    pass\n\n\n");
        }
        let lines: String =
            values.iter().enumerate().map(|(index, it)| format!("    {it} = {index}\n")).collect();
        format!("# \"{title}\"\nclass {name}(sandtable.Enum):\n{lines}\n\n")
    }

    fn type_name(&self, ty: Type, module: &str) -> String {
        match ty {
            Type::Enum(_) => return format!("{module}{}", self.own(ty)),
            Type::Handle(_) => return format!("{module}{} | None", self.own(ty)),
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::Text => "str",
            Type::Agent => "sandtable.Agent | None",
            Type::Vector => "sandtable.Vector",
            Type::List => "list[sandtable.Value]",
            Type::Any => "sandtable.Value",
        }
        .to_owned()
    }

    fn head(&self, index: usize, function: &Function, module: &str) -> String {
        let parameters = self.names.parameters[index].iter().zip(function.parameters);
        let parameters: String = parameters
            .map(|(name, it)| format!(", {name}: {}", self.type_name(it.1, module)))
            .collect();
        format!(
            "def {}(self, agent: sandtable.Agent{}{parameters}) -> {}:",
            self.names.functions[index],
            if function.is_lasting { ", action: int" } else { "" },
            function.returns.map_or("None".to_owned(), |ty| self.type_name(ty, module)),
        )
    }

    fn entry(&self, index: usize, function: &Function) -> String {
        let class = |it: &(String, Type)| match it.1 {
            Type::Enum(_) | Type::Handle(_) => self.own(it.1),
            _ => "None",
        };
        let classes: Vec<&str> = function.parameters.iter().map(class).collect();
        let (name, method) = (literal(function.name), &self.names.functions[index]);
        format!("        {name}: (\"{method}\", [{}]),\n", classes.join(", "))
    }

    fn stub(&self, index: usize, function: &Function) -> String {
        let zero = |ty: Type| match ty {
            Type::Bool => "False".to_owned(),
            Type::Int => "0".to_owned(),
            Type::Float => "0.0".to_owned(),
            Type::Text => "\"\"".to_owned(),
            Type::Vector => "sandtable.Vector(0.0, 0.0)".to_owned(),
            Type::List => "[]".to_owned(),
            Type::Enum(_) => format!("catalog.{}(0)", self.own(ty)),
            Type::Agent | Type::Handle(_) | Type::Any => "None".to_owned(),
        };
        let shown: Vec<String> =
            self.names.parameters[index].iter().map(|it| format!("{{{it}!r}}")).collect();
        let body = match function.returns {
            None => format!(
                "print(f\"agent {{agent}}: {}({})\")",
                self.names.functions[index],
                shown.join(", ")
            ),
            Some(ty) => format!("return {}", zero(ty)),
        };
        format!("    {}\n        {body}\n\n", self.head(index, function, "catalog."))
    }
}

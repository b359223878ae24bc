//! A C function for each action and predicate, which the game defines, over the runtime's C library.

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use sandtable_compiler::Type;

use super::names::{Convention, Names, identifiers};
use super::{Catalog, Constants, Function, comment, fill};
use crate::Files;

/// The keywords of C and C++, with the macros in lower case that compilers and standard headers define.
const KEYWORDS: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t \
    char16_t char32_t class co_await co_return co_yield compl complex concept const const_cast consteval constexpr \
    constinit continue decltype default delete do double dynamic_cast else enum errno explicit export extern false \
    far float for friend goto i386 if inline int int32_t interface linux long mutable namespace near new noexcept \
    not not_eq nullptr operator or or_eq printf private protected public register reinterpret_cast requires restrict \
    return short signed sizeof small static static_assert static_cast stderr stdin stdout struct switch template \
    this thread_local throw true try typedef typeid typename typeof typeof_unqual union unix unsigned using virtual \
    void volatile wchar_t while xor xor_eq";

struct Writer<'a> {
    catalog: &'a Catalog<'a>,
    names: Names,
    /// What the names of the game's functions, types and constants begin with.
    prefixes: [String; 3],
}

/// A string literal in ASCII, so that no compiler's idea of the file's encoding matters.
fn literal(text: &str) -> String {
    let byte = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(byte).collect::<String>())
}

pub(crate) fn files(catalog: &Catalog) -> Files {
    let parameters = format!("{KEYWORDS} game agent action zero");
    let conventions = [
        Convention(str::to_upper_camel_case, ""),
        Convention(str::to_shouty_snake_case, ""),
        Convention(str::to_snake_case, "poll cancel suspend resume agent_created agent_destroyed"),
        Convention(str::to_snake_case, &parameters),
    ];
    let prefix = catalog.name_in(str::to_snake_case, "sandtable", "game");
    let prefixes = [prefix.clone(), prefix.to_upper_camel_case(), prefix.to_shouty_snake_case()];
    let loader = catalog.name.map_or("catalog".to_owned(), |_| format!("{prefix}_catalog"));
    let mut writer = Writer { catalog, names: Names::new(catalog, conventions), prefixes };
    writer.prefix_values();

    let population = catalog
        .first_population
        .map(|it| format!("\n    spawn.population = {};\n    spawn.individual = 1;", literal(it)));
    let texts = [
        ("project", &*comment(catalog.project_name)),
        ("types", &catalog.types.iter().map(|it| writer.declaration(*it)).collect::<String>()),
        ("game", &prefix),
        ("Game", &writer.prefixes[1]),
        ("catalog", &loader),
        ("CATALOG", &loader.to_shouty_snake_case()),
        ("constants", &writer.constants()),
        ("signatures", &catalog.each(|_, it| format!("    {},\n", literal(&it.signature)))),
        (
            "functions",
            &catalog.each(|index, it| format!("// {}\n{};\n\n", it.help, writer.head(index, it))),
        ),
        ("converters", &catalog.types.iter().map(|it| writer.converters(*it)).collect::<String>()),
        ("cases", &catalog.each(|index, it| writer.case(index, it))),
        ("stubs", &catalog.each(|index, it| writer.stub(index, it))),
        ("behavior", &literal(catalog.first_behavior)),
        ("individual", &population.unwrap_or_default()),
    ];
    let file = |(path, template): (&str, &str)| (path.to_owned(), fill(template, &texts));
    let made = [
        ("README.md", include_str!("../../templates/c/README.md")),
        ("catalog.h", include_str!("../../templates/c/catalog.h.in")),
        ("catalog.c", include_str!("../../templates/c/catalog.c.in")),
        ("replay.c", include_str!("../../templates/c/replay.c")),
    ];
    let starters = [
        ("Makefile", include_str!("../../templates/c/Makefile")),
        ("CMakeLists.txt", include_str!("../../templates/c/CMakeLists.txt")),
        ("host.c", include_str!("../../templates/c/host.c.in")),
        ("game.c", include_str!("../../templates/c/game.c.in")),
    ];
    Files { made: made.map(file).into(), starters: starters.map(file).into() }
}

impl Writer<'_> {
    /// The values of all enums share one scope.
    fn prefix_values(&mut self) {
        let (Names { types, values, .. }, prefix) = (&mut self.names, &self.prefixes[2]);
        let prefixed = types.iter().zip(&*values).flat_map(|(ty, values)| {
            values.iter().map(move |it| format!("{prefix}_{}_{it}", ty.to_shouty_snake_case()))
        });
        let prefixed: Vec<String> = prefixed.collect();
        let unique = identifiers(prefixed.iter().map(|it| &**it), str::to_owned, "");
        values.iter_mut().flatten().zip(unique).for_each(|(value, it)| *value = it);
    }

    fn declaration(&self, ty: Type) -> String {
        let (name, values) = (self.type_name(ty), &self.names.values[self.catalog.position_of(ty)]);
        let body = match values.is_empty() {
            true => format!("struct {name} {{\n    bool is_some;\n    uint64_t id;\n}}"),
            false => format!("enum {name} {{\n    {}\n}}", values.join(",\n    ")),
        };
        format!("// \"{}\"\ntypedef {body} {name};\n\n", comment(self.catalog.code.type_name(ty)))
    }

    fn converters(&self, ty: Type) -> String {
        let template = include_str!("../../templates/c/handle.c.in");
        let is_handle = matches!(ty, Type::Handle(_));
        if is_handle { fill(template, &[("type", &self.type_name(ty))]) } else { String::new() }
    }

    fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Enum(_) | Type::Handle(_) => {
                return format!(
                    "{}{}",
                    self.prefixes[1],
                    self.names.types[self.catalog.position_of(ty)]
                );
            }
            Type::Bool => "bool",
            Type::Int => "int32_t",
            Type::Float => "double",
            Type::Agent => "SandtableAgent",
            Type::Vector => "SandtableVector",
            Type::Text => "SandtableText",
            Type::List => "SandtableList",
            Type::Any => "SandtableValue",
        }
        .to_owned()
    }

    fn constants(&self) -> String {
        let lines = |kind: &Constants| {
            let start = format!("{}_NAME_OF_{}", self.prefixes[2], kind.kind.to_uppercase());
            kind.each(Convention(str::to_shouty_snake_case, ""), |it| {
                format!("// {}\n#define {start}_{} {}\n", it.help, it.identifier, literal(it.name))
            }) + "\n"
        };
        self.catalog.constants.iter().map(lines).collect()
    }

    fn head(&self, index: usize, function: &Function) -> String {
        let [prefix, game, _] = &self.prefixes;
        let parameters = self.names.parameters[index].iter().zip(function.parameters);
        let parameters: String =
            parameters.map(|(name, it)| format!(", {} {name}", self.type_name(it.1))).collect();
        format!(
            "{} {prefix}_{}({game} *game, SandtableAgent agent{}{parameters})",
            function.returns.map_or("void".to_owned(), |ty| self.type_name(ty)),
            self.names.functions[index],
            if function.is_lasting { ", SandtableAction action" } else { "" },
        )
    }

    fn case(&self, index: usize, function: &Function) -> String {
        let argument = |(nth, &(_, ty)): (usize, &(String, Type))| {
            let (given, own) = (format!("given[{nth}]"), self.type_name(ty));
            match ty {
                Type::Any => format!(", {given}"),
                Type::Agent => format!(", {given}.as.agent"),
                Type::Enum(_) => format!(", ({own}){given}.as.choice"),
                Type::Handle(_) => format!(", to_{own}({given})"),
                _ => format!(", {given}.as.{}", kind_and_field(ty).1),
            }
        };
        let arguments: String = function.parameters.iter().enumerate().map(argument).collect();
        let action = if function.is_lasting { ", call->action" } else { "" };
        let call = format!(
            "{}_{}(game, call->agent{action}{arguments})",
            self.prefixes[0], self.names.functions[index]
        );
        let body = match function.returns {
            None => format!("{call};\n        break;"),
            Some(Type::Any) => format!("return {call};"),
            Some(ty @ Type::Handle(_)) => format!("return from_{}({call});", self.type_name(ty)),
            Some(ty) => {
                let (kind, field) = kind_and_field(ty);
                // A value of its own, with only its parts set, is built where it is returned. Copying one would stall the processor.
                let kind = format!("answer.kind = SANDTABLE_{kind};");
                let value = format!("answer.as.{field} = {call};");
                ["SandtableValue answer;", &kind, "answer.of = 0;", &value, "return answer;"]
                    .join("\n        ")
            }
        };
        format!("    case {index}: {{\n        {body}\n    }}\n")
    }

    fn stub(&self, index: usize, function: &Function) -> String {
        let body = match function.returns {
            None => format!(
                "printf(\"agent %u: {}\\n\", (unsigned)agent);",
                self.names.functions[index]
            ),
            Some(ty) => format!("static {} zero;\n    return zero;", self.type_name(ty)),
        };
        format!("{} {{\n    {body}\n}}\n\n", self.head(index, function))
    }
}

fn kind_and_field(ty: Type) -> (&'static str, &'static str) {
    match ty {
        Type::Bool => ("BOOL", "flag"),
        Type::Int => ("INT", "integer"),
        Type::Float => ("FLOAT", "number"),
        Type::Agent => ("AGENT", "agent"),
        Type::Enum(_) => ("CHOICE", "choice"),
        Type::Text => ("TEXT", "text"),
        Type::Vector => ("VECTOR", "vector"),
        Type::List => ("LIST", "list"),
        Type::Handle(_) | Type::Any => unreachable!("it has no one kind"),
    }
}

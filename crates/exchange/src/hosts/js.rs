//! An npm package: the catalog's types and names, over the runtime as WebAssembly.

use heck::{ToKebabCase, ToLowerCamelCase, ToUpperCamelCase};
use sandtable_compiler::Type;

use super::names::{Convention, Names};
use super::{Catalog, Constants, Function, comment, fill};
use crate::Files;

const KEYWORDS: &str = "arguments await break case catch class const continue debugger default delete do else enum eval \
    export extends false finally for function if implements import in instanceof interface let new null package private \
    protected public return static super switch this throw true try typeof var void while with yield";
const TYPES_IN_USE: &str =
    "Action Agent Array Fault Game Host Library Progress Promise Record Runtime Value Vector";

struct Writer<'a> {
    catalog: &'a Catalog<'a>,
    names: Names,
}

fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn doc(line: &str) -> String {
    format!("/** {} */", line.replace("*/", "* /"))
}

pub(crate) fn files(catalog: &Catalog) -> Files {
    let parameters = format!("{KEYWORDS} agent action");
    let conventions = [
        Convention(str::to_upper_camel_case, TYPES_IN_USE),
        Convention(str::to_upper_camel_case, ""),
        Convention(
            str::to_lower_camel_case,
            "agentCreated agentDestroyed cancel constructor new poll resume suspend toString valueOf",
        ),
        Convention(str::to_lower_camel_case, &parameters),
    ];
    let writer = Writer { catalog, names: Names::new(catalog, conventions) };
    let individual =
        catalog.first_population.map(|it| format!(", individual: [{}, 1]", literal(it)));
    let texts = [
        ("project", &*comment(catalog.project_name)),
        ("package", &catalog.name_in(str::to_kebab_case, "", "behaviors")),
        ("version", env!("CARGO_PKG_VERSION")),
        ("types", &catalog.types.iter().map(|it| writer.declaration(*it)).collect::<String>()),
        ("constants", &constants(catalog, "", ",")),
        ("constant_types", &constants(catalog, "readonly ", ";")),
        (
            "entries",
            &catalog.each(|index, it| {
                format!("  [{}, \"{}\"],\n", literal(&it.signature), writer.names.functions[index])
            }),
        ),
        ("methods", &catalog.each(|index, it| writer.method(index, it))),
        ("stubs", &catalog.each(|index, it| writer.stub(index, it))),
        ("behavior", &literal(catalog.first_behavior)),
        ("individual", &individual.unwrap_or_default()),
    ];
    let file = |(path, template): (&str, &str)| (path.to_owned(), fill(template, &texts));
    let made = [
        ("README.md", include_str!("../../templates/js/README.md")),
        ("index.js", include_str!("../../templates/js/index.js.in")),
        ("index.d.ts", include_str!("../../templates/js/index.d.ts.in")),
        ("replay.js", include_str!("../../templates/js/replay.js")),
        ("runtime/sandtable.js", include_str!("../../../../runtimes/js/sandtable.js")),
        ("runtime/sandtable.d.ts", include_str!("../../../../runtimes/js/sandtable.d.ts")),
        ("runtime/memory.js", include_str!("../../../../runtimes/js/memory.js")),
        ("runtime/editor.js", include_str!("../../../../runtimes/js/editor.js")),
    ];
    let starters = [
        ("package.json", include_str!("../../templates/js/package.json.in")),
        ("host.js", include_str!("../../templates/js/host.js.in")),
        ("game.js", include_str!("../../templates/js/game.js.in")),
    ];
    Files { made: made.map(file).into(), starters: starters.map(file).into() }
}

/// As an object, or as its type.
fn constants(catalog: &Catalog, before: &str, end: &str) -> String {
    let object = |kind: &Constants| {
        let lines = kind.each(Convention(str::to_upper_camel_case, ""), |it| {
            format!(
                "    {}\n    {before}{}: {}{end}\n",
                doc(it.help),
                it.identifier,
                literal(it.name)
            )
        });
        format!("  {before}{}: {{\n{lines}  }}{end}\n", kind.kind.to_lowercase())
    };
    catalog.constants.iter().map(object).collect()
}

impl Writer<'_> {
    /// An enum is the union of its values' names.
    fn declaration(&self, ty: Type) -> String {
        let values: Vec<String> = self.catalog.values_of(ty).iter().map(|it| literal(it)).collect();
        let definition = if values.is_empty() { "bigint".to_owned() } else { values.join(" | ") };
        format!("export type {} = {definition};\n", self.names.types[self.catalog.position_of(ty)])
    }

    fn type_name(&self, ty: Type) -> String {
        let own = || &self.names.types[self.catalog.position_of(ty)];
        match ty {
            Type::Enum(_) => own(),
            Type::Handle(_) => return format!("{} | null", own()),
            Type::Bool => "boolean",
            Type::Int | Type::Float => "number",
            Type::Text => "string",
            Type::Agent => "Agent | null",
            Type::Vector => "Vector",
            Type::List => "Value[]",
            Type::Any => "Value",
        }
        .to_owned()
    }

    /// One that no behavior calls yet may be left out.
    fn method(&self, index: usize, function: &Function) -> String {
        let parameters = self.names.parameters[index].iter().zip(function.parameters);
        format!(
            "  {}\n  {}{}(agent: Agent{}{}): {};\n",
            doc(&function.help),
            self.names.functions[index],
            if function.is_used { "" } else { "?" },
            if function.is_lasting { ", action: Action" } else { "" },
            parameters
                .map(|(name, it)| format!(", {name}: {}", self.type_name(it.1)))
                .collect::<String>(),
            function.returns.map_or("void".to_owned(), |ty| self.type_name(ty)),
        )
    }

    fn stub(&self, index: usize, function: &Function) -> String {
        let (name, parameters) =
            (&self.names.functions[index], self.names.parameters[index].iter());
        let parameters: String = parameters.map(|it| format!(", {it}")).collect();
        let zero = |ty| match ty {
            Type::Enum(_) => {
                format!("/** @type {{const}} */ ({})", literal(&self.catalog.values_of(ty)[0]))
            }
            Type::Bool => "false".to_owned(),
            Type::Int | Type::Float => "0".to_owned(),
            Type::Text => literal(""),
            Type::Vector => "{ x: 0, y: 0, z: 0 }".to_owned(),
            Type::List => "[]".to_owned(),
            Type::Agent | Type::Handle(_) | Type::Any => "null".to_owned(),
        };
        let body = function.returns.map_or_else(
            || format!("this.$log(`agent ${{agent}}: {name}`{parameters})"),
            |ty| format!("return {}", zero(ty)),
        );
        let action = if function.is_lasting { ", action" } else { "" };
        if function.is_used {
            format!("  {name}(agent{action}{parameters}) {{\n    {body};\n  }}\n\n")
        } else {
            String::new()
        }
    }
}

//! The exports that run in a game: the library, its traces, and a typed host in one language.

pub(crate) mod c;
mod constants;
pub(crate) mod csharp;
pub(crate) mod godot;
pub(crate) mod js;
mod names;
pub(crate) mod python;
pub(crate) mod rust;
pub(crate) mod unity;

use sandtable_compiler::Type;
use sandtable_model::Scenario;
use sandtable_runtime::Program;
use sandtable_runtime::code::{Code, Origin, Step};

use constants::Constants;

use crate::{Files, Source, charts};

/// What a host in any language is generated from.
pub(crate) struct Catalog<'a> {
    pub project_name: &'a str,
    /// The prefix, namespace or package that was asked for.
    pub name: Option<&'a str>,
    pub program: &'a Program,
    pub code: &'a Code,
    /// The texts of `library.json` and `charts.json`.
    pub library: String,
    pub charts: String,
    pub constants: Vec<Constants<'a>>,
    /// The functions, in the library's order.
    pub functions: Vec<Function<'a>>,
    /// The enums and handles that the functions take or give, and then the catalog's other enums.
    pub types: Vec<Type>,
    /// What the example's agent starts with.
    pub first_behavior: &'a str,
    /// What the example's agent is drawn from.
    pub first_population: Option<&'a str>,
}

pub(crate) struct Function<'a> {
    pub name: &'a str,
    /// The signature, as [`sandtable_runtime::Program::signatures`] gives it.
    pub signature: String,
    /// One line that begins with the author's name for it, and is safe in a line comment of any language.
    pub help: String,
    pub parameters: &'a [(String, Type)],
    pub returns: Option<Type>,
    pub is_lasting: bool,
    /// Whether any behavior calls it.
    pub is_used: bool,
}

pub(crate) fn export(source: Source, language: fn(&Catalog) -> Files) -> Files {
    let catalog = Catalog::new(source);
    let mut files = language(&catalog);
    files
        .made
        .extend([("library.json".into(), catalog.library), ("charts.json".into(), catalog.charts)]);
    files.made.extend((source.record)());
    files
}

impl<'a> Catalog<'a> {
    fn new(Source { project, compiled, name, .. }: Source<'a>) -> Self {
        let code = compiled.program.code();
        let (mut functions, mut types) = (Vec::new(), Vec::new());
        for ((it, signature), is_used) in
            code.functions.iter().zip(compiled.program.signatures()).zip(code.functions_in_use())
        {
            let help = compiled.symbols.callable(&it.name).map_or("", |it| it.help.trim());
            let colon = if help.is_empty() { "" } else { ": " };
            let lasting = if it.is_lasting { ", a lasting action" } else { "" };
            functions.push(Function {
                name: &it.name,
                signature,
                help: comment(&format!("\"{}\"{lasting}{colon}{help}", it.name)),
                parameters: &it.parameters,
                returns: it.returns,
                is_lasting: it.is_lasting,
                is_used,
            });
            for ty in it.parameters.iter().map(|it| it.1).chain(it.returns) {
                if matches!(ty, Type::Enum(_) | Type::Handle(_)) && !types.contains(&ty) {
                    types.push(ty);
                }
            }
        }
        let declared = (code.categories.len() as u32..code.enums.len() as u32).map(Type::Enum);
        types.extend(
            declared
                .filter(|ty| {
                    !types.contains(ty) && Origin::of_name(code.type_name(*ty)).is_authored()
                })
                .collect::<Vec<_>>(),
        );
        let first_cast = project.all::<Scenario>().find_map(|it| it.1.agents.first());
        let cast_behavior = first_cast.map(|it| it.behavior.as_str());
        let cast_population = first_cast.and_then(|it| code.population(&it.population));
        Self {
            project_name: project.manifest().map_or("", |it| &it.name),
            name,
            program: &compiled.program,
            code,
            library: compiled.program.to_json(),
            charts: charts::text(project),
            constants: constants::all(project, compiled),
            functions,
            types,
            first_behavior: cast_behavior
                .filter(|it| code.find_behavior(it).is_ok())
                .unwrap_or_else(|| outermost_behavior(code)),
            first_population: cast_population.or(code.populations.first()).map(|it| &*it.name),
        }
    }

    /// The name that was asked for as an identifier, or else the usual one.
    fn name_in(&self, case: names::Case, reserved: &str, usual: &str) -> String {
        self.name.map_or_else(
            || usual.to_owned(),
            |name| names::identifiers([name], case, reserved).remove(0),
        )
    }

    /// Joins a text for each function, which is given with its index.
    pub fn each(&self, write: impl Fn(usize, &Function) -> String) -> String {
        self.functions.iter().enumerate().map(|(index, it)| write(index, it)).collect()
    }

    /// Writes a text for each of the lasting actions, or for each of the other functions.
    pub fn each_of_kind(
        &self,
        is_lasting: bool,
        write: impl Fn(usize, &Function) -> String,
    ) -> String {
        self.each(
            |index, it| if it.is_lasting == is_lasting { write(index, it) } else { String::new() },
        )
    }

    pub fn has_lasting_actions(&self) -> bool {
        self.functions.iter().any(|it| it.is_lasting)
    }

    /// The values of an enum. A handle has none.
    pub fn values_of(&self, ty: Type) -> &'a [String] {
        if let Type::Enum(of) = ty { &self.code.enums[of as usize].values } else { &[] }
    }

    pub fn position_of(&self, ty: Type) -> usize {
        self.types.iter().position(|it| *it == ty).expect("it is a type of a function")
    }
}

fn outermost_behavior(code: &Code) -> &str {
    let is_called = |index: usize| {
        let mut steps = code.nodes.iter().flat_map(|it| &it.steps);
        steps.any(|it| matches!(it, Step::Call(call) if call.behavior as usize == index))
    };
    let own = code.behaviors.iter().enumerate().filter(|(_, it)| it.origin.is_authored());
    let first = own.min_by_key(|(index, it)| (it.name != "Main", is_called(*index)));
    first.map_or("", |it| &it.1.name)
}

/// An author's text on one line, with nothing that would end a comment, continue it, or turn its direction.
fn comment(text: &str) -> String {
    let is_direction = |it: char| matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_gap = |it: char| it.is_whitespace() || it.is_control() || is_direction(it);
    let words: Vec<&str> = text.split(is_gap).filter(|it| !it.is_empty()).collect();
    words.join(" ").replace('\\', "∖").replace("??/", "?? /")
}

/// Puts each text in the place of its `{{key}}`. A key within a text stays as it is.
fn fill(template: &str, texts: &[(&str, &str)]) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once("{{") {
        let found =
            texts.iter().find_map(|it| Some((it.1, after.strip_prefix(it.0)?.strip_prefix("}}")?)));
        let (text, after) = found.unwrap_or(("{{", after));
        filled.extend([before, text]);
        rest = after;
    }
    filled + rest
}

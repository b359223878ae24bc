//! A typed host interface, and the whole runtime as C# source.

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use include_dir::{Dir, File, include_dir};
use sandtable_compiler::Type;

use super::names::{Convention, Names};
use super::{Catalog, Constants, Function, comment, fill};
use crate::Files;

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal \
    default delegate do double else enum event explicit extern false finally fixed float for foreach goto if \
    implicit in int interface internal is lock long namespace new null object operator out override params \
    private protected public readonly ref return sbyte sealed short sizeof stackalloc static string struct \
    switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while";
/// The types that the generated code names, and the members of a handle, since none may have the name of its type.
const TYPES_IN_USE: &str = "ActionId AgentId AgentStatus AgentView Behaviors Equals Fault FrameView GameHost \
    GetHashCode Host HostAnswer HostCall IAgentListener IGame IReadOnlyList ITimedPoll Id Library LibraryNames Location Loss MyGame \
    Program Progress Restart Runtime Sandtable Spawn StubLog System ToString Trace Value ValueKind Vector3d";
const METHODS_IN_USE: &str = "AgentCreated AgentDestroyed Cancel Equals Finalize GetHashCode GetType Main \
    MemberwiseClone MyGame Poll Progress ReferenceEquals Resume Suspend System ToString";

/// Templates, each with its path in the export.
macro_rules! templates {
    ($ending:literal: $($path:literal)*) => {
        [$(($path, include_str!(concat!("../../templates/csharp/", $path, $ending)))),*]
    };
}

/// The C# runtime's source, which goes into every export as it is.
static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../runtimes/csharp/src");

/// Each source file at or below a folder of the runtime, with its path in the export.
fn runtime_files(folder: &Dir, under: &str) -> Vec<(String, String)> {
    let exported = |file: &File| {
        let path = file.path().to_string_lossy().replace('\\', "/");
        Some((format!("{under}/{path}"), file.contents_utf8()?.to_owned()))
    };
    let sources = folder.files().filter(|file| file.path().extension() == Some("cs".as_ref()));
    sources
        .filter_map(exported)
        .chain(folder.dirs().flat_map(|it| runtime_files(it, under)))
        .collect()
}

struct Writer<'a> {
    catalog: &'a Catalog<'a>,
    names: Names,
}

pub(crate) fn files(catalog: &Catalog) -> Files {
    let unchanging = templates!("": "README.md" "Replay/Replay.csproj" "Replay/Program.cs");
    let unchanging = unchanging.map(|(path, text)| (path.to_owned(), text.to_owned()));
    let made = filled(
        catalog,
        &templates!(".in": "Behaviors/Catalog.cs" "Behaviors/Sandtable.Behaviors.asmdef"),
    );
    Files {
        made: runtime_under("Behaviors/Runtime")
            .into_iter()
            .chain(unchanging)
            .chain(made)
            .collect(),
        starters: filled(
            catalog,
            &templates!(".in": "Host/Host.csproj" "Host/MyGame.cs" "Host/Program.cs"),
        )
        .into_iter()
        .collect(),
    }
}

pub(super) fn runtime_under(folder: &str) -> Vec<(String, String)> {
    runtime_files(&RUNTIME, folder)
}

/// Each template with its path, filled in.
pub(super) fn filled(catalog: &Catalog, templates: &[(&str, &str)]) -> Vec<(String, String)> {
    let parameters = format!("{KEYWORDS} agent action");
    let conventions = [
        Convention(str::to_upper_camel_case, TYPES_IN_USE),
        Convention(str::to_upper_camel_case, ""),
        Convention(str::to_upper_camel_case, METHODS_IN_USE),
        Convention(str::to_lower_camel_case, &parameters),
    ];
    let writer = Writer { catalog, names: Names::new(catalog, conventions) };
    let cases = |is_lasting| {
        let arguments = if is_lasting { "action, call" } else { "call, ref answer" };
        catalog.each_of_kind(is_lasting, |index, _| {
            format!("                case {index}: Relay{index}({arguments}); return;\n")
        })
    };
    let if_lasting = |text| if catalog.has_lasting_actions() { text } else { "" };
    let individual =
        catalog.first_population.map(|it| format!(", Individual = ({}, 1)", literal(it)));
    let texts = [
        ("project", &*comment(catalog.project_name)),
        ("types", &catalog.types.iter().map(|it| writer.declaration(*it)).collect::<String>()),
        ("namespace", &catalog.name_in(str::to_upper_camel_case, TYPES_IN_USE, "Behaviors")),
        ("constants", &constants(catalog)),
        ("signatures", &catalog.each(|_, it| format!("            {},\n", literal(&it.signature)))),
        ("methods", &catalog.each(|index, it| writer.method(index, it))),
        ("lasting_methods", if_lasting(include_str!("../../templates/csharp/parts/methods.cs.in"))),
        ("lasting_fields", if_lasting("        private readonly ITimedPoll? timed;\n")),
        ("lasting_setup", if_lasting("            timed = game as ITimedPoll;\n")),
        ("lasting_relays", if_lasting(include_str!("../../templates/csharp/parts/relays.cs.in"))),
        ("lasting_stubs", if_lasting(include_str!("../../templates/csharp/parts/stubs.cs.in"))),
        ("calls", &cases(false)),
        ("starts", &cases(true)),
        ("relays", &catalog.each(|index, it| writer.relay(index, it))),
        ("stubs", &catalog.each(|index, it| writer.stub(index, it))),
        ("behavior", &literal(catalog.first_behavior)),
        ("individual", &individual.unwrap_or_default()),
    ];
    // Each member begins with an empty line, which the first of a type does not need.
    templates
        .iter()
        .map(|(path, template)| {
            ((*path).to_owned(), fill(template, &texts).replace("{\n\n", "{\n"))
        })
        .collect()
}

fn constants(catalog: &Catalog) -> String {
    let class = |Constants { kind, .. }: &Constants, lines| {
        format!(
            "\n        /// <summary>The names of each {}.</summary>\n        public static class {kind}\n        {{\n{lines}        }}\n",
            kind.to_lowercase()
        )
    };
    let lines = |kind: &Constants| {
        let reserved = format!(
            "{} Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString",
            kind.kind
        );
        kind.each(Convention(str::to_upper_camel_case, &reserved), |it| {
            format!(
                "            {}\n            public const string {} = {};\n",
                summary(it.help),
                it.identifier,
                literal(it.name)
            )
        })
    };
    catalog.constants.iter().map(|kind| class(kind, lines(kind))).collect()
}

/// A string literal in ASCII, so that it means the same in whatever encoding a compiler reads it.
fn literal(text: &str) -> String {
    let spelt = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(spelt).collect::<String>())
}

fn summary(line: &str) -> String {
    sandtable_model::printable(&maud::html! { "/// " summary { (line) } }.0).replace("&quot;", "\"")
}

impl Writer<'_> {
    fn own_name(&self, ty: Type) -> &str {
        &self.names.types[self.catalog.position_of(ty)]
    }

    fn declaration(&self, ty: Type) -> String {
        let described = |name| summary(&format!("\"{}\"", comment(name)));
        let (name, head) = (self.own_name(ty), described(self.catalog.code.type_name(ty)));
        if matches!(ty, Type::Handle(_)) {
            let template = include_str!("../../templates/csharp/parts/handle.cs.in");
            return fill(template, &[("summary", &head), ("name", name)]);
        }
        let values = self.names.values[self.catalog.position_of(ty)].iter();
        let values: String = (values.zip(self.catalog.values_of(ty)))
            .map(|(value, authors)| format!("        {}\n        {value},\n", described(authors)))
            .collect();
        format!("    {head}\n    public enum {name}\n    {{\n{values}    }}\n\n")
    }

    fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Enum(_) => self.own_name(ty),
            Type::Handle(_) => return format!("{}?", self.own_name(ty)),
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "double",
            Type::Agent => "AgentId?",
            Type::Vector => "Vector3d",
            Type::Text => "string",
            Type::List => "System.Collections.Generic.IReadOnlyList<Value>",
            Type::Any => "Value",
        }
        .to_owned()
    }

    fn head(&self, index: usize, function: &Function) -> String {
        let parameters = self.names.parameters[index].iter().zip(function.parameters);
        let parameters: String =
            parameters.map(|(name, it)| format!(", {} {name}", self.type_name(it.1))).collect();
        format!(
            "{} {}(AgentId agent{}{parameters})",
            function.returns.map_or("void".to_owned(), |ty| self.type_name(ty)),
            self.names.functions[index],
            if function.is_lasting { ", ActionId action" } else { "" },
        )
    }

    fn method(&self, index: usize, function: &Function) -> String {
        format!("\n        {}\n        {};\n", summary(&function.help), self.head(index, function))
    }

    /// The method that passes a call on to the game. Were they all in the switch, each call would clear the locals of all.
    fn relay(&self, index: usize, function: &Function) -> String {
        let argument = |(nth, &(_, ty)): (usize, &(String, Type))| match ty {
            Type::Any => format!(", call[{nth}]"),
            Type::Enum(_) => format!(", ({})call[{nth}].AsChoice()", self.own_name(ty)),
            Type::Handle(_) => format!(", ({}?)call[{nth}].AsHandle()", self.own_name(ty)),
            _ => {
                let kind = self.catalog.code.type_name(ty).to_upper_camel_case();
                format!(", call[{nth}].As{kind}()")
            }
        };
        let call = format!(
            "game.{}(call.Agent{}{})",
            self.names.functions[index],
            if function.is_lasting { ", action" } else { "" },
            function.parameters.iter().enumerate().map(argument).collect::<String>()
        );
        let statement = match function.returns {
            None => call,
            Some(Type::Enum(_)) => format!("answer.GiveChoice((int){call})"),
            Some(Type::Handle(_)) => format!("answer.GiveHandle({call}?.Id)"),
            Some(Type::List) => format!("answer.GiveList({call})"),
            Some(_) => format!("answer.Give({call})"),
        };
        let parameters = match function.is_lasting {
            true => "ActionId action, HostCall call",
            false => "HostCall call, ref HostAnswer answer",
        };
        format!("\n        private void Relay{index}({parameters}) => {statement};\n")
    }

    fn stub(&self, index: usize, function: &Function) -> String {
        let shown: Vec<String> =
            self.names.parameters[index].iter().map(|it| format!("{{{it}}}")).collect();
        let body = match function.returns {
            None => {
                let (name, shown) = (&self.names.functions[index], shown.join(", "));
                format!("StubLog.Write($\"agent {{agent}}: {name}({shown})\");")
            }
            Some(Type::Text) => "return \"\";".to_owned(),
            Some(Type::List) => "return System.Array.Empty<Value>();".to_owned(),
            Some(_) => "return default;".to_owned(),
        };
        format!("\n    public {}\n    {{\n        {body}\n    }}\n", self.head(index, function))
    }
}

//! An addon for Godot 4, the library as a resource, and a base class with the catalog's methods and signals.

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use sandtable_compiler::Type;

use super::names::{Convention, Names, identifiers};
use super::{Catalog, Constants, Function, comment, fill};
use crate::Files;

const KEYWORDS: &str = "and as assert await bool break breakpoint class class_name const continue elif else enum extends false \
    float for func if in int is match namespace not null or pass preload return self signal static super trait true var void when while yield";
/// What a node or an agent has already, of the names that an author might give to an action, a predicate or an event.
const MEMBERS: &str = "add_child agent_id arguments atr behavior body call call_deferred callv can_process connect disconnect \
    duplicate emit_signal event_received find_child free frequency get get_child get_children get_class get_global get_groups get_index get_name \
    get_node get_owner get_parent get_path get_tree get_window globals halt has_method has_node has_signal individual is_class is_connected \
    is_in_group is_inside_tree is_processing move_child multiplayer name notification owner population print priority push_behavior queue_free \
    raise ready remove_child renamed reparent replace_by rpc send send_message set set_behavior set_global set_name stack start_parallel \
    stop_parallel stopped to_string tr world";
/// Godot's own classes and enums, of the names that an author might give to an enum.
const TYPES_IN_USE: &str = "Animation Array Basis Button Callable Color Container Control Corner Curve Dictionary Engine Environment \
    Error Expression Font Gradient Image Input Key Label Material Mesh Names Node Object Orientation Panel Plane Range Resource \
    Script Shader Side Signal Skin Sky String Texture Theme Thread Time Timer Tree Variant Window";

struct Writer<'a> {
    catalog: &'a Catalog<'a>,
    names: Names,
}

/// It is the same in a script and in a resource. Neither may hold a zero or a raw mark of direction.
fn literal(text: &str) -> String {
    let character = |it: char| match it {
        '"' | '\\' => format!("\\{it}"),
        ' '..='~' => it.to_string(),
        '\n' => "\\n".to_owned(),
        _ => format!("\\U{:06x}", u32::from(it).max(1)),
    };
    format!("\"{}\"", text.chars().map(character).collect::<String>())
}

pub(crate) fn files(catalog: &Catalog) -> Files {
    let (methods, parameters) = (format!("{KEYWORDS} {MEMBERS}"), format!("{KEYWORDS} action"));
    let conventions = [
        Convention(str::to_upper_camel_case, TYPES_IN_USE),
        Convention(str::to_shouty_snake_case, "INF NAN PI TAU"),
        Convention(str::to_snake_case, &methods),
        Convention(str::to_snake_case, &parameters),
    ];
    let writer = Writer { catalog, names: Names::new(catalog, conventions) };
    let events = &catalog.code.events;
    let signals = identifiers(
        events.iter().map(|it| &*it.name),
        str::to_snake_case,
        &format!("{methods} {}", writer.names.functions.join(" ")),
    );
    let signal = |(event, name): (&sandtable_runtime::code::EventType, &String)| {
        let parameters = identifiers(
            event.parameters.variables.iter().map(|it| &*it.0),
            str::to_snake_case,
            &format!("{KEYWORDS} sender"),
        );
        format!(
            "## The event \"{}\" has reached this agent.\nsignal {name}({}sender)\n",
            comment(&event.name),
            parameters.iter().map(|it| format!("{it}, ")).collect::<String>()
        )
    };
    let entry =
        |name: &str, identifier: &str| format!("\t\t{}: &\"{identifier}\",\n", literal(name));
    let folder = catalog.name_in(str::to_snake_case, "addons traces", "behaviors");
    let texts = [
        ("project", &*comment(catalog.project_name)),
        ("folder", &folder),
        ("class", &(folder.to_upper_camel_case() + "Agent")),
        ("json", &literal(&catalog.library)),
        ("charts", &literal(&catalog.charts)),
        ("types", &catalog.types.iter().map(|it| writer.declaration(*it)).collect::<String>()),
        ("constants", &constants(catalog)),
        ("signals", &events.iter().zip(&signals).map(signal).collect::<String>()),
        (
            "signal_entries",
            &events
                .iter()
                .zip(&signals)
                .map(|(event, name)| entry(&event.name, name))
                .collect::<String>(),
        ),
        ("signatures", &catalog.each(|_, it| format!("\t\t{},\n", literal(&it.signature)))),
        (
            "method_entries",
            &catalog.each(|index, it| entry(it.name, &writer.names.functions[index])),
        ),
        ("methods", &catalog.each(|index, it| writer.method(index, it))),
        ("behavior", &literal(catalog.first_behavior)),
    ];
    let file = |(path, template): (&str, &str)| (fill(path, &texts), fill(template, &texts));
    macro_rules! addon {
        ($($name:literal)*) => { [$((concat!("addons/sandtable/", $name), include_str!(concat!("../../../../runtimes/godot/addon/", $name)))),*] };
    }
    let made = [
        ("{{folder}}/README.md", include_str!("../../templates/godot/README.md")),
        ("{{folder}}/catalog.gd", include_str!("../../templates/godot/catalog.gd.in")),
        ("{{folder}}/library.tres", include_str!("../../templates/godot/library.tres.in")),
        ("{{folder}}/charts.tres", include_str!("../../templates/godot/charts.tres.in")),
        ("traces/.gdignore", "\n"),
    ];
    let addon = addon!("action.gd" "agent.gd" "charts.gd" "library.gd" "replay.gd" "sandtable.gdextension" "world.gd" "write_catalog.gd");
    let starters = [("project.godot", include_str!("../../templates/godot/project.godot"))];
    Files {
        made: made.into_iter().chain(addon).map(file).collect(),
        starters: starters.map(file).into(),
    }
}

fn constants(catalog: &Catalog) -> String {
    let class = |kind: &Constants| {
        let lines = kind.each(Convention(str::to_shouty_snake_case, "INF NAN PI TAU"), |it| {
            format!("\t## {}\n\tconst {} = {}\n", it.help, it.identifier, literal(it.name))
        });
        format!("\nclass {}Name:\n{lines}\n", kind.kind)
    };
    catalog.constants.iter().map(class).collect()
}

impl Writer<'_> {
    /// A handle is any object, so it needs none.
    fn declaration(&self, ty: Type) -> String {
        let position = self.catalog.position_of(ty);
        let (name, values) = (&self.names.types[position], self.names.values[position].join(", "));
        if values.is_empty() { values } else { format!("enum {name} {{ {values} }}\n") }
    }

    fn type_name(&self, ty: Type) -> &str {
        match ty {
            Type::Enum(_) => &self.names.types[self.catalog.position_of(ty)],
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::Text => "String",
            Type::Agent => "SandtableAgent",
            Type::Vector => "Vector3",
            Type::List => "Array",
            Type::Handle(_) | Type::Any => "Variant",
        }
    }

    /// Only what the behaviors use has one, since the sandbox's catalog is long.
    fn method(&self, index: usize, function: &Function) -> String {
        let (name, own) = (
            &self.names.functions[index],
            self.names.parameters[index].iter().zip(function.parameters),
        );
        let action = function.is_lasting.then(|| "_action: SandtableAction".to_owned());
        let parameters: Vec<String> = action
            .into_iter()
            .chain(own.map(|(name, it)| format!("_{name}: {}", self.type_name(it.1))))
            .collect();
        let (returns, zero) = match function.returns {
            None if function.is_lasting => ("bool", "false".to_owned()),
            None => ("void", String::new()),
            Some(ty @ Type::Enum(_)) => (
                self.type_name(ty),
                format!(
                    "{}.{}",
                    self.type_name(ty),
                    self.names.values[self.catalog.position_of(ty)][0]
                ),
            ),
            Some(ty @ (Type::Agent | Type::Handle(_) | Type::Any)) => {
                (self.type_name(ty), "null".to_owned())
            }
            Some(ty) => (self.type_name(ty), format!("{}()", self.type_name(ty))),
        };
        let ending = if zero.is_empty() { zero } else { format!("\treturn {zero}\n") };
        let text = format!(
            "\n\n## {}\nfunc {name}({}) -> {returns}:\n\t_lacks(\"{name}\")\n{ending}",
            function.help,
            parameters.join(", ")
        );
        if function.is_used { text } else { String::new() }
    }
}

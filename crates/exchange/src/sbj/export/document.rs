//! Writes the project's XML: its declarations, and its behaviors round their charts.

use maud::Markup;
use sandtable_compiler::{CallableKind, Symbols};
use sandtable_model::{Globals, Project, Variant};
use sandtable_runtime::code::{Expr, Function, Mode, Op, Slot, Type};
use sandtable_runtime::{Value, fold};

use super::chart::{Chart, Edge, End, Shape, ShapeKind};
use super::descriptors::is_plain;
use super::kinds::{Storage, of_type};
use super::library::Library;
use super::polys::Poly;
use super::script::{Js, stored_value};
use super::xml::{described, field, record};
use crate::markup::xml_file;
use crate::sbj::vocabulary::HELPERS;
use std::collections::BTreeMap;

const CORE_SCRIPT: &str = "coreActionsPredicates/coreActionsPredicates.js";
const HOST_SCRIPT: &str = "host.js";

fn class(ty: Type) -> &'static str {
    Storage::of(ty, of_type(ty)).class()
}

struct Document<'a> {
    library: &'a Library<'a>,
    project: &'a Project,
    symbols: &'a Symbols,
}

pub(super) fn write(
    library: &Library,
    charts: Vec<Chart>,
    project: &Project,
    symbols: &Symbols,
) -> String {
    let document = Document { library, project, symbols };
    let (behaviors, mut globals) = (document.behaviors(charts), document.globals());
    if globals.iter().chain([&behaviors]).any(|it| it.0.contains(&format!("{HELPERS}."))) {
        // It comes first and is also assigned, so that the first values after it can use it.
        let initial = format!("{HELPERS} = {}", include_str!("helpers.js").trim());
        let help = field("description", "What Sandtable's expressions have and JavaScript lacks.");
        globals.insert(0, global(HELPERS, Storage::Object, &initial, help));
    }
    let manifest = project.manifest();
    let scripts = [CORE_SCRIPT, HOST_SCRIPT].map(|it| field("jsFile", it));
    let root = record(
        "project",
        [
            field("version", 1),
            field("ipAddress", "127.0.0.1"),
            field("loopBack", true),
            field("main", document.main()),
            document.functions("actions", "action"),
            document.functions("predicates", "predicate"),
            record("globals", globals),
            record(
                "categories",
                (0..library.names.categories.len()).map(|it| document.category(it)),
            ),
            behaviors,
            record(
                "javaScript",
                [
                    record("jsFiles", scripts),
                    record(
                        "importedJavaClasses",
                        [field("importedJavaClass", Storage::Double.class())],
                    ),
                ],
            ),
            record(
                "projectProperties",
                [
                    field("projectName", manifest.map_or("", |it| &it.name)),
                    field("description", manifest.map_or("", |it| &it.help)),
                ],
            ),
        ],
    );
    xml_file(&root)
}

fn global(name: &str, storage: Storage, initial: &str, more: Markup) -> Markup {
    record(
        "global",
        [field("name", name), field("type", storage.class()), field("initial", initial), more],
    )
}

impl Document<'_> {
    fn main(&self) -> &str {
        let Library { code, survey, names, .. } = self.library;
        let is_called = |behavior: &u32| survey.links.iter().any(|it| it.to == *behavior);
        let uncalled = (0..code.behaviors.len() as u32).find(|it| !is_called(it));
        &names.behaviors[code.find_behavior("Main").ok().or(uncalled).unwrap_or(0) as usize]
    }

    fn functions(&self, list: &'static str, item: &'static str) -> Markup {
        let declare = |(function, name): (&Function, &String)| {
            let source = self.symbols.callable(&function.name)?;
            let is_due = (item == "predicate") == function.returns.is_some()
                && source.kind != CallableKind::LastingAction;
            let wishes = Vec::from_iter(source.parameters.iter().map(|it| it.name.as_str()));
            let names = self.library.names.taken.clone().claim_all(&wishes);
            let parameters = source.parameters.iter().zip(names).map(|(it, name)| {
                record(
                    "param",
                    [
                        field("name", &name),
                        field("type", class(it.ty)),
                        described(&name, &it.name, &it.help),
                    ],
                )
            });
            let fields = [
                field("name", name),
                described(name, &function.name, &source.help),
                field("core", false),
                field("returnType", function.returns.map_or("", class)),
                record("parameters", parameters),
            ];
            is_due.then(|| record(item, fields))
        };
        record(
            list,
            self.library
                .code
                .functions
                .iter()
                .zip(&self.library.names.functions)
                .filter_map(declare),
        )
    }

    fn globals(&self) -> Vec<Markup> {
        let Library { code, names, .. } = self.library;
        let mut written = Vec::new();
        for (index, name) in names.categories.iter().enumerate() {
            let descriptor = Expr::new(Op::Descriptor(index as u32), Type::Enum(index as u32));
            let first = code.categories.get(index).and_then(|_| fold(code, &descriptor).ok());
            let first = first
                .map_or_else(|| self.root(index).to_owned(), |it| code.print(&it).into_owned());
            written.push(global(
                &format!("g{name}"),
                Storage::String,
                &first,
                field("polymorphic", true),
            ));
        }
        let declared: Vec<_> =
            self.project.all::<Globals>().flat_map(|it| &it.1.variables).collect();
        let is_selector =
            |slot: &Slot| code.categories.iter().any(|it| it.slot == *slot && it.rules.is_empty());
        for (original, slot) in code.globals.variables.iter().filter(|it| !is_selector(&it.1)) {
            let (name, storage) = self.library.global(*slot);
            let help = declared.iter().find(|it| it.name == *original).map_or("", |it| &it.help);
            let description = described(&name, original, help);
            written.push(self.valued(
                &name,
                storage,
                &code.globals.first_value(*slot),
                description,
            ));
        }
        for name in self.library.aborts.due.values() {
            let help = "Whose always block is due: a variant's by its number, none (0), or none since an abort (-1).";
            written.push(global(name, Storage::Integer, "0", field("description", help)));
        }
        for moved in &self.library.aborts.moved {
            let help = field(
                "description",
                "A behavior's own variable, which its always block needs after an abort.",
            );
            written.push(self.valued(&moved.name, moved.storage, &moved.first, help));
        }
        for (&(behavior, position), name) in &names.results {
            let ty = code.behaviors[behavior as usize].parameters.variables[position].1.ty;
            let help = field("description", "Carries an out parameter's value to the caller.");
            written.push(self.valued(name, Storage::of(ty, of_type(ty)), &ty.zero(), help));
        }
        written
    }

    fn valued(&self, name: &str, storage: Storage, value: &Value, more: Markup) -> Markup {
        let code = self.library.code;
        let script = stored_value(code, value, storage).to_string();
        match storage {
            // A `String` starts with the bare text, and an `Object` with what the text gives.
            Storage::String if is_plain(&code.print(value)) => {
                global(name, storage, &code.print(value), more)
            }
            Storage::String => global(name, Storage::Object, &script, more),
            // SimBionic would take the word `null` as text (B9).
            _ if script == "null" => global(name, storage, "undefined", more),
            _ => global(name, storage, &script, more),
        }
    }

    /// The descriptor that every agent has.
    fn root(&self, category: usize) -> &str {
        match self.library.code.categories.get(category) {
            Some(_) => self.library.code.descriptor_name((category as u32, 0)),
            None => &self.library.names.categories[category],
        }
    }

    fn category(&self, index: usize) -> Markup {
        let name = &self.library.names.categories[index];
        // A category that had to be renamed keeps its root as a descriptor, which expressions can see.
        let top = if name == self.root(index) {
            self.descriptors(index, 0)
        } else {
            vec![self.descriptor(index, 0)]
        };
        record(
            "category",
            [field("name", name), field("selected", true), record("descriptors", top)],
        )
    }

    fn descriptors(&self, category: usize, parent: u32) -> Vec<Markup> {
        let parents = self.library.code.categories.get(category).map_or(&[][..], |it| &it.parents);
        let children = (1..parents.len()).filter(|it| parents[*it] == parent);
        children.map(|it| self.descriptor(category, it as u32)).collect()
    }

    fn descriptor(&self, category: usize, index: u32) -> Markup {
        let name = self.library.code.descriptor_name((category as u32, index));
        record(
            "descrptor",
            [field("name", name), record("descrptorChildren", self.descriptors(category, index))],
        )
    }

    fn indices(&self, when: &[(u32, u32)]) -> Vec<String> {
        let index = |category: usize| match when.iter().find(|it| it.0 as usize == category) {
            Some(choice) => self.library.code.descriptor_name(*choice),
            None => self.root(category),
        };
        (0..self.library.names.categories.len()).map(|it| index(it).to_owned()).collect()
    }

    /// A chart of the export's own, for every agent: one action, and the end.
    fn one_action(&self, text: String) -> Markup {
        let exit = Edge { to: End::Shape(1), bindings: Vec::new(), waits: false, source: None };
        let action = Shape { exits: vec![exit], ..Shape::new(ShapeKind::Action, text) };
        let chart =
            Chart { shapes: vec![action, Shape::new(ShapeKind::Final, "")], ..Chart::default() };
        let (indices, source) = (self.indices(&[]), &Variant::default());
        Poly { chart, initial: 0, catch: None, always: None, indices, source }
            .write(self.library.code)
    }

    fn behaviors(&self, charts: Vec<Chart>) -> Markup {
        let Library { code, names, survey, .. } = self.library;
        let mut polys = vec![Vec::new(); code.behaviors.len()];
        let all = self.project.behaviors_by_precedence().into_iter().rev();
        let sources: BTreeMap<&str, _> = all.map(|it| (it.1.name.as_str(), it)).collect();
        for (variant, chart) in code.variants.iter().zip(charts) {
            let Some((_, source)) = sources.get(&*code.behavior_of(variant).name) else {
                continue;
            };
            let shape = |node: Option<u32>| node.map(|it| chart.shape_at(End::Node(it)));
            let [initial, catch, always] =
                [variant.initial, variant.catch, variant.always].map(shape);
            let (indices, source) =
                (self.indices(&variant.when), &source.variants[variant.position]);
            let poly =
                initial.map(|initial| Poly { chart, initial, catch, always, indices, source });
            polys[variant.behavior as usize].extend(poly.map(|it| it.write(code)));
        }
        let mut written: Vec<Markup> = polys
            .into_iter()
            .enumerate()
            .map(|(index, polys)| {
                self.behavior(index, sources.get(&*code.behaviors[index].name).copied(), polys)
            })
            .collect();
        if survey.handlers.iter().any(|it| !code.node(*it).waits()) {
            let count = self.library.padding[code.behaviors.len()];
            let mut taken = names.taken.clone();
            written.push(record(
                "behavior",
                [
                    field("name", &names.pause),
                    field(
                        "description",
                        "Returns from an interrupt whose work is in the call's bindings.",
                    ),
                    field("exec", 0),
                    field("interrupt", true),
                    record("parameters", (0..count).map(|_| padding(&taken.claim("unused")))),
                    record("polys", [self.one_action(String::new())]),
                ],
            ));
        }
        record("behaviors", written)
    }

    fn behavior(
        &self,
        index: usize,
        source: Option<(&str, &sandtable_model::Behavior)>,
        mut polys: Vec<Markup>,
    ) -> Markup {
        let code = self.library.code;
        let (behavior, name) = (&code.behaviors[index], &self.library.names.behaviors[index]);
        // Where no variant fits, SimBionic would wait for ever and raise no error (B8).
        if behavior.variants.iter().all(|it| !code.variants[*it as usize].when.is_empty()) {
            polys.push(
                self.one_action(Js::helper("NoVariant", [Js::text(&behavior.name)]).to_string()),
            );
        }
        let (names, _) = self.library.parameters(index as u32);
        let parameter = |(position, name): (usize, &String)| {
            let Some((original, slot)) = behavior.parameters.variables.get(position) else {
                return padding(name);
            };
            let declared =
                source.and_then(|it| it.1.parameters.iter().find(|it| it.name == *original));
            let description = described(name, original, declared.map_or("", |it| &it.help));
            record("param", [field("name", name), field("type", class(slot.ty)), description])
        };
        let exec = match behavior.mode {
            Mode::MultiTick => 0,
            Mode::UntilBlocked => 2,
            Mode::OneTick => 4,
        };
        record(
            "behavior",
            [
                field("name", name),
                described(name, &behavior.name, source.map_or("", |it| &it.1.help)),
                field("exec", exec),
                field("interrupt", behavior.interruptible),
                record("parameters", names.iter().enumerate().map(parameter)),
                record("polys", polys),
            ],
        )
    }
}

fn padding(name: &str) -> Markup {
    let help = "Always null. It keeps SimBionic from repeating the bindings of a call.";
    record(
        "param",
        [field("name", name), field("type", Storage::Object.class()), field("description", help)],
    )
}

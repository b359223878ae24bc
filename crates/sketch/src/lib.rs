//! A short notation for projects. Only tests use it, so it panics on what it cannot read.
//!
//! | A line | Means |
//! |---|---|
//! | `behavior Aim(at: int, out hit: bool) one-tick` | Starts a behavior. Without one, a chart is `Main`'s. |
//! | `variant Mood=Calm` | Starts another variant, or gives the first its descriptors. |
//! | `local n: int = 1`, `global …`, `const …` | Declares a variable. |
//! | `settings stack_depth: 5` | Fills the manifest's settings. |
//! | `file behaviors/catalog.ron Catalog(…)` | Adds a file. |
//! | `a[Log(1)] -> (n > 0) ~> {n = 1; Log(n)} -> <n = 2> -> a -> end` | A chain. |
//! | `catch: …`, `always: …` | A chain that begins with that node. |
//!
//! In a chain, `[…]` is a node, `(…)` a condition, `{…}` a compound node, `<…>` the next
//! connector's binding, `~>` an interrupt and `end` the final node. A word before the bracket is an
//! id, and `binding @` inside it is the element's own binding. The first node is the initial one.
//!
//! | In a chain | Means |
//! |---|---|
//! | `<on Lost>`, `<weight 7>` | The next connector's outcome or weight. |
//! | `end:Lost` | A final node with an outcome. |
//! | `(chance)`, `(score)` | A choice. |
//! | `[each forever shuffle resume x of list: Log(x)]` | An Each node, with any of its three options. |

mod networks;

pub use networks::{CATALOG, MOODS, network, stock_network, timed_network};
use sandtable_model::{
    Behavior, ChoiceBy, Direction, Each, Element, ElementId, ElementKind, File, Globals,
    MANIFEST_PATH, Manifest, Mode, Parameter, Project, Variable, Variant,
};

pub fn sketch(text: &str) -> Project {
    let mut project = Project::new(Manifest::new("Sketch"));
    let (mut globals, mut behaviors) = (Globals::default(), Vec::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match word {
            "behavior" => behaviors.push(behavior(rest)),
            "global" => globals.variables.push(variable(rest)),
            "const" => globals.constants.push(variable(rest)),
            "settings" => {
                let text = format!("Project(format: 2, name: \"Sketch\", settings: ({rest}))");
                add_file(&mut project, MANIFEST_PATH, &text);
            }
            "file" => {
                let (path, text) = rest.split_once(' ').expect("a path and a text");
                add_file(&mut project, path, text);
            }
            _ => {
                if behaviors.is_empty() {
                    behaviors.push(behavior("Main"));
                }
                draw(&mut behaviors.last_mut().unwrap().variants, word, rest, line);
            }
        }
    }
    project.set("behaviors/globals.ron", globals);
    for behavior in behaviors {
        project.set(&project.free_path(&["behaviors"], &behavior.name), behavior);
    }
    project
}

fn add_file(project: &mut Project, path: &str, text: &str) {
    let file = File::read(path, text.as_bytes());
    assert_eq!(file.problem(), None, "{text}");
    project.replace(path, Some(file));
}

fn variable(text: &str) -> Variable {
    let (declaration, value) = text.split_once(" = ").unwrap_or((text, ""));
    let (name, type_name) = declaration.split_once(": ").expect("a name and a type");
    Variable { value: value.into(), ..Variable::new(name, type_name) }
}

fn parameter(text: &str) -> Parameter {
    let (direction, text) = match text.split_once(' ') {
        Some(("out", rest)) => (Direction::Out, rest),
        Some(("in-out", rest)) => (Direction::InOut, rest),
        _ => (Direction::In, text),
    };
    let Variable { name, type_name, value, .. } = variable(text);
    Parameter { name, type_name, direction, default: value, ..Parameter::default() }
}

fn behavior(header: &str) -> Behavior {
    let parameters = header.split(['(', ')']).nth(1).into_iter().flat_map(|all| all.split(", "));
    let modes = [(" one-tick", Mode::OneTick), (" until-blocked", Mode::UntilBlocked)];
    Behavior {
        name: header.split(['(', ' ']).next().unwrap().into(),
        parameters: parameters.map(parameter).collect(),
        mode: modes.iter().find(|it| header.contains(it.0)).map_or(Mode::MultiTick, |it| it.1),
        non_interruptible: header.contains(" non-interruptible"),
        variants: vec![Variant::default()],
        ..Behavior::default()
    }
}

fn draw(variants: &mut Vec<Variant>, word: &str, rest: &str, line: &str) {
    if word == "variant" && variants.last() != Some(&Variant::default()) {
        variants.push(Variant::default());
    }
    let variant = variants.last_mut().unwrap();
    match word {
        "variant" => {
            let pairs = rest.split(' ').filter_map(|pair| pair.split_once('='));
            variant.when = pairs.map(|(category, it)| (category.into(), it.into())).collect();
        }
        "local" => variant.locals.push(variable(rest)),
        "catch:" => variant.catch = Some(chain(variant, rest)),
        "always:" => variant.always = Some(chain(variant, rest)),
        _ => {
            let first = chain(variant, line);
            variant.initial.get_or_insert(first);
        }
    }
}

/// Gives the id of its first element.
fn chain(variant: &mut Variant, text: &str) -> ElementId {
    let (mut ids, mut bindings) = (Vec::<ElementId>::new(), Vec::<String>::new());
    for part in text.replace(" ~> ", " -> ~").split(" -> ") {
        let (interrupt, part) = (part.starts_with('~'), part.trim_start_matches('~'));
        if let Some(binding) = part.strip_prefix('<') {
            bindings.push(binding[..binding.len() - 1].to_owned());
            continue;
        }
        let id = element(variant, part);
        if let Some(from) = ids.last() {
            let connector = variant.connect(from, &id);
            connector.interrupt = interrupt;
            for text in bindings.drain(..) {
                match text.split_once(' ').filter(|(_, rest)| !rest.starts_with('=')) {
                    Some(("on", outcome)) => connector.on = outcome.into(),
                    Some(("weight", weight)) => connector.weight = weight.into(),
                    _ => connector.bindings.push(text),
                }
            }
        }
        ids.push(id);
    }
    ids.swap_remove(0)
}

fn element(variant: &mut Variant, text: &str) -> ElementId {
    let Some(open) = text.find(['[', '(', '{']) else {
        let (word, outcome) = text.split_once(':').unwrap_or((text, ""));
        if word == "end" && variant.element(text).is_none() {
            variant.elements.push(Element::new(text, ElementKind::Final(outcome.into())));
        }
        return text.into();
    };
    let id = ElementId::from(if open == 0 {
        format!("e{}", variant.elements.len())
    } else {
        text[..open].into()
    });
    let mut texts: Vec<String> =
        text[open + 1..text.len() - 1].split(" @ ").map(str::to_owned).collect();
    let own = texts.pop().unwrap();
    let kind = match &text[open..=open] {
        "[" if let Some(rest) = own.strip_prefix("each ") => ElementKind::Each(each(rest)),
        "[" => ElementKind::Node(own),
        "(" if own == "chance" => ElementKind::Choice(ChoiceBy::Chance),
        "(" if own == "score" => ElementKind::Choice(ChoiceBy::Score),
        "(" => ElementKind::Condition(own),
        _ => ElementKind::Compound(own.split("; ").map(str::to_owned).collect()),
    };
    variant.elements.push(Element { bindings: texts, ..Element::new(&id, kind) });
    id
}

fn each(text: &str) -> Each {
    let (head, body) = text.split_once(": ").expect("a list and what to do");
    let (words, of) = head.split_once(" of ").expect("an item and a list");
    let has = |option| words.split(' ').any(|word| word == option);
    Each {
        item: words.rsplit(' ').next().unwrap().into(),
        of: of.into(),
        body: body.into(),
        forever: has("forever"),
        shuffle: has("shuffle"),
        resume: has("resume"),
    }
}

//! Draws random expressions over every operator and built-in function, with awkward values.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub const CATALOG: &str = r#"file behaviors/typed.ron Catalog(
    enums: [(name: "Good", values: ["Bread", "Milk", "true"])],
    handles: [(name: "Door")],
    actions: [(name: "Take", parameters: [
        (name: "b", type: "bool"), (name: "i", type: "int"), (name: "f", type: "float"), (name: "t", type: "text"),
        (name: "v", type: "vector"), (name: "l", type: "list"), (name: "p", type: "Good"), (name: "h", type: "Door"),
        (name: "who", type: "agent")])],
    predicates: [
        (name: "AFloat", returns: "float"), (name: "AText", returns: "text"), (name: "AVector", returns: "vector"),
        (name: "AList", returns: "list"), (name: "AGood", returns: "Good"), (name: "ADoor", returns: "Door"),
        (name: "AnAgent", returns: "agent"), (name: "Anything", returns: "any")],
)"#;

const POPULATION: &str = r#"file populations/crowd.ron Population(descriptors: {"Rank": "Recruit"}, attributes: [(name: "calmness", mean: 0.4, deviation: 0.3)])"#;

/// `#` is a number, `?` a bool, `$` a text, `^` a vector, `\` a list and `§` anything. The leaves come first.
const KINDS: &[(char, usize, &[&str])] = &[
    (
        '#',
        18,
        &[
            "i",
            "f",
            "f",
            "AFloat()",
            "AFloat()",
            "Tick()",
            "0",
            "2",
            "-3",
            "0.5",
            "0.1",
            "1e21",
            "1.5e-7",
            "2147483647",
            "(0 / 0)",
            "(-1 / 0)",
            "(0.0 * -1)",
            "5e-324",
            "(# + #)",
            "(# - #)",
            "(# * #)",
            "(# / #)",
            "(# % #)",
            "(-#)",
            "(# & #)",
            "(# | #)",
            "(# ¦ #)",
            "(# << #)",
            "(# >> #)",
            "(# >>> #)",
            "(~#)",
            "Abs(#)",
            "Min(#, #)",
            "Max(#, #)",
            "Clamp(#, #, #)",
            "Lerp(#, #, #)",
            "Floor(#)",
            "Ceil(#)",
            "Round(#)",
            "Sqrt(#)",
            "Pow(#, #)",
            "Exp(#)",
            "Ln(#)",
            "Sin(#)",
            "Cos(#)",
            "Atan2(#, #)",
            "Float32(#)",
            "Int(§)",
            "Float(§)",
            "Distance(^, ^)",
            "Length(§)",
            "^.y",
            "(? ¿ # : #)",
            "Random(#, #)",
            "RandomInt(#, #)",
            "GroupSize($)",
            "(§, #)",
        ],
    ),
    (
        '?',
        4,
        &[
            "b",
            "Liar()",
            "Chance(0.5)",
            "Is(Nervous)",
            "(# < #)",
            "(# <= #)",
            "(# > #)",
            "(# >= #)",
            "(# == #)",
            "(# != #)",
            "($ < $)",
            "(§ == §)",
            "(§ != §)",
            "(§ === §)",
            "(§ !== §)",
            "(§ < §)",
            "(§ <= §)",
            "(§ > §)",
            "(§ >= §)",
            "(!?)",
            "(? && ?)",
            "(? || ?)",
            "Bool(§)",
            "Contains(\\, §)",
            "HasBoard($)",
            "(^ == ^)",
        ],
    ),
    (
        '$',
        14,
        &[
            "t",
            "AText()",
            "MyName()",
            "''",
            "'g'",
            "'TRUE'",
            "'Milk'",
            "' 12 '",
            "'0x1F'",
            "'-Infinity'",
            "'1e3'",
            "'.5'",
            "'\u{ff5e}\u{1}'",
            "'😀é'",
            "($ + §)",
            "Text(§)",
            "(# + $)",
        ],
    ),
    (
        '^',
        2,
        &[
            "v",
            "AVector()",
            "Vector(#, #, #)",
            "(^ + ^)",
            "(^ - ^)",
            "(^ * #)",
            "(# * ^)",
            "(^ / #)",
            "Toward(^, ^, #)",
            "Turned(^, #)",
        ],
    ),
    (
        '\\',
        3,
        &["l", "AList()", "[1, 'a']", "[§, §]", "Append(\\, §)", "Remove(\\, §)", "(\\ + \\)"],
    ),
    (
        '§',
        10,
        &[
            "a",
            "a",
            "Anything()",
            "null",
            "Any(p)",
            "Any(h)",
            "Any(Mood)",
            "Any(AGood())",
            "Any(ADoor())",
            "Any(AnAgent())",
            "Any(#)",
            "Any(#)",
            "Any(#)",
            "Any(?)",
            "Any($)",
            "Any($)",
            "Any(^)",
            "Any(\\)",
            "(§ + §)",
            "(§ - §)",
            "(§ * §)",
            "(§ / §)",
            "(§ % §)",
            "(§ & §)",
            "(§ | §)",
            "(§ ¦ §)",
            "(§ << §)",
            "(§ >> §)",
            "(§ >>> §)",
            "(§ && §)",
            "(§ || §)",
            "(§ ¿ § : §)",
            "Any(If(§, §, §))",
            "Item(§, #)",
            "Item(\\, 0)",
            "Any(Agent(§))",
            "ReadBoard('b', $)",
        ],
    ),
];

const STATEMENTS: &[&str] = &[
    "Log(#)",
    "Log(#)",
    "Log(#)",
    "Log('' + #)",
    "Log(?)",
    "Log($)",
    "Log(^)",
    "Log(\\)",
    "Log(§)",
    "Log(§)",
    "i = #",
    "f = #",
    "b = §",
    "t = §",
    "a = §",
    "v = ^",
    "l = \\",
    "p = §",
    "p = AGood()",
    "h = ADoor()",
    "h = §",
    "i = §",
    "Take(?, #, #, $, ^, \\, p, h, AnAgent())",
    "CreateBoard('b')",
    "PostToBoard('b', $, §)",
    "DestroyBoard($)",
    "JoinGroup($)",
    "LeaveGroup($)",
    "DestroyGroup($)",
    "SendMessage(Me(), §, §)",
    "Log([MessageType(), MessageSender(), MessageData()])",
    "NextMessage()",
    "None()",
    "Log(None())",
];

/// A population, and a behavior `Words` that goes on after every error.
pub fn words(seed: u64) -> String {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut node = || {
        let mut statement = || {
            let pattern = STATEMENTS[random.random_range(0..STATEMENTS.len())];
            expand(pattern, 3, &mut random).replace('¦', "^").replace('¿', "?")
        };
        format!("{{{}; {}; {}}}", statement(), statement(), statement())
    };
    let chain: Vec<String> = (0..8).map(|_| node()).collect();
    let locals = [
        "b: bool",
        "i: int = 7",
        "f: float = 2.5",
        "t: text",
        "v: vector",
        "l: list",
        "p: Good",
        "h: Door",
        "a: any",
    ];
    format!(
        "{}\n{POPULATION}\nbehavior Words\nlocal {}\nfirst{} -> first\ncatch: [Log(ErrorMessage())] -> [Resume()]\n",
        CATALOG.replace('\n', " "),
        locals.join("\nlocal "),
        chain.join(" -> ")
    )
}

fn expand(pattern: &str, depth: u32, random: &mut Pcg32) -> String {
    let part = |mark: char| match KINDS.iter().find(|it| it.0 == mark) {
        None => mark.to_string(),
        Some((_, leaves, all)) => {
            let choice = all[random.random_range(0..if depth == 0 { *leaves } else { all.len() })];
            expand(choice, depth.saturating_sub(1), random)
        }
    };
    pattern.chars().map(part).collect()
}

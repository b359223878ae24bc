//! Reads a variable's declaration, with our type for its Java class.

use sandtable_model::Variable;

use super::xml::Record;

/// Our name for a Java class, or none for a class that we have no type for.
pub(super) fn type_name(class: &str) -> Option<&'static str> {
    match class.trim_start_matches("java.lang.").trim_start_matches("java.util.") {
        "Integer" => Some("int"),
        "Float" => Some("float"),
        "Boolean" => Some("bool"),
        "String" => Some("text"),
        "ArrayList" | "Vector" => Some("list"),
        "Object" | "" => Some("any"),
        _ => None,
    }
}

/// A variable or parameter, without a value. One of a Java class becomes `any`, and its help says so.
pub(super) fn variable(record: Record) -> Variable {
    let class = record.text("type");
    let remark = if type_name(&class).is_some() {
        String::new()
    } else {
        format!("In SimBionic this was a {class}.")
    };
    let help = paragraphs([record.text("description"), remark]);
    Variable { help, ..Variable::new(&record.text("name"), type_name(&class).unwrap_or("any")) }
}

pub(super) fn paragraphs(parts: [String; 2]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

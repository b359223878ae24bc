//! Reads one variant's nodes, conditions and connectors.

use sandtable_model::{Element, ElementId, ElementKind, Place, Point, Problem, Variant};

use super::idioms::Translator;
use super::variables::{paragraphs, variable};
use super::xml::Record;
use crate::sbj::error::ImportError;
use crate::sbj::vocabulary::ACTION_STEP;

pub(super) const ELEMENT_LISTS: [&str; 3] = [
    "nodes/actionNodes/actionNode",
    "nodes/compoundActionNode/compoundActionNode",
    "conditions/condition",
];

pub(super) struct ChartReader<'r, 'a> {
    pub translator: &'r mut Translator<'a>,
    pub report: &'r mut Vec<Problem>,
    pub place: Place,
}

/// Nodes and conditions are numbered apart.
fn id(is_condition: bool, number: Option<i32>) -> ElementId {
    format!("{}{}", if is_condition { 'c' } else { 'n' }, number.unwrap_or(0)).into()
}

impl ChartReader<'_, '_> {
    pub fn read(mut self, poly: Record, categories: &[String]) -> Result<Variant, ImportError> {
        let descriptors =
            poly.all("indices/index").into_iter().map(|index| index.content().trim().to_owned());
        let mut variant = Variant {
            when: categories
                .iter()
                .cloned()
                .zip(descriptors)
                .filter(|(category, it)| category != it)
                .collect(),
            locals: poly.all("locals/local").into_iter().map(variable).collect(),
            initial: poly
                .number("nodes/initial")?
                .filter(|number| *number >= 0)
                .map(|number| id(false, Some(number))),
            ..Variant::default()
        };
        for record in ELEMENT_LISTS.into_iter().flat_map(|list| poly.all(list)) {
            let element = self.element(record)?;
            for (flag, mark) in [("isCatch", &mut variant.catch), ("isAlways", &mut variant.always)]
            {
                if record.flag(flag) {
                    *mark = Some(element.id.clone());
                }
            }
            if let (Some(x), Some(y)) = (record.number("cx")?, record.number("cy")?) {
                variant.positions.insert(element.id.clone(), Point { x, y });
            }
            variant.elements.push(element);
        }
        self.connectors(poly, &mut variant)?;
        variant.locals.append(&mut self.translator.take_temporaries());
        Ok(variant)
    }

    fn element(&mut self, record: Record) -> Result<Element, ImportError> {
        let (text, mut comment) = (record.text("expr"), record.text("comment"));
        let mut bindings = Vec::new();
        let kind = match record.tag() {
            "condition" => {
                bindings = self.bindings(record);
                ElementKind::Condition(self.translator.condition(&text, &mut bindings))
            }
            _ if record.flag("isFinal") => {
                if !["", "None()"].contains(&text.as_str()) {
                    comment = paragraphs([
                        comment,
                        format!("Never run, as this is a final node: {text}"),
                    ]);
                }
                ElementKind::DONE
            }
            "compoundActionNode" => ElementKind::Compound(self.bindings(record)),
            _ => {
                bindings = self.bindings(record);
                ElementKind::Node(self.translator.action(&text))
            }
        };
        Ok(Element {
            id: id(record.tag() == "condition", record.number("id")?),
            title: String::new(),
            kind,
            bindings,
            comment,
        })
    }

    fn bindings(&mut self, owner: Record) -> Vec<String> {
        let translate = |binding: Record| match binding.text("var").as_str() {
            ACTION_STEP => self.translator.action(&binding.text("expr")),
            name => self.translator.binding(name, &binding.text("expr")),
        };
        owner.all("bindings/binding").into_iter().map(translate).collect()
    }

    fn connectors(&mut self, poly: Record, variant: &mut Variant) -> Result<(), ImportError> {
        let mut found = Vec::new();
        for start in poly.all("connectors/start") {
            let from = id(start.number("type")? == Some(1), start.number("id")?);
            for record in start.all("connectors/connector") {
                let to = id(record.number("endType")? == Some(1), record.number("endId")?);
                let source = variant.elements.iter().position(|element| element.id == from);
                if source.is_some() && variant.element(&to).is_some() {
                    found.push((
                        (source, record.number("priority")?.unwrap_or(0)),
                        from.clone(),
                        to,
                        record,
                    ));
                } else {
                    let cause = "a connector with a loose end was left out of this variant";
                    let remedy = "Draw it again if it was meant to lead somewhere.";
                    let place = self.place.field("connectors");
                    self.report.push(Problem::warning("import", place, cause, remedy));
                }
            }
        }
        found.sort_by_key(|(order, ..)| *order);
        for (_, from, to, record) in found {
            let bindings = self.bindings(record);
            let connector = variant.connect(&from, &to);
            (connector.interrupt, connector.bindings, connector.comment) =
                (record.flag("interrupt"), bindings, record.text("comment"));
        }
        Ok(())
    }
}

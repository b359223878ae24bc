//! Values and parts of charts, as the debugger writes them.

use sandtable_model::Project;
use sandtable_runtime::probe::Look;
use sandtable_runtime::{Location, Value};

use crate::Part;

const MOST_ITEMS: usize = 8;

/// With agents by name, text in quotes, and numbers cut to what a reader can use.
pub fn shown(run: Look, value: &Value) -> String {
    match value {
        Value::Float(float) if float.is_finite() => number(*float, 2),
        Value::Text(text) => format!("{text:?}"),
        Value::Agent(id) => {
            run.agent(*id).map_or_else(|| format!("agent-{id}"), |it| it.name().into_owned())
        }
        Value::Vector(parts) => format!("({})", parts.map(|it| number(it, 2)).join(", ")),
        Value::List(items) => {
            let more = (items.len() > MOST_ITEMS)
                .then(|| format!("and {} more", items.len() - MOST_ITEMS));
            let all = items.iter().take(MOST_ITEMS).map(|it| shown(run, it)).chain(more);
            format!("[{}]", all.collect::<Vec<_>>().join(", "))
        }
        _ => run.code.print(value).into_owned(),
    }
}

/// To so many decimals, or more where it would otherwise read as zero.
pub(crate) fn number(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text =
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    match text {
        "0" | "-0" if value != 0.0 && decimals < 8 => number(value, decimals + 2),
        "-0" => "0".to_owned(),
        _ => text.to_owned(),
    }
}

impl Part {
    /// An element's text, or a connector's two ends.
    pub fn label(&self, project: &Project) -> String {
        let variant =
            project.behavior(&self.behavior).and_then(|(_, it)| it.variants.get(self.variant));
        let element = |id: &str| Some(variant?.element(id)?.label());
        let connector = || {
            let connector = variant?.connector(&self.id)?;
            Some(format!("{} → {}", element(&connector.from)?, element(&connector.to)?))
        };
        element(&self.id).or_else(connector).unwrap_or_else(|| self.id.clone())
    }
}

impl From<&Location> for Part {
    fn from(location: &Location) -> Self {
        Self {
            behavior: location.behavior.clone(),
            variant: location.variant,
            id: location.id.clone(),
        }
    }
}

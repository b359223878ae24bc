//! The entries of a slot's menu that keep what is in it: another comparison, a further clause, an option.

use sandtable_compiler::{Type, words};
use sandtable_model::expression::{Binary, Expr, ExprKind, build, parse, quote_name};
use sandtable_model::sentence::words_of;

use super::{Filling, Slot};
use crate::assist::CallForm;
use crate::assist::arguments::{stand_in_argument, zero};

const COMPARISONS: [Binary; 6] = [
    Binary::Less,
    Binary::LessOrEqual,
    Binary::Greater,
    Binary::GreaterOrEqual,
    Binary::Equal,
    Binary::NotEqual,
];

impl Filling {
    /// One that leaves no slot to fill.
    fn complete(words: &str, kind: &'static str, formula: String) -> Self {
        Self {
            words: words.to_owned(),
            kind,
            name: String::new(),
            keywords: String::new(),
            settled: formula.len(),
            formula,
        }
    }
}

impl Slot<'_> {
    pub(super) fn other_forms(&self) -> Vec<Filling> {
        let mut forms = self.own_lists();
        let Some(content) = &self.content else { return forms };
        forms.extend(self.comparisons(content));
        forms.extend(self.list_changes(content));
        forms.extend(self.options(content));
        let extended = |words: &str, operator, right: Expr| Filling {
            words: words.to_owned(),
            settled: self.bytes.end,
            ..self.filling(&content.clone().binary(operator, right).to_string(), "add to it", "")
        };
        match self.value_type() {
            Some(Type::Bool) => forms.extend([
                extended("… and …", Binary::And, true.into()),
                extended("… or …", Binary::Or, false.into()),
                self.opposite(content),
            ]),
            Some(Type::Int | Type::Float) => forms.extend([
                extended("… plus …", Binary::Add, 0.into()),
                extended("… minus …", Binary::Subtract, 0.into()),
                extended("… times …", Binary::Multiply, 2.into()),
                extended("… divided by …", Binary::Divide, 2.into()),
            ]),
            _ => {}
        }
        forms.extend(self.removal(content));
        forms
    }

    /// Lists whose items the author gives one by one, of each kind that can be wanted.
    fn own_lists(&self) -> Vec<Filling> {
        let is_one = matches!(self.content, Some(Expr { kind: ExprKind::List(ref items), .. }) if !items.is_empty());
        if self.value_type() != Some(Type::List) || is_one {
            return Vec::new();
        }
        let picker = self
            .parent
            .as_ref()
            .filter(|it| self.scope.called_by(it).is_some_and(|it| it.gives_an_item()));
        let outer = picker
            .and_then(|it| Self::at(self.scope.clone(), self.text, self.role, it.span.clone()));
        let wanted = outer
            .and_then(|it| it.value_type())
            .map(|it| if it == Type::Int { Type::Float } else { it });
        let kinds = [
            (Type::Vector, "places that you pick"),
            (Type::Text, "texts that you type"),
            (Type::Float, "numbers that you type"),
        ];
        let list = |(ty, items): (Type, &str)| Filling {
            words: format!("a list of {items}"),
            ..self.filling(&format!("[{}]", zero(self.scope.symbols(), ty)), "list", "")
        };
        kinds
            .into_iter()
            .filter(|(ty, _)| wanted.is_none_or(|it| it == *ty || it == Type::Any))
            .map(list)
            .collect()
    }

    /// The list that this is an item of, with a new item to be filled in after it, or without it.
    fn list_changes(&self, content: &Expr) -> Vec<Filling> {
        let Some(Expr { kind: ExprKind::List(items), span }) = &self.parent else {
            return Vec::new();
        };
        let with = |in_its_place: Vec<Expr>| {
            let replaced = |item: &Expr| {
                if item.span == content.span { in_its_place.clone() } else { vec![item.clone()] }
            };
            self.with(span, &build::list(items.iter().flat_map(replaced)).to_string())
        };
        let blank = self.value_type().and_then(|ty| parse(&zero(self.scope.symbols(), ty)).ok());
        let longer = with(vec![content.clone(), blank.unwrap_or_else(|| content.clone())]);
        vec![
            Filling {
                settled: content.span.end,
                ..Filling::complete("another item after this", "add to it", longer)
            },
            Filling::complete("take this out", "remove", with(Vec::new())),
        ]
    }

    /// The same two sides, compared in each other way that their types allow.
    fn comparisons(&self, content: &Expr) -> Vec<Filling> {
        let ExprKind::Binary(operator, left, right) = &content.kind else { return Vec::new() };
        let compared = COMPARISONS.map(|other| (**left).clone().binary(other, (**right).clone()));
        let is_allowed = |test: &Expr| {
            words::comparison(*operator).is_some() && self.scope.clone().fits(test, Type::Bool)
        };
        compared
            .into_iter()
            .filter(is_allowed)
            .map(|test| Filling {
                settled: usize::MAX,
                ..self.filling(&test.to_string(), "comparison", "")
            })
            .collect()
    }

    /// A call with one of the arguments that its sentence leaves out, at each value or at one to be changed.
    fn options(&self, content: &Expr) -> Vec<Filling> {
        let (symbols, mut options) = (self.scope.symbols(), Vec::new());
        let form = CallForm::read(&self.text[self.bytes.clone()]);
        let Some((form, callable)) = form.zip(self.scope.called_by(content)) else {
            return options;
        };
        for (index, parameter) in callable.parameters.iter().enumerate() {
            let default = stand_in_argument(symbols, Some(parameter));
            if form
                .arguments
                .get(index)
                .is_some_and(|given| *given != default || parameter.default.is_none())
            {
                continue;
            }
            let values: Vec<String> = match (parameter.ty, parse(&default).map(|it| it.kind)) {
                (Type::Enum(_), _) => {
                    symbols.choices_of(parameter.ty).iter().map(|it| quote_name(it)).collect()
                }
                (_, Ok(ExprKind::Bool(flag))) => vec![(!flag).to_string()],
                (_, Ok(ExprKind::Int(number))) => vec![number.saturating_add(1).to_string()],
                (_, Ok(ExprKind::Float(number))) => vec![(2.0 * number).to_string()],
                _ => Vec::new(),
            };
            for value in values.into_iter().filter(|value| *value != default) {
                let words = format!(
                    "with {}: {}",
                    words_of(&parameter.name),
                    words::in_words(symbols, &value, false)
                );
                let mut form = form.clone();
                form.arguments.resize(form.arguments.len().max(index + 1), String::new());
                form.arguments[index] = value;
                options.push(Filling {
                    words,
                    settled: usize::MAX,
                    ..self.filling(&form.to_text(symbols), "option", &parameter.help)
                });
            }
        }
        options
    }

    fn opposite(&self, content: &Expr) -> Filling {
        let formula = match &self.parent {
            Some(parent) if self.scope.symbols().negated_by(parent).is_some() => {
                self.with(&parent.span, &content.to_string())
            }
            _ => self.with(&self.bytes, &(!content.clone()).to_string()),
        };
        Filling::complete("the opposite", "not", formula)
    }

    /// The formula without this side of an "and", an "or" or a sum.
    fn removal(&self, content: &Expr) -> Option<Filling> {
        let Expr { kind: ExprKind::Binary(operator, left, right), span } = self.parent.as_ref()?
        else {
            return None;
        };
        let other = if left.span == content.span { right } else { left };
        words::comparison(*operator).is_none().then(|| Filling {
            keywords: "delete".to_owned(),
            ..Filling::complete("take this out", "remove", self.with(span, &other.to_string()))
        })
    }
}

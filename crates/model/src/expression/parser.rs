//! From tokens to a tree, by precedence climbing.

use std::ops::Range;

use super::Labels;
use super::{
    Binary, Call, Expr, ExprKind, Name, Statement, SyntaxError, Token, TokenKind, Unary, tokens,
};

/// Everything that walks a tree does so by recursion, so this bounds their stacks too.
pub(super) const MOST_DEPTH: usize = 100;

type Parsed<T> = Result<T, SyntaxError>;

/// Reads text that is one expression.
pub fn parse(text: &str) -> Parsed<Expr> {
    let mut parser = Parser { are_lines_joined: true, ..Parser::new(text) };
    let expression = parser.expression()?;
    while parser.eat(";") {}
    if parser.peek().is_some() { Err(parser.unexpected("an operator")) } else { Ok(expression) }
}

/// Reads any number of bindings and expressions, with a semicolon or a new line between them.
pub fn parse_statements(text: &str) -> Parsed<Vec<Statement>> {
    let mut parser = Parser::new(text);
    let mut statements = Vec::new();
    loop {
        while parser.eat(";") {}
        if parser.peek().is_none() {
            return Ok(statements);
        }
        statements.push(parser.statement()?);
        let on_same_line = |next: &Token| !text[parser.end()..next.span.start].contains('\n');
        if parser.peek().is_some_and(on_same_line) && !parser.eat(";") {
            return Err(parser.unexpected("an operator or `;`"));
        }
    }
}

/// Reads a condition's text as the one expression that it is, and any other text as statements.
pub fn parse_as_statements(text: &str, is_test: bool) -> Parsed<Vec<Statement>> {
    match is_test.then(|| parse(text)) {
        Some(Ok(test)) => Ok(vec![Statement::Expr(test)]),
        _ => parse_statements(text),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    next: usize,
    nesting: usize,
    /// Whether a new line here is only a blank, as it is within brackets.
    are_lines_joined: bool,
    /// The labels in the list that was read last.
    listed_labels: Box<[(usize, String)]>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            tokens: tokens(text),
            next: 0,
            nesting: 0,
            are_lines_joined: false,
            listed_labels: Box::default(),
        }
    }

    fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.next)
    }

    fn symbol(&self, ahead: usize) -> &'static str {
        match self.tokens.get(self.next + ahead) {
            Some(Token { kind: TokenKind::Symbol(symbol), .. }) => symbol,
            _ => "",
        }
    }

    /// The token's text if it is a name, with any backticks.
    fn word(&self, ahead: usize) -> &'a str {
        match self.tokens.get(self.next + ahead) {
            Some(Token { kind: TokenKind::Name(_), span }) => &self.text[span.clone()],
            _ => "",
        }
    }

    fn may_begin_a_statement(&self, ahead: usize) -> bool {
        let index = self.next + ahead;
        let gap =
            || Some(self.tokens[..index].last()?.span.end..self.tokens.get(index)?.span.start);
        !self.are_lines_joined && gap().is_some_and(|gap| self.text[gap].contains('\n'))
    }

    /// Whether what follows the next token could not follow a name.
    fn is_before_an_operand(&self) -> bool {
        self.next + 1 < self.tokens.len()
            && matches!(self.symbol(1), "" | "!" | "~")
            && !matches!(self.word(1), "and" | "or")
            && !self.may_begin_a_statement(1)
    }

    /// `and` and `or` are operators only where a name could not stand, so a project may have them as names too.
    fn binary_operator(&self) -> Option<Binary> {
        let spelt_out = match self.word(0) {
            "and" => Binary::And,
            "or" => Binary::Or,
            _ => return Binary::from_symbol(self.symbol(0)),
        };
        (!self.may_begin_a_statement(0) || self.is_before_an_operand()).then_some(spelt_out)
    }

    /// As with `and`, for `not`. `not(…)` is read as a call, since only the checker knows whether there is such a function.
    fn eat_unary_operator(&mut self) -> Option<Unary> {
        if self.word(0) == "not" && self.is_before_an_operand() {
            self.next += 1;
            return Some(Unary::Not);
        }
        Unary::ALL.into_iter().find(|operator| self.eat(operator.symbol()))
    }

    fn bracketed_expression(&mut self) -> Parsed<Expr> {
        let outer = std::mem::replace(&mut self.are_lines_joined, true);
        let expression = self.expression();
        self.are_lines_joined = outer;
        expression
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.symbol(0) == symbol;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn start(&self) -> usize {
        self.peek().map_or(self.end(), |token| token.span.start)
    }

    fn last_span(&self) -> Range<usize> {
        self.next.checked_sub(1).map_or(0..0, |last| self.tokens[last].span.clone())
    }

    fn end(&self) -> usize {
        self.last_span().end
    }

    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let Some(token) = self.peek() else {
            let cause = if self.tokens.is_empty() {
                "this expression is empty"
            } else {
                "this expression ends too early"
            };
            return SyntaxError {
                span: self.last_span(),
                cause: cause.into(),
                remedy: format!("Add {wanted}."),
            };
        };
        let written = &self.text[token.span.clone()];
        let remedy = match (&token.kind, written) {
            (TokenKind::Invalid { cause, remedy }, _) => {
                return SyntaxError {
                    span: token.span.clone(),
                    cause: cause.clone(),
                    remedy: (*remedy).into(),
                };
            }
            (_, "=") => "To compare, write `==`. To change a variable, use a binding.".into(),
            (_, "AND" | "And") => "Write `and`, or `&&`.".into(),
            (_, "*") if &self.text[self.last_span()] == "*" => {
                "For a power, write `Pow(x, 2)`.".into()
            }
            (_, "OR" | "Or") => "Write `or`, or `||`.".into(),
            _ if &self.text[self.last_span()] == "new" => {
                "Objects cannot be made here. Use an action or predicate of the catalog.".into()
            }
            _ if ["NOT", "Not"].contains(&&self.text[self.last_span()]) => {
                "Write `not`, or `!`.".into()
            }
            _ => format!("Put {wanted} before it, or delete it."),
        };
        SyntaxError {
            span: token.span.clone(),
            cause: format!("`{written}` was not expected here"),
            remedy,
        }
    }

    fn too_deep(&self) -> SyntaxError {
        SyntaxError {
            span: self.last_span(),
            cause: format!("this expression nests more than {MOST_DEPTH} operations"),
            remedy: "Bind a part of it to a variable first.".into(),
        }
    }

    fn finish(&self, start: usize, kind: ExprKind) -> Parsed<Expr> {
        fn depth(expression: &Expr) -> usize {
            1 + expression.children().into_iter().map(depth).max().unwrap_or(0)
        }
        let expression = Expr { kind, span: start..self.end() };
        if self.tokens.len() > MOST_DEPTH && depth(&expression) > MOST_DEPTH {
            Err(self.too_deep())
        } else {
            Ok(expression)
        }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        if self.nesting == MOST_DEPTH {
            return Err(self.too_deep());
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn name(&mut self) -> Parsed<Name> {
        let Some(Token { kind: TokenKind::Name(text), span }) = self.peek().cloned() else {
            return Err(self.unexpected("a name"));
        };
        self.next += 1;
        Ok(Name { text, span })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let symbol = self.symbol(1);
        let is_name = matches!(self.peek(), Some(Token { kind: TokenKind::Name(_), .. }));
        if !is_name || !["=", "+=", "-=", "*=", "/=", "%=", "++", "--"].contains(&symbol) {
            return self.expression().map(Statement::Expr);
        }
        let name = self.name()?;
        self.next += 1;
        let mut value = match symbol {
            "++" | "--" => Expr { kind: ExprKind::Int(1), span: self.last_span() },
            _ => self.expression()?,
        };
        if let Some(operator) = Binary::from_symbol(&symbol[..1]) {
            let old = Expr { kind: ExprKind::Name(name.text.clone()), span: name.span.clone() };
            value = self.finish(
                name.span.start,
                ExprKind::Binary(operator, Box::new(old), Box::new(value)),
            )?;
        }
        Ok(Statement::Binding(name, value))
    }

    fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let start = parser.start();
            let test = parser.binary(1)?;
            if !parser.eat("?") {
                return Ok(test);
            }
            let then = parser.expression()?;
            parser.expect(":")?;
            let otherwise = parser.expression()?;
            parser.finish(start, ExprKind::Choice(Box::new([test, then, otherwise])))
        })
    }

    fn binary(&mut self, weakest: u8) -> Parsed<Expr> {
        let start = self.start();
        let mut left = self.unary()?;
        while let Some(operator) = self.binary_operator().filter(|it| it.precedence() >= weakest) {
            self.next += 1;
            let right = self.nested(|parser| parser.binary(operator.precedence() + 1))?;
            left =
                self.finish(start, ExprKind::Binary(operator, Box::new(left), Box::new(right)))?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.start();
        match self.eat_unary_operator() {
            Some(operator) => {
                let operand = self.nested(Self::unary)?;
                self.finish(start, ExprKind::Unary(operator, Box::new(operand)))
            }
            None => self.postfix(),
        }
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let start = self.start();
        let mut left = self.primary()?;
        loop {
            let kind = if self.eat(".") {
                let name = self.name()?;
                match self.eat("(") {
                    true => self.call(Some(Box::new(left)), name)?,
                    false => ExprKind::Member(Box::new(left), name),
                }
            } else if self.eat("[") {
                let index = self.bracketed_expression()?;
                self.expect("]")?;
                ExprKind::Index(Box::new(left), Box::new(index))
            } else {
                return Ok(left);
            };
            left = self.finish(start, kind)?;
        }
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let Some(Token { kind, span }) = self.peek().cloned() else {
            return Err(self.unexpected("a value"));
        };
        let start = span.start;
        self.next += 1;
        let kind = match kind {
            TokenKind::Keyword("null") => ExprKind::Null,
            TokenKind::Keyword(word) => ExprKind::Bool(word == "true"),
            TokenKind::Int(int) => ExprKind::Int(int),
            TokenKind::Float(float) => ExprKind::Float(float),
            TokenKind::Text(text) => ExprKind::Text(text),
            TokenKind::Name(text) if self.eat("(") => self.call(None, Name { text, span })?,
            TokenKind::Name(text) => ExprKind::Name(text),
            TokenKind::Symbol("[") => ExprKind::List(self.items("]")?),
            TokenKind::Symbol("(") if self.symbol(0) != ")" => {
                match <[Expr; 1]>::try_from(self.items(")")?) {
                    Ok([only]) => return Ok(only),
                    Err(items) => ExprKind::Sequence(items),
                }
            }
            TokenKind::Symbol(_) | TokenKind::Invalid { .. } => {
                self.next -= 1;
                return Err(self.unexpected("a value"));
            }
        };
        self.finish(start, kind)
    }

    fn call(&mut self, receiver: Option<Box<Expr>>, name: Name) -> Parsed<ExprKind> {
        let (arguments, labels) = self.labelled_items(")")?;
        Ok(ExprKind::Call(Call { receiver, name, arguments, labels }))
    }

    fn items(&mut self, closing: &str) -> Parsed<Vec<Expr>> {
        let (items, labels) = self.labelled_items(closing)?;
        self.listed_labels = labels.own;
        Ok(items)
    }

    fn labelled_items(&mut self, closing: &str) -> Parsed<(Vec<Expr>, Labels)> {
        let (mut items, mut own, mut listed) = (Vec::<Expr>::new(), Vec::new(), Box::default());
        while !self.eat(closing) {
            if self.peek().is_none() {
                return Err(self.unexpected(&format!("`{closing}`")));
            }
            // A label is no token, and so lies between two.
            let between = &self.text[self.tokens[self.next - 1].span.end..self.start()];
            own.extend(super::lexer::leading_label(between).map(|(label, _)| (items.len(), label)));
            if let ExprKind::List(_) = items.push_mut(self.bracketed_expression()?).kind {
                listed = std::mem::take(&mut self.listed_labels);
            }
            if !self.eat(",") {
                self.expect(closing)?;
                break;
            }
        }
        Ok((items, Labels { own: own.into(), listed }))
    }
}

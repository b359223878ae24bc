//! Splits an expression into tokens. It never fails, so that half-typed text can be coloured too.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Name(String),
    /// `true`, `false` or `null`.
    Keyword(&'static str),
    Int(i32),
    Float(f64),
    Text(String),
    Symbol(&'static str),
    Invalid {
        cause: String,
        remedy: &'static str,
    },
}

pub(super) const KEYWORDS: [&str; 3] = ["true", "false", "null"];

/// Longer symbols stand before those that they begin with.
const SYMBOLS: [&str; 40] = [
    "===", "!==", ">>>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+=", "-=", "*=", "/=",
    "%=", "++", "--", "+", "-", "*", "/", "%", "<", ">", "!", "~", "&", "|", "^", "?", ":", "(",
    ")", "[", "]", ",", ".", ";", "=",
];

pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = skip_blank(text);
    while let Some(first) = rest.chars().next() {
        let (kind, length) = token(first, rest);
        let start = text.len() - rest.len();
        tokens.push(Token { kind, span: start..start + length });
        rest = skip_blank(&rest[length..]);
    }
    drop_labels(&mut tokens);
    tokens
}

/// Drops the labels of arguments, as in `Greet(pace: Run)`. Like comments, they are no names or operators to anything that reads those.
fn drop_labels(tokens: &mut Vec<Token>) {
    let is =
        |token: &Token, symbol: &str| matches!(token.kind, TokenKind::Symbol(it) if it == symbol);
    let is_a_name = |token: &Token| matches!(token.kind, TokenKind::Name(_));
    if !tokens.iter().any(|token| is(token, ":")) {
        return;
    }
    // For each open bracket, whether it is a call's, or a list that a call passes on as arguments.
    let mut open = Vec::new();
    for token in std::mem::take(tokens) {
        if is(&token, "(") || is(&token, "[") {
            let is_passed_on = |before: &Token| is(before, ",") && open.last() == Some(&true);
            open.push(tokens.last().is_some_and(|before| {
                if is(&token, "(") { is_a_name(before) } else { is_passed_on(before) }
            }));
        } else if is(&token, ")") || is(&token, "]") {
            open.pop();
        } else if let [.., before, name] = &tokens[..]
            && is(&token, ":")
            && open.last() == Some(&true)
            && is_a_name(name)
            && (is(before, "(") || is(before, "[") || is(before, ","))
        {
            tokens.pop();
            continue;
        }
        tokens.push(token);
    }
}

/// The label with which the text of one argument begins, with its bytes.
pub fn leading_label(argument: &str) -> Option<(String, Range<usize>)> {
    match &tokens(argument)[..] {
        [
            Token { kind: TokenKind::Name(name), span },
            Token { kind: TokenKind::Symbol(":"), .. },
            ..,
        ] => Some((name.clone(), span.clone())),
        _ => None,
    }
}

pub(super) fn is_name_part(c: char) -> bool {
    c == '$' || unicode_ident::is_xid_continue(c)
}

pub(super) fn is_name_start(c: char) -> bool {
    c == '$' || c == '_' || unicode_ident::is_xid_start(c)
}

fn skip_blank(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        if text.starts_with("//") {
            text = text.split_once('\n').map_or("", |(_, rest)| rest);
        } else if let Some((_, rest)) =
            text.strip_prefix("/*").and_then(|body| body.split_once("*/"))
        {
            text = rest;
        } else {
            return text;
        }
    }
}

fn token(first: char, rest: &str) -> (TokenKind, usize) {
    if matches!(rest.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
        return number(rest);
    }
    if is_name_start(first) {
        let word = &rest[..rest.find(|c| !is_name_part(c)).unwrap_or(rest.len())];
        let keyword = KEYWORDS.into_iter().find(|keyword| *keyword == word);
        return (
            keyword.map_or_else(|| TokenKind::Name(word.to_owned()), TokenKind::Keyword),
            word.len(),
        );
    }
    if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
        return (TokenKind::Symbol(symbol), symbol.len());
    }
    let remedy = match first {
        '"' | '\'' | '`' => return quoted(first, rest),
        '“' | '”' | '‘' | '’' | '„' => "Use straight quotation marks: \".",
        '≤' | '≥' | '≠' => "Write `<=`, `>=` or `!=`.",
        _ => "Delete it, or put it in quotation marks if it is text.",
    };
    (
        TokenKind::Invalid { cause: format!("`{first}` has no meaning in an expression"), remedy },
        first.len_utf8(),
    )
}

fn number(rest: &str) -> (TokenKind, usize) {
    let is_hex = rest.starts_with("0x") || rest.starts_with("0X");
    let mut previous = ' ';
    let end = rest.find(|c: char| {
        let is_exponent_sign = !is_hex && "+-".contains(c) && "eE".contains(previous);
        previous = c;
        !(is_name_part(c) || c == '.' || is_exponent_sign)
    });
    let word = &rest[..end.unwrap_or(rest.len())];
    if matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        let cause =
            format!("`{word}` begins with a zero, which makes it octal in C and JavaScript");
        return (
            TokenKind::Invalid { cause, remedy: "Write it in decimal, without the zero." },
            word.len(),
        );
    }
    let kind = match word.parse() {
        Ok(int) => Some(TokenKind::Int(int)),
        Err(_) if is_hex => u64::from_str_radix(&word[2..], 16).ok().map(|number| {
            i32::try_from(number).map_or(TokenKind::Float(number as f64), TokenKind::Int)
        }),
        Err(_) => word.parse().ok().map(TokenKind::Float),
    };
    let invalid = || TokenKind::Invalid {
        cause: format!("`{word}` is not a number"),
        remedy: "Write a number like 12 or 0.5, with no unit.",
    };
    (kind.unwrap_or_else(invalid), word.len())
}

/// Text in either kind of quotation mark, or a name in backticks.
fn quoted(quote: char, rest: &str) -> (TokenKind, usize) {
    let mut value = String::new();
    let mut characters = rest[1..].chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => value.extend(escape(&mut characters)),
            _ if character != quote => value.push(character),
            _ => {
                let kind =
                    if quote == '`' { TokenKind::Name(value) } else { TokenKind::Text(value) };
                return (kind, rest.len() - characters.as_str().len());
            }
        }
    }
    let cause = format!("this {quote} is never closed");
    (TokenKind::Invalid { cause, remedy: "Add the closing quotation mark." }, rest.len())
}

fn escape(characters: &mut std::str::Chars) -> Option<char> {
    let letter = characters.next()?;
    let digits = match letter {
        'n' => return Some('\n'),
        't' => return Some('\t'),
        'r' => return Some('\r'),
        'b' => return Some('\u{8}'),
        'v' => return Some('\u{b}'),
        'f' => return Some('\u{c}'),
        '\n' => return None,
        '0'..='7' => {
            let mut code = letter.to_digit(8)?;
            for _ in 0..if code < 4 { 2 } else { 1 } {
                let Some(digit) = characters.clone().next().and_then(|next| next.to_digit(8))
                else {
                    break;
                };
                characters.next();
                code = code * 8 + digit;
            }
            return char::from_u32(code);
        }
        'x' => 2,
        'u' => 4,
        _ => return Some(letter),
    };
    let Some(unit) = hex_unit(characters, "", digits) else { return Some(letter) };
    // A character beyond the first 65,536 is written as two escapes.
    let second = (0xd800..0xdc00).contains(&unit).then(|| hex_unit(characters, "\\u", 4)).flatten();
    char::decode_utf16([unit].into_iter().chain(second))
        .next()
        .map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER))
}

fn hex_unit(characters: &mut std::str::Chars, prefix: &str, digits: usize) -> Option<u16> {
    let (hex, rest) = characters.as_str().strip_prefix(prefix)?.split_at_checked(digits)?;
    let unit = u16::from_str_radix(hex, 16).ok()?;
    *characters = rest.chars();
    Some(unit)
}

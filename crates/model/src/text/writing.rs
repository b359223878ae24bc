//! The canonical form: a field, an element or a connector to a line, so that a small edit is a small diff.

use super::comments::Comments;
use super::outline::is_block;
use super::outline::{self, Entry, Value};
const INDENT: &str = "    ";

/// Writes a document, keeping the comments of the text that it was read from, or of a base, ours and theirs.
pub(crate) fn write(word: &str, document: &impl serde::Serialize, originals: &[&str]) -> String {
    let compact =
        super::options().to_string(document).expect("documents hold only what RON can write");
    let root = outline::parse_all(&compact).root;
    let comments = match *originals {
        [base, ours, theirs] => {
            Comments::merged([base, ours, theirs].map(|it| Comments::carry(it, &root)))
        }
        [original] => Comments::carry(original, &root),
        _ => Comments::default(),
    };
    let mut writer = Writer { text: String::new(), comments: &comments };
    writer.comment_lines(&comments.head, 0);
    writer.text.push_str(word);
    writer.block(&root, 0);
    writer.text.push('\n');
    writer.comment_lines(&comments.foot, 0);
    writer.text
}

struct Writer<'a> {
    text: String,
    comments: &'a Comments<'a>,
}

impl Writer<'_> {
    fn comment_lines(&mut self, comments: &[&str], depth: usize) {
        for comment in comments {
            self.text.extend([&INDENT.repeat(depth), *comment, "\n"]);
        }
    }

    fn block(&mut self, value: &Value, depth: usize) {
        let comments = self.comments;
        let bracket = value.bracket.unwrap_or('(');
        self.text.extend([bracket, '\n']);
        for entry in &value.entries {
            self.comment_lines(
                comments.above.get(&entry.span.start).map_or(&[], Vec::as_slice),
                depth + 1,
            );
            self.text.push_str(&INDENT.repeat(depth + 1));
            self.key(entry);
            if is_block(entry) {
                self.text.push_str(entry.value.word);
                self.block(&entry.value, depth + 1);
            } else {
                self.inline(&entry.value);
            }
            self.text.push(',');
            if let Some(comment) = comments.beside.get(&entry.span.start) {
                self.text.extend([" ", comment]);
            }
            self.text.push('\n');
        }
        self.comment_lines(
            comments.closing.get(&value.span.start).map_or(&[], Vec::as_slice),
            depth + 1,
        );
        self.text.push_str(&INDENT.repeat(depth));
        self.text.push(outline::closing(bracket));
    }

    fn inline(&mut self, value: &Value) {
        self.word(value.word);
        let Some(bracket) = value.bracket else { return };
        self.text.push(bracket);
        for (index, entry) in value.entries.iter().enumerate() {
            if index > 0 {
                self.text.push_str(", ");
            }
            self.key(entry);
            self.inline(&entry.value);
        }
        self.text.push(outline::closing(bracket));
    }

    fn key(&mut self, entry: &Entry) {
        if let Some(key) = entry.key {
            self.word(key);
            self.text.push_str(": ");
        }
    }

    /// Writes a string with as few escapes as keep it on one line.
    fn word(&mut self, word: &str) {
        if !word.starts_with('"') || !word.contains('\\') {
            return self.text.push_str(word);
        }
        let text = outline::unquoted(word);
        if text.contains(['"', '\\']) && !text.contains("\"#") && !text.contains(char::is_control) {
            return self.text.extend(["r#\"", &text, "\"#"]);
        }
        self.text.push('"');
        for character in text.chars() {
            if character.is_control() || character == '"' || character == '\\' {
                self.text.extend(character.escape_default());
            } else {
                self.text.push(character);
            }
        }
        self.text.push('"');
    }
}

//! The guard that XML passes before it is parsed.

/// The parser and our walks through its tree all recurse.
pub(crate) const MOST_DEPTH: usize = 40;

/// Counts the open tags, before the parser would recurse into them.
pub(crate) fn is_too_deep(mut text: &str) -> bool {
    const UNPARSED: [(&str, &str); 4] =
        [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")];
    let mut depth = 0_usize;
    while let Some((_, tag)) = text.split_once('<').filter(|_| depth <= MOST_DEPTH) {
        if let Some((opening, ending)) = UNPARSED.iter().find(|it| tag.starts_with(it.0)) {
            text = tag[opening.len()..].split_once(ending).map_or("", |(_, rest)| rest);
            continue;
        }
        let mut quote = None;
        let end = tag.find(|c| {
            if quote == Some(c) {
                quote = None;
            } else if c == '"' || c == '\'' {
                quote.get_or_insert(c);
            }
            c == '>' && quote.is_none()
        });
        let inside;
        (inside, text) = tag.split_at(end.unwrap_or(tag.len()));
        match inside.starts_with('/') {
            true => depth = depth.saturating_sub(1),
            false => depth += usize::from(!inside.ends_with('/')),
        }
    }
    depth > MOST_DEPTH
}

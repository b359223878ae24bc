//! Git's conflict markers, read and written.

/// The base, ours and theirs of a file in which a merge has left conflicts. The base is empty unless every conflict gives it.
pub(crate) fn sections(bytes: &[u8]) -> Option<[Vec<u8>; 3]> {
    let (mut versions, mut section) = (<[Vec<u8>; 3]>::default(), None);
    let (mut conflicts, mut bases) = (0, 0);
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        match (line.get(..7), section) {
            (Some(b"<<<<<<<"), None) => section = Some(1),
            (Some(b"|||||||"), Some(1)) => (section, bases) = (Some(0), bases + 1),
            (Some(b"======="), Some(_)) => section = Some(2),
            (Some(b">>>>>>>"), Some(2)) => (section, conflicts) = (None, conflicts + 1),
            (_, Some(version)) => versions[version].extend(line),
            (_, None) => versions.iter_mut().for_each(|version| version.extend(line)),
        }
    }
    if bases < conflicts {
        versions[0].clear();
    }
    (conflicts > 0 && section.is_none()).then_some(versions)
}

/// The two versions of a file in which a merge has left conflicts: ours, and theirs.
pub fn conflict_sides(bytes: &[u8]) -> Option<[Vec<u8>; 2]> {
    sections(bytes).map(|[_, ours, theirs]| [ours, theirs])
}

/// One text from which [`sections`] gives these again. Only the lines that all have stand outside the markers.
pub(super) fn joined(base: Option<&String>, ours: &str, theirs: &str) -> String {
    if ours == theirs {
        return ours.to_owned();
    }
    let texts = [base.map_or(theirs, String::as_str), ours, theirs];
    let lines = texts.map(|text| text.lines().collect::<Vec<_>>());
    let [in_base, in_theirs] = [texts[0], theirs].map(|other| positions_in(other, ours));
    let shared = (0..lines[1].len()).filter_map(|at| Some([in_base[at]?, at, in_theirs[at]?]));
    let (mut joined, mut from) = (Vec::new(), [0; 3]);
    for to in shared.chain([lines.each_ref().map(Vec::len)]) {
        let [of_base, of_ours, of_theirs] =
            [0, 1, 2].map(|side| &lines[side][from[side]..to[side]]);
        if from != to {
            joined.extend([&["<<<<<<< ours"], of_ours].concat());
            joined.extend(base.map(|_| [&["||||||| base"], of_base].concat()).unwrap_or_default());
            joined.extend([&["======="], of_theirs, &[">>>>>>> theirs"]].concat());
        }
        joined.extend(lines[1].get(to[1]));
        from = to.map(|at| at + 1);
    }
    joined.join("\n") + "\n"
}

/// For each line of a text, which line it is of another, if that has it too.
fn positions_in(other: &str, text: &str) -> Vec<Option<usize>> {
    let count = text.lines().count();
    // With so much context, one hunk has every line.
    let patch =
        diffy::DiffOptions::new().set_context_len(count + other.len()).create_patch(text, other);
    let Some(hunk) = patch.hunks().first() else { return (0..count).map(Some).collect() };
    let (mut positions, mut at) = (Vec::new(), 0..);
    for line in hunk.lines() {
        match line {
            diffy::Line::Context(_) => positions.push(at.next()),
            diffy::Line::Delete(_) => positions.push(None),
            diffy::Line::Insert(_) => _ = at.next(),
        }
    }
    positions
}

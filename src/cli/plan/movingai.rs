//! The grid benchmarks of the Moving AI Lab: a `.map` of tiles, and a `.scen` of queries on it.

use std::io::Write;
use std::path::Path;

use sandtable_model::limits::grouped;
use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, Place, decode, read_bytes};
use sandtable_planner::TileMap;

use crate::cli::{Failure, Outcome, report};

const MOST_TILES: usize = 25_000_000;

type Tile = (u16, u16);

pub(super) fn run(map: &Path, queries: &Path, out: &mut impl Write) -> Outcome {
    let (mut tiles, size) = parse(map, parse_map)?;
    for [from, to] in parse(queries, |text| parse_queries(text, size))? {
        match tiles.shortest_length(from, to) {
            Some(length) => writeln!(out, "{length:.8}")?,
            None => writeln!(out, "none")?,
        }
    }
    Ok(())
}

/// A line's number, what is wrong there, and the remedy.
type Mistake = (usize, String, &'static str);

fn parse<T>(path: &Path, parser: impl FnOnce(&str) -> Result<T, Mistake>) -> Result<T, Failure> {
    let at_line = |(line, cause, remedy)| {
        DiskError::new(path, format!("has, on line {line}, {cause}"), remedy)
    };
    let decoded = decode(&read_bytes(path).map_err(|error| DiskError::reading(path, &error))?);
    if let Some(guess) = decoded.guess {
        report::warning(&guess.warning(&path.shown(), Place::default()).cause);
    }
    Ok(parser(&decoded.text).map_err(at_line)?)
}

/// The lines that are not blank, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn parse_map(text: &str) -> Result<(TileMap, Tile), Mistake> {
    const HEADER: &str =
        "A map begins with the lines `type octile`, `height N`, `width N` and `map`.";
    let (mut lines, mut size, mut last) = (lines(text), [None::<u16>; 2], 1);
    for (number, line) in lines.by_ref() {
        last = number;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["map"] => break,
            ["type", "octile"] => {}
            [side @ ("width" | "height"), count] => {
                let unusable =
                    |_| (number, format!("a {side} that is no number up to 65,535"), HEADER);
                size[usize::from(side == "height")] = Some(count.parse().map_err(unusable)?);
            }
            _ => {
                return Err((
                    number,
                    "something that is not part of a map's header".into(),
                    HEADER,
                ));
            }
        }
    }
    let [Some(columns), Some(rows)] = size else {
        return Err((last, "no width or no height yet".into(), HEADER));
    };
    if usize::from(columns) * usize::from(rows) > MOST_TILES {
        let cause = format!("a map of more than {} tiles", grouped(MOST_TILES));
        return Err((last, cause, "Cut out a part of it."));
    }
    let mut tiles = Vec::new();
    for (number, line) in lines {
        const TILES: &str =
            "Use `.`, `G` or `S` for a free tile, and `@`, `O`, `T` or `W` for a blocked one.";
        if let Some(strange) = line.chars().find(|it| !".GS@OTW".contains(*it)) {
            return Err((number, format!("the unknown tile {strange:?}"), TILES));
        }
        if line.len() != usize::from(columns) {
            return Err((
                number,
                format!("{} tiles where the width is {columns}", line.len()),
                "Correct the row or the width.",
            ));
        }
        if tiles.len() == usize::from(rows) {
            let cause = format!("one more row where the height is {rows}");
            return Err((number, cause, "Correct the rows or the height."));
        }
        tiles.push(line.as_bytes());
        last = number;
    }
    if tiles.len() != usize::from(rows) {
        return Err((
            last,
            format!("the last of {} rows where the height is {rows}", tiles.len()),
            "Correct the rows or the height.",
        ));
    }
    let is_free = |column, row| b".GS".contains(&tiles[usize::from(row)][usize::from(column)]);
    Ok((TileMap::new(columns, rows, is_free), (columns, rows)))
}

fn parse_queries(text: &str, size: Tile) -> Result<Vec<[Tile; 2]>, Mistake> {
    const COLUMNS: &str =
        "A query is: bucket, map, width, height, start x, start y, goal x, goal y, length.";
    let query = |(number, line): (usize, &str)| {
        // Counted from the end, as a map's name may hold spaces.
        let [_, _, .., width, height, a, b, c, d, _] =
            line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err((number, "too few columns".into(), COLUMNS));
        };
        let whole = |it: &str| {
            it.parse::<u16>()
                .map_err(|_| (number, format!("`{it}`, which is not a tile's number"), COLUMNS))
        };
        let (stated, ends) =
            ((whole(width)?, whole(height)?), [(whole(a)?, whole(b)?), (whole(c)?, whole(d)?)]);
        if stated != size {
            let cause = format!(
                "a query for a map of {width} by {height}, but the map is {} by {}",
                size.0, size.1
            );
            return Err((number, cause, "Give the map that these queries were made for."));
        }
        match ends.iter().find(|(x, y)| *x >= size.0 || *y >= size.1) {
            Some((x, y)) => Err((
                number,
                format!("the point {x},{y}, which is off the map"),
                "Tiles count from 0,0 at the top left.",
            )),
            None => Ok(ends),
        }
    };
    let mut lines = lines(text).peekable();
    let has_header = lines.next_if(|(_, line)| line.starts_with("version")).is_some();
    if !has_header && lines.peek().is_none() {
        return Err((1, "nothing".into(), "A file of queries begins with `version 1`."));
    }
    lines.map(query).collect()
}

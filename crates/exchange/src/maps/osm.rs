//! OpenStreetMap's XML: nodes, ways that list nodes, and relations that join ways into areas.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::DVec2;
use roxmltree::Node;
use sandtable_planner::Point;

use super::Report;
use super::features::{Feature, Features, OSM_CREDIT, Shape};
use super::reading::{Refusal, damaged, refuse, xml};

fn children<'a>(parent: Node<'a, 'a>, name: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    // An editor keeps what has been deleted in its file until that is uploaded.
    let is_deleted = |it: &Node| {
        it.attribute("action") == Some("delete") || it.attribute("visible") == Some("false")
    };
    parent.children().filter(move |it| it.has_tag_name(name) && !is_deleted(it))
}

fn tags_of(element: Node) -> BTreeMap<String, String> {
    children(element, "tag")
        .filter_map(|tag| Some((tag.attribute("k")?.to_owned(), tag.attribute("v")?.to_owned())))
        .collect()
}

fn point_of(element: Node, names: [&str; 2]) -> Result<Point, Refusal> {
    let degrees = |name: &str, most: f64| {
        let value = element
            .attribute(name)
            .and_then(|it| it.trim().parse().ok())
            .filter(|it: &f64| it.abs() <= most);
        value.ok_or_else(|| {
            let line = element.document().text_pos_at(element.range().start).row;
            damaged(format!(
                "the <{}> in line {line} has no `{name}` from -{most} to {most}",
                element.tag_name().name()
            ))
        })
    };
    Ok([degrees(names[0], 180.0)?, degrees(names[1], 90.0)?])
}

pub(super) fn read(text: &str) -> Result<Features, Refusal> {
    let document = xml(text)?;
    let root = document.root_element();
    if !root.has_tag_name("osm") {
        return refuse(
            format!("its XML begins with <{}>, not <osm>", root.tag_name().name()),
            "Export the area as OpenStreetMap XML.",
        );
    }
    let (mut all, mut report, mut nodes) = (Vec::new(), Report::default(), HashMap::new());
    for node in children(root, "node") {
        let point = point_of(node, ["lon", "lat"])?;
        nodes.insert(node.attribute("id"), point);
        all.push(Feature { shape: Shape::Point(point), tags: tags_of(node) });
    }
    // Overpass can give each node's place where it is used.
    let place_of = |nd: Node| {
        nd.attribute("lat")
            .and_then(|_| point_of(nd, ["lon", "lat"]).ok())
            .or_else(|| nodes.get(&nd.attribute("ref")).copied())
    };
    let line_of = |way: Node| children(way, "nd").map(place_of).collect::<Vec<Option<Point>>>();
    let mut ways = HashMap::new();
    for way in children(root, "way") {
        let line = line_of(way);
        // An extract may cut a way off at its edge.
        for part in line.split(Option::is_none).filter(|part| part.len() > 1) {
            all.push(Feature {
                shape: Shape::Line(part.iter().flatten().copied().collect()),
                tags: tags_of(way),
            });
        }
        if line.contains(&None) {
            report.leave_out("parts of ways whose nodes are not in the file");
        }
        ways.insert(way.attribute("id"), line);
    }
    for relation in children(root, "relation") {
        let mut tags = tags_of(relation);
        let kind = tags.remove("type").unwrap_or_default();
        let members = children(relation, "member").filter(|it| it.attribute("type") == Some("way"));
        let lines = members.map(|member| {
            ways.get(&member.attribute("ref")).cloned().unwrap_or_else(|| line_of(member))
        });
        match (kind == "multipolygon")
            .then(|| rings_of(lines.map(|line| line.into_iter().collect()).collect::<Option<_>>()?))
        {
            Some(Some(rings)) => all.push(Feature { shape: Shape::Area(rings), tags }),
            Some(None) => report.leave_out("areas whose outlines are not all in the file"),
            None => report.leave_out("relations such as routes and boundaries"),
        }
    }
    all.retain(|feature| !feature.tags.is_empty());
    let corners = |bounds| {
        Ok::<_, Refusal>(
            [point_of(bounds, ["minlon", "minlat"])?, point_of(bounds, ["maxlon", "maxlat"])?]
                .map(DVec2::from),
        )
    };
    let corners = children(root, "bounds").map(corners).collect::<Result<Vec<_>, _>>()?;
    let bounds = (!corners.is_empty()).then(|| sandtable_site::bounds(corners.concat()));
    Ok(Features {
        all,
        bounds,
        unit_m: None,
        may_be_projected: false,
        credit: OSM_CREDIT.to_owned(),
        report,
    })
}

/// Joins lines end to end into rings, unless one stays open.
fn rings_of(lines: Vec<Vec<Point>>) -> Option<Vec<Vec<Point>>> {
    let key = |point: &Point| point.map(f64::to_bits);
    let mut ends = BTreeSet::new();
    for (index, line) in lines.iter().enumerate() {
        ends.extend([line.first()?, line.last()?].map(|end| (key(end), index)));
    }
    let mut rings: Vec<Vec<Point>> = Vec::new();
    let mut open: Option<Vec<Point>> = None;
    while let Some(&(first, _)) = ends.first() {
        let mut ring = open.take().unwrap_or_default();
        let wanted = ring.last().map_or(first, key);
        let index = ends.range((wanted, 0)..=(wanted, usize::MAX)).next()?.1;
        let line = &lines[index];
        [line[0], line[line.len() - 1]].iter().for_each(|end| _ = ends.remove(&(key(end), index)));
        if key(&line[0]) == wanted {
            ring.extend(line)
        } else {
            ring.extend(line.iter().rev())
        }
        if ring.first() == ring.last() { rings.push(ring) } else { open = Some(ring) }
    }
    (open.is_none() && !rings.is_empty()).then_some(rings)
}

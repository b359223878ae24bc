mod movingai;

use std::io::{self, Write};
use std::path::PathBuf;

use sandtable_lab::Inputs;
use sandtable_model::map::{Example, Location};
use sandtable_model::{Map, Output};
use sandtable_planner::{Action, Outcome as Planned, Position, Route, Survey};
use sandtable_site::{Numbers, Site, position_of};
use serde_json::json;

use super::force::Force;
use super::report::Reporter;
use super::{Failure, Outcome, named, read_project};
use crate::picture::{self, svg};
use crate::planning::{self, coordinates};
use crate::worlds;

/// Plan a route over a map, out of the sight of threats, with a posture and a pace for each leg.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable plan demo alley --from 12,26 --to 52,26 --threat 32,32
  sandtable plan demo tower --from 3,20 --to 14,12,1 --svg tower.svg")]
#[command(
    override_usage = "sandtable plan <PROJECT> <MAP> --from <X,Y> --to <X,Y> [OPTIONS]\n       \
    sandtable plan --movingai <FILE.map> <FILE.scen>"
)]
pub(super) struct Plan {
    /// The project's folder.
    #[arg(required_unless_present = "movingai")]
    project: Option<PathBuf>,
    /// The name of the map's file, without `.ron`.
    #[arg(required_unless_present = "movingai")]
    map: Option<String>,
    /// The start, in metres east and north. A third number is the floor, and 0 is the ground.
    #[arg(long, value_name = "X,Y", value_parser = location, allow_hyphen_values = true)]
    #[arg(required_unless_present = "movingai")]
    from: Option<Location>,
    /// The goal.
    #[arg(long, value_name = "X,Y", value_parser = location, allow_hyphen_values = true)]
    #[arg(required_unless_present = "movingai")]
    to: Option<Location>,
    /// Where a threat stands. May be repeated.
    #[arg(long, value_name = "X,Y", value_parser = location, allow_hyphen_values = true)]
    threat: Vec<Location>,
    /// How much being seen counts. At 1, the default, a long exposed run costs 50 times its time; 0 gives the fastest route.
    #[arg(long, value_name = "C", value_parser = weight, allow_hyphen_values = true)]
    exposure_cost: Option<f64>,
    /// How much the time lost uphill counts. The default is 1.
    #[arg(long, value_name = "C", value_parser = weight, allow_hyphen_values = true)]
    slope_cost: Option<f64>,
    /// Plan for a unit whose formation is this wide. It goes in single file where that does not fit.
    #[arg(long, value_name = "METRES", value_parser = width)]
    formation_width: Option<f64>,
    /// Plan for a vehicle, which needs its own width and prefers roads.
    #[arg(long, conflicts_with = "formation_width")]
    vehicle: bool,
    /// Print one JSON object in place of the table.
    #[arg(long)]
    json: bool,
    /// Also draw the map, the cells searched and the route.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print the shortest length for each query of a Moving AI benchmark, or `none`.
    #[arg(long, num_args = 2, value_names = ["FILE.map", "FILE.scen"], exclusive = true)]
    movingai: Option<Vec<PathBuf>>,
}

fn location(text: &str) -> Result<Location, String> {
    let coordinate = |part: &str| {
        let number = part.parse().ok().filter(|it: &f64| it.is_finite());
        number.ok_or_else(|| {
            format!(
                "the coordinate `{part}` is not a number; give metres east and north, as in 12,4.5"
            )
        })
    };
    let (x, y, floor) = match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [x, y] => (x, y, "0"),
        [x, y, floor] => (x, y, floor),
        _ => {
            return Err(
                "give two numbers and a comma, as in 12,4.5, or with a floor, as in 12,4.5,1"
                    .into(),
            );
        }
    };
    let at = (coordinate(x)?, coordinate(y)?);
    Ok(Location {
        at,
        floor: floor
            .parse()
            .map_err(|_| format!("`{floor}` is not a floor; the ground is 0, and the next is 1"))?,
    })
}

fn weight(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|it| (0.0..=1_000.0).contains(it))
        .ok_or("give a number from 0 to 1000")
}

fn width(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|it| (0.0..=100.0).contains(it))
        .ok_or("give a width from 0 to 100 metres")
}

impl Plan {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        if let Some([map, queries]) = self.movingai.as_deref() {
            return movingai::run(map, queries, out);
        }
        let (Some(project), Some(name), Some(from), Some(to)) =
            (&self.project, &self.map, self.from, self.to)
        else {
            unreachable!("clap requires them");
        };
        let (project, folder) = read_project(project)?;
        let reporter = Reporter::new(&project, folder);
        reporter.unreadable_files();
        let (path, map) =
            named::<Map>(&project, "map", name, "This project has none; draw one in the window.")?;
        let numbers = Numbers::of(&project);
        let checked = |path| Output::new(path, svg::KIND, self.force.is_given);
        let picture = self.svg.as_deref().map(checked).transpose()?;
        let (exposure_cost, slope_cost) = (self.exposure_cost, self.slope_cost);
        let (formation_width, vehicle) = (self.formation_width, self.vehicle);
        let question = Example {
            from,
            to,
            threats: self.threat,
            exposure_cost,
            slope_cost,
            formation_width,
            vehicle,
        };
        // Checking a large map takes as long as planning on it, so the two go side by side.
        let (compiled, planned) = std::thread::scope(|scope| {
            let planner = scope.spawn(|| {
                Site::new(path, map, &numbers)
                    .map(|site| (planning::answer(&site, &numbers, &question), site))
            });
            (
                worlds::compile(&project),
                planner.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        });
        reporter.before_a_run(&compiled, &Inputs::none(&project).with_map(name))?;
        let ((outcome, survey), site) = planned.map_err(|problems| reporter.failure(&problems))?;
        let failure_text = planning::failure_text(&site, &outcome);
        let route = if let Planned::Route(route) = &outcome { Some(route) } else { None };
        if let Some(file) = &picture {
            draw(file, name, &site, &question, route, &survey)?;
        }
        match (route, self.json) {
            (Some(route), true) => writeln!(out, "{:#}", as_json(route))?,
            (Some(route), false) => write_table(route, vehicle, out)?,
            (None, true) => {
                let word =
                    if outcome == Planned::OutOfBudget { "out of budget" } else { "no route" };
                writeln!(out, "{:#}", json!({ "outcome": word, "reason": failure_text }))?;
            }
            (None, false) => {}
        }
        failure_text.map_or(Ok(()), |it| Err(Failure::Message(format!("no route: {it}"))))
    }
}

fn write_table(route: &Route, is_driven: bool, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{:<18} {:<9} {:<6} {:>8} {:>8}", "to", "posture", "pace", "metres", "seconds")?;
    for leg in &route.legs {
        let notes = [
            (leg.is_exposed, "exposed".to_owned()),
            (leg.is_single_file, "single file".to_owned()),
            (leg.action != Action::Move, leg.action.to_string()),
        ];
        let notes: Vec<String> = notes.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        let (to, notes) = (coordinates(leg.to), notes.join(", "));
        let (posture, pace) = if is_driven {
            (String::new(), "drive".to_owned())
        } else {
            (leg.posture.to_string(), leg.pace.to_string())
        };
        let line = format!(
            "{to:<18} {posture:<9} {pace:<6} {:>8.1} {:>8.1}  {notes}",
            leg.length_m, leg.seconds
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    let (cost, guided) =
        (route.cost, if route.is_guided { ", by way of a coarser plan" } else { "" });
    writeln!(out, "\n{:.1} m in {:.1} s{guided}", route.length_m(), route.seconds())?;
    let climbing = if cost.climbing > 0.0 {
        format!(" + climbing {:.1}", cost.climbing)
    } else {
        String::new()
    };
    writeln!(
        out,
        "cost {:.1} = distance {:.1} + slope {:.1} + exposure {:.1}{climbing}",
        cost.total(),
        cost.distance,
        cost.slope,
        cost.exposure
    )
}

fn as_json(route: &Route) -> serde_json::Value {
    let position = |it: Position| json!({ "x": it.x, "y": it.y, "floor": it.floor });
    let legs = route.legs.iter().map(|leg| {
        json!({
            "from": position(leg.from),
            "to": position(leg.to),
            "action": leg.action.to_string(),
            "posture": leg.posture.to_string(),
            "pace": leg.pace.to_string(),
            "exposed": leg.is_exposed,
            "single_file": leg.is_single_file,
            "length": leg.length_m,
            "seconds": leg.seconds,
        })
    });
    let cost = route.cost;
    json!({
        "outcome": "route",
        "length": route.length_m(),
        "seconds": route.seconds(),
        "cost": { "total": cost.total(), "distance": cost.distance, "slope": cost.slope, "exposure": cost.exposure, "climbing": cost.climbing },
        "guided": route.is_guided,
        "legs": legs.collect::<Vec<_>>(),
    })
}

fn draw(
    file: &Output,
    name: &str,
    site: &Site,
    question: &Example,
    route: Option<&Route>,
    survey: &Survey,
) -> Outcome {
    let legs = || route.into_iter().flat_map(|it| &it.legs);
    let places =
        planning::points(question).map(|it| position_of(it.0)).chain(legs().map(|it| it.to));
    let places: Vec<Position> = places.map(|it| site.clamped(it)).collect();
    let top = site.map.top_floor();
    let floors: std::collections::BTreeSet<u8> =
        places.iter().map(|it| it.floor.min(top)).collect();
    let panel = |floor: &u8| {
        let mut marks = picture::ground(site, *floor);
        marks.extend(picture::survey(survey, *floor));
        marks.extend(picture::fixtures(site, *floor));
        marks.extend(picture::doors(site, *floor, |door| site.terrain.door_states()[door], None));
        marks.extend(picture::formation(legs(), *floor, question.formation_width));
        marks.extend(picture::route(legs(), *floor, |leg| picture::MapStyle::Leg(leg.pace)));
        marks.extend(planning::pins(question, *floor));
        let title = match picture::contour_interval_m(site) {
            _ if top > 0 => format!("{name}, floor {floor}"),
            Some(interval_m) => format!("{name}, with contours {interval_m} m apart"),
            None => name.to_owned(),
        };
        svg::Panel { title, marks }
    };
    let frame = picture::frame(site, places.iter().map(|it| it.point()));
    let document = svg::document(
        &format!("A route on {name}"),
        frame,
        &floors.iter().map(panel).collect::<Vec<_>>(),
    );
    Ok(file.write(&document)?)
}

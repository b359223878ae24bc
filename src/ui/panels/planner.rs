//! The planner panel: drag a start, a goal and threats over a map, and see the route and the search.

mod summary;

use std::time::Duration;

use egui::{Key, PointerButton, Rect, Sense, Slider, Ui, Vec2, WidgetInfo, WidgetType};
use glam::DVec2;
use sandtable_model::Map;
use sandtable_model::map::{Example, Location};
use sandtable_planner::{Outcome, Survey};
use sandtable_project::Edit;
use sandtable_project::drafting::to_the_centimetre;
use sandtable_site::{Numbers, Site, location_of, position_of};

use crate::picture::{self, MapStyle};
use crate::planning::{self, coordinates};
use crate::ui::shared::background_query::BackgroundQuery;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::maps;
use crate::ui::widgets::viewport::{Camera, MapViewport};
use crate::ui::widgets::{self, Help};

/// Beside a narrower map there is no room for the summary, which then goes below it.
const LEAST_WIDTH_FOR_A_SIDE: f32 = 560.0;

/// Most plans take less, and so are shown in the frame that asked for them.
const PATIENCE: Duration = Duration::from_millis(12);

#[derive(Default)]
pub struct Planner {
    /// The map's path, and the project's revision when its site was made.
    made_for: (String, u64),
    site: Option<Result<Site, String>>,
    question: Example,
    /// The route for the question, at a revision of the project.
    query: BackgroundQuery<(Example, u64), (Outcome, Survey)>,
    camera: Camera,
    hides_cells: bool,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some((name, path, map)) = maps::current(cx) else {
        return maps::offer_a_new_one(cx, ui);
    };
    let mut planner = std::mem::take(cx.states.get_mut::<Planner>());
    planner.rebuild_site(cx, path, map);
    widgets::bar(ui, "planner", |ui| planner.controls(cx, ui, (name, path, map)));
    match planner.site.clone() {
        Some(Ok(site)) => {
            let question = (planner.question.clone(), planner.made_for.1);
            planner.query.ask(ui.ctx(), question, PATIENCE, || {
                let (site, numbers) = (site.clone(), Numbers::of(cx.session.project()));
                move |(question, _): &_| planning::answer(&site, &numbers, question)
            });
            let panel = match ui.available_width() > LEAST_WIDTH_FOR_A_SIDE {
                true => egui::Panel::right("summary").exact_size(196.0),
                false => egui::Panel::bottom("summary").exact_size(124.0),
            };
            panel.resizable(false).show(ui, |ui| {
                summary::show(cx, ui, &site, planner.query.latest().map(|it| &it.0))
            });
            planner.draw(ui, &site);
        }
        Some(Err(reason)) => widgets::padded_hint(ui, &reason),
        None => {}
    }
    *cx.states.get_mut::<Planner>() = planner;
}

impl Planner {
    fn rebuild_site(&mut self, cx: &Cx, path: &str, map: &Map) {
        let made_for = (path.to_owned(), cx.session.revision());
        if made_for == self.made_for {
            return;
        }
        let site = Site::new(path, map, &Numbers::of(cx.session.project()));
        if path != self.made_for.0 {
            let question = map.example.clone().or_else(|| site.as_ref().ok().map(first_question));
            *self = Self {
                question: question.unwrap_or_default(),
                hides_cells: self.hides_cells,
                ..Self::default()
            };
        }
        let reason = |problems: Vec<sandtable_model::Problem>| {
            format!("This map cannot be used: {}. Mend it in the Map panel.", problems[0].cause)
        };
        (self.made_for, self.site) = (made_for, Some(site.map_err(reason)));
    }

    fn controls(&mut self, cx: &mut Cx, ui: &mut Ui, (name, path, map): (&str, &str, &Map)) {
        maps::chooser(cx, ui, name);
        ui.spacing_mut().slider_width = 64.0;
        let question = &mut self.question;
        for (label, weight, most, help) in [
            (
                "Exposure",
                &mut question.exposure_cost,
                20.0,
                "How much being seen counts. At 0 the route is the fastest.",
            ),
            (
                "Slope",
                &mut question.slope_cost,
                50.0,
                "How much the time lost uphill counts. At 1 it counts as it is.",
            ),
        ] {
            let mut value = weight.unwrap_or(1.0);
            let (name, range) = (format!("Weight of {}", label.to_lowercase()), 0.0..=most);
            let is_changed = widgets::kept_together(ui, 168.0, |ui| {
                ui.weak(label);
                let slider = Slider::new(&mut value, range.clone())
                    .logarithmic(true)
                    .smallest_positive(0.01)
                    .max_decimals(2);
                let slider = ui
                    .add(slider.clamping(egui::SliderClamping::Edits).show_value(false))
                    .help(help);
                widgets::name(&slider, &name);
                let read = |text: &str| widgets::number::decimal_within(text, &range);
                let typed = widgets::number::entry(
                    ui,
                    [&format!("{name}, as a number"), help],
                    44.0,
                    &value.to_string(),
                    read,
                );
                value = typed.unwrap_or(value);
                slider.changed() || typed.is_some()
            });
            if is_changed {
                *weight = Some(value).filter(|it| *it != 1.0);
            }
        }
        traveller(ui, question);
        if ui
            .button("Add a threat")
            .help("Adds a watcher for the route to hide from. Or right-click the map.")
            .clicked()
        {
            let [from, to] = [question.from.at, question.to.at].map(DVec2::from);
            let aside = (to - from).perp() * (0.25 + 0.05 * question.threats.len() as f64);
            let place = position_of(to_the_centimetre(from.midpoint(to) + aside).into());
            let site = self.site.iter().flatten().next();
            question.threats.push(location_of(site.map_or(place, |site| site.clamped(place))));
        }
        widgets::toggle(
            ui,
            "Cells",
            "Show the cells that the search visited",
            !self.hides_cells,
            || self.hides_cells ^= true,
        );
        let more = widgets::bare_icon_button(
            ui,
            egui_phosphor::regular::DOTS_THREE_VERTICAL,
            "More for the planner",
        )
        .help("Keep or copy this start, goal and threats");
        egui::Popup::menu(&more).show(|ui| {
            let help = "The planner then opens this map with this start, goal and threats";
            if widgets::button(ui, "Keep this question with the map", help).clicked() {
                let map = Box::new(Map { example: Some(question.clone()), ..map.clone() });
                cx.edit(Edit::SetMap { path: path.to_owned(), map });
            }
            let help = "Brings back the start, goal and threats that were kept";
            if let Some(example) = map
                .example
                .as_ref()
                .filter(|_| widgets::button(ui, "Go back to the map's question", help).clicked())
            {
                question.clone_from(example);
            }
            let help = "For asking the same on the command line";
            if widgets::button(ui, "Copy it as a command", help).clicked() {
                cx.ask(Request::Copy(command(name, question)));
            }
        });
    }

    fn draw(&mut self, ui: &mut Ui, site: &Site) {
        let frame = picture::frame(
            site,
            site.map.example.iter().flat_map(planning::points).map(|it| it.0.at.into()),
        );
        let buttons = [PointerButton::Primary, PointerButton::Middle];
        let viewport = self.camera.viewport(ui, "Planner's map", frame, &buttons);
        let (ground, fixtures) = self.camera.scenery(site);
        viewport.paint(ground);
        if let Some((_, survey)) = self.query.latest().filter(|_| !self.hides_cells) {
            viewport.paint(&picture::survey(survey, viewport.floor));
        }
        viewport.paint(fixtures);
        viewport.paint(&picture::doors(
            site,
            viewport.floor,
            |door| site.terrain.door_states()[door],
            None,
        ));
        if let Some((Outcome::Route(route), _)) = self.query.latest() {
            viewport.paint(&picture::formation(
                &route.legs,
                viewport.floor,
                self.question.formation_width,
            ));
            viewport.paint(&picture::route(&route.legs, viewport.floor, |leg| {
                picture::MapStyle::Leg(leg.pace)
            }));
        }
        self.pins(ui, &viewport);
        viewport.key(
            MapStyle::PACES
                .into_iter()
                .chain(MapStyle::CELLS.into_iter().filter(|_| !self.hides_cells)),
        );
        self.camera.buttons(ui, &viewport, site.map.top_floor());

        let here = Location { at: to_the_centimetre(viewport.menu_place()), floor: viewport.floor };
        viewport.response.context_menu(|ui| {
            let question = &mut self.question;
            for (label, help, point) in [
                ("Start here", "Moves the route's start", &mut question.from),
                ("Go to here", "Moves the route's goal", &mut question.to),
            ] {
                *point = if widgets::button(ui, label, help).clicked() { here } else { *point };
            }
            let add = widgets::button(ui, "Add a threat here", "The route keeps out of its sight");
            question.threats.extend(add.clicked().then_some(here));
        });
    }

    /// Shows the start, the goal and the threats, to be dragged. Dragging brings one to the floor in view.
    fn pins(&mut self, ui: &mut Ui, viewport: &MapViewport) {
        let named: Vec<_> = planning::points(&self.question).collect();
        let Example { from, to, threats, .. } = &mut self.question;
        let mut removed = None;
        for (nth, (point, (_, style, name))) in
            [from, to].into_iter().chain(threats.iter_mut()).zip(named).enumerate()
        {
            let area = Rect::from_center_size(viewport.at(point.at), Vec2::splat(24.0));
            let response = ui.interact(
                area.intersect(viewport.rect()),
                ui.id().with(("pin", nth)),
                Sense::click_and_drag(),
            );
            response.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Button, true, widgets::sentence(&name))
            });
            if let Some(pointer) = response
                .interact_pointer_pos()
                .filter(|_| response.dragged_by(PointerButton::Primary))
            {
                let place = viewport.place(viewport.rect().clamp(pointer));
                *point = Location {
                    at: to_the_centimetre((place * 10.0).round() / 10.0),
                    floor: viewport.floor,
                };
            }
            if response.clicked() {
                response.request_focus();
            }
            if response.has_focus() {
                point.at =
                    to_the_centimetre(DVec2::from(point.at) + widgets::arrow_keys(ui, &response));
                widgets::focus_ring(ui, &response, area);
            }
            let is_deleted = response.has_focus()
                && ui.input(|input| {
                    input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace)
                });
            if style == MapStyle::Threat {
                removed = removed.or(is_deleted.then_some(nth));
                response.context_menu(|ui| {
                    let remove =
                        widgets::button(ui, "Remove this threat", "Plans without it (Delete)");
                    removed = removed.or(remove.clicked().then_some(nth))
                });
            }
            let caption = if point.floor == viewport.floor {
                name
            } else {
                format!("{name}, on floor {}", point.floor)
            };
            viewport.pin(viewport.at(point.at), &caption, style);
            response.on_hover_cursor(egui::CursorIcon::Grab).help(format!(
                "At {}. Drag it, or use the arrow keys.",
                coordinates(position_of(*point))
            ));
        }
        if let Some(nth) = removed {
            threats.remove(nth - 2);
        }
    }
}

/// A start and a goal across the middle of a map.
fn first_question(site: &Site) -> Example {
    let [least, greatest] = picture::frame(site, []).map(DVec2::from);
    let [from, to] = [0.08, 0.7].map(|share| {
        let place = position_of(to_the_centimetre(least.lerp(greatest, share)).into());
        location_of(site.terrain.nearest_footing(place, 10.0).unwrap_or(place))
    });
    Example { from, to, ..Example::default() }
}

/// The choice of whom the route is for.
fn traveller(ui: &mut Ui, question: &mut Example) {
    const TRAVELLERS: [&str; 3] = ["A person", "A unit", "A vehicle"];
    const FIRST_WIDTH_M: f64 = 8.0;
    let now = TRAVELLERS
        [if question.vehicle { 2 } else { usize::from(question.formation_width.is_some()) }];
    let texts = [
        "Whom the route is for",
        "A unit needs room for its formation, and a vehicle prefers roads",
    ];
    if let Some(chosen) = widgets::choose_with_help(ui, texts, 92.0, now, &TRAVELLERS) {
        (question.formation_width, question.vehicle) =
            ((chosen == 1).then_some(FIRST_WIDTH_M), chosen == 2);
    }
    if let Some(width_m) = &mut question.formation_width {
        let texts =
            ["Width of the formation", "Where it does not fit, the unit goes in single file"];
        let read = |text: &str| widgets::number::decimal_within(text, &(0.0..=100.0));
        *width_m =
            widgets::number::entry(ui, texts, 36.0, &width_m.to_string(), read).unwrap_or(*width_m);
        ui.weak("m wide");
    }
}

fn command(map: &str, question: &Example) -> String {
    let options = [("from", &question.from), ("to", &question.to)].into_iter();
    let points = options.chain(question.threats.iter().map(|it| ("threat", it)));
    let points =
        points.map(|(option, it)| format!(" --{option} {}", coordinates(position_of(*it))));
    let weights = [("exposure", question.exposure_cost), ("slope", question.slope_cost)];
    let weights =
        weights.into_iter().filter_map(|(name, it)| Some(format!(" --{name}-cost {}", it?)));
    let width = question.formation_width.map(|width_m| format!(" --formation-width {width_m}"));
    let traveller = width.or(question.vehicle.then(|| " --vehicle".to_owned()));
    let map = crate::quoting::quoted(map);
    std::iter::once(format!("sandtable plan . {map}"))
        .chain(points)
        .chain(weights)
        .chain(traveller)
        .collect()
}

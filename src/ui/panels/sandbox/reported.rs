//! A game's agents, where the game says that they are.

use egui::{PointerButton, Sense, Ui};
use glam::DVec2;
use sandtable_debugger::Debugger;
use sandtable_planner::Posture;
use sandtable_rehearsal::Condition;
use sandtable_runtime::AgentId;
use sandtable_site::{Numbers, Site};

use crate::picture;
use crate::ui::shared::agent_symbols::{Figure, doing};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::maps;
use crate::ui::shared::run::Control;
use crate::ui::widgets::viewport::{Camera, Side};
use crate::ui::widgets::{self, Help};

const MOST_LABELS: usize = 24;
const MARGIN_M: f64 = 4.0;

#[derive(Default)]
pub struct Reported {
    camera: Camera,
    hides_the_map: bool,
    /// The map as it was last built, with the project's revision then.
    site: Option<(u64, Option<Site>)>,
    /// The corners round all that has been shown. They only grow, so that the view holds still.
    corners: Option<[DVec2; 2]>,
}

impl Reported {
    /// `places` has each agent's east, north and facing. `banner` is a sentence about the run.
    pub fn show(
        &mut self,
        cx: &mut Cx,
        ui: &mut Ui,
        debugger: &Debugger,
        places: &[(AgentId, [f64; 3])],
        banner: Option<(String, egui::Color32)>,
    ) {
        let (map, revision) = (maps::current(cx), cx.session.revision());
        if let Some((name, ..)) = map {
            let help = "Draw one of the project's maps under the agents. It fits only if your game's level is the same.";
            widgets::bar(ui, "reported", |ui| {
                widgets::toggle(ui, &format!("The map {name}"), help, !self.hides_the_map, || {
                    (self.hides_the_map, self.corners) = (!self.hides_the_map, None)
                })
            });
        }
        self.site.take_if(|(built, _)| *built != revision);
        let build = || {
            map.and_then(|(_, path, map)| {
                Site::new(path, map, &Numbers::of(cx.session.project())).ok()
            })
        };
        let site = self
            .site
            .get_or_insert_with(|| (revision, build()))
            .1
            .as_ref()
            .filter(|_| !self.hides_the_map);

        let runtime = &debugger.rehearsal().runtime;
        let present = places.iter().filter(|(_, place)| place.iter().all(|it| it.abs() < 1e7));
        let mut present: Vec<_> = present
            .filter_map(|(id, [east, north, facing])| {
                Some((runtime.agent(*id)?, DVec2::new(*east, *north), *facing))
            })
            .collect();
        present.sort_by_key(|(agent, ..)| Some(agent.id()) != cx.run.selected);
        let first = self.corners.or(site.map(|site| picture::frame(site, []).map(DVec2::from)));
        let boxes = present.iter().map(|(_, at, _)| {
            if site.is_some() { [*at; 2] } else { [*at - MARGIN_M, *at + MARGIN_M] }
        });
        self.corners = first.into_iter().chain(boxes).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]);
        let frame = self.corners.unwrap_or([DVec2::ZERO, DVec2::splat(MARGIN_M)]).map(Into::into);
        let viewport = &self.camera.viewport(
            ui,
            "Map of the game",
            frame,
            &[PointerButton::Middle, PointerButton::Primary],
        );
        if let Some(site) = site {
            let (ground, fixtures) = self.camera.scenery(site);
            [ground, fixtures].into_iter().for_each(|marks| viewport.paint(marks));
            viewport.paint(&picture::doors(site, 0, |door| site.terrain.door_states()[door], None));
        }
        let mut areas = Vec::new();
        for &(agent, at, facing) in
            present.iter().filter(|(_, at, _)| viewport.rect().contains(viewport.at(*at)))
        {
            let figure = Figure {
                side: Some(0),
                facing: facing.to_radians(),
                posture: Posture::Standing,
                condition: Condition::Unhurt,
                is_armed: false,
            };
            let area = figure.paint(viewport, viewport.at(at));
            viewport.reserve(area);
            areas.push((agent, area));
        }
        for (nth, (agent, area)) in areas.into_iter().enumerate() {
            let (name, is_selected) = (agent.name(), Some(agent.id()) == cx.run.selected);
            if is_selected {
                viewport.painter.circle_stroke(
                    area.center(),
                    area.width() * 0.62 + 3.0,
                    (1.8, cx.theme.text),
                );
            }
            if nth < MOST_LABELS {
                let (title, colour) = doing(debugger, agent.id(), cx.theme);
                viewport.label(
                    &[(&name, cx.theme.text), (&title, colour)],
                    area.expand(6.0),
                    Side::Below,
                    is_selected,
                );
            }
            let response =
                ui.interact(area.expand(3.0), ui.id().with(agent.id().0), Sense::click());
            widgets::name(&response, &format!("Agent {name}"));
            cx.requests.extend(
                response.help(&*name).clicked().then(|| Request::Run(Control::Select(agent.id()))),
            );
        }
        self.camera.buttons(ui, viewport, 0);
        banner.into_iter().for_each(|(text, colour)| viewport.message(&text, colour));
    }
}

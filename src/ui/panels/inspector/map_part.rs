//! One thing on a map.

use egui::Ui;
use sandtable_model::Map;
use sandtable_model::map::{NamedPart, Spot};
use sandtable_project::Edit;
use sandtable_project::drafting::{Kind, Part};

use super::form::{Form, PLACE_HELP};
use crate::ui::shared::context::FieldId;
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, Help};

type MapForm<'f, 'a> = Form<'f, 'a, Map>;

const MATERIAL_HELP: &str = "What it is made of. Rounds go through wood and plaster.";

pub(super) fn show(form: &mut MapForm, ui: &mut Ui, (path, map): (&str, &Map), part: Part) {
    let Part(kind, index) = part;
    let mut name = |ui: &mut Ui, name: &str, hint: &str| {
        widgets::labelled(ui, "Name", "What scenarios and behaviors call it", |ui| {
            let rename =
                |to: &str| Edit::RenameOnMap { path: path.to_owned(), part, to: to.to_owned() };
            Field::new(ui, &format!("Name of {}", form.of), name)
                .hint(hint)
                .known_as(FieldId::MapPartName)
                .show(form.cx, ui, rename);
        });
    };
    match kind {
        Kind::Agent => {}
        Kind::Wall => {
            let wall = &map.walls[index];
            walls(form, ui, map, &[part]);
            ends(form, ui, ["From", "To"], [wall.from, wall.to], |it| {
                let it = &mut it.walls[index];
                vec![&mut it.from, &mut it.to]
            });
            floor(form, ui, wall.floor, |it| &mut it.walls[index].floor);
        }
        Kind::Door => {
            let door = &map.doors[index];
            name(ui, &door.name, "For events and behaviors");
            form.line(ui, "At first", "How the door is when a run starts", |form, ui| {
                form.choice(ui, "State", door.state, |it, state| it.doors[index].state = state);
                if ui.button("Swing the other way").help("Swaps its hinge and its latch").clicked()
                {
                    form.cx.edit((form.set)(&|it| {
                        (it.doors[index].from, it.doors[index].to) = (door.to, door.from)
                    }));
                }
            });
            ends(form, ui, ["Hinge", "Latch"], [door.from, door.to], |it| {
                let it = &mut it.doors[index];
                vec![&mut it.from, &mut it.to]
            });
            floor(form, ui, door.floor, |it| &mut it.doors[index].floor);
        }
        Kind::Window => {
            let window = &map.windows[index];
            ends(form, ui, ["From", "To"], [window.from, window.to], |it| {
                let it = &mut it.windows[index];
                vec![&mut it.from, &mut it.to]
            });
            floor(form, ui, window.floor, |it| &mut it.windows[index].floor);
            form.line(ui, "", "", |form, ui| {
                form.flag(
                    ui,
                    ["Barred", "Nobody can climb through it"],
                    window.barred,
                    |it, barred| it.windows[index].barred = barred,
                )
            });
        }
        Kind::Stairs => {
            let flight = &map.stairs[index];
            ends(form, ui, ["Foot", "Head"], [flight.from, flight.to], |it| {
                let it = &mut it.stairs[index];
                vec![&mut it.from, &mut it.to]
            });
            floor(form, ui, flight.floor, |it| &mut it.stairs[index].floor);
        }
        Kind::Obstacle => {
            let obstacle = &map.obstacles[index];
            form.line(ui, "Material", MATERIAL_HELP, |form, ui| {
                form.choice(ui, "Material", obstacle.material, |it, material| {
                    it.obstacles[index].material = material
                })
            });
            metres(
                form,
                ui,
                ["Height", "How high it is, and so whom it hides"],
                obstacle.height,
                |it| &mut it.obstacles[index].height,
            );
            floor(form, ui, obstacle.floor, |it| &mut it.obstacles[index].floor);
            widgets::hint(
                ui,
                "At 0.8 m it hides someone prone, at 1.4 m someone crouching, and at 1.8 m anyone. At 0 it is deep water. Rounds go through wood and plaster.",
            );
        }
        Kind::Ground => {
            let ground = &map.grounds[index];
            form.line(ui, "Surface", "What the ground is covered with", |form, ui| {
                form.choice(ui, "Surface", ground.surface, |it, surface| {
                    it.grounds[index].surface = surface
                })
            });
            floor(form, ui, ground.floor, |it| &mut it.grounds[index].floor);
        }
        Kind::Tree => {
            form.line(ui, "East, north", PLACE_HELP, |form, ui| {
                form.spot(ui, "", map.trees[index].at, |it| &mut it.trees[index].at)
            });
            let help = "Its height in metres, which also sizes its crown";
            form.line(ui, "Height", help, |form, ui| {
                form.optional_number(ui, "Height", map.trees[index].height, "8", |it, height| {
                    it.trees[index].height = height
                });
                widgets::aside(ui, "m");
            });
        }
        Kind::Hill => {
            let hill = &map.hills[index];
            form.line(ui, "East, north", PLACE_HELP, |form, ui| {
                form.spot(ui, "", hill.at, |it| &mut it.hills[index].at)
            });
            metres(form, ui, ["Radius", "How far it reaches from its middle"], hill.radius, |it| {
                &mut it.hills[index].radius
            });
            metres(form, ui, ["Height", "Less than 0 makes a hollow"], hill.height, |it| {
                &mut it.hills[index].height
            });
        }
        Kind::Marker => {
            name(ui, &map.markers[index].name, "");
            form.location(ui, map.markers[index].at, |it| &mut it.markers[index].at);
        }
        Kind::Room => {
            name(ui, &map.rooms[index].name, "");
            form.location(ui, map.rooms[index].at, |it| &mut it.rooms[index].at);
        }
        Kind::Item => {
            name(ui, &map.items[index].name, "");
            form.location(ui, map.items[index].at, |it| &mut it.items[index].at);
        }
        Kind::Device => {
            let device = &map.devices[index];
            name(ui, &device.name, "");
            form.line(ui, "Takes", "How long an agent needs to use it", |form, ui| {
                form.number(ui, "Seconds", device.seconds, |it, seconds| {
                    it.devices[index].seconds = seconds
                });
                widgets::aside(ui, "s");
                form.flag(
                    ui,
                    ["On at first", "Using it turns it the other way"],
                    device.on,
                    |it, on| it.devices[index].on = on,
                );
                form.flag(ui, ["Siren", "It sounds while it is on"], device.siren, |it, siren| {
                    it.devices[index].siren = siren
                });
            });
            form.location(ui, device.at, |it| &mut it.devices[index].at);
        }
        Kind::Lamp => {
            let lamp = &map.lamps[index];
            metres(form, ui, ["Radius", "How far it shines"], lamp.radius, |it| {
                &mut it.lamps[index].radius
            });
            let switches = [vec![""], map.names(NamedPart::Device)].concat();
            form.line(
                ui,
                "Switch",
                "The device that lights it. With none it is always lit.",
                |form, ui| {
                    form.name(ui, "Switch", &lamp.switch, &switches, |it, name| {
                        it.lamps[index].switch = name
                    })
                },
            );
            form.location(ui, lamp.at, |it| &mut it.lamps[index].at);
            widgets::hint(ui, "It matters in a scenario that is at night.");
        }
        Kind::Patrol => {
            name(ui, &map.patrols[index].name, "");
            for (nth, point) in map.patrols[index].points.iter().enumerate() {
                let mut form =
                    Form { cx: &mut *form.cx, of: &format!("point {}", nth + 1), set: form.set };
                ui.push_id(nth, |ui| {
                    form.location(ui, *point, |it| &mut it.patrols[index].points[nth])
                });
            }
        }
        Kind::Picture => {
            let picture = &map.pictures[index];
            form.line(ui, "File", "The picture, from the project's folder", |form, ui| {
                form.text(ui, "File", &picture.file, f32::INFINITY, |it, file| {
                    it.pictures[index].file = file
                })
            });
            let help = "Where its corner lies, in metres east and north";
            form.line(ui, "South-west", help, |form, ui| {
                form.spot(ui, "", picture.at, |it| &mut it.pictures[index].at)
            });
            metres(
                form,
                ui,
                ["Width", "How much ground the picture covers"],
                picture.width,
                |it| &mut it.pictures[index].width,
            );
            floor(form, ui, picture.floor, |it| &mut it.pictures[index].floor);
            widgets::hint(
                ui,
                "Give the width that the whole picture stands for, then draw over it.",
            );
        }
    }
}

/// What can be set for all the walls of a selection at once.
pub(super) fn walls(form: &mut MapForm, ui: &mut Ui, map: &Map, parts: &[Part]) {
    let walls: Vec<usize> = parts.iter().filter(|it| it.0 == Kind::Wall).map(|it| it.1).collect();
    let Some(first) = walls.first().map(|it| &map.walls[*it]) else { return };
    form.line(ui, "Material", MATERIAL_HELP, |form, ui| {
        form.choice(ui, "Material", first.material, |it, material| {
            walls.iter().for_each(|wall| it.walls[*wall].material = material)
        });
    });
    form.line(ui, "Height", "Leave it empty for a wall that reaches the ceiling", |form, ui| {
        form.optional_number(ui, "Height", first.height, "ceiling", |it, height| {
            walls.iter().for_each(|wall| it.walls[*wall].height = height)
        });
        widgets::aside(ui, "m, for a wall in the open");
    });
}

fn ends(
    form: &mut MapForm,
    ui: &mut Ui,
    labels: [&str; 2],
    values: [Spot; 2],
    of: impl Fn(&mut Map) -> Vec<&mut Spot>,
) {
    for end in 0..2 {
        form.line(ui, labels[end], "Where this end is, in metres east and north", |form, ui| {
            form.spot(ui, labels[end], values[end], |it| of(it).swap_remove(end))
        });
    }
}

fn floor(form: &mut MapForm, ui: &mut Ui, value: u8, of: impl Fn(&mut Map) -> &mut u8) {
    form.line(ui, "Floor", "The floor that it is on. The ground floor is 0.", |form, ui| {
        form.count(ui, "Floor", value, |it, floor| *of(it) = floor)
    });
}

fn metres(
    form: &mut MapForm,
    ui: &mut Ui,
    [label, help]: [&str; 2],
    value: f64,
    of: impl Fn(&mut Map) -> &mut f64,
) {
    form.line(ui, label, help, |form, ui| {
        form.number(ui, label, value, |it, metres| *of(it) = metres);
        widgets::aside(ui, "m");
    });
}

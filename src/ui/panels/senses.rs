//! The senses panel: what the selected agent sees and hears, and why it misses the rest.

use egui::{Color32, RichText, Ui};
use sandtable_model::Choices;
use sandtable_model::scenario::Sound;
use sandtable_sandbox::{Body, Sandbox};
use sandtable_site::Planar;

use crate::ui::shared::agent_symbols::sound_word;
use crate::ui::shared::context::Cx;
use crate::ui::shared::debugging;
use crate::ui::widgets;

const MOST_OTHERS: usize = 20;
const NO_MAP: &str = "Agents see and hear only on a map. To see what a predicate answers, add a watch under Variables.";

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let world = cx.run.rehearsal().map(|it| it.world.downcast::<Sandbox>());
    let Some((world, me)) =
        world.flatten().and_then(|world| Some((world, world.body(cx.run.selected?)?)))
    else {
        let text = match world.is_some_and(|sandbox| sandbox.is_none()) {
            true => NO_MAP.to_owned(),
            false => debugging::no_agent(cx, "What an agent sees and hears is listed here."),
        };
        return widgets::hint(ui, &text);
    };
    ui.heading(&me.name);
    let states = [(world.is_stunned(me), "stunned"), (world.is_deaf(me), "deafened")];
    let states: Vec<&str> = states.into_iter().filter(|it| it.0).map(|it| it.1).collect();
    ui.weak(widgets::sentence(
        &[&[me.condition().word(), &me.posture.to_string()][..], &states].concat().join(", "),
    ));
    widgets::heading(ui, "Sight");
    sight(cx, ui, world, me);
    for grenade in &world.grenades {
        let subject = format!("A grenade {:.1} m away", grenade.position.distance_to(me.position));
        match world.sight(me, grenade.viewpoint()) {
            _ if me.memory.has_seen_grenade(grenade.id) => {
                line(ui, &subject, "noticed", cx.theme.good)
            }
            Ok(()) => line(ui, &subject, "in view, and seen at its next glance", cx.theme.good),
            Err(reason) => {
                line(ui, &subject, &unseen(&world.explain_unseen(me, reason)), cx.theme.weak_text)
            }
        }
    }
    widgets::heading(ui, "Hearing");
    hearing(cx, ui, world, me);
    if let Some((tick, from)) = me.memory.injury {
        const POINTS: [&str; 8] = [
            "east",
            "north-east",
            "north",
            "north-west",
            "west",
            "south-west",
            "south",
            "south-east",
        ];
        let point =
            POINTS[(from.to_angle().to_degrees() / 45.0).round().rem_euclid(8.0) as usize % 8];
        widgets::heading(ui, "Injury");
        ui.label(format!("Struck from the {point}, {}", ago(world, tick)));
    }
}

fn unseen(reason: &str) -> String {
    widgets::sentence(&format!("not seen: {reason}")).replacen('N', "n", 1)
}

fn ago(world: &Sandbox, tick: u64) -> String {
    format!("{:.1} s ago", world.seconds_since(tick))
}

fn line(ui: &mut Ui, subject: &str, text: &str, colour: Color32) {
    ui.horizontal_wrapped(|ui| {
        ui.label(subject);
        ui.label(RichText::new(text).color(colour));
    });
}

fn sight(cx: &Cx, ui: &mut Ui, world: &Sandbox, me: &Body) {
    let mut others: Vec<(usize, &Body)> =
        world.bodies.iter().enumerate().filter(|(_, it)| it.agent != me.agent).collect();
    others.sort_by(|a, b| {
        a.1.position.distance_to(me.position).total_cmp(&b.1.position.distance_to(me.position))
    });
    others.truncate(MOST_OTHERS);
    others.sort_by_key(|it| it.0);
    if others.is_empty() {
        widgets::hint(ui, "There is nobody else. Place more agents in the Map panel.");
    }
    for (index, other) in others {
        let last = me
            .memory
            .contacts
            .get(&index)
            .map(|it| format!("; last seen {}", ago(world, it.tick)))
            .unwrap_or_default();
        match world.sight_of(me, other) {
            _ if me.memory.sees(index) && me.is_alive() => {
                line(ui, &other.name, "seen", cx.theme.good)
            }
            Ok(()) => line(ui, &other.name, "in view, and seen at its next glance", cx.theme.good),
            Err(reason) => {
                let text = unseen(&world.explain_unseen(me, reason)) + &last;
                line(ui, &other.name, &text, cx.theme.weak_text);
            }
        }
    }
}

fn hearing(cx: &Cx, ui: &mut Ui, world: &Sandbox, me: &Body) {
    if me.memory.heard.is_empty() && me.memory.missed.is_empty() {
        widgets::hint(
            ui,
            "Nobody but its own side has made a sound within earshot. Right-click the sandbox to make one.",
        );
    }
    for sound in Sound::ALL {
        let (subject, heard) = (widgets::sentence(&sound_word(*sound)), me.memory.heard.get(sound));
        if let Some(heard) = heard {
            let text = format!(
                "heard {}, and placed {}",
                ago(world, heard.tick),
                if heard.is_exact { "exactly" } else { "roughly" }
            );
            line(ui, &subject, &text, cx.theme.good);
        }
        if let Some((tick, reason)) =
            me.memory.missed.get(sound).filter(|it| heard.is_none_or(|heard| heard.tick < it.0))
        {
            line(
                ui,
                &subject,
                &format!("not heard {}: {reason}", ago(world, *tick)),
                cx.theme.weak_text,
            );
        }
    }
}

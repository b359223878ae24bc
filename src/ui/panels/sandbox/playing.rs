//! Playing an agent with keys and mouse.

use egui::{Event, InputState, Key, RichText, Ui};
use glam::DVec2;
use sandtable_model::Choices;
use sandtable_planner::Posture;
use sandtable_sandbox::{Controls, Gait, Input, Player, PlayerAction, Sandbox};

use super::director_menu::give;
use super::scene::Scene;
use crate::ui::shared::context::Cx;

/// How long the last thing that the player did, or could not do, stays in view.
const NEWS_S: f64 = 3.0;
const KEYS: [(&str, &str); 19] = [
    ("W A S D", "move"),
    ("Shift", "run"),
    ("C", "crouch"),
    ("X", "lie down"),
    ("E", "door"),
    ("F", "take or use"),
    ("Z", "drop"),
    ("T", "throw item"),
    ("Y", "hand over"),
    ("K", "catch"),
    ("Click", "fire"),
    ("R", "reload"),
    ("Q", "weapon"),
    ("B", "breach"),
    ("G", "throw softly"),
    ("H", "throw hard"),
    ("N", "grenade"),
    ("V", "speak"),
    ("Esc", "hand back"),
];

fn input_for(key: Key) -> Option<Input> {
    Some(Input::Do(match key {
        Key::Escape => return Some(Input::HandBack),
        Key::C => PlayerAction::Posture(Posture::Crouching),
        Key::X => PlayerAction::Posture(Posture::Prone),
        Key::R => PlayerAction::Reload,
        Key::Q => PlayerAction::NextWeapon,
        Key::E => PlayerAction::UseDoor,
        Key::F => PlayerAction::Handle,
        Key::Z => PlayerAction::DropItem,
        Key::T => PlayerAction::ThrowItem,
        Key::Y => PlayerAction::HandOver,
        Key::K => PlayerAction::Catch,
        Key::B => PlayerAction::Breach,
        Key::G => PlayerAction::Throw { is_soft: true },
        Key::H => PlayerAction::Throw { is_soft: false },
        Key::N => PlayerAction::NextGrenade,
        Key::V => PlayerAction::Say("In position.".to_owned()),
        _ => return None,
    }))
}

fn heading(input: &InputState) -> DVec2 {
    let held = |keys: [Key; 2]| f64::from(keys.iter().any(|key| input.key_down(*key)));
    DVec2::new(
        held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]),
        held([Key::W, Key::ArrowUp]) - held([Key::S, Key::ArrowDown]),
    )
}

pub fn read_controls(cx: &mut Cx, ui: &Ui, Scene { viewport, .. }: &Scene, player: &Player) {
    if cx.run.debugger().is_some_and(|it| it.is_replaying()) {
        return;
    }
    let has_keys =
        !cx.layout.is_covered && !ui.ctx().text_edit_focused() && !ui.ctx().any_popup_open();
    let pointer = viewport.response.hover_pos().filter(|_| cx.run.is_playing());
    let (controls, pressed) = ui.input(|input| {
        let has_keys = has_keys && !input.modifiers.command && !input.modifiers.alt;
        let controls = Controls {
            heading: if has_keys { heading(input) } else { DVec2::ZERO },
            gait: if input.modifiers.shift { Gait::Run } else { Gait::Walk },
            // To 5 cm, so that a still hand adds nothing to the record.
            aim: pointer.map(|it| (viewport.place(it) * 20.0).round() / 20.0),
            is_firing: pointer.is_some() && input.pointer.primary_down(),
        };
        let presses = input.events.iter().filter(|_| has_keys).filter_map(|event| match event {
            Event::Key { key, pressed: true, repeat: false, .. } => input_for(*key),
            _ => None,
        });
        let click = (pointer.is_some() && input.pointer.primary_pressed())
            .then_some(Input::Do(PlayerAction::Fire));
        (controls, presses.chain(click).collect::<Vec<_>>())
    });
    if controls != player.controls && cx.run.is_playing() {
        give(cx, Input::Hold(controls));
    }
    // A trainee cannot leave the lesson to the agent's behavior.
    let is_a_lesson = cx.lesson().is_some();
    pressed
        .into_iter()
        .filter(|input| !is_a_lesson || *input != Input::HandBack)
        .for_each(|input| give(cx, input));
    if pointer.is_some() {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
    }
}

pub fn status(cx: &Cx, ui: &mut Ui, world: &Sandbox, player: &Player) {
    let body = &world.bodies[player.body];
    let weapon = body
        .arms
        .in_hand()
        .map(|it| format!("{} {} + {} spare", it.weapon.name(), it.rounds, it.spare_magazines));
    let mut facts =
        vec![format!("Health {:.0}", body.health), weapon.unwrap_or_else(|| "Unarmed".to_owned())];
    facts.extend(
        body.grenades
            .get(&player.grenade)
            .map(|count| format!("{} grenades {count}", player.grenade.name())),
    );
    facts.extend((body.role.charges > 0).then(|| format!("Charges {}", body.charges)));
    facts.extend(
        world.carried_by(player.body).map(|item| format!("Carries the {}", world.item_name(item))),
    );
    facts.extend((!world.is_lit(body.position)).then(|| "In the dark".to_owned()));
    ui.add_space(4.0);
    let now_s = cx.run.rehearsal().map_or(0.0, |it| it.seconds());
    let lines = cx.run.debugger().into_iter().flat_map(|it| &it.log().lines).rev();
    let mut recent =
        lines.skip_while(|it| it.seconds > now_s).take_while(|it| now_s - it.seconds < NEWS_S);
    let news = recent
        .find(|it| it.agent == body.name && it.topic == sandtable_rehearsal::Topic::Deed)
        .map(ToString::to_string);
    ui.add(egui::Label::new(facts.join("  ·  ")).truncate());
    ui.add(
        egui::Label::new(RichText::new(news.unwrap_or_default()).color(cx.theme.live)).truncate(),
    );
    let mut keys = egui::text::LayoutJob::default();
    let has_arms = !body.arms.carried.is_empty() || !body.grenades.is_empty() || body.charges > 0;
    let has_things = !world.items.is_empty() || !world.devices.is_empty();
    let is_of_use = |(key, _): &(&str, &str)| match *key {
        "Click" | "R" | "Q" | "B" | "G" | "H" | "N" => has_arms,
        "F" | "Z" | "T" | "Y" => has_things,
        "Esc" => cx.lesson().is_none(),
        _ => true,
    };
    for (key, meaning) in KEYS.into_iter().filter(is_of_use) {
        let style = ui.style();
        for (text, colour) in [
            (format!("{key}\u{a0}"), cx.theme.accent),
            (
                format!("{meaning}   ").replacen(' ', "\u{a0}", meaning.matches(' ').count()),
                cx.theme.weak_text,
            ),
        ] {
            RichText::new(text).small().color(colour).append_to(
                &mut keys,
                style,
                egui::FontSelection::Default,
                egui::Align::Center,
            );
        }
    }
    ui.add(egui::Label::new(keys).wrap());
    ui.add_space(4.0);
}

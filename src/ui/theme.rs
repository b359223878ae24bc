//! Every colour and measure of the window, named for what it means. A map's are in `picture::MapStyle`.

use egui::{
    Color32, CornerRadius, FontFamily, FontId, Margin, Stroke, TextStyle, Ui, Visuals, vec2,
};
use sandtable_model::sentence::Tone;

pub const ROW_HEIGHT: f32 = 26.0;
pub const BAR_HEIGHT: f32 = 32.0;
pub const PADDING: i8 = 8;
pub const RADIUS: u8 = 5;
/// The height of a button, a field or a drop-down list.
pub const CONTROL_HEIGHT: f32 = 22.0;
/// The margin round the text of a field.
pub const FIELD_MARGIN: Margin = Margin::symmetric(6, 3);

// The type scale. Only the text on a chart has other sizes, as it grows with the zoom.
const SMALL_SIZE: f32 = 11.5;
const BODY_SIZE: f32 = 13.0;
const TITLE_SIZE: f32 = 14.0;
/// The size at which code looks as large as the body.
const CODE_SIZE: f32 = 12.5;
const ICON_SIZE: f32 = 15.0;

pub struct Theme {
    pub panel: Color32,
    pub canvas: Color32,
    pub control: Color32,
    pub control_hovered: Color32,
    pub border: Color32,
    pub text: Color32,
    pub weak_text: Color32,
    pub accent: Color32,
    pub selected: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub good: Color32,
    /// Where the selected agent is, and how it got there.
    pub live: Color32,
    pub connector: Color32,
    pub action: Paint,
    pub call: Paint,
    pub condition: Paint,
    pub event: Paint,
    pub choice: Paint,
    pub end: Paint,
    pub note: Paint,
    pub number: Color32,
    /// The words that fill a sentence's slots.
    pub slot: Color32,
    sides: [Color32; 4],
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub fill: Color32,
    pub line: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn paint(fill: u32, line: u32) -> Paint {
    Paint { fill: rgb(fill), line: rgb(line) }
}

static DARK: Theme = Theme {
    panel: rgb(0x1c2027),
    canvas: rgb(0x14171c),
    control: rgb(0x282e38),
    control_hovered: rgb(0x343c49),
    border: rgb(0x2d333d),
    text: rgb(0xdde2ea),
    weak_text: rgb(0x929baa),
    accent: rgb(0x5aa9ff),
    selected: rgb(0x274261),
    error: rgb(0xf47470),
    warning: rgb(0xf0b44c),
    good: rgb(0x56c98c),
    live: rgb(0xffc247),
    connector: rgb(0x7d8696),
    action: paint(0x252b35, 0x505a6b),
    call: paint(0x252b35, 0x505a6b),
    condition: paint(0x2b2442, 0xab90ea),
    event: paint(0x17313a, 0x45c4d2),
    choice: paint(0x3a2e16, 0xf0b44c),
    end: paint(0x3b2327, 0xf47470),
    note: paint(0x36311c, 0x6b6130),
    number: rgb(0xf0a878),
    slot: rgb(0x9ccbff),
    sides: [rgb(0x5aa9ff), rgb(0xf47470), rgb(0x56c98c), rgb(0xab90ea)],
};

static LIGHT: Theme = Theme {
    panel: rgb(0xf2f4f7),
    canvas: rgb(0xffffff),
    control: rgb(0xe2e6ec),
    control_hovered: rgb(0xd2d8e1),
    border: rgb(0xd3d8e0),
    text: rgb(0x1c222b),
    weak_text: rgb(0x5c6675),
    accent: rgb(0x1668c9),
    selected: rgb(0xcfe2fa),
    error: rgb(0xc4302b),
    warning: rgb(0x986200),
    good: rgb(0x177a45),
    live: rgb(0xd97a00),
    connector: rgb(0x6f7989),
    action: paint(0xf4f6f9, 0x8892a2),
    call: paint(0xeef1f6, 0x7b8698),
    condition: paint(0xf1ebfd, 0x7350c8),
    event: paint(0xe0f5f7, 0x0f7d89),
    choice: paint(0xfdf1d8, 0xb57608),
    end: paint(0xfde9e8, 0xc4302b),
    note: paint(0xfdf6d3, 0xd2bf62),
    number: rgb(0xb0500f),
    slot: rgb(0x1459ad),
    sides: [rgb(0x1668c9), rgb(0xd23f39), rgb(0x177a45), rgb(0x7350c8)],
};

impl Theme {
    pub fn of(ui: &Ui) -> &'static Self {
        Self::current(ui.ctx())
    }

    pub fn current(ctx: &egui::Context) -> &'static Self {
        if ctx.theme() == egui::Theme::Dark { &DARK } else { &LIGHT }
    }

    /// A selection whose fill can also be read as text on a dark panel.
    pub fn strong_selection() -> egui::style::Selection {
        egui::style::Selection { bg_fill: rgb(0x3f7fcf), stroke: Stroke::new(1.0, Color32::WHITE) }
    }

    /// The colour of a span of a sentence or a formula.
    pub fn tone(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Plain => self.text,
            Tone::Slot => self.slot,
            Tone::Behavior => self.accent,
            Tone::Function => self.condition.line,
            Tone::Constant => self.number,
            Tone::Text => self.good,
            Tone::Operator => self.weak_text,
            Tone::Outcome(nth) => {
                [self.good, self.number, self.event.line, self.condition.line][nth % 4]
            }
            Tone::Failure => self.error,
        }
    }

    /// The colour that an author has given a behavior, or else the usual one.
    pub fn behavior(&self, colour: &str) -> Color32 {
        let given = sandtable_model::colour::rgb(colour);
        given.map_or(self.accent, |[red, green, blue]| Color32::from_rgb(red, green, blue))
    }

    /// A behavior's colour, moved toward that of text so that words can be written in it.
    pub fn readable(&self, colour: Option<[u8; 3]>) -> Color32 {
        let given = colour.map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
        given.unwrap_or(self.accent).lerp_to_gamma(self.text, 0.25)
    }

    /// The colour of a side by its number. Civilians have none.
    pub fn side(&self, side: Option<usize>) -> Color32 {
        side.map_or(rgb(0xa9b3c2), |side| self.sides[side % self.sides.len()])
    }

    /// The icon and the colour of a problem, so that neither carries the meaning alone.
    pub fn severity(&self, is_error: bool) -> (&'static str, Color32) {
        use egui_phosphor::regular::{WARNING, X_CIRCLE};
        if is_error { (X_CIRCLE, self.error) } else { (WARNING, self.warning) }
    }

    fn visuals(&self, mut visuals: Visuals) -> Visuals {
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (self.panel, self.panel, self.canvas);
        (visuals.error_fg_color, visuals.warn_fg_color, visuals.hyperlink_color) =
            (self.error, self.warning, self.accent);
        visuals.weak_text_color = Some(self.weak_text);
        visuals.faint_bg_color = self.control.gamma_multiply(0.4);
        visuals.window_stroke = Stroke::new(1.0, self.control_hovered);
        visuals.selection.bg_fill = self.selected;
        visuals.selection.stroke = Stroke::new(1.0, self.accent);
        let widgets = &mut visuals.widgets;
        for (state, fill, border) in [
            (&mut widgets.noninteractive, self.panel, self.border),
            (&mut widgets.inactive, self.control, self.border),
            (&mut widgets.hovered, self.control_hovered, self.control_hovered),
            (&mut widgets.active, self.control_hovered, self.accent),
            (&mut widgets.open, self.control_hovered, self.control_hovered),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.expansion) = (fill, fill, 0.0);
            (state.bg_stroke, state.fg_stroke) =
                (Stroke::new(1.0, border), Stroke::new(1.0, self.text));
            state.corner_radius = CornerRadius::same(RADIUS);
        }
        // An empty tick box and a slider's rail have no text to be seen by.
        widgets.inactive.bg_fill = self.control_hovered;
        visuals
    }
}

pub fn install(ctx: &egui::Context) {
    ctx.set_visuals_of(egui::Theme::Dark, DARK.visuals(Visuals::dark()));
    ctx.set_visuals_of(egui::Theme::Light, LIGHT.visuals(Visuals::light()));
    ctx.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, small_font()),
            (TextStyle::Body, body_font()),
            (TextStyle::Button, body_font()),
            (TextStyle::Heading, FontId::new(TITLE_SIZE, bold())),
            (TextStyle::Monospace, FontId::monospace(CODE_SIZE)),
        ]
        .into();
        style.spacing.item_spacing = vec2(6.0, 5.0);
        // Or nothing would tell that a table goes on past its panel's edge.
        style.spacing.scroll.dormant_handle_opacity = 0.35;
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size = vec2(24.0, CONTROL_HEIGHT);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.4;
    });
    ctx.options_mut(|options| options.input_options.scroll_zoom_speed = 1.0 / 400.0);
    // Scaling is among our own commands, so that it stands in the menu and the palette too.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
}

pub fn small_font() -> FontId {
    FontId::proportional(SMALL_SIZE)
}

pub fn body_font() -> FontId {
    FontId::proportional(BODY_SIZE)
}

pub fn strong_font() -> FontId {
    FontId::new(BODY_SIZE, bold())
}

/// The font of a section's heading.
pub fn heading_font() -> FontId {
    FontId::new(SMALL_SIZE, bold())
}

pub fn icon_font() -> FontId {
    FontId::new(ICON_SIZE, icons())
}

pub fn bold() -> FontFamily {
    FontFamily::Name("bold".into())
}

pub fn icons() -> FontFamily {
    FontFamily::Name("icons".into())
}

pub fn bold_monospace() -> FontFamily {
    FontFamily::Name("bold monospace".into())
}

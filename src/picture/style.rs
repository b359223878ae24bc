//! The colours and strokes of a map, named for what they mean.

use sandtable_model::map::{Material, Surface};
use sandtable_planner::{Cover, Pace};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapStyle {
    Land,
    Veil,
    Seam,
    Shadow,
    WallShadow,
    DoorSwing,
    SunlitCrown,
    /// A leg at a crouch.
    Creep,
    Ground(Surface),
    Contour,
    Wall(Material),
    LowWall,
    Door,
    LockedDoor,
    Threshold,
    Window,
    BarredWindow,
    Stairs,
    Arrow,
    Obstacle,
    LowObstacle,
    DeepWater,
    Crown,
    Trunk,
    Marker,
    Patrol,
    Cell(Cover),
    SearchWindow,
    Leg(Pace),
    LegElsewhere,
    Formation,
    Sight,
    OpposingSight,
    Shot,
    /// The arrow from one of a unit's tasks to the next.
    Task,
    Start,
    Goal,
    Threat,
    Caption,
}

/// How a style is drawn. Colours are `0xRRGGBBAA`, and 0 for none. Lengths are on the screen or the page.
pub struct Appearance {
    pub fill: u32,
    pub line: u32,
    pub width: f32,
    /// A dash and a gap, so that no meaning rests on colour alone.
    pub dash: Option<[f32; 2]>,
}

impl MapStyle {
    pub const PACES: [(Self, &str); 3] = [
        (Self::Leg(Pace::Walk), "walk"),
        (Self::Leg(Pace::Rush), "rush"),
        (Self::Leg(Pace::Crawl), "crawl"),
    ];
    /// The paces at which bodies really move.
    pub const GAITS: [(Self, &str); 4] = [
        (Self::Leg(Pace::Walk), "walk"),
        (Self::Leg(Pace::Rush), "run"),
        (Self::Creep, "creep"),
        (Self::Leg(Pace::Crawl), "crawl"),
    ];
    pub const CELLS: [(Self, &str); 3] = [
        (Self::Cell(Cover::Concealed), "concealed"),
        (Self::Cell(Cover::Prone), "hidden if prone"),
        (Self::Cell(Cover::Exposed), "exposed"),
    ];

    /// The colours and the stroke for a theme. Each pair below is for the dark theme, then the light.
    pub fn appearance(self, is_dark: bool) -> Appearance {
        const NONE: [u32; 2] = [0; 2];
        let (fill, line, width) = match self {
            Self::Land => ([0x1b2921ff, 0xdde9d5ff], [0x333c38ff, 0xc5cec1ff], 1.0),
            Self::Veil => ([0x14171cb0, 0xffffffb0], NONE, 0.0),
            Self::Seam => (NONE, [0x00000030, 0x00000016], 1.0),
            Self::Shadow => ([0x00000048, 0x00000026], NONE, 0.0),
            Self::WallShadow => (NONE, [0x00000050, 0x00000024], 4.5),
            Self::DoorSwing => (NONE, [0xe0a06470, 0xa96a2c70], 1.0),
            Self::SunlitCrown => ([0x4a7c4ea0, 0x92c484b0], NONE, 0.0),
            Self::Creep => (NONE, [0xc0a8f5ff, 0x7350c8ff], 2.5),
            Self::Ground(Surface::Boards) => ([0x463c30ff, 0xf1e4cdff], NONE, 0.0),
            Self::Ground(Surface::Earth) => ([0x242c21ff, 0xe0e5cdff], NONE, 0.0),
            Self::Ground(Surface::Road) => ([0x353a42ff, 0xcfd1d4ff], NONE, 0.0),
            Self::Ground(Surface::Sand) => ([0x353224ff, 0xf1e8c6ff], NONE, 0.0),
            Self::Ground(Surface::Brush) => ([0x1f3322ff, 0xcde2c0ff], NONE, 0.0),
            Self::Ground(Surface::Mud) => ([0x30271fff, 0xdccab4ff], NONE, 0.0),
            Self::Ground(Surface::Water) => ([0x1c303dff, 0xcfe5f2ff], NONE, 0.0),
            Self::Ground(Surface::Tile) => ([0x3d4654ff, 0xe3e9f0ff], NONE, 0.0),
            Self::Ground(Surface::Carpet) => ([0x43334aff, 0xebdae9ff], NONE, 0.0),
            Self::Contour => (NONE, [0x7d8f6660, 0x8a8a5c70], 1.0),
            Self::Wall(Material::Concrete) => (NONE, [0xe8ecf2ff, 0x1c222bff], 5.5),
            Self::Wall(Material::Brick) => (NONE, [0xd3d9e2ff, 0x3a424fff], 4.0),
            Self::Wall(Material::Plaster) => (NONE, [0xd3d9e2ff, 0x3a424fff], 2.6),
            Self::Wall(Material::Wood) => (NONE, [0xb59f7dff, 0x80673fff], 2.0),
            Self::LowWall => (NONE, [0x8a7c5cff, 0xa8956aff], 4.0),
            Self::Door => (NONE, [0xe0a064ff, 0xa96a2cff], 2.2),
            Self::LockedDoor => (NONE, [0xe0685fff, 0xc4302bff], 3.0),
            Self::Threshold => (NONE, [0x7d8696ff, 0x8892a2ff], 1.0),
            Self::Window | Self::BarredWindow => (NONE, [0x6fc3e0ff, 0x2c93bbff], 2.5),
            Self::Stairs => ([0x343c49ff, 0xe2e6ecff], [0x596273ff, 0xa3abb8ff], 1.0),
            Self::Arrow => (NONE, [0xc6ccd6ff, 0x3a424fff], 1.5),
            Self::Obstacle => ([0x596273ff, 0x9aa3b1ff], [0x7d8696ff, 0x6f7989ff], 1.0),
            Self::LowObstacle => ([0x876f51ff, 0xc9ab7dff], [0xa58b68ff, 0x9c8055ff], 1.5),
            Self::DeepWater => ([0x1b3d57ff, 0xa6cdeaff], [0x2f6288ff, 0x6fa6cfff], 1.0),
            Self::Crown => ([0x2f5638d0, 0x6fa868c0], NONE, 0.0),
            Self::Trunk => ([0x8a6a4880, 0x6e503380], NONE, 0.0),
            Self::Marker => ([0xab90eaff, 0x7350c8ff], NONE, 0.0),
            Self::Patrol => ([0xab90eaff, 0x7350c8ff], [0xab90ea90, 0x7350c890], 1.5),
            Self::Cell(Cover::Concealed) => ([0x56c98c30, 0x177a4530], NONE, 0.0),
            Self::Cell(Cover::Prone) => ([0x5aa9ff80, 0x1668c970], NONE, 0.0),
            Self::Cell(Cover::Exposed) => ([0xf4747058, 0xd23f3950], NONE, 0.0),
            Self::SearchWindow => (NONE, [0x929baa70, 0x5c667570], 1.0),
            Self::Leg(Pace::Rush) => (NONE, [0xffc247ff, 0xd97a00ff], 3.2),
            Self::Leg(Pace::Crawl) => (NONE, [0x9ccaffff, 0x0d4fa0ff], 2.5),
            Self::Leg(_) => (NONE, [0x56c98cff, 0x177a45ff], 2.5),
            Self::LegElsewhere => (NONE, [0x929baa90, 0x5c667590], 1.5),
            Self::Formation => ([0x56c98c24, 0x177a4524], NONE, 0.0),
            Self::Sight => ([0x5aa9ff38, 0x1668c930], NONE, 0.0),
            Self::OpposingSight => ([0xf4747030, 0xd23f3928], NONE, 0.0),
            Self::Shot => (NONE, [0xffc247c0, 0xd97a00c0], 1.0),
            Self::Task => (NONE, [0xb9a3ffd0, 0x6a45d0d0], 2.0),
            Self::Start => ([0x5aa9ffff, 0x1668c9ff], [0xffffffff; 2], 1.5),
            Self::Goal => ([0x56c98cff, 0x177a45ff], [0xffffffff; 2], 1.5),
            Self::Threat => ([0xf47470ff, 0xd23f39ff], [0xffffffff; 2], 1.0),
            Self::Caption => ([0xdde2eaff, 0x1c222bff], NONE, 0.0),
        };
        let dash = match self {
            Self::Leg(Pace::Crawl) => Some([4.0, 4.0]),
            Self::Creep => Some([2.5, 4.0]),
            Self::Task => Some([9.0, 5.0]),
            Self::BarredWindow => Some([2.0, 2.0]),
            Self::SearchWindow | Self::Patrol | Self::LegElsewhere | Self::Threshold => {
                Some([5.0, 5.0])
            }
            _ => None,
        };
        let theme = usize::from(!is_dark);
        Appearance { fill: fill[theme], line: line[theme], width, dash }
    }

    /// A pin's outline about its middle, with y downward.
    pub fn symbol(self) -> Vec<[f32; 2]> {
        let (corners, radii): (u8, [f32; 2]) = match self {
            Self::Threat => (10, [11.0, 4.6]),
            Self::Goal => (4, [9.0; 2]),
            Self::Marker => (4, [4.5; 2]),
            Self::Patrol => (12, [2.5; 2]),
            _ => (20, [7.0; 2]),
        };
        let corner = |nth: u8| {
            let (sine, cosine) =
                (std::f32::consts::TAU * f32::from(nth) / f32::from(corners)).sin_cos();
            [sine, -cosine].map(|it| it * radii[usize::from(nth % 2)])
        };
        (0..corners).map(corner).collect()
    }
}

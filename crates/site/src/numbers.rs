//! Every number of the sandbox's rules. They are a game's, and model no real weapon or wound.

use std::ops::RangeInclusive;

use sandtable_model::Project;
use sandtable_model::map::{Material, Surface};
use sandtable_model::scenario::{self, Grenade, Sound, Weapon};
use sandtable_planner::Settings;

/// One line of the table.
pub struct Number {
    pub group: &'static str,
    pub name: &'static str,
    pub default: f64,
    pub range: RangeInclusive<f64>,
    pub help: &'static str,
}

macro_rules! numbers {
    ($($group:literal { $($name:ident = $default:literal in $range:expr, $help:literal;)* })*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Numbers {
            $($(pub $name: f64,)*)*
        }

        impl Default for Numbers {
            fn default() -> Self {
                Self { $($($name: $default,)*)* }
            }
        }

        impl Numbers {
            pub const TABLE: &[Number] = &[$($(
                Number { group: $group, name: stringify!($name), default: $default, range: $range, help: $help },
            )*)*];

            fn slot(&mut self, name: &str) -> Option<&mut f64> {
                match name {
                    $($(stringify!($name) => Some(&mut self.$name),)*)*
                    _ => None,
                }
            }
        }
    };
}

const SHARE: RangeInclusive<f64> = 0.0..=1.0;
const SPEED_SHARE: RangeInclusive<f64> = 0.01..=1.0;
const FACTOR: RangeInclusive<f64> = 0.0..=10.0;
const SECONDS: RangeInclusive<f64> = 0.0..=600.0;
const METRES: RangeInclusive<f64> = 0.0..=1_000.0;
const DEGREES: RangeInclusive<f64> = 0.0..=180.0;
const HEALTH: RangeInclusive<f64> = 0.0..=1_000.0;
const ROUNDS: RangeInclusive<f64> = 1.0..=1_000.0;
const RATE: RangeInclusive<f64> = 0.1..=100.0;

numbers! {
    "Body" {
        body_radius_m = 0.25 in 0.1..=0.5, "Half of a body's width";
        full_health = 100.0 in 1.0..=1_000.0, "At 0 a body is down, and its behaviors end";
        limping_health = 50.0 in HEALTH, "Below this a body limps";
        limping_speed = 0.7 in SPEED_SHARE, "The share of its speed that it then keeps";
        turn_degrees_per_s = 360.0 in 10.0..=3_600.0, "How fast a body turns";
        reach_m = 1.5 in 0.6..=5.0, "How near a door, a wall or a grenade must be to be handled";
    }
    "Moving" {
        crawl_m_per_s = 0.5 in 0.1..=0.9, "Prone";
        creep_m_per_s = 0.7 in 0.1..=2.5, "Crouching, and quietly";
        walk_m_per_s = 1.4 in 0.9..=2.5, "Upright";
        run_m_per_s = 3.5 in 2.5..=10.0, "Also the pace of a rush across exposed ground";
        speed_spread = 0.4 in SHARE, "From `speed` 0 to 1, every pace changes by this share";
        cover_range_m = 20.0 in 1.0..=99.0, "How far away cover is sought";
        threat_memory_s = 30.0 in SECONDS, "How long after it was last seen routes still avoid an enemy";
        door_s = 0.5 in SECONDS, "To open or close a door";
        steepest_degrees = 50.0 in 0.0..=90.0, "No route crosses steeper ground";
        formation_spacing_m = 2.5 in 1.0..=10.0, "Between neighbours in a formation";
    }
    "Climbing" {
        climbing_level = 3.0 in 0.0..=3.0, "At 1 a body steps over what is low, at 2 it also vaults walls, and at 3 it also climbs through windows";
        step_over_s = 0.5 in SECONDS, "To step over something up to 0.5 m high";
        vault_s = 1.5 in SECONDS, "To vault a wall up to 1.3 m high";
        window_s = 5.0 in SECONDS, "To climb through a window";
        climbing_weight = 4.0 in 0.0..=1_000.0, "How many times their time those three count when a route is chosen";
    }
    "Items and captives" {
        handling_s = 0.6 in SECONDS, "To pick an item up, hand it over or throw it";
        item_throw_m = 15.0 in METRES, "How far an item can be thrown";
        item_m_per_s = 12.0 in RATE, "How fast a thrown item flies";
        catch_m = 1.0 in 0.9..=5.0, "How near someone must be to be caught";
        lost_s = 1.0 in SECONDS, "How long a follower looks about at the place where it last saw someone";
    }
    "Ground" {
        earth_speed = 1.0 in SPEED_SHARE, "The share of full speed on a patch of earth";
        road_speed = 1.0 in SPEED_SHARE, "On a road";
        sand_speed = 0.7 in SPEED_SHARE, "On sand";
        brush_speed = 0.55 in SPEED_SHARE, "In brush";
        mud_speed = 0.4 in SPEED_SHARE, "In mud";
        water_speed = 0.2 in SPEED_SHARE, "Wading";
    }
    "Sight" {
        view_degrees = 90.0 in DEGREES, "To either side of straight ahead";
        sight_m = 100.0 in METRES, "By day";
        night_sight_m = 15.0 in METRES, "At night, of whatever no lamp shines on";
        stunned_sight_m = 3.0 in METRES, "While stunned";
        smoke_sight_m = 1.0 in METRES, "Through smoke";
        glance_s = 0.1 in SHARE, "From one look round to the next";
    }
    "Hearing" {
        gunfire_m = 150.0 in METRES, "How far a shot carries in the open, to someone of `hearing` 0.5";
        blast_m = 200.0 in METRES, "A grenade";
        breaching_m = 200.0 in METRES, "A breach";
        voice_m = 20.0 in METRES, "A voice";
        door_noise_m = 20.0 in METRES, "A door";
        engine_m = 30.0 in METRES, "A vehicle on the move";
        aircraft_m = 400.0 in METRES, "An aircraft, from the place that it is heading for";
        item_clatter_m = 20.0 in METRES, "A thrown item that lands";
        siren_m = 150.0 in METRES, "A device's siren";
        near_miss_m = 3.0 in METRES, "Whoever hears a round that passes this near knows that it is being shot at";
        suppressing_m = 1.5 in 0.0..=10.0, "A round of another side that passes this near suppresses";
        suppression_per_round = 0.2 in 0.0..=1.0, "What it adds to `Suppression`: more with little `calmness` and `experience`, and less with much";
        suppression_s = 5.0 in 0.1..=120.0, "How long full suppression takes to wear off";
        return_fire_s = 10.0 in 0.0..=600.0, "How long after it was shot at an agent may fire, if its orders are only to return fire";
        corner_check_s = 4.0 in 0.0..=600.0, "How long the scored agent has, after entering a room, to look into its corners";
        earth_footsteps_m = 4.0 in METRES, "Walking on earth, sand or mud, and wherever the outdoors has no other ground";
        road_footsteps_m = 8.0 in METRES, "On a road";
        brush_footsteps_m = 10.0 in METRES, "In brush or water";
        boards_footsteps_m = 8.0 in METRES, "On boards, and wherever a room has no other floor";
        tile_footsteps_m = 12.0 in METRES, "On tile";
        carpet_footsteps_m = 2.0 in METRES, "On carpet";
        running_footsteps = 2.0 in FACTOR, "How many times as far footsteps carry at a run";
        creeping_footsteps = 0.2 in FACTOR, "And when creeping or crawling";
        footstep_s = 0.5 in SECONDS, "From one audible step to the next";
        through_a_wall = 0.6 in SHARE, "The share of a sound's range that each wall, shut door, floor or hill leaves";
        exact_within_m = 20.0 in METRES, "A shot, blast or breach this near, through one wall at most, is placed exactly";
        rough_share = 0.25 in SHARE, "Any other sound is misplaced by up to this share of its distance";
        bout_gap_s = 2.0 in SECONDS, "Sounds of one kind count as one bout until there is this much quiet";
    }
    "Aim" {
        still_degrees = 15.0 in DEGREES, "A turn of less than this uses `still_accuracy`, and any other `moving_accuracy`";
        surprise_s = 3.0 in SECONDS, "An enemy who appears unannounced calls for `quick_accuracy` for this long";
        alert_s = 15.0 in SECONDS, "How long seeing or hearing a stranger keeps an agent from being surprised";
        worst_aim_degrees = 10.0 in DEGREES, "How far off a turn to a target may end at an accuracy of 0";
        best_aim_degrees = 0.0 in DEGREES, "And at an accuracy of 1";
        haste_degrees = 5.0 in DEGREES, "What each unit of haste above 1 adds";
        stunned_degrees = 20.0 in DEGREES, "What being stunned adds";
        aim_s = 0.5 in SECONDS, "To aim, which halves the error";
        on_the_move_degrees = 2.5 in DEGREES, "What each m/s of the shooter's speed adds to every round's scatter";
        crouching_scatter = 0.8 in FACTOR, "The share of a weapon's scatter that is left when crouching";
        prone_scatter = 0.5 in FACTOR, "And when prone";
    }
    "Weapons" {
        single_shot_s = 0.4 in SECONDS, "The least time that a pull of the trigger takes";
        burst_rounds = 3.0 in ROUNDS, "In a burst";
        automatic_s = 1.0 in SECONDS, "How long a pull of the trigger lasts on automatic";
        change_weapon_s = 1.0 in SECONDS, "To take up another weapon";
        fumble_s = 2.0 in SECONDS, "To get back a magazine or a weapon that was dropped";
        rifle_rounds = 30.0 in ROUNDS, "In a magazine";
        rifle_rounds_per_s = 10.0 in RATE, "At the fastest";
        rifle_damage = 20.0 in HEALTH, "Of one round";
        rifle_range_m = 150.0 in METRES, "Where a round ends";
        rifle_scatter_degrees = 1.5 in DEGREES, "To either side of the barrel";
        rifle_reload_s = 2.5 in SECONDS, "To change magazines";
        pistol_rounds = 12.0 in ROUNDS, "In a magazine";
        pistol_rounds_per_s = 3.0 in RATE, "At the fastest";
        pistol_damage = 15.0 in HEALTH, "Of one round";
        pistol_range_m = 40.0 in METRES, "Where a round ends";
        pistol_scatter_degrees = 2.5 in DEGREES, "To either side of the barrel";
        pistol_reload_s = 1.5 in SECONDS, "To change magazines";
        machine_gun_rounds = 100.0 in ROUNDS, "In a magazine";
        machine_gun_rounds_per_s = 12.0 in RATE, "At the fastest";
        machine_gun_damage = 25.0 in HEALTH, "Of one round";
        machine_gun_range_m = 250.0 in METRES, "Where a round ends";
        machine_gun_scatter_degrees = 2.0 in DEGREES, "To either side of the barrel";
        machine_gun_reload_s = 6.0 in SECONDS, "To change magazines";
        sniper_rifle_rounds = 5.0 in ROUNDS, "In a magazine";
        sniper_rifle_rounds_per_s = 0.7 in RATE, "At the fastest";
        sniper_rifle_damage = 60.0 in HEALTH, "Of one round";
        sniper_rifle_range_m = 400.0 in METRES, "Where a round ends";
        sniper_rifle_scatter_degrees = 0.1 in DEGREES, "To either side of the barrel";
        sniper_rifle_reload_s = 4.0 in SECONDS, "To change magazines";
    }
    "Hits" {
        head_damage = 2.0 in FACTOR, "How many times the damage a hit to the head does";
        leg_damage = 0.5 in FACTOR, "And a hit to the legs";
        wood_stops = 0.35 in SHARE, "The share of a round's full force that wood takes. Doors are of wood.";
        plaster_stops = 0.35 in SHARE, "That plaster takes";
        brick_stops = 1.0 in SHARE, "That brick takes";
        concrete_stops = 1.0 in SHARE, "That concrete takes";
    }
    "Grenades" {
        throw_s = 0.6 in SECONDS, "To throw one, or to pick one up and throw it back";
        fuse_s = 4.0 in SECONDS, "From the throw to the blast";
        clatter_m = 5.0 in METRES, "One this near, with nothing between, is noticed from any side";
        soft_throw_m_per_s = 7.0 in 1.0..=50.0, "The speed of a soft throw";
        soft_throw_m = 12.0 in METRES, "Its longest range";
        hard_throw_m_per_s = 14.0 in 1.0..=50.0, "The speed of a hard throw";
        hard_throw_m = 35.0 in METRES, "Its longest range";
        bounce = 0.45 in 0.0..=0.9, "The share of its speed that a grenade keeps in a bounce";
        rolling_m_per_s2 = 6.0 in 0.1..=50.0, "How fast a rolling grenade slows";
        stun_grenade_damage = 0.0 in HEALTH, "At the very spot. Damage and stun fall evenly to nothing at the grenade's reach.";
        stun_grenade_stun_s = 8.0 in SECONDS, "At the very spot";
        stun_grenade_reach_m = 7.0 in METRES, "Where it ends";
        compression_damage = 120.0 in HEALTH, "At the very spot";
        compression_stun_s = 6.0 in SECONDS, "At the very spot";
        compression_reach_m = 4.0 in METRES, "Where it ends";
        fragmentation_damage = 150.0 in HEALTH, "At the very spot";
        fragmentation_stun_s = 3.0 in SECONDS, "At the very spot";
        fragmentation_reach_m = 8.0 in METRES, "Where it ends";
        deafening_m = 5.0 in METRES, "A blast this near deafens whoever is in its line or its room";
        deaf_s = 10.0 in SECONDS, "For this long";
        stunned_speed = 0.5 in SPEED_SHARE, "The share of its speed that a stunned body keeps";
        smoke_radius_m = 4.0 in METRES, "Of a full cloud";
        smoke_growing_s = 2.0 in SECONDS, "To grow to that, and to thin away";
        smoke_s = 25.0 in SECONDS, "How long a cloud lasts";
    }
    "Bombs" {
        bomb_damage = 220.0 in HEALTH, "At the very spot";
        bomb_stun_s = 5.0 in SECONDS, "At the very spot";
        bomb_reach_m = 12.0 in METRES, "Where it ends";
        strike_warning_s = 8.0 in SECONDS, "From the sound of the aircraft to the first bomb of an air strike";
        strike_bombs = 4.0 in ROUNDS, "How many fall";
        strike_gap_s = 0.3 in SECONDS, "From one to the next";
        strike_radius_m = 10.0 in METRES, "They fall at random within this of their target";
    }
    "Vehicles" {
        drive_m_per_s = 5.0 in 0.5..=15.0, "At the pace Walk. At a Run it is twice as fast.";
        vehicle_radius_m = 1.0 in 0.2..=1.0, "Half of a vehicle's width. Its routes keep this clear, and a round that passes this near hits it.";
        steepest_drive_degrees = 30.0 in 0.0..=90.0, "The steepest ground that a vehicle's route crosses";
        off_road_weight = 2.0 in 1.0..=1_000.0, "How many times its time the ground off the roads counts when a vehicle's route is chosen";
    }
    "Breaching" {
        breach_s = 1.5 in SECONDS, "To set and fire a charge";
        breach_width_m = 1.2 in 0.7..=5.0, "Of the hole in a wall";
        breach_stun_s = 4.0 in SECONDS, "Right behind the hole";
        breach_reach_m = 3.5 in METRES, "Where that ends";
    }
}

pub struct WeaponNumbers {
    pub rounds: u16,
    pub rounds_per_s: f64,
    pub damage: f64,
    pub range_m: f64,
    pub scatter_degrees: f64,
    pub reload_s: f64,
}

#[derive(Clone, Copy)]
pub struct BlastNumbers {
    pub damage: f64,
    pub stun_s: f64,
    pub reach_m: f64,
}

impl Number {
    pub fn named(name: &str) -> Option<&'static Self> {
        Numbers::TABLE.iter().find(|it| it.name == name)
    }

    /// Whether it counts rounds, bombs or levels, and so must be whole.
    fn is_a_count(&self) -> bool {
        ["_rounds", "_bombs", "_level"].iter().any(|ending| self.name.ends_with(ending))
    }

    pub fn allows(&self, value: f64) -> bool {
        self.range.contains(&value) && (value.fract() == 0.0 || !self.is_a_count())
    }

    /// What it allows, in words.
    pub fn allowed(&self) -> String {
        let kind = if self.is_a_count() { " with no fraction" } else { "" };
        format!("from {} to {}{kind}", self.range.start(), self.range.end())
    }
}

impl Numbers {
    /// The numbers with a project's changes. One out of its range, which the checker reports, is left out.
    pub fn of(project: &Project) -> Self {
        let mut numbers = Self::default();
        for (name, value) in project.all::<scenario::Numbers>().flat_map(|(_, it)| &it.set) {
            let is_allowed = Number::named(name).is_some_and(|it| it.range.contains(value));
            if let Some(slot) = numbers.slot(name).filter(|_| is_allowed) {
                *slot = *value;
            }
        }
        numbers
    }

    /// How an ordinary body plans.
    pub fn planner_settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.crawl_m_per_s = self.crawl_m_per_s;
        settings.walk_m_per_s = self.walk_m_per_s;
        settings.rush_m_per_s = self.run_m_per_s;
        settings.door_opening_s = Some(self.door_s);
        settings.stepping_over_s = (self.climbing_level >= 1.0).then_some(self.step_over_s);
        settings.vaulting_s = (self.climbing_level >= 2.0).then_some(self.vault_s);
        settings.window_climbing_s = (self.climbing_level >= 3.0).then_some(self.window_s);
        settings.climbing_weight = self.climbing_weight;
        settings.steepest_degrees = self.steepest_degrees;
        settings.off_road_weight = self.off_road_weight;
        settings
    }

    pub fn vehicle_settings(&self) -> Settings {
        let mut settings = self.planner_settings();
        // It goes at one speed whatever can see it, and cannot get low.
        (settings.crawl_m_per_s, settings.walk_m_per_s, settings.rush_m_per_s) =
            (self.drive_m_per_s, self.drive_m_per_s, self.drive_m_per_s);
        settings.steepest_degrees = self.steepest_drive_degrees;
        settings
    }

    pub fn speed_on(&self, surface: Surface) -> f64 {
        match surface {
            Surface::Earth => self.earth_speed,
            Surface::Road => self.road_speed,
            Surface::Sand => self.sand_speed,
            Surface::Brush => self.brush_speed,
            Surface::Mud => self.mud_speed,
            Surface::Water => self.water_speed,
            Surface::Boards | Surface::Tile | Surface::Carpet => 1.0,
        }
    }

    pub fn footsteps_m(&self, surface: Surface) -> f64 {
        match surface {
            Surface::Earth | Surface::Sand | Surface::Mud => self.earth_footsteps_m,
            Surface::Road => self.road_footsteps_m,
            Surface::Brush | Surface::Water => self.brush_footsteps_m,
            Surface::Boards => self.boards_footsteps_m,
            Surface::Tile => self.tile_footsteps_m,
            Surface::Carpet => self.carpet_footsteps_m,
        }
    }

    pub fn range_m(&self, sound: Sound) -> f64 {
        match sound {
            Sound::Gunfire => self.gunfire_m,
            Sound::Voice => self.voice_m,
            Sound::Blast => self.blast_m,
            Sound::Breaching => self.breaching_m,
            Sound::DoorNoise => self.door_noise_m,
            Sound::Footsteps => self.boards_footsteps_m,
            Sound::Engine => self.engine_m,
            Sound::Aircraft => self.aircraft_m,
            Sound::Clatter => self.item_clatter_m,
            Sound::Siren => self.siren_m,
        }
    }

    pub fn stops(&self, material: Material) -> f64 {
        match material {
            Material::Brick => self.brick_stops,
            Material::Concrete => self.concrete_stops,
            Material::Plaster => self.plaster_stops,
            Material::Wood => self.wood_stops,
        }
    }

    #[rustfmt::skip]
    pub fn weapon(&self, weapon: Weapon) -> WeaponNumbers {
        let [rounds, rounds_per_s, damage, range_m, scatter_degrees, reload_s] = match weapon {
            Weapon::Rifle => [
                self.rifle_rounds, self.rifle_rounds_per_s, self.rifle_damage,
                self.rifle_range_m, self.rifle_scatter_degrees, self.rifle_reload_s,
            ],
            Weapon::Pistol => [
                self.pistol_rounds, self.pistol_rounds_per_s, self.pistol_damage,
                self.pistol_range_m, self.pistol_scatter_degrees, self.pistol_reload_s,
            ],
            Weapon::MachineGun => [
                self.machine_gun_rounds, self.machine_gun_rounds_per_s, self.machine_gun_damage,
                self.machine_gun_range_m, self.machine_gun_scatter_degrees, self.machine_gun_reload_s,
            ],
            Weapon::SniperRifle => [
                self.sniper_rifle_rounds, self.sniper_rifle_rounds_per_s, self.sniper_rifle_damage,
                self.sniper_rifle_range_m, self.sniper_rifle_scatter_degrees, self.sniper_rifle_reload_s,
            ],
        };
        WeaponNumbers { rounds: rounds as u16, rounds_per_s, damage, range_m, scatter_degrees, reload_s }
    }

    /// The numbers of a grenade's blast. Smoke makes none.
    pub fn blast(&self, grenade: Grenade) -> Option<BlastNumbers> {
        let [damage, stun_s, reach_m] = match grenade {
            Grenade::Stun => {
                [self.stun_grenade_damage, self.stun_grenade_stun_s, self.stun_grenade_reach_m]
            }
            Grenade::Compression => {
                [self.compression_damage, self.compression_stun_s, self.compression_reach_m]
            }
            Grenade::Fragmentation => {
                [self.fragmentation_damage, self.fragmentation_stun_s, self.fragmentation_reach_m]
            }
            Grenade::Bomb => [self.bomb_damage, self.bomb_stun_s, self.bomb_reach_m],
            Grenade::Smoke => return None,
        };
        Some(BlastNumbers { damage, stun_s, reach_m })
    }
}

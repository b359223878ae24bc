//! The village's game, which every contender shares. Each request is folded into a villager's hash.

pub type Point = [f64; 2];

pub const GRAIN: usize = 0;
pub const TICKS_PER_SECOND: f64 = 10.0;

pub fn distance(a: Point, b: Point) -> f64 {
    let (east, north) = (a[0] - b[0], a[1] - b[1]);
    (east * east + north * north).sqrt()
}

fn fold(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(5) ^ word).wrapping_mul(0x100_0000_01b3)
}

/// What a villager's behavior is given when it is spawned.
#[derive(Clone, Copy)]
pub struct Traits {
    pub home: Point,
    pub courage: f64,
    pub diligence: f64,
    pub wanted: usize,
}

impl Traits {
    pub fn of(index: usize) -> Self {
        Self {
            home: [(index * 7 % 17) as f64 - 8.0, (index * 11 % 13) as f64 - 6.0],
            courage: (index * 37 % 101) as f64 / 100.0,
            diligence: (index * 53 % 101) as f64 / 100.0,
            wanted: index % 3,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Effect {
    #[default]
    None,
    Fail,
    Gather,
    Unload(u8),
    Sleep,
    Eat,
    Scare,
}

#[derive(Clone, Copy, Default)]
struct Task {
    left: u32,
    step: Point,
    effect: Effect,
}

#[derive(Default)]
pub struct Body {
    rng: u32,
    tick: u32,
    rain_phase: u32,
    pub position: Point,
    pub hunger: f64,
    pub fatigue: f64,
    pub load: i32,
    pub stock: [i32; 3],
    pub wolf: Point,
    wolf_left: u32,
    hash: u64,
    task: Task,
    parked: Task,
}

impl Body {
    fn new(index: usize) -> Self {
        Self {
            rng: (index as u32).wrapping_mul(2_654_435_761).wrapping_add(1),
            rain_phase: (index * 31 % 512) as u32,
            position: Traits::of(index).home,
            hunger: (index * 13 % 70) as f64,
            fatigue: (index * 29 % 60) as f64,
            load: (index % 8) as i32,
            stock: [2 + index % 7, 3 + index % 5, 1 + index % 9].map(|count| count as i32),
            ..Self::default()
        }
    }

    fn update(&mut self) {
        self.rng = self.rng.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.tick, self.hunger, self.fatigue) =
            (self.tick + 1, self.hunger + 0.125, self.fatigue + 0.0625);
        if self.wolf_left > 0 {
            self.wolf_left -= 1;
        } else if self.rng >> 23 == 0 {
            let away = [f64::from(self.rng >> 8 & 31) - 15.5, f64::from(self.rng >> 13 & 15) - 7.5];
            (self.wolf, self.wolf_left) = ([0, 1].map(|axis| self.position[axis] + away[axis]), 30);
        }
        if self.task.left == 0 {
            return;
        }
        self.position = [0, 1].map(|axis| self.position[axis] + self.task.step[axis]);
        self.task.left -= 1;
        match self.task.effect {
            _ if self.task.left > 0 => {}
            Effect::None | Effect::Fail => {}
            Effect::Gather => self.load += 3,
            Effect::Unload(good) => {
                self.stock = self.stock.map(|count| (count - 2).max(0));
                self.stock[usize::from(good)] += std::mem::take(&mut self.load);
            }
            Effect::Sleep => self.fatigue = 0.0,
            Effect::Eat => (self.hunger, self.stock[GRAIN]) = (0.0, (self.stock[GRAIN] - 1).max(0)),
            Effect::Scare => self.wolf_left = 0,
        }
    }

    pub fn time(&self) -> f64 {
        f64::from(self.tick - 1) / TICKS_PER_SECOND
    }

    pub fn scarcest(&self) -> usize {
        (0..3).min_by_key(|good| self.stock[*good]).unwrap_or_default()
    }

    pub fn is_raining(&self) -> bool {
        (self.tick + self.rain_phase) % 512 < 32
    }

    pub fn has_a_wolf_within(&self, metres: f64) -> bool {
        self.wolf_left > 0 && distance(self.position, self.wolf) <= metres
    }

    pub fn find_plot(&self, good: usize) -> Option<u64> {
        (self.rng >> 28 != 0).then(|| u64::from(self.rng >> 16 & 15) * 3 + good as u64)
    }

    pub fn plot_place(plot: u64) -> Point {
        [(plot * 5 % 23) as f64 - 11.0, (plot * 7 % 19) as f64 - 9.0]
    }

    fn request(&mut self, code: u64, words: &[u64]) {
        let first = fold(self.hash, u64::from(self.tick) * 16 + code);
        self.hash = words.iter().copied().fold(first, fold);
    }

    fn begin(&mut self, seconds: f64, effect: Effect) {
        self.task =
            Task { left: ((seconds * TICKS_PER_SECOND) as u32).max(1), step: [0.0; 2], effect };
    }

    pub fn walk_to(&mut self, place: Point, runs: bool) {
        self.request(1, &[place[0].to_bits(), place[1].to_bits(), runs.into()]);
        let speed = if runs { 0.75 } else { 0.375 };
        let speed = if self.rng >> 24 & 7 == 0 { speed / 3.0 } else { speed };
        let left = (distance(place, self.position) / speed) as u32 + 1;
        let step = [0, 1].map(|axis| (place[axis] - self.position[axis]) * (1.0 / f64::from(left)));
        self.task = Task { left, step, effect: Effect::None };
    }

    pub fn gather(&mut self, plot: u64, seconds: f64) {
        self.request(2, &[plot, seconds.to_bits()]);
        self.begin(seconds, if self.rng >> 20 & 7 == 0 { Effect::Fail } else { Effect::Gather });
    }

    pub fn unload(&mut self, good: usize, seconds: f64) {
        self.request(3, &[good as u64, seconds.to_bits()]);
        self.begin(seconds, Effect::Unload(good as u8));
    }

    pub fn sleep(&mut self, seconds: f64) {
        self.request(4, &[seconds.to_bits()]);
        self.begin(seconds, Effect::Sleep);
    }

    pub fn eat(&mut self, seconds: f64) {
        self.request(5, &[seconds.to_bits()]);
        self.begin(seconds, Effect::Eat);
    }

    pub fn wait(&mut self, seconds: f64) {
        self.request(6, &[seconds.to_bits()]);
        self.begin(seconds, Effect::None);
    }

    pub fn scare(&mut self) {
        self.request(7, &[]);
        self.begin(1.5, Effect::Scare);
    }

    pub fn shout(&mut self, loudness: f64) {
        self.request(8, &[loudness.to_bits()]);
    }

    pub fn cancel(&mut self) {
        self.request(9, &[]);
        self.task = Task::default();
    }

    pub fn suspend(&mut self) {
        self.request(10, &[]);
        self.parked = std::mem::take(&mut self.task);
    }

    pub fn resume(&mut self) {
        self.request(11, &[]);
        self.task = self.parked;
    }

    /// Whether its task has failed, once that has ended.
    pub fn poll(&self) -> Option<bool> {
        (self.task.left == 0).then_some(self.task.effect == Effect::Fail)
    }
}

pub struct Village(pub Vec<Body>);

impl Village {
    pub fn new(count: usize) -> Self {
        Self((0..count).map(Body::new).collect())
    }

    pub fn update(&mut self) {
        self.0.iter_mut().for_each(Body::update);
    }

    pub fn neighbour(&self, index: usize) -> usize {
        (index + 7) % self.0.len()
    }

    pub fn checksum(&self) -> u64 {
        self.0.iter().map(|body| body.hash).fold(0xcbf2_9ce4_8422_2325, fold)
    }
}

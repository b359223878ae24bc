//! A benchmark's guard, drawn as an ordinary project: its checksum, and what an agent costs.

use sandtable_runtime::{Fault, Host, HostCall, Runtime, Spawn, Value};

const PROJECT: &str = concat!(
    r#"file behaviors/catalog.ron Catalog(actions: [(name: "Act", parameters: [(name: "a", type: "int")])],"#,
    r#"predicates: [(name: "Health", returns: "int"), (name: "Dist", returns: "int"),"#,
    r#"(name: "Ammo", returns: "int"), (name: "Streak", returns: "int")])"#,
    "
    behavior Guard
    start[Choose()] -> hurt(Health() < 25) -> flee[Flee()]
    start -> near(Dist() < 40) -> engage[Engage()]
    start -> patrol[Patrol()]
    flee -> well(Health() >= 25) -> near
    well -> patrol
    engage -> hurt
    engage -> (Dist() >= 40) -> patrol
    patrol -> hurt
    patrol -> near

    behavior Choose
    end

    behavior Flee
    a[Act(1)] -> a

    behavior Engage
    head[Choose()] -> empty(Ammo() <= 0) -> reload[Act(2)] -> (Streak() < 4) -> reload
    head -> attack[Attack()] -> (IsDone()) -> empty
    attack -> attack
    reload -> attack

    behavior Attack
    local n: int
    aim[n += 1 @ Act(3)] -> (n < 3) -> aim
    aim -> [Act(4)] -> end

    behavior Patrol
    walk[Act(5)] -> (Streak() < 8) -> walk
    walk -> wait[Act(6)] -> (Streak() < 4) -> wait
    wait -> walk"
);

#[derive(Default)]
struct Guard {
    rng: u32,
    dist: i32,
    dir: i32,
    health: i32,
    ammo: i32,
    last: i32,
    streak: i32,
    hash: u32,
}

impl Guard {
    fn new(index: i32) -> Self {
        let mut guard = Self {
            rng: (index as u32).wrapping_mul(2_654_435_761).wrapping_add(1),
            dist: index * 37 % 101,
            dir: 1 - index % 2 * 2,
            health: 100 - index * 13 % 80,
            ammo: index % 7,
            ..Self::default()
        };
        guard.update();
        guard
    }

    fn update(&mut self) {
        self.rng = self.rng.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let roll = (self.rng >> 24) as i32;
        (self.dist, self.dir) = match self.dist + self.dir * (roll & 3) {
            ..=0 => (0, 1),
            100.. => (100, -1),
            dist => (dist, self.dir),
        };
        if self.dist < 40 && roll >= 240 {
            self.health = (self.health - 12).max(0);
        }
    }

    fn act(&mut self, action: i32) {
        self.streak = if action == self.last { self.streak + 1 } else { 1 };
        self.last = action;
        self.hash = self.hash.wrapping_mul(31).wrapping_add(action as u32);
        match action {
            1 => self.health += 1,
            2 if self.streak == 4 => self.ammo = 6,
            4 => self.ammo -= 1,
            6 => self.health = (self.health + 1).min(100),
            _ => {}
        }
        self.update();
    }
}

struct Guards(Vec<Guard>);

impl Host for Guards {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let guard = &mut self.0[call.agent.0 as usize - 1];
        Ok(match (call.function, call.arguments) {
            (0, [Value::Int(action)]) => {
                guard.act(*action);
                Value::Null
            }
            (1, _) => guard.health.into(),
            (2, _) => guard.dist.into(),
            (3, _) => guard.ammo.into(),
            _ => guard.streak.into(),
        })
    }
}

fn prepare(count: i32) -> (Runtime, Guards) {
    let compiled = sandtable_compiler::compile(&sandtable_sketch::sketch(PROJECT), None);
    assert_eq!(compiled.problems, []);
    (Runtime::new(compiled.program, 0), Guards((0..count).map(Guard::new).collect()))
}

fn play(runtime: &mut Runtime, guards: &mut Guards, ticks: u32) {
    let spawn = Spawn::new("Guard");
    for _ in &guards.0 {
        runtime.spawn(&spawn).unwrap();
    }
    (0..ticks).for_each(|_| runtime.tick(guards));
}

#[test]
fn it_gives_the_benchmarks_checksum() {
    let (mut runtime, mut guards) = prepare(10);
    play(&mut runtime, &mut guards, 100);
    let mix = |sum: u64, guard: &Guard| (sum ^ u64::from(guard.hash)).wrapping_mul(0x100_0000_01b3);
    assert_eq!(guards.0.iter().fold(0xcbf2_9ce4_8422_2325, mix), 0x2973_672b_c95c_564a);
}

#[test]
fn an_agent_takes_at_most_256_bytes_and_a_steady_tick_allocates_nothing() {
    const AGENTS: i64 = 200;
    let (mut runtime, mut guards) = prepare(AGENTS as i32);
    let held = allocation_counter::measure(|| play(&mut runtime, &mut guards, 300));
    // An allocator adds about 16 bytes to each block.
    let bytes = (held.bytes_current + 16 * held.count_current) / AGENTS;
    assert!(bytes <= 256, "{bytes} bytes an agent");
    let steady = allocation_counter::measure(|| (0..100).for_each(|_| runtime.tick(&mut guards)));
    assert_eq!(steady.count_total, 0);
}

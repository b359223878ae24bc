//! The guards of the benchmark against peers: their behavior as an ordinary project, and their game.

use sandtable_runtime::{
    AgentId, Answered, Fault, Host, HostCall, Program, Runtime, Spawn, TypedCall, Value,
};

pub const PROJECT: &str = concat!(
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
pub struct Guard {
    rng: u32,
    pub dist: i32,
    dir: i32,
    pub health: i32,
    pub ammo: i32,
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

    #[inline]
    pub fn act(&mut self, action: i32) {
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

pub struct Guards(pub Vec<Guard>);

impl Guards {
    pub fn new(count: i32) -> Self {
        Self((0..count).map(Guard::new).collect())
    }

    pub fn checksum(&self) -> u64 {
        let mix = |sum: u64, it: &Guard| (sum ^ u64::from(it.hash)).wrapping_mul(0x100_0000_01b3);
        self.0.iter().fold(0xcbf2_9ce4_8422_2325, mix)
    }

    /// With an agent for each.
    pub fn runtime(&self, program: &Program) -> Runtime {
        let (mut runtime, spawn) = (Runtime::new(program.clone(), 0), Spawn::new("Guard"));
        for _ in &self.0 {
            runtime.spawn(&spawn).expect("the behavior is there");
        }
        runtime
    }
}

impl Host for Guards {
    #[inline(always)]
    fn call_typed(
        &mut self,
        agent: AgentId,
        function: usize,
        call: TypedCall,
    ) -> Result<Answered, Fault> {
        let guard = &mut self.0[agent.0 as usize - 1];
        Ok(match function {
            0 => {
                guard.act(call.arguments());
                call.answer(())
            }
            1 => call.answer(guard.health),
            2 => call.answer(guard.dist),
            3 => call.answer(guard.ammo),
            _ => call.answer(guard.streak),
        })
    }

    fn call(&mut self, _: HostCall) -> Result<Value, Fault> {
        Err(Fault::new("all of this game's calls are typed"))
    }
}

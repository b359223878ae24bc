//! The village on the crate that `export --to rust-source` writes.

#[allow(dead_code)]
mod world;

use std::time::Instant;

use behaviors::runtime::{Runtime, Spawn};
use behaviors::*;
use world::{Body, Traits, Village};

const VILLAGERS: usize = 1_000;
const TICKS: usize = 1_000;

impl Village {
    fn body(&mut self, agent: AgentId) -> &mut Body {
        &mut self.0[agent.0 as usize - 1]
    }
}

fn in_space([east, north]: [f64; 2]) -> [f64; 3] {
    [east, north, 0.0]
}

impl Game for Village {
    fn walk_to(
        &mut self,
        agent: AgentId,
        _: ActionId,
        place: [f64; 3],
        gait: Gait,
    ) -> Result<(), Fault> {
        Ok(self.body(agent).walk_to([place[0], place[1]], gait == Gait::Run))
    }

    fn gather(
        &mut self,
        agent: AgentId,
        _: ActionId,
        plot: Option<Plot>,
        seconds: f64,
    ) -> Result<(), Fault> {
        Ok(self.body(agent).gather(plot.map_or(0, |it| it.0), seconds))
    }

    fn unload(
        &mut self,
        agent: AgentId,
        _: ActionId,
        good: Good,
        seconds: f64,
    ) -> Result<(), Fault> {
        Ok(self.body(agent).unload(good as usize, seconds))
    }

    fn sleep(&mut self, agent: AgentId, _: ActionId, seconds: f64) -> Result<(), Fault> {
        Ok(self.body(agent).sleep(seconds))
    }

    fn eat(&mut self, agent: AgentId, _: ActionId, seconds: f64) -> Result<(), Fault> {
        Ok(self.body(agent).eat(seconds))
    }

    fn wait(&mut self, agent: AgentId, _: ActionId, seconds: f64) -> Result<(), Fault> {
        Ok(self.body(agent).wait(seconds))
    }

    fn scare(&mut self, agent: AgentId, _: ActionId, _: Option<Wolf>) -> Result<(), Fault> {
        Ok(self.body(agent).scare())
    }

    fn shout(&mut self, agent: AgentId, loudness: f64) -> Result<(), Fault> {
        Ok(self.body(agent).shout(loudness))
    }

    fn my_position(&mut self, agent: AgentId) -> Result<[f64; 3], Fault> {
        Ok(in_space(self.body(agent).position))
    }

    fn need(&mut self, agent: AgentId, urge: Urge) -> Result<f64, Fault> {
        let body = self.body(agent);
        Ok(if urge == Urge::Hunger { body.hunger } else { body.fatigue })
    }

    fn load(&mut self, agent: AgentId) -> Result<i32, Fault> {
        Ok(self.body(agent).load)
    }

    fn stock(&mut self, agent: AgentId, good: Good) -> Result<i32, Fault> {
        Ok(self.body(agent).stock[good as usize])
    }

    fn scarcest(&mut self, agent: AgentId) -> Result<Good, Fault> {
        Ok(Good::ALL[self.body(agent).scarcest()])
    }

    fn is_raining(&mut self, agent: AgentId) -> Result<bool, Fault> {
        Ok(self.body(agent).is_raining())
    }

    fn nearest_wolf(&mut self, agent: AgentId, within: f64) -> Result<Option<Wolf>, Fault> {
        Ok(self.body(agent).has_a_wolf_within(within).then_some(Wolf(0)))
    }

    fn wolf_position(&mut self, agent: AgentId, _: Option<Wolf>) -> Result<[f64; 3], Fault> {
        Ok(in_space(self.body(agent).wolf))
    }

    fn find_plot(&mut self, agent: AgentId, good: Good) -> Result<Option<Plot>, Fault> {
        Ok(self.body(agent).find_plot(good as usize).map(Plot))
    }

    fn plot_place(&mut self, _: AgentId, plot: Option<Plot>) -> Result<[f64; 3], Fault> {
        Ok(in_space(Body::plot_place(plot.map_or(0, |it| it.0))))
    }

    fn neighbour(&mut self, agent: AgentId) -> Result<Option<AgentId>, Fault> {
        Ok(Some(AgentId(Village::neighbour(self, agent.0 as usize - 1) as u32 + 1)))
    }

    fn poll(&mut self, agent: AgentId, _: ActionId) -> Progress {
        match self.body(agent).poll() {
            None => Progress::Running,
            Some(true) => Progress::Failed,
            Some(false) => Progress::Done,
        }
    }

    fn cancel(&mut self, agent: AgentId, _: ActionId) {
        self.body(agent).cancel();
    }

    fn suspend(&mut self, agent: AgentId, _: ActionId) {
        self.body(agent).suspend();
    }

    fn resume(&mut self, agent: AgentId, _: ActionId) {
        self.body(agent).resume();
    }
}

fn main() -> Result<(), Fault> {
    let library = Library::load(LIBRARY)?;
    assert!(library.program.fits_generated::<charts::Charts>());
    let (mut village, mut runtime) =
        (Village::new(VILLAGERS), Runtime::new(library.program.clone(), 0));
    for Traits { home, courage, diligence, wanted } in (0..VILLAGERS).map(Traits::of) {
        let spawn =
            Spawn::new("Villager").global("home", in_space(home)).global("courage", courage);
        runtime.spawn(
            &spawn
                .global("diligence", diligence)
                .global("wanted", runtime::Choice::new(wanted as u32)),
        )?;
    }
    let began = Instant::now();
    for _ in 0..TICKS {
        village.update();
        runtime.tick(&mut library.host(&mut village));
    }
    println!("{} {:016x}", began.elapsed().as_secs_f64(), village.checksum());
    Ok(())
}

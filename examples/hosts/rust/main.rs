//! A day in the shop. A customer comes every six seconds, and every lasting action takes a second.

use std::collections::HashMap;

use behaviors::runtime::{Runtime, Spawn};
use behaviors::{ActionId, AgentId, Customer, Fault, Game, LIBRARY, Library, Place, Progress};

#[derive(Default)]
struct Shop {
    tick: u64,
    stock: i32,
    served: u64,
    /// The ticks that each action has left, and what its end adds to the stock.
    work: HashMap<ActionId, (u32, i32)>,
}

impl Shop {
    fn begin(&mut self, action: ActionId, ticks: u32, loaves: i32) -> Result<(), Fault> {
        self.work.insert(action, (ticks, loaves));
        Ok(())
    }
}

#[rustfmt::skip]
impl Game for Shop {
    fn walk_to(&mut self, _: AgentId, action: ActionId, _: Place) -> Result<(), Fault> { self.begin(action, 10, 0) }
    fn serve(&mut self, _: AgentId, action: ActionId, _: Option<Customer>) -> Result<(), Fault> { self.begin(action, 10, -1) }
    fn restock(&mut self, _: AgentId, action: ActionId, loaves: i32) -> Result<(), Fault> { self.begin(action, 10, loaves) }
    fn sweep(&mut self, _: AgentId, action: ActionId, _: f64) -> Result<(), Fault> { self.begin(action, 10, 0) }
    fn announce(&mut self, agent: AgentId, words: &str) -> Result<(), Fault> { println!("{agent}: {words}"); Ok(()) }
    fn next_customer(&mut self, _: AgentId) -> Result<Option<Customer>, Fault> { Ok((self.served < self.tick / 60).then_some(Customer(self.served))) }
    fn stock(&mut self, _: AgentId) -> Result<i32, Fault> { Ok(self.stock) }
    fn hour(&mut self, _: AgentId) -> Result<f64, Fault> { Ok(8.0 + self.tick as f64 / 100.0) }
    fn is_raining(&mut self, _: AgentId) -> Result<bool, Fault> { Ok(self.tick > 500) }
    fn cancel(&mut self, _: AgentId, action: ActionId) { self.work.remove(&action); }

    fn poll(&mut self, _: AgentId, action: ActionId) -> Progress {
        let (ticks, loaves) = self.work.remove(&action).unwrap_or_default();
        if ticks > 1 {
            self.work.insert(action, (ticks - 1, loaves));
            return Progress::Running;
        }
        self.stock += loaves;
        self.served += u64::from(loaves < 0);
        Progress::Done
    }
}

fn main() -> Result<(), Fault> {
    let (library, mut shop) = (Library::load(LIBRARY)?, Shop { stock: 6, ..Shop::default() });
    let mut runtime = Runtime::new(library.program.clone(), 1);
    runtime.spawn(&Spawn::new("KeepShop").individual("townsfolk", 1))?;
    runtime.spawn(&Spawn::new("Assist").individual("townsfolk", 2))?;
    while shop.tick < 950 {
        shop.tick += 1;
        runtime.tick(&mut library.host(&mut shop));
    }
    println!("Sold {} loaves.", shop.served);
    Ok(())
}

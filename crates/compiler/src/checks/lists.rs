//! A list for each of many items, without an allocation for each.

use std::ops::Index;

pub(super) struct Lists<T> {
    /// Where each list begins, and then where the last one ends.
    bounds: Vec<u32>,
    all: Vec<T>,
}

impl<T> Lists<T> {
    /// `fill` is given each item in turn, and adds what belongs to it.
    pub fn new(count: usize, mut fill: impl FnMut(u32, &mut Vec<T>)) -> Self {
        let (mut bounds, mut all) = (Vec::with_capacity(count + 1), Vec::new());
        bounds.push(0);
        for item in 0..count as u32 {
            fill(item, &mut all);
            bounds.push(all.len() as u32);
        }
        Self { bounds, all }
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn all(&self) -> &[T] {
        &self.all
    }
}

impl Lists<u32> {
    /// The reverse of lists of items: for each item, those that list it, in order.
    pub fn reversed(&self) -> Self {
        let mut bounds = vec![0; self.bounds.len()];
        self.all.iter().for_each(|listed| bounds[*listed as usize] += 1);
        (1..bounds.len()).for_each(|item| bounds[item] += bounds[item - 1]);
        // Each list is filled from its end, which leaves its bound at its beginning.
        let mut all = vec![0; self.all.len()];
        for item in (0..self.count() as u32).rev() {
            for listed in &self[item] {
                let bound = &mut bounds[*listed as usize];
                *bound -= 1;
                all[*bound as usize] = item;
            }
        }
        Self { bounds, all }
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    fn index(&self, item: u32) -> &[T] {
        let item = item as usize;
        &self.all[self.bounds[item] as usize..self.bounds[item + 1] as usize]
    }
}

//! The whole of `sandtable plan` on the largest maps that are allowed, from reading the project to printing the route.

use std::process::Command;
use std::time::Instant;

use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable::templates;
use sandtable_model::Map;
use sandtable_model::map::{Door, Tree, Wall};
use sandtable_site::spot_of;
use tempfile::TempDir;

use crate::timing::{best_of, figure};

/// Huts of four walls and a door, at any angle, on a lattice of 20 m.
fn huts(walls: usize) -> Map {
    let (rng, mut map) = (&mut Pcg32::seed_from_u64(1), Map::default());
    let across = (walls / 4).isqrt() + 1;
    for hut in 0..walls / 4 {
        let middle = DVec2::new((hut % across) as f64, (hut / across) as f64) * 20.0 + 10.0;
        let turn = DVec2::from_angle(rng.random_range(0.0..6.3));
        let at = |point: [f64; 2]| spot_of(middle + turn.rotate(point.into()));
        let corners = [[-4.0, -3.0], [4.0, -3.0], [4.0, 3.0], [-4.0, 3.0], [-4.0, -3.0]].map(at);
        map.walls.extend(corners.windows(2).map(|pair| Wall {
            from: pair[0],
            to: pair[1],
            ..Wall::default()
        }));
        map.doors.push(Door { from: at([0.0, -3.0]), to: at([1.0, -3.0]), ..Door::default() });
    }
    map
}

fn forest() -> Map {
    let rng = &mut Pcg32::seed_from_u64(1);
    let tree = |_| Tree {
        at: spot_of([(); 2].map(|()| rng.random_range(1.0..2_000.0)).into()),
        height: None,
    };
    Map { trees: (0..100_000).map(tree).collect(), ..Map::default() }
}

pub fn measure() {
    for (name, map, [from, to]) in [
        ("plan_2k_walls_seconds", huts(2_000), ["100,100", "160,110"]),
        ("plan_20k_walls_seconds", huts(20_000), ["100,100", "160,110"]),
        ("plan_100k_trees_seconds", forest(), ["0,500", "2001,1500"]),
    ] {
        let (folder, mut project) =
            (TempDir::new().expect("there is a temporary folder"), templates::empty("large"));
        project.set("assets/large.ron", map);
        project.write_new(folder.path()).expect("it can be written");
        let mut plan = || {
            let (start, mut command) =
                (Instant::now(), Command::new(env!("CARGO_BIN_EXE_sandtable")));
            let output = command
                .arg("plan")
                .arg(folder.path())
                .args(["large", "--from", from, "--to", to])
                .output();
            assert!(output.is_ok_and(|it| it.status.success()));
            start.elapsed().as_secs_f64()
        };
        figure(name, best_of(3, [&mut plan])[0]);
    }
}

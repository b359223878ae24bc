//! The editor: how soon it has checked a large project, and drawn a large chart.

mod checking;
mod frames;

pub fn measure() {
    checking::measure();
    frames::measure();
}

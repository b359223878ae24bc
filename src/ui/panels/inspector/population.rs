//! A population: each attribute's spread beside its histogram, and the share under each descriptor.

mod mixing;
mod sample;

use egui::Ui;
use egui_phosphor::regular::X;
use sandtable_model::{Population, Spread};
use sandtable_project::Edit;

use super::form::Form;
use super::{Set, changed, help_field, name_and_delete, problems_where, title};
use crate::ui::shared::context::Cx;
use crate::ui::widgets;
use sample::{DRAWN, PopulationSample};

/// A new spread's range is so many deviations wide.
const FIRST_WIDTH: f64 = 10.0;
const NAME_WIDTH: f32 = 112.0;

/// The sample that was last taken, with the population's path and the project's revision.
#[derive(Default)]
struct LastSample(Option<((String, u64), PopulationSample)>);

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str) -> Option<()> {
    let (name, _, population) =
        cx.session.project().by_stem::<Population>().find(|it| it.1 == path)?;
    let code = cx.session.compiled().program.code();
    let (compiled, key) = (code.population(name)?, (path.to_owned(), cx.session.revision()));
    cx.states.get_mut::<LastSample>().0.take_if(|(taken_for, _)| *taken_for != key);
    let sample = cx
        .states
        .get_mut::<LastSample>()
        .0
        .get_or_insert_with(|| (key, PopulationSample::of(code, compiled)))
        .1
        .clone();
    let set: Set<Population> = &|change| Edit::SetPopulation {
        path: path.to_owned(),
        population: changed(population, change),
    };

    title(cx, ui, "Population", None);
    let rename = |to| Edit::RenamePopulation { path: path.to_owned(), to };
    let deletion = Edit::DeletePopulation { path: path.to_owned() };
    name_and_delete(cx, ui, ("population", name), rename, deletion);
    help_field(cx, ui, &population.help, |help| set(&|it| it.help.clone_from(&help)));
    // What the numbers below amount to, where it stays in view while they are changed.
    let ruled = code.categories.iter().zip(&code.enums).zip(&sample.counts);
    let shares = ruled
        .filter(|it| !it.0.0.rules.is_empty())
        .map(|((_, category), counts)| shares(&category.values[1..], counts));
    widgets::hint(ui, &shares.filter(|it| it.contains(',')).collect::<Vec<_>>().join(" · "));
    attributes(cx, ui, population, &sample, set);
    mixing::correlations(cx, ui, population, set);
    mixing::parts(cx, ui, (name, population), set);
    let inherited = sample
        .histograms
        .iter()
        .filter(|it| population.attributes.iter().all(|own| own.name != it.attribute));
    for histogram in inherited {
        widgets::labelled(ui, &histogram.attribute, "How the parts together spread it", |ui| {
            histogram.show(cx, ui)
        });
    }
    problems_where(cx, ui, |problem| problem.place.file == path);
    descriptors(cx, ui, population, &sample, set);
    super::roster::draw(cx, ui, compiled);
    Some(())
}

fn attributes(
    cx: &mut Cx,
    ui: &mut Ui,
    population: &Population,
    sample: &PopulationSample,
    set: Set<Population>,
) {
    let texts = [
        "Attributes: mean and deviation",
        "Add an attribute's spread",
        "How its members differ from the usual.",
    ];
    let add = widgets::heading_with_add(ui, texts, population.attributes.is_empty());
    let lacking = cx
        .symbols()
        .attributes()
        .iter()
        .filter(|name| population.attributes.iter().all(|it| it.name != **name));
    if let Some(name) =
        widgets::menu(&add, "Gives this attribute a mean and a spread", lacking.map(String::as_str))
    {
        let [least, most] = cx.symbols().bounds_in_a_population(name);
        let spread = Spread {
            name: name.to_owned(),
            mean: least.midpoint(most),
            deviation: (most - least) / FIRST_WIDTH,
        };
        cx.edit(set(&|it| it.attributes.push(spread.clone())));
    }

    for (index, Spread { name, mean, deviation }) in population.attributes.iter().enumerate() {
        ui.push_id(index, |ui| {
            widgets::line(ui, "Its average, then how widely members differ", |ui| {
                widgets::kept_together(ui, NAME_WIDTH, |ui| {
                    ui.set_min_width(NAME_WIDTH);
                    ui.add(egui::Label::new(name).truncate());
                });
                let mut form = Form { cx, of: name, set };
                form.number(ui, "Mean", *mean, |it, mean| it.attributes[index].mean = mean);
                form.number(ui, "Deviation", *deviation, |it, deviation| {
                    it.attributes[index].deviation = deviation
                });
                cx.symbols()
                    .attribute(name)
                    .filter(|it| !it.unit.is_empty())
                    .inspect(|it| widgets::aside(ui, &it.unit));
                sample
                    .histograms
                    .iter()
                    .find(|it| it.attribute == *name)
                    .inspect(|it| it.show(cx, ui));
                if widgets::icon_button(ui, X, &format!("Leave {name} at its default")).clicked() {
                    cx.edit(set(&|it| drop(it.attributes.remove(index))));
                }
            })
        });
    }
}

/// The share under each descriptor, in words. The first count is of the members who have none.
fn shares(descriptors: &[String], counts: &[u32]) -> String {
    let share = |(name, count): (&str, &u32)| {
        format!("{name} {:.0}%", f64::from(*count) * 100.0 / f64::from(DRAWN))
    };
    let named = descriptors.iter().map(String::as_str).zip(&counts[1..]);
    let all = named.chain([("none in particular", &counts[0])]);
    all.filter(|it| *it.1 > 0).map(share).collect::<Vec<_>>().join(", ")
}

fn descriptors(
    cx: &mut Cx,
    ui: &mut Ui,
    population: &Population,
    sample: &PopulationSample,
    set: Set<Population>,
) {
    widgets::heading(ui, "Descriptors: given, and the share under each");
    if sample.counts.is_empty() {
        widgets::hint(ui, "Add a category with + beside Descriptors in the library.");
    }
    for (category, counts) in cx.session.compiled().program.code().enums.iter().zip(&sample.counts)
    {
        let options: Vec<&str> =
            std::iter::once("").chain(category.values[1..].iter().map(String::as_str)).collect();
        let given = population.descriptors.get(&category.name).map_or("", String::as_str);
        ui.push_id(&category.name, |ui| {
            let help = "A descriptor to give to all its members";
            Form { cx, of: "its members", set }.line(ui, &category.name, help, |form, ui| {
                form.name(ui, &category.name, given, &options, |it, descriptor| {
                    it.descriptors.insert(category.name.clone(), descriptor);
                    it.descriptors.retain(|_, descriptor| !descriptor.is_empty());
                });
                ui.horizontal_wrapped(|ui| ui.label(shares(&category.values[1..], counts)));
            });
        });
    }
}

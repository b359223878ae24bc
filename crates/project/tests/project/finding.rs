use sandtable_model::Place;
use sandtable_project::{ChartRef, Edit, Found, Symbol};

use crate::support::*;

fn summary(found: &[Found]) -> Vec<String> {
    found
        .iter()
        .map(|it| format!("{}: {}", it.title, &it.text[it.place.span.clone().unwrap()]))
        .collect()
}

#[test]
fn uses_are_found_by_meaning() {
    let session = guards();
    let uses = session.uses(&Symbol::Callable("Greet".into()));
    assert_eq!(
        summary(&uses),
        ["scenario yard: Greet", "Main: Greet", "Main: Greet", "Main: \"Greet\""]
    );
    assert_eq!(
        (&uses[1].chart, &uses[1].selection),
        (&Some(chart("Main")), &selection(&["greet"]))
    );
    let alarms = session.uses(&Symbol::Global("alarm".into()));
    assert_eq!(
        summary(&alarms),
        ["Greet [Nervous]: alarm", "Main: alarm", "Main: alarm", "Main: \"alarm\""]
    );
}

#[test]
fn search_ignores_case_in_any_script() {
    let session = guards();
    assert_eq!(summary(&session.search("STRASSE")), ["Main: Straße"]);
    assert_eq!(summary(&session.search("grÜ")), ["Main: Grü"]);
    assert_eq!(summary(&session.search("walks")), ["Greet: walks"]);
    assert_eq!(summary(&session.search("gait")), ["catalog: Gait"]);
    assert_eq!(session.search("everyone")[0].selection, selection(&["note"]));
    assert_eq!(session.search(" "), []);
}

#[test]
fn a_place_leads_to_its_connector() {
    let place = Place::file("behaviors/Greet.ron").item("variants", 1).item("connectors", 0);
    let found = guards().locate(&place.field("to"));
    assert_eq!(found.chart, Some(ChartRef { variant: 1, ..chart("Greet") }));
    assert_eq!(found.selection.connectors, ["shake>done".into()].into());
}

#[test]
fn what_was_found_can_be_replaced() {
    let mut session = guards();
    let place = session.search("straße").remove(0).place;
    let stale = Edit::ReplaceText { place: place.within(3..99), with: String::new() };
    assert_refused(&mut session, stale, "no such text");
    session.apply(Edit::ReplaceText { place, with: "Gasse".into() }).unwrap();
    assert_eq!(variant(&session, "Main").element("greet").unwrap().comment, "Grüße an die Gasse");
}

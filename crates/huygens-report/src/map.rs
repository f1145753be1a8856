//! A map's defaults and its lettering.

use huygens_study::map::{Axis, Map};
use huygens_study::{Error, Scene};

use crate::words::{Heading, brief, caption};

/// Over a short run, even regular motion has a positive exponent.
const EXPONENT_DURATION: f64 = 300.0;

/// How long to follow each cell, unless told.
pub fn usual_duration(scene: &Scene, measure: Option<&str>) -> f64 {
    scene.duration().max(if measure == Some("lyapunov") { EXPONENT_DURATION } else { 0.0 })
}

/// A map in which what is left out is the model's choice.
pub fn new(
    scene: &Scene,
    [x, y]: [Option<Axis>; 2],
    [width, height]: [usize; 2],
    measure: Option<&str>,
) -> Result<Map, Error> {
    let given = [&x, &y].map(|axis| axis.as_ref().map(|it| it.name().to_owned()));
    let [across, up, usual_measure] = Map::usual(scene.model());
    let starts = || scene.model().settings().iter().filter(|it| it.is_start).map(|it| &*it.name);
    // A model that maps a parameter has said which way it goes.
    let has_own = ![across, up].iter().all(|axis| starts().take(2).any(|it| it == *axis));
    let usual = if has_own && x.is_some() { [up, across] } else { [across, up] };
    let names = usual.into_iter().chain(starts()).chain(["gravity", "length"]);
    let mut defaults = names.filter(|name| !given.iter().flatten().any(|it| it == name));
    let mut axis = |axis: Option<Axis>, cells| {
        axis.map_or_else(|| Axis::parse(scene, defaults.next().unwrap_or(""), cells), Ok)
    };
    Map::new(scene, axis(x, width)?, axis(y, height)?, measure.unwrap_or(usual_measure))
}

/// For x, y and the measure.
pub fn headings(map: &Map) -> [Heading; 3] {
    let [x, y] = map.axes().each_ref().map(|axis| Heading::new(axis.name(), axis.unit()));
    [x, y, Heading::new(map.heading().0, map.heading().1)]
}

pub fn title(scene: &Scene, map: &Map) -> String {
    let names = map.axes().each_ref().map(|axis| axis.name());
    format!("{}, over {} s", caption(scene, &names), brief(scene.duration()))
}

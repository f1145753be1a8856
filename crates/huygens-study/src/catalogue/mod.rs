//! Every system, described once. The command line and the laboratory are built from this.

mod bridge;
mod cable;
mod cycloidal;
mod double;
mod elastic;
mod grapple;
mod lamp;
mod net;
mod quantities;
mod rope;
mod single;
mod spring;
mod springy_curve;
mod tackle;
pub(crate) mod tunings;

use std::sync::{LazyLock, OnceLock};

use crate::Error;
use crate::model::{BuiltIn, Listing, Look, Model};
pub use crate::model::{Column, Preset, Setting};
use crate::text::unknown;

enum Entry {
    /// A name, the parts of a model's text, and what is known beyond that.
    Text(&'static str, &'static [&'static str], &'static BuiltIn),
    Ticks(&'static Listing),
}

/// The systems that are not in the gallery of `models/`.
static OWN: [Entry; 18] = [
    spring::SPRING,
    single::SIMPLE,
    single::DAMPED,
    single::DRIVEN,
    cycloidal::CYCLOIDAL,
    elastic::ELASTIC,
    double::DOUBLE,
    double::DOUBLE_ROD,
    single::KAPITZA,
    Entry::Ticks(&rope::SYSTEM),
    Entry::Ticks(&bridge::SYSTEM),
    Entry::Ticks(&cable::SYSTEM),
    Entry::Ticks(&net::SYSTEM),
    Entry::Ticks(&tackle::SYSTEM),
    Entry::Ticks(&lamp::SYSTEM),
    Entry::Ticks(&lamp::SIGN),
    Entry::Ticks(&grapple::SYSTEM),
    Entry::Ticks(&springy_curve::SYSTEM),
];

const TRIPLE: BuiltIn = BuiltIn { look: Look { twins: 12, ..Look::USUAL }, ..BuiltIn::NONE };

type Derived = OnceLock<Result<Model, Error>>;

/// Each name, with its model once that has been asked for.
static ENTRIES: LazyLock<Vec<(&str, Derived)>> = LazyLock::new(|| {
    let own = OWN.iter().map(|entry| match entry {
        Entry::Text(name, ..) => *name,
        Entry::Ticks(listing) => listing.name,
    });
    let gallery = huygens_gallery::MODELS.iter().map(|it| it.0);
    own.chain(gallery).map(|name| (name, OnceLock::new())).collect()
});

/// The name of every system, from the simplest on.
pub fn names() -> impl Iterator<Item = &'static str> {
    ENTRIES.iter().map(|it| it.0)
}

/// Every system. Unlike [`names`], this derives all their equations.
pub fn models() -> impl Iterator<Item = Model> {
    names().flat_map(model)
}

/// The system with this name.
pub fn model(name: &str) -> Result<Model, Error> {
    let index = names().position(|known| known == name);
    let index = index.ok_or_else(|| unknown("system", name, names()))?;
    let derive = || match OWN.get(index) {
        Some(Entry::Text(name, parts, built_in)) => Model::derive(name, &parts.concat(), built_in),
        Some(Entry::Ticks(listing)) => Ok(Model::listed(listing)),
        None => {
            let (name, text) = huygens_gallery::MODELS[index - OWN.len()];
            Model::derive(name, text, if name == "triple" { &TRIPLE } else { &BuiltIn::NONE })
        }
    };
    ENTRIES[index].1.get_or_init(derive).clone()
}

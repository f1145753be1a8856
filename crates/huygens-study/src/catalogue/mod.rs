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
pub use crate::model::{Column, Preset, Setting, System};
use crate::model::{Hooks, Model};
use crate::text::unknown;

enum Entry {
    /// A name, the parts of a model's text, and its hooks.
    Text(&'static str, &'static [&'static str], &'static Hooks),
    Ticks(&'static System),
}

/// The entry for a file in `models/`.
macro_rules! gallery {
    ($name:literal $(, $hook:ident: $value:expr)*) => {
        Entry::Text(
            $name,
            &[include_str!(concat!("../../../../models/", $name, ".model"))],
            &Hooks { $($hook: $value,)* ..Hooks::NONE },
        )
    };
}

static ENTRIES: [Entry; 31] = [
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
    gallery!("triple", twins: 12),
    gallery!("cart"),
    gallery!("coupled"),
    gallery!("clocks"),
    gallery!("magnetic"),
    gallery!("spherical"),
    gallery!("foucault"),
    gallery!("wilberforce"),
    gallery!("atwood"),
    gallery!("hoop"),
    gallery!("duffing"),
    gallery!("van-der-pol"),
    gallery!("wave"),
];

impl Entry {
    fn name(&self) -> &'static str {
        match self {
            Self::Text(name, ..) => name,
            Self::Ticks(system) => system.name,
        }
    }
}

/// The name of every system. Unlike [`systems`], this derives no equations.
#[doc(hidden)]
pub fn names() -> impl Iterator<Item = &'static str> {
    ENTRIES.iter().map(Entry::name)
}

/// Every system, from the simplest on.
pub fn systems() -> &'static [&'static System] {
    static SYSTEMS: LazyLock<Vec<&System>> = LazyLock::new(|| names().flat_map(find).collect());
    &SYSTEMS
}

/// The system with this name.
pub fn find(name: &str) -> Result<&'static System, Error> {
    model(name).map(|model| model.system())
}

/// The system with this name, as a model.
pub fn model(name: &str) -> Result<Model, Error> {
    static MODELS: [OnceLock<Result<Model, Error>>; ENTRIES.len()] = [const { OnceLock::new() }; _];
    let index = names().position(|known| known == name);
    let index = index.ok_or_else(|| unknown("system", name, names()))?;
    let derive = || match ENTRIES[index] {
        Entry::Text(name, parts, hooks) => Model::derive(name, &parts.concat(), hooks),
        Entry::Ticks(system) => Ok(system.model()),
    };
    MODELS[index].get_or_init(derive).clone()
}

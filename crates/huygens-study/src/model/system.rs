//! A model's description in a form that lasts as long as the program.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Serialize, Serializer};

use super::{
    Column, Description, Engine, Model, Motion, Pace, Preset, Setting, Settings, USUAL_DURATION,
};
use crate::{Error, Integrator};

/// All that there is to say about a system.
#[derive(Clone, Copy)]
pub struct System {
    /// Its name on the command line and in files.
    pub name: &'static str,
    /// Its name in a heading.
    pub title: &'static str,
    /// What it is, in a line.
    pub summary: &'static str,
    /// Its equations, as plain text.
    pub equations: &'static [&'static str],
    /// Its equations, as TeX.
    pub tex: &'static [&'static str],
    /// What to try with it.
    pub suggestions: &'static str,
    /// Its parameters and starting values.
    pub settings: &'static [Setting],
    /// Other ways to say some of those settings.
    pub dialect: &'static [Setting],
    /// The columns of a run: `t`, its own, and `energy` if it has one.
    pub columns: &'static [Column],
    /// Set-ups worth seeing.
    pub presets: &'static [Preset],
    /// The columns along the x and y axes of its phase portrait.
    pub portrait: [&'static str; 2],
    /// How many near-identical twins show it best.
    pub twins: usize,
    pub(crate) source: Source,
}

pub type Start = fn(&Settings, Integrator, Pace) -> Result<Box<dyn Motion>, Error>;

/// Where a system's motion comes from.
#[derive(Clone, Copy)]
pub enum Source {
    Text(&'static Model),
    Ticks(Start),
}

impl System {
    /// The setting with this name, which may be of the dialect.
    pub fn setting(&self, name: &str) -> Result<&'static Setting, Error> {
        let found = self.settings.iter().chain(self.dialect).find(|setting| setting.name == name);
        let names = self.settings.iter().chain(self.dialect).map(|setting| setting.name);
        found.ok_or_else(|| crate::text::unknown(&format!("{} setting", self.name), name, names))
    }

    /// Where in a row the column with this name is.
    pub fn column_index(&self, name: &str) -> Result<usize, Error> {
        self.model().column_index(name)
    }

    pub(crate) fn model(&self) -> Model {
        let start = match self.source {
            Source::Text(model) => return model.clone(),
            Source::Ticks(start) => start,
        };
        Model(Arc::new(Description {
            name: self.name,
            title: self.title.into(),
            summary: self.summary.into(),
            suggestions: self.suggestions.into(),
            settings: self.settings.iter().map(Setting::with_text).collect(),
            dialect: Vec::new(),
            columns: self.columns.iter().map(Column::with_text).collect(),
            presets: self.presets.iter().map(Preset::with_text).collect(),
            portrait: self.portrait.map(String::from),
            twins: self.twins,
            duration: USUAL_DURATION,
            engine: Engine::Ticks([self.equations, self.tex], start),
            system: Default::default(),
        }))
    }

    fn of(model: &'static Model) -> Self {
        fn keep<T>(items: impl Iterator<Item = T>) -> &'static [T] {
            items.collect::<Vec<_>>().leak()
        }
        let lines = |lines: Vec<String>| keep(lines.into_iter().map(|line| &*line.leak()));
        let described = &*model.0;
        Self {
            name: described.name,
            title: &described.title,
            summary: &described.summary,
            equations: lines(model.equations()),
            tex: lines(model.tex()),
            suggestions: &described.suggestions,
            settings: keep(described.settings.iter().map(Setting::with_text)),
            dialect: keep(described.dialect.iter().map(Setting::with_text)),
            columns: keep(described.columns.iter().map(Column::with_text)),
            presets: keep(described.presets.iter().map(Preset::with_text)),
            portrait: described.portrait.each_ref().map(String::as_str),
            twins: described.twins,
            source: Source::Text(model),
        }
    }
}

impl Model {
    /// Its entry, which is made once for each text and never freed.
    pub(crate) fn system(&self) -> &'static System {
        type Key = (&'static str, Option<String>);
        static KEPT: Mutex<BTreeMap<Key, &System>> = Mutex::new(BTreeMap::new());
        self.0.system.get_or_init(|| {
            let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
            let keep = || &*Box::leak(Box::new(System::of(Box::leak(Box::new(self.clone())))));
            *kept.entry((self.0.name, self.text().map(String::from))).or_insert_with(keep)
        })
    }
}

impl fmt::Debug for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Serialize for System {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.model().serialize(serializer)
    }
}

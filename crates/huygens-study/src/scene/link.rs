//! Scenes in the fragment of a web address.

use super::Scene;
use super::file::KEYS;
use crate::Error;
use crate::text::quote;

impl Scene {
    /// The scene as the part of a laboratory link after `#`.
    pub fn to_link(&self) -> String {
        let [options, settings] = self.fields();
        // The format comes last, so a link that was cut short is noticed.
        let fields = settings.iter().chain(&options[2..]).chain(&options[..1]);
        let query: Vec<String> = fields.map(|(name, value)| format!("{name}={value}")).collect();
        format!("{}?{}", self.system().name, query.join("&"))
    }

    /// Opens the part of a link after `#`, which may be a system's name alone. Keys that begin
    /// with `lab.` are the laboratory's own, and are passed over.
    pub fn from_link(link: &str) -> Result<Self, Error> {
        if link.len() > 8192 {
            return Err(Error::input("the link is over the limit of 8192 characters"));
        }
        let link = link.trim().trim_start_matches('#');
        let Some((system, query)) = link.split_once('?') else { return Self::new(link) };
        let (mut options, mut settings) = (vec![("system", system.to_owned())], Vec::new());
        for field in query.split('&').filter(|field| !field.starts_with("lab.")) {
            let (name, value) = field.split_once('=').ok_or_else(|| {
                Error::input(format!("{} has no value", quote(field)))
                    .with_help("copy the whole link")
            })?;
            let fields = if KEYS.contains(&name) { &mut options } else { &mut settings };
            if fields.iter().any(|(known, _)| *known == name) {
                return Err(Error::input(format!("{} is in the link twice", quote(name))));
            }
            fields.push((name, value.to_owned()));
        }
        if !options.iter().any(|(name, _)| *name == "format") {
            return Err(Error::input("the link has been cut short")
                .with_help("copy all of it, up to format=1"));
        }
        Self::from_fields(&options, &settings)
    }
}

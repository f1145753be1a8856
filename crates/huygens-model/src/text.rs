//! Users' text: decoding it, quoting it back, and guessing what a misspelling meant.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::Error;

/// A file's text, decoded as a browser would, with `\n` at the end of each line.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` in quotes, cut short, with nothing that a terminal would obey.
pub fn quote(text: &str) -> String {
    let shown: String =
        text.chars().take(60).map(|c| if c.is_control() { '�' } else { c }).collect();
    format!("'{shown}{}'", if text.chars().nth(60).is_some() { "…" } else { "" })
}

/// The error for a `name` that is no known `kind` of thing, with the nearest that is.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.into_iter().collect();
    let given: String = name.to_lowercase().chars().take(60).collect();
    let likeness = |other: &str| strsim::jaro_winkler(&given, other);
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let choices = known.join(", ");
    Error::input(format!("there is no {kind} {}", quote(name))).with_help(match nearest {
        Some(near) if likeness(near) > 0.7 => {
            format!("did you mean {near}? The choices: {choices}")
        }
        Some(_) => format!("the choices: {choices}"),
        None => "there are none".to_owned(),
    })
}

/// A number as short as it can be written and still be read back exactly.
pub fn exact(value: f64) -> String {
    format!("{value:?}").trim_end_matches(".0").to_owned()
}

/// A number to four digits, for a message.
pub fn brief(value: f64) -> String {
    exact(format!("{value:.3e}").parse().unwrap_or(value))
}

//! Users' text: decoding it, quoting it back, and guessing what a misspelling meant.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::Error;

/// Decodes text as a browser would: by its byte order mark, or by the look of its beginning.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(4096)], bytes.len() <= 4096);
    // A lone ° or µ is little to go on, so the hint of a Western country breaks the tie.
    let (text, ..) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
    // Loggers pad with NULs, and DOS ends a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    let controls = text.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    if controls > text.len() / 100 {
        return Err(Error::input("this is a binary file, not text")
            .with_help("export or save it as plain text, in UTF-8"));
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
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

/// A copy of a short name that lasts as long as the program. Equal names share one.
pub fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let kept: &str = name.to_owned().leak();
        names.insert(kept);
        kept
    })
}

//! Users' text: decoding it, quoting it back, and guessing what a misspelling meant.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::Error;

/// Decodes UTF-8, UTF-16 or Windows-1252, as editors and spreadsheets save them.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let zeros = |parity: usize| bytes.iter().skip(parity).step_by(2).filter(|&&b| b == 0).count();
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16_lossy(&units)
    };
    let text = if bytes.starts_with(&[0xff, 0xfe]) || zeros(1) > bytes.len() / 4 {
        utf16(u16::from_le_bytes)
    } else if bytes.starts_with(&[0xfe, 0xff]) || zeros(0) > bytes.len() / 4 {
        utf16(u16::from_be_bytes)
    } else {
        str::from_utf8(bytes).map_or_else(|_| windows_1252(bytes), str::to_owned)
    };
    // Loggers pad with NULs, and DOS ends a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    let controls = text.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    if controls > text.len() / 100 {
        return Err(Error::input("this is a binary file, not text")
            .with_help("export or save it as plain text"));
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

fn windows_1252(bytes: &[u8]) -> String {
    const FROM_128: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let special = |byte: u8| FROM_128.chars().nth(byte.checked_sub(128)?.into());
    bytes.iter().map(|&byte| special(byte).unwrap_or(byte.into())).collect()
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

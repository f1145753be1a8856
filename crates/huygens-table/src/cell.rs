//! One cell of a table: a number, however it is spelled.

use chrono::{DateTime, NaiveDateTime, NaiveTime, Timelike};

use crate::unit::is_unit;

/// A number, and what was written around it: `angle: 12,5°`.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    pub value: f64,
    pub label: &'a str,
    pub unit: &'a str,
    /// The decimal mark, where the spelling proves it. `0,125` does, and `1,125` does not.
    pub mark: Option<char>,
    /// Whether the value rests on the decimal mark that was supplied.
    pub is_doubtful: bool,
}

/// The unit given to a time of day, which is read as seconds.
pub const CLOCK: &str = "h:m:s";

/// Reads a cell. `mark` is the decimal mark to assume where the spelling leaves it open.
pub fn read(text: &str, mark: char) -> Option<Cell<'_>> {
    // Nearly every cell is as a program writes it, with a point that can be nothing else.
    let is_plain = text.len() <= 100 && text.contains('.') && !is_grouped(text, '.');
    if let Some(value) = text.parse().ok().filter(|it: &f64| is_plain && it.is_finite())
        && !text.ends_with('.')
    {
        return Some(Cell { value, label: "", unit: "", mark: Some('.'), is_doubtful: false });
    }
    let text = part(text, 0)?.trim().trim_matches(['"', '\'']).trim();
    if text.is_empty() || text.len() > 100 {
        return None;
    }
    let (label, text) = match text.split_once([':', '=']) {
        Some((label, rest)) if label.starts_with(char::is_alphabetic) => (label, rest.trim()),
        _ => ("", text),
    };
    if text.contains(':') {
        let value = clock(text)?;
        return Some(Cell { value, label, unit: CLOCK, mark: None, is_doubtful: false });
    }
    let end = text.char_indices().rfind(|(_, c)| c.is_ascii_digit() || ('０'..='９').contains(c));
    let end = end.map(|(index, digit)| index + digit.len_utf8())?;
    let unit = text[end..].trim_start_matches(['.', ')', '-']).trim();
    if !(unit.is_empty() || is_unit(unit)) {
        return None;
    }
    let cell = number(&text[..end], mark)?;
    // Accountants' negatives: (1.5) and 1.5-.
    let is_negative = text[end..].starts_with([')', '-']);
    Some(Cell { value: if is_negative { -cell.value } else { cell.value }, label, unit, ..cell })
}

/// Cells that a program holds as text, as numbers, with the unit that they carry.
pub fn read_all(cells: &[String]) -> (Vec<f64>, &str) {
    let all = |mark| cells.iter().map(move |text| read(text, mark));
    let mark = all('.').flatten().find_map(|cell| cell.mark).unwrap_or('.');
    let unit = all(mark).flatten().next().map_or("", |cell| cell.unit);
    (all(mark).map(|cell| cell.map_or(f64::NAN, |cell| cell.value)).collect(), unit)
}

/// What stands between the numbers of a cell that has several: a point, or a value and its error.
pub const JOINTS: [char; 2] = ['¦', '±'];

/// One of a cell's numbers.
pub fn part(text: &str, index: usize) -> Option<&str> {
    if text.is_ascii() { (index == 0).then_some(text) } else { text.split(JOINTS).nth(index) }
}

fn number(text: &str, assumed: char) -> Option<Cell<'static>> {
    let plain = |c: char| match c {
        '−' | '–' | '－' => '-',
        '．' => '.',
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32) as u8),
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => ' ',
        _ => c,
    };
    let mut text: String = text.trim_start_matches('(').chars().map(plain).collect();
    let last = text.rfind(['.', ',']).map(|index| char::from(text.as_bytes()[index]));
    let other = |mark: char| if mark == '.' { ',' } else { '.' };
    let proven = last.and_then(|last| match text.matches(['.', ',']).count() {
        1 if is_grouped(&text, last) => None,
        1 => Some(last),
        _ if text.contains(other(last)) => Some(last),
        _ => Some(other(last)),
    });
    let mark = proven.unwrap_or(assumed);
    for separator in [other(mark), ' '] {
        if text.contains(separator) {
            let whole = text.split(mark).next()?;
            if !is_grouped(whole, separator) || text[whole.len()..].contains(separator) {
                return None;
            }
            text.retain(|c| c != separator);
        }
    }
    if mark == ',' {
        text = text.replace(',', ".");
    }
    let value = text.parse().ok().filter(|value: &f64| value.is_finite())?;
    let is_doubtful = last.is_some() && proven.is_none();
    Some(Cell { value, label: "", unit: "", mark: proven, is_doubtful })
}

/// Whether `text` could be a whole number with `separator` between its thousands.
fn is_grouped(text: &str, separator: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = text.trim_start_matches(['-', '+']).split(separator);
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The seconds since 1970 of an ISO date and time, or else since midnight. A date in another form
/// may have its day and month either way round, and is dropped.
fn clock(text: &str) -> Option<f64> {
    let text = text.replace(',', ".").replacen('T', " ", 1);
    let zoned = DateTime::parse_from_str(&text, "%F %T%.f %#z").map(|it| it.naive_utc());
    if let Ok(moment) = zoned.or_else(|_| NaiveDateTime::parse_from_str(&text, "%F %T%.f")) {
        return Some(moment.and_utc().timestamp() as f64 + f64::from(moment.nanosecond()) / 1e9);
    }
    let time = &text[text[..text.find(':')?].rfind(' ').map_or(0, |space| space + 1)..];
    let parse = |text: &str, format| {
        let (time, rest) = NaiveTime::parse_and_remainder(text, format).ok()?;
        // Physics Toolbox puts the milliseconds after one more colon.
        let digits = rest.strip_prefix(':').and_then(|it| it.split(' ').next()).unwrap_or("0");
        let part =
            digits.parse::<f64>().ok()? / (1..digits.len().max(3)).fold(10.0, |n, _| 10.0 * n);
        Some(
            f64::from(time.num_seconds_from_midnight()) + f64::from(time.nanosecond()) / 1e9 + part,
        )
    };
    parse(time, "%I:%M:%S%.f %p")
        .or_else(|| parse(time, "%T%.f"))
        .or_else(|| parse(&format!("0:{time}"), "%T%.f"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_read_in_any_usual_spelling() {
        let table = [
            ("1.5E-3", 0.0015),
            ("−0,125", -0.125),
            ("1,125", 1125.0),
            ("1.234,5", 1234.5),
            ("1 234.5", 1234.5),
            ("1.234.567", 1_234_567.0),
            ("(2.5)", -2.5),
            ("2.5-", -2.5),
            ("angle: 12°", 12.0),
            ("1970-01-02T03:02:03.5+02:00", 86_400.0 + 3723.5),
            ("06/05/2024 1:02:03,5 PM", 43_200.0 + 3723.5),
            ("02:03.5", 123.5),
            ("01:02:03:250", 3723.25),
        ];
        for (text, value) in table {
            assert_eq!(super::read(text, '.').map(|cell| cell.value), Some(value), "{text}");
        }
        for text in ["", "-", "NaN", "inf", "1e999", "1 2", "1.2.3", "#DIV/0!", "12abc", "Run 1"] {
            assert!(super::read(text, '.').is_none(), "{text}");
        }
    }
}

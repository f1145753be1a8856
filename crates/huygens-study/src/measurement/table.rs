//! Finding the table in a file: where its numbers begin, and what its header calls them.

use super::cell;
use super::heading::{self, Heading};
use super::split::{Splitter, records};
use crate::Error;
use crate::text::quote;

/// The most lines in a file, and cells in its table. Blank ones take memory too.
const MAX_LINES: usize = 4_000_000;
const MAX_CELLS: usize = 16_000_000;

/// A column with numbers in it.
pub struct Column {
    /// Its place in the file, from 1.
    pub number: usize,
    pub heading: Heading,
    /// One for each row: NaN where the cell holds no number.
    pub values: Vec<f64>,
    /// A value such as 1,234, if nothing in the file tells whether that is over a thousand.
    pub doubt: Option<String>,
}

impl Column {
    /// How messages name it.
    pub fn name(&self) -> String {
        match self.heading.text.as_str() {
            "" => format!("column {}", self.number),
            text => quote(text),
        }
    }

    /// Its numbers, without the blanks.
    pub fn numbers(&self) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().copied().filter(|value| !value.is_nan())
    }
}

/// The numeric columns of a file.
pub struct Table {
    pub columns: Vec<Column>,
    /// The line on which each row stands.
    pub lines: Vec<usize>,
}

/// What a sample of its cells shows about a column.
#[derive(Clone, Default)]
struct Survey {
    numbers: usize,
    points: usize,
    commas: usize,
    doubt: Option<String>,
    label: String,
    unit: String,
}

impl Survey {
    fn mark(&self) -> Option<char> {
        (self.points != self.commas).then_some(if self.commas > self.points { ',' } else { '.' })
    }
}

impl Table {
    pub fn read(text: &str) -> Result<Self, Error> {
        if text.bytes().filter(|&byte| byte == b'\n').count() > MAX_LINES {
            return Err(Error::input(format!("the file has over {MAX_LINES} lines"))
                .with_help("save a shorter stretch, or record at a lower rate"));
        }
        let records = records(text);
        if records.is_empty() {
            return Err(Error::input("the file is empty")
                .with_help("give a table with a column of times and a column of values"));
        }
        let mut splitter = Splitter::detect(&sample(&records, 100));
        let start = first_row(&records, &mut splitter).ok_or_else(|| {
            Error::input("the file has no rows with two numbers in them")
                .with_help("give a table with a column of times and a column of values")
        })?;
        let surveys = survey(&sample(&records[start..], 400), &mut splitter);
        let mut widths: Vec<usize> =
            records[start..].iter().take(9).map(|row| splitter.split(row.1).len()).collect();
        widths.sort_unstable();
        let width = widths[widths.len() / 2];
        let (names, start) = header(&records[..start], &mut splitter, &surveys, width);
        let rows = &records[start..];
        if rows.len() * surveys.len() > MAX_CELLS {
            return Err(Error::input(format!("the table has over {MAX_CELLS} cells"))
                .with_help("save the time and the value alone, or fewer rows"));
        }

        let file_mark = surveys.iter().find_map(Survey::mark);
        let is_cut = (names.len() + 1..=2 * names.len()).contains(&width) && file_mark.is_none();
        if splitter.separator == b',' && is_cut && surveys[width - 1].numbers > 0 {
            return Err(Error::input("commas seem to separate both the columns and the decimals")
                .with_help("save it with semicolons or tabs between the columns"));
        }
        let marks: Vec<char> = surveys
            .iter()
            .map(|survey| {
                let written =
                    survey.doubt.as_ref().map(|d| if d.contains(',') { ',' } else { '.' });
                survey.mark().or(file_mark).or(written).unwrap_or('.')
            })
            .collect();

        let mut values = vec![Vec::new(); surveys.len()];
        let is_spaced = splitter.separator == b' ';
        for (_, record) in rows {
            let cells = splitter.split(record);
            // Between spaces, a missing cell moves the rest along, and nothing tells which it was.
            let is_void = is_comment(record) || (is_spaced && cells.len() < width);
            for (index, column) in values.iter_mut().enumerate() {
                let text = cells.get(index).filter(|_| !is_void);
                let cell = text.and_then(|text| cell::read(text, marks[index]));
                column.push(cell.map_or(f64::NAN, |cell| cell.value));
            }
        }

        let columns = surveys.into_iter().zip(values).enumerate();
        let columns = columns.filter(|(_, (survey, _))| survey.numbers > 0);
        let columns = columns.map(|(index, (survey, values))| Column {
            number: index + 1,
            heading: Heading::new(names.get(index).unwrap_or(&survey.label), &survey.unit),
            values,
            doubt: survey.doubt.filter(|doubt| file_mark.is_none() && doubt.contains(',')),
        });
        Ok(Self { columns: columns.collect(), lines: rows.iter().map(|row| row.0).collect() })
    }
}

fn is_comment(record: &str) -> bool {
    let record = record.trim_start();
    record.starts_with("# ") || record.starts_with("//") || record.starts_with('%')
}

/// The first few records, and about `count` more from all through the file.
fn sample<'a>(records: &[(usize, &'a str)], count: usize) -> Vec<&'a str> {
    let (first, rest) = records.split_at(records.len().min(20));
    let rest = rest.iter().step_by((rest.len() / count) | 1);
    first.iter().chain(rest).map(|record| record.1).filter(|record| !is_comment(record)).collect()
}

/// The first record that has numbers where the next ones do. A title or a note does not.
fn first_row(records: &[(usize, &str)], splitter: &mut Splitter) -> Option<usize> {
    let mut shape = |record: &str| -> Vec<bool> {
        let cells = if is_comment(record) { Vec::new() } else { splitter.split(record) };
        let mut shape: Vec<_> = cells.iter().map(|text| cell::read(text, '.').is_some()).collect();
        shape.truncate(shape.iter().rposition(|&is_number| is_number).map_or(0, |last| last + 1));
        shape
    };
    let shapes: Vec<_> = records.iter().take(2000).map(|record| shape(record.1)).collect();
    let is_row = |shape: &[bool]| shape.iter().filter(|&&is_number| is_number).count() >= 2;
    (0..shapes.len()).find(|&index| {
        let (own, next) = (&shapes[index], &shapes[index + 1..shapes.len().min(index + 9)]);
        let covers = |other: &&Vec<bool>| {
            own.len() <= other.len() && own.iter().zip(*other).all(|(own, other)| own <= other)
        };
        let is_over_header = next.len() > 2 && next[..2].iter().any(Vec::is_empty);
        let is_typical = !is_over_header || next.iter().filter(|other| *other == own).count() > 3;
        is_row(own) && is_typical && 2 * next.iter().filter(covers).count() >= next.len()
    })
}

fn survey(sample: &[&str], splitter: &mut Splitter) -> Vec<Survey> {
    let mut surveys = Vec::new();
    let is_spaced = splitter.separator == b' ';
    for record in sample {
        let cells = splitter.split(record);
        surveys.resize(surveys.len().max(cells.len()), Survey::default());
        for (index, (text, survey)) in cells.iter().zip(&mut surveys).enumerate() {
            let Some(cell) = cell::read(text, '.') else { continue };
            survey.numbers += 1;
            survey.points += usize::from(cell.mark == Some('.'));
            survey.commas += usize::from(cell.mark == Some(','));
            if cell.is_doubtful {
                survey.doubt.get_or_insert_with(|| (*text).to_owned());
            }
            if survey.numbers == 1 {
                // A logger's `angle: 12 deg` is three cells where spaces separate them.
                let beside = |index: usize| cells.get(index).copied().filter(|_| is_spaced);
                let label = beside(index.wrapping_sub(1)).and_then(|s| s.strip_suffix([':', '=']));
                let unit = beside(index + 1).filter(|text| heading::is_unit(text));
                survey.label = label.unwrap_or(cell.label).to_owned();
                survey.unit = unit.unwrap_or(cell.unit).to_owned();
            }
        }
    }
    surveys
}

/// The names above the numbers, joined to a row of units if there is one, and the index of the
/// first record below them.
fn header(
    above: &[(usize, &str)],
    splitter: &mut Splitter,
    surveys: &[Survey],
    width: usize,
) -> (Vec<String>, usize) {
    let is_word = |text: &str| {
        text.contains(|c: char| c.is_alphabetic() || c == '°') && cell::read(text, '.').is_none()
    };
    let is_unit = |text: &str| heading::is_unit(text) || text.starts_with(['(', '[']);
    let mut units: Option<(Vec<String>, usize)> = None;
    for (index, (_, record)) in above.iter().enumerate().rev().take(6) {
        let mut cells = splitter.split_header(record, width);
        let over_numbers = cells.iter().zip(surveys).filter(|(_, survey)| survey.numbers > 0);
        let words: Vec<&str> =
            over_numbers.map(|(text, _)| text.as_str()).filter(|text| is_word(text)).collect();
        let unit_count = words.iter().filter(|text| is_unit(text)).count();
        if units.is_none() && unit_count > 0 && 2 * unit_count > words.len() {
            units = Some((cells, index + 1));
        } else if words.len() >= 2 {
            let Some((units, start)) = units else { return (cells, index + 1) };
            for (name, unit) in cells.iter_mut().zip(&units).filter(|(_, unit)| is_word(unit)) {
                *name = format!("{name} ({})", unit.trim_matches(['(', ')', '[', ']']));
            }
            return (cells, start);
        }
    }
    units.unwrap_or_else(|| {
        // With no header, the table still begins with any rows that have lost a number.
        let is_row = |(_, record): &&(usize, &str)| {
            let cells = splitter.split(record);
            cells.len() == width && cells.iter().any(|text| cell::read(text, '.').is_some())
        };
        let broken = above.iter().rev().take_while(is_row).count();
        (Vec::new(), above.len() - broken)
    })
}

//! Cutting text into records and cells, with whichever separator it turns out to use.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use crate::{MAX_COLUMNS, cell};

/// The lines that are neither blank nor rules, each with its number. A quoted cell may span a few
/// of them.
pub fn records(text: &str) -> Vec<(usize, &str)> {
    let is_open = |line: &str| line.bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
    let (mut records, mut lines) = (Vec::new(), text.split_inclusive('\n'));
    let (mut start, mut number) = (0, 1);
    while let Some(line) = lines.next() {
        // A stray quote, such as an inch mark in a title, must not swallow the file.
        let closing = is_open(line).then(|| lines.clone().take(3).position(is_open)).flatten();
        let more = closing.map_or(0, |position| position + 1);
        let end = start + line.len() + lines.by_ref().take(more).map(str::len).sum::<usize>();
        let record = text[start..end].trim_end_matches('\n');
        if !record.trim_matches(|c: char| c.is_whitespace() || ",;\"|-=_:`".contains(c)).is_empty()
        {
            records.push((number, record));
        }
        (start, number) = (end, number + 1 + more);
    }
    records
}

/// Splits records at one separator. A space stands for any run of blanks.
pub struct Splitter {
    pub separator: u8,
    reader: Reader,
    buffer: Vec<u8>,
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        let reader =
            ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\r')).build();
        Self { separator, reader, buffer: Vec::new() }
    }

    /// The splitter that turns the most of `sample` into rows of numbers.
    pub fn detect(sample: &[&str]) -> Self {
        let mut best = (0.0, b',');
        for separator in *b"\t;|, " {
            let mut splitter = Self::new(separator);
            let mut score = 0.0;
            for record in sample {
                let cells = splitter.split(record);
                let filled = cells.iter().filter(|text| !text.is_empty()).count();
                let numbers = cells.iter().filter_map(|text| cell::read(text, '.')).count();
                if numbers >= 2 {
                    score += 1.0 + numbers as f64 / filled as f64;
                }
            }
            // Commas and spaces also occur within cells, so they must do clearly better.
            let margin = if best.1 == b',' { 1.0 } else { 1.25 };
            if score > best.0 * margin {
                best = (score, separator);
            }
        }
        Self::new(best.1)
    }

    /// The cells of a record, trimmed and unquoted.
    pub fn split(&mut self, record: &str) -> Vec<&str> {
        let is_spaced = self.separator == b' ';
        let mut record = Cow::from(record);
        // A serial monitor puts an arrow between its stamp and the line, however that is parted.
        if let Some((stamp, line)) = record.split_once('>')
            && let Some(stamp) = stamp.strip_suffix(" -")
        {
            record = format!("{stamp}{}{line}", char::from(self.separator)).into();
        }
        if record.contains('(') || record.contains('[') {
            record = join_points(&record, self.separator == b',').into();
        }
        if is_spaced {
            record = record.replace(" ± ", "±").replace(['\t', '\u{a0}'], " ").into();
        }
        let mut input = record.as_bytes();
        self.buffer.resize(input.len() + 1, 0);
        self.reader.reset();
        let (mut spans, mut start, mut end) = (Vec::new(), 0, 0);
        while spans.len() <= MAX_COLUMNS {
            let (result, read, written) = self.reader.read_field(input, &mut self.buffer[end..]);
            (input, end) = (&input[read..], end + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { .. } if is_spaced && start == end => {}
                ReadFieldResult::Field { .. } => {
                    spans.push(start..end);
                    start = end;
                }
                ReadFieldResult::OutputFull | ReadFieldResult::End => break,
            }
        }
        let text = |span| str::from_utf8(&self.buffer[span]).unwrap_or("");
        spans.into_iter().map(|span| text(span).trim().trim_matches('"')).collect()
    }

    /// The cells of a header over `width` columns, whose names may themselves hold spaces.
    pub fn split_header(&mut self, record: &str, width: usize) -> Vec<String> {
        let record = record.trim_start_matches(['#', '%', '/']);
        let is_spaced = self.separator == b' ';
        let cells: Vec<String> = self.split(record).into_iter().map(str::to_owned).collect();
        if !is_spaced && (cells.len() > 1 || width < 2) {
            return cells;
        }
        let with_units = record.replace(" (", "(").replace(" [", "[");
        let ways = [
            cells,
            self.split(&with_units).into_iter().map(str::to_owned).collect(),
            pieces(record.split("  ")),
            pieces(record.split_inclusive([')', ']'])),
            pieces(record.split([',', ';', '\t'])),
        ];
        let alone = if is_spaced { Vec::new() } else { ways[0].clone() };
        ways.into_iter().find(|cells| cells.len() == width).unwrap_or(alone)
    }
}

/// Makes one cell of each point such as `(312, 208)`. Unless `commas_part` cells, `(1,5)` is an
/// accountant's −1.5.
fn join_points(record: &str, commas_part: bool) -> String {
    let join = |piece: &str| {
        let (before, inside) = piece.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
        let parts: Vec<&str> = inside.split(',').map(str::trim).collect();
        let is_point = (2..=3).contains(&parts.len())
            && (commas_part || inside.contains(", "))
            && parts.iter().all(|part| part.parse::<f64>().is_ok());
        is_point.then(|| format!("{before}{}", parts.join("¦")))
    };
    record.split_inclusive([')', ']']).map(|it| join(it).unwrap_or_else(|| it.into())).collect()
}

fn pieces<'a>(parts: impl Iterator<Item = &'a str>) -> Vec<String> {
    parts
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .take(MAX_COLUMNS)
        .map(str::to_owned)
        .collect()
}

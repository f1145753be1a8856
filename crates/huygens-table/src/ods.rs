//! The sheets of an OpenDocument workbook, a cell at a time. calamine would make room for every
//! blank cell up to the furthest that is filled.

use huygens_model::Error;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::MAX_COLUMNS;
use crate::page::{Page, time_of_day, too_large, unreadable};

pub fn pages(content: &str) -> Result<Vec<Page>, Error> {
    let (mut reader, mut pages) = (Reader::from_str(content), Vec::<Page>::new());
    reader.config_mut().expand_empty_elements = true;
    // The row's filled cells, each with its first column and how often it is repeated.
    let mut cells = Vec::<(String, usize, usize)>::new();
    let (mut row, mut rows, mut column, mut is_worded) = (0_usize, 1, 0_usize, false);
    loop {
        let event = reader.read_event().map_err(unreadable)?;
        let words = cells.last_mut().filter(|_| is_worded).map(|cell| &mut cell.0);
        match (event, pages.last_mut()) {
            (Event::Eof, _) => return Ok(pages),
            (Event::Start(tag), page) => match (tag.local_name().as_ref(), page) {
                ("table", _) => {
                    let name = attribute(&tag, "table:name").unwrap_or_default();
                    pages.push(Page::after(&pages, name));
                    row = 0;
                }
                ("table-row", _) => {
                    (rows, column) = (repeats(&tag, "table:number-rows-repeated"), 0)
                }
                ("table-cell" | "covered-table-cell", Some(page)) => {
                    let (value, count) =
                        (value(&tag), repeats(&tag, "table:number-columns-repeated"));
                    let is_unstored = attribute(&tag, "table:formula").is_some()
                        && attribute(&tag, "office:value-type").is_none();
                    page.unstored += usize::from(is_unstored);
                    is_worded = value.is_none();
                    cells.push((value.unwrap_or_default(), column, count.min(MAX_COLUMNS)));
                    column = column.saturating_add(count);
                }
                ("annotation", _) => _ = reader.read_to_end(tag.name()).map_err(unreadable)?,
                ("p" | "s", _) => words.into_iter().for_each(|words| words.push(' ')),
                _ => {}
            },
            (Event::Text(text), _) => words.into_iter().for_each(|it| *it += &text.xml10_content()),
            (Event::GeneralRef(name), _) => {
                let letter = name.resolve_char_ref().ok().flatten();
                words.into_iter().for_each(|words| words.push(letter.unwrap_or(' ')));
            }
            (Event::End(tag), Some(page)) if tag.local_name().as_ref() == "table-row" => {
                cells.retain(|cell| !cell.0.trim().is_empty());
                let end = row.checked_add(rows).ok_or_else(too_large)?;
                for row in row..if cells.is_empty() { row } else { end } {
                    for (text, first, count) in &cells {
                        let mut columns = *first..first.saturating_add(*count);
                        columns.try_for_each(|column| page.put([row, column], text.trim()))?;
                    }
                }
                cells.clear();
                row = end;
            }
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn repeats(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

/// What a cell stores, which has more digits than it shows.
fn value(tag: &BytesStart) -> Option<String> {
    let number = || Some(format!("{:?}", attribute(tag, "office:value")?.parse::<f64>().ok()?));
    // As in PT13H43M56.01S.
    let time = || {
        let text = attribute(tag, "office:time-value")?;
        let seconds = text.split_once('T')?.1.split_inclusive(['H', 'M', 'S']).map(|part| {
            let sizes = [('H', 3600.0), ('M', 60.0), ('S', 1.0)];
            sizes.iter().find_map(|it| Some(it.1 * part.strip_suffix(it.0)?.parse::<f64>().ok()?))
        });
        Some(time_of_day(seconds.sum::<Option<f64>>()?))
    };
    number().or_else(time).or_else(|| attribute(tag, "office:date-value"))
}

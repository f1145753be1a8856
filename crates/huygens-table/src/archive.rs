//! The sheets of a workbook, or the files of a zip archive, each as text.

use std::fmt::{Display, Write};
use std::io::{Cursor, Read};

use calamine::{Data, Ods, Range, Reader, Xls, Xlsx};
use huygens_model::Error;
use huygens_model::text::decode;
use zip::ZipArchive;

use crate::{MAX_COLUMNS, MAX_SIZE};

const MAX_FILES: usize = 1000;

/// A name, and the text under it.
pub type Sheet = (String, String);

/// Every sheet of a file. Plain text is one sheet, with no name.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return workbook::<Xls<_>>(bytes);
    }
    if !bytes.starts_with(b"PK") || bytes.get(2).is_none_or(|&kind| kind > 7) {
        return Ok(vec![(String::new(), decode(bytes)?)]);
    }
    // A workbook is an archive too, and unpacking it first holds it to the same limit.
    let files = unpack(bytes)?;
    let holds = |name: &str| files.iter().any(|file| file.0 == name);
    if holds("xl/workbook.xml") {
        workbook::<Xlsx<_>>(bytes)
    } else if holds("content.xml") {
        workbook::<Ods<_>>(bytes)
    } else {
        Ok(files.into_iter().filter_map(|(name, it)| Some((name, decode(&it).ok()?))).collect())
    }
}

/// The sizes that an archive declares may be false, so the bytes are counted as they come.
fn unpack(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    if archive.len() > MAX_FILES {
        return Err(Error::input(format!("the archive has over {MAX_FILES} files"))
            .with_help("unzip it, and give the file with the measurement"));
    }
    let (mut files, mut room) = (Vec::new(), MAX_SIZE);
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(unreadable)?;
        let (name, mut contents) = (String::from_utf8_lossy(file.name_raw()).into(), Vec::new());
        file.take(room as u64 + 1).read_to_end(&mut contents).map_err(unreadable)?;
        room = room.checked_sub(contents.len()).ok_or_else(too_large)?;
        files.push((name, contents));
    }
    Ok(files)
}

fn workbook<'a, Book>(bytes: &'a [u8]) -> Result<Vec<Sheet>, Error>
where
    Book: Reader<Cursor<&'a [u8]>, Error: Display>,
{
    let (mut book, mut room) = (Book::new(Cursor::new(bytes)).map_err(unreadable)?, MAX_SIZE);
    let names = book.sheet_names().into_iter();
    names
        .map(|name| {
            let text = as_text(&book.worksheet_range(&name).map_err(unreadable)?, room)?;
            room -= text.len();
            Ok((name, text))
        })
        .collect()
}

/// With tabs between the cells, and each row on the line of its own number.
fn as_text(cells: &Range<Data>, room: usize) -> Result<String, Error> {
    let mut text = "\n".repeat(cells.start().map_or(0, |(row, _)| room.min(row as usize)));
    for row in cells.rows() {
        for cell in row.iter().take(MAX_COLUMNS) {
            _ = match cell {
                Data::DateTime(days) => write!(text, "{} s\t", 86_400.0 * days.as_f64()),
                Data::Float(number) => write!(text, "{number:?}\t"),
                _ => write!(text, "{}\t", cell.to_string().replace(['\t', '\n', '\r', '"'], " ")),
            };
            if text.len() >= room {
                return Err(too_large());
            }
        }
        text.push('\n');
    }
    Ok(text)
}

fn too_large() -> Error {
    Error::input(format!("the file unpacks to over {} MiB", MAX_SIZE >> 20))
        .with_help("save the time and the signal alone, as CSV")
}

fn unreadable(cause: impl Display) -> Error {
    let cause: String = cause.to_string().chars().filter(|c| !c.is_control()).take(100).collect();
    Error::input(format!("this archive or workbook cannot be opened ({cause})"))
        .with_help("save it again with no password, or as CSV")
}

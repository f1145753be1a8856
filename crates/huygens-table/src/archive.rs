//! The sheets of a workbook, or the files of a zip archive, each as text.

use std::fmt::{Display, Write};
use std::io::{Cursor, Read};
use std::iter::repeat_n;

use calamine::{Data, Ods, Reader, SheetType, Xls, Xlsx};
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
        return workbook(bytes, whole::<Xls<_>>);
    }
    if !bytes.starts_with(b"PK") || bytes.get(2).is_none_or(|&kind| kind > 7) {
        return Ok(vec![(String::new(), decode(bytes))]);
    }
    // A workbook is an archive too, and unpacking it first holds it to the same limit.
    let files = unpack(bytes)?;
    let holds = |name: &str| files.iter().any(|file| file.0 == name);
    if holds("xl/workbook.xml") {
        workbook(bytes, streamed)
    } else if holds("content.xml") {
        workbook(bytes, whole::<Ods<_>>)
    } else {
        Ok(files.into_iter().map(|(name, it)| (name, decode(&it))).collect())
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

type Bytes<'a> = Cursor<&'a [u8]>;

/// `read` writes one of the book's sheets.
fn workbook<'a, Book: Reader<Bytes<'a>, Error: Display>>(
    bytes: &'a [u8],
    read: fn(&mut Book, &str, &mut Page) -> Result<(), Error>,
) -> Result<Vec<Sheet>, Error> {
    let (mut book, mut room) = (Book::new(Cursor::new(bytes)).map_err(unreadable)?, MAX_SIZE);
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let sheet = |name: String| {
        let mut page = Page { text: String::new(), at: [0, 0], room };
        read(&mut book, &name, &mut page)?;
        room -= page.text.len();
        Ok((name, page.text))
    };
    names.into_iter().map(sheet).collect()
}

fn whole<'a, Book: Reader<Bytes<'a>, Error: Display>>(
    book: &mut Book,
    name: &str,
    page: &mut Page,
) -> Result<(), Error> {
    let cells = book.worksheet_range(name).map_err(unreadable)?;
    let (top, left) = cells.start().unwrap_or_default();
    cells.used_cells().try_for_each(|(row, column, cell)| {
        page.put([top + row as u32, left + column as u32], cell)
    })
}

/// One stray cell far from the rest would make a whole sheet take gigabytes.
fn streamed(book: &mut Xlsx<Bytes>, name: &str, page: &mut Page) -> Result<(), Error> {
    let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        page.put(cell.get_position().into(), &cell.get_value().clone().into())?;
    }
    Ok(())
}

/// A sheet as text, with tabs between the cells, and each row on the line of its own number.
struct Page {
    text: String,
    /// The row and the column that it has reached.
    at: [u32; 2],
    room: usize,
}

impl Page {
    fn put(&mut self, [row, column]: [u32; 2], cell: &Data) -> Result<(), Error> {
        if *cell == Data::Empty || column as usize >= MAX_COLUMNS || [row, column] < self.at {
            return Ok(());
        }
        let [lines, tabs] =
            [row - self.at[0], column - if row > self.at[0] { 0 } else { self.at[1] }];
        self.text.extend(
            repeat_n('\n', self.room.min(lines as usize)).chain(repeat_n('\t', tabs as usize)),
        );
        self.at = [row, column];
        _ = match cell {
            Data::DateTime(days) => write!(self.text, "{} s", 86_400.0 * days.as_f64()),
            Data::Float(number) => write!(self.text, "{number:?}"),
            _ => write!(self.text, "{}", cell.to_string().replace(['\t', '\n', '\r', '"'], " ")),
        };
        if self.text.len() < self.room { Ok(()) } else { Err(too_large()) }
    }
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

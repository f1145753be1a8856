//! Putting a map together from the files of its tiles.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use huygens_report::words::Heading;
use huygens_study::Error;
use huygens_study::internal::quote;
use huygens_study::map::Map;

/// How many of a tile's cells are computed again: of those with a value, which almost any other
/// setting would change, and of those that never flip, of which a shorter duration changes few.
const SAMPLES: [usize; 2] = [64, 1024];

/// Cells, each with its value.
type Tile = Vec<(usize, f64)>;

/// Every cell's value from tiles' files, which must be of this very map.
pub fn join(
    map: &Map,
    headings: &[Heading; 3],
    paths: &[PathBuf],
    threads: usize,
) -> Result<Vec<f64>, Error> {
    let header = headings.each_ref().map(|heading| heading.name.as_str()).join(",");
    let (mut values, mut samples) = (vec![f64::INFINITY; map.cells()], Vec::new());
    for path in paths {
        for tile in read(map, &header, path)? {
            for &(cell, value) in &tile {
                let before = std::mem::replace(&mut values[cell], value);
                if !(before.is_infinite() || is_same(before, value)) {
                    return Err(refuse(
                        path,
                        "it and an earlier file give a cell two values, so one is of another map",
                    ));
                }
            }
            samples.push((path, sample(tile)));
        }
    }
    let missing = values.iter().filter(|value| value.is_infinite()).count();
    if missing > 0 {
        return Err(Error::input(format!("{missing} cells are in none of the files"))
            .with_help("give every tile"));
    }
    let check = |(path, sample): &(&PathBuf, Tile)| {
        let again = map.compute_cells(sample.iter().map(|it| it.0))?;
        let agrees = sample.iter().zip(again).all(|(&(_, value), again)| is_same(value, again));
        if agrees { Ok(()) } else { Err(refuse(path, "the tile is of another map")) }
    };
    std::thread::scope(|scope| {
        let shares = samples.chunks(samples.len().div_ceil(threads));
        let workers: Vec<_> =
            shares.map(|share| scope.spawn(|| share.iter().try_for_each(check))).collect();
        workers
            .into_iter()
            .try_for_each(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    Ok(values)
}

fn is_same(a: f64, b: f64) -> bool {
    a == b || (a.is_nan() && b.is_nan())
}

/// Cells from all through a tile's range of values. The largest shows a longer duration.
fn sample(mut tile: Tile) -> Tile {
    tile.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (valued, empty): (Tile, Tile) = tile.into_iter().partition(|it| !it.1.is_nan());
    let spread = |(cells, most): (Tile, usize)| {
        let count = cells.len().min(most);
        (0..count).map(move |index| cells[index * (cells.len() - 1) / (count - 1).max(1)])
    };
    [valued, empty].into_iter().zip(SAMPLES).flat_map(spread).collect()
}

fn refuse(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("{}: {cause}", quote(&path.to_string_lossy()))).with_help(
        "give the tiles' own CSV files, with the system, settings and options that made them",
    )
}

/// The tiles in a file, each of which begins with the header.
fn read(map: &Map, header: &str, path: &Path) -> Result<Vec<Tile>, Error> {
    let mut reader = BufReader::new(File::open(path).map_err(|error| refuse(path, error))?);
    let (mut tiles, mut line) = (Vec::<Tile>::new(), String::new());
    for number in 1.. {
        line.clear();
        if reader
            .by_ref()
            .take(200 + header.len() as u64)
            .read_line(&mut line)
            .map_err(|error| refuse(path, error))?
            == 0
        {
            break;
        }
        match (line.trim_start_matches('\u{feff}').trim(), tiles.last_mut()) {
            ("", _) => {}
            (line, _) if line == header => tiles.push(Vec::new()),
            (_, None) => return Err(refuse(path, format!("the header is not {header}"))),
            (line, Some(tile)) => {
                let cell = read_cell(map, line);
                tile.push(cell.ok_or_else(|| {
                    refuse(path, format!("line {number} is no cell of this map"))
                })?);
            }
        }
    }
    Ok(tiles)
}

fn read_cell(map: &Map, line: &str) -> Option<(usize, f64)> {
    let (x, rest) = line.split_once(',')?;
    let (y, value) = rest.split_once(',')?;
    let centre: [f64; 2] = [x.parse().ok()?, y.parse().ok()?];
    let [column, row] = [0, 1].map(|index| {
        let (axis, [from, to]) = (&map.axes()[index], map.axes()[index].range());
        (((centre[index] - from) / (to - from) * axis.len() as f64) as usize).min(axis.len() - 1)
    });
    let cell = row * map.axes()[0].len() + column;
    let value = if value.is_empty() { f64::NAN } else { value.parse().ok()? };
    (map.centre(cell) == centre).then_some((cell, value))
}

//! Measurements that are files.

use std::path::Path;

use huygens_fit::{Data, Findings, Request};
use huygens_study::Error;
use huygens_study::internal::quote;

use crate::file;

/// Each under its name, or under its whole path if names are shared.
pub fn read_files<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<Vec<(String, Data)>, Error> {
    let paths = Vec::from_iter(paths);
    let read = |path: &&Path| {
        let is_shared = paths.iter().filter(|it| it.file_name() == path.file_name()).count() > 1;
        let name =
            path.file_name().filter(|_| !is_shared).unwrap_or(path.as_os_str()).to_string_lossy();
        let data = Data::read(&file::read(path, Data::MAX_FILE_SIZE)?);
        Ok((name.to_string(), data.map_err(|error| error.within(quote(&name)))?))
    };
    paths.iter().map(read).collect()
}

/// A refusal names the file.
pub fn fit_files(request: &Request, files: &[(String, Data)]) -> Result<Findings, Error> {
    let found = request.fit_all(&Vec::from_iter(files.iter().map(|(name, data)| (&**name, data))));
    found.map_err(|error| match files {
        [(name, _)] if !name.is_empty() => error.within(quote(name)),
        _ => error,
    })
}

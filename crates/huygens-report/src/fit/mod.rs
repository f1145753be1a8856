//! What to fit, and the result in words and as a picture.

mod files;
pub mod plot;
mod request;
mod summary;

pub use self::files::{fit_files, read_files};
pub use self::request::Request;
pub use self::summary::{summary, with_error};

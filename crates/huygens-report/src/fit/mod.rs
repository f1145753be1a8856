//! What to fit, and the result in words and as a picture.

pub mod plot;
mod summary;

use huygens_fit::Subject;
use huygens_study::{Error, Scene};

pub use self::summary::{summary, with_error};

/// What a name stands for in a fit. It `is_guided` if it comes with settings, or says what is free
/// or matched, and `set_up` then gives a system those settings.
pub fn subject(
    name: &str,
    is_guided: bool,
    set_up: impl FnOnce(&mut Scene) -> Result<(), Error>,
) -> Result<Subject, Error> {
    match (name, is_guided) {
        ("spring", false) => Ok(Subject::Spring),
        ("pendulum", false) => Ok(Subject::Pendulum),
        ("periods", false) => Ok(Subject::Periods),
        ("pendulum" | "periods", true) => {
            Err(Error::input(format!("`fit {name}` takes no settings, --free or --match"))
                .with_help("use --length or --gravity, or fit the system called damped"))
        }
        _ => {
            let mut scene = crate::scene::open(name).map_err(|error| match error.help() {
                Some(help) if error.message().starts_with("there is no system") => {
                    let help = format!("{help}; or pendulum, or periods");
                    error.with_help(help)
                }
                _ => error,
            })?;
            set_up(&mut scene)?;
            Ok(Subject::System(scene.into()))
        }
    }
}

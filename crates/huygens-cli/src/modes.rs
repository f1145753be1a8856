//! `huygens modes`.

use huygens_report::Report;
use huygens_report::modes::Shapes;
use huygens_study::Error;

use crate::chaos::{Study, deliver};
use crate::output::Format;

pub fn run(study: &Study) -> Result<(), Error> {
    let scene = study.scene.scene()?;
    let (shapes, output) = (Shapes::find(&scene)?, study.open()?);
    match output.format {
        Format::Summary => output.save(format!("{}\n{}", shapes.title, shapes.notes())),
        _ => deliver(output, &scene, &shapes),
    }
}

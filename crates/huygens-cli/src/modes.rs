//! `huygens modes`.

use huygens_report::Report;
use huygens_report::modes::Shapes;
use huygens_study::Error;

use crate::chaos::{Study, deliver};
use crate::output::{Format, warn};

pub fn run(study: &Study) -> Result<(), Error> {
    let scene = study.scene.scene()?;
    let (shapes, output) = (Shapes::find(&scene)?, study.open()?);
    shapes.warnings().iter().for_each(warn);
    match output.format {
        Format::Summary => output.save(format!("{}\n{}", shapes.title, shapes.notes())),
        _ => deliver(output, &scene, &shapes),
    }
}

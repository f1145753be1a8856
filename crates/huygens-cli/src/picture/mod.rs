//! Pictures as files. Each is drawn once, as SVG, and rasterised from that.

mod animation;
mod raster;

use huygens_report::picture::{Figure, Heatmap, Layout, write_png};
use huygens_study::Error;

pub use self::animation::animate;
use self::raster::{rasterise, save_png};
use crate::output::{Format, Output, failed};

/// Saves a figure as SVG or PNG.
pub fn save_figure(figure: &Figure, output: Output) -> Result<(), Error> {
    match output.format {
        Format::Svg => output.save(figure.draw().finish()),
        _ => save_png(output, &rasterise(&figure.draw(), 1.5)?, |_| None),
    }
}

/// Saves a map as SVG or PNG.
pub fn save_map(map: &Heatmap, mut output: Output, is_bare: bool) -> Result<(), Error> {
    if output.format == Format::Svg {
        return output.save(map.draw(is_bare).map_err(failed)?.finish());
    }
    if is_bare {
        write_png(output.writer(), map.size, |it| map.colour_at(it, map.size)).map_err(failed)?;
        return output.finish();
    }
    let Layout { svg, corner, area, scale, .. } = map.layout();
    let corner = corner.map(|side| (side * scale).round() as usize);
    save_png(output, &rasterise(&svg, scale)?, |[x, y]| {
        let inside = [x.checked_sub(corner[0])?, y.checked_sub(corner[1])?];
        (inside[0] < area[0] && inside[1] < area[1]).then(|| map.colour_at(inside, area))
    })
}

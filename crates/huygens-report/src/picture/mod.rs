//! Plots and maps, as SVG.

mod axis;
mod figure;
mod heatmap;
pub mod svg;
mod thinner;

pub use axis::extent;
pub use figure::{COLOURS, Figure, Panel, Series, Style};
pub use heatmap::{Heatmap, Layout};
pub use svg::write_png;
pub use thinner::Thinner;

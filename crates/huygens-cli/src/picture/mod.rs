//! Plots, maps and animations. Each is drawn once, as SVG, and rasterised from that.

mod animation;
mod axis;
mod figure;
mod heatmap;
mod raster;
mod svg;
mod thinner;

pub use animation::animate;
pub use axis::extent;
pub use figure::{Figure, Panel, Series, Style};
pub use heatmap::Heatmap;
pub use thinner::Thinner;

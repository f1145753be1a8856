//! Scales, ticks and labels.

use super::svg::{Anchor, FAINT, INK, Svg, text_width};

/// The least and the greatest of the finite values, pushed apart if they are as good as equal.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let [low, high] =
        finite.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)]);
    let [low, high] =
        if low > high { [0.0; 2] } else { [low, high].map(|it| it.clamp(-1e307, 1e307)) };
    let size = low.abs().max(high.abs());
    if high - low > (1e-13 * size).max(1e-300) {
        return [low, high];
    }
    let margin = if size > 1e-300 { 0.01 * size } else { 1.0 };
    [low - margin, high + margin]
}

/// A range of values laid along a span of the page.
#[derive(Clone, Copy)]
pub struct Scale {
    pub values: [f64; 2],
    pub page: [f64; 2],
}

impl Scale {
    pub fn place(self, value: f64) -> f64 {
        let ([from, to], [start, end]) = (self.values, self.page);
        start + (end - start) * ((value - from) / (to - from)).clamp(-1.0, 2.0)
    }

    /// Round values and their labels, at least `spacing` apart on the page.
    pub fn ticks(self, spacing: f64) -> Vec<(f64, String)> {
        let [low, high] = extent(self.values);
        let least = (high - low) * (spacing / (self.page[1] - self.page[0]).abs()).min(0.4);
        let power = least.log10().floor();
        let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * 10_f64.powf(power));
        let step = steps.into_iter().find(|&step| step >= least).unwrap_or(least);
        let (decimals, size) = (-(step.log10() + 1e-9).floor(), low.abs().max(high.abs()));
        let label = |value: f64| match value {
            _ if (1e-3..1e6).contains(&size) => format!("{value:.*}", decimals.max(0.0) as usize),
            0.0 => "0".to_owned(),
            _ => format!("{value:.*e}", (decimals + value.abs().log10().floor()).max(0.0) as usize),
        };
        let indices = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
        indices
            .map(|index| index as f64 * step)
            .map(|it| (it, label(it).replace('-', "−")))
            .collect()
    }
}

/// The frame of a plot.
#[derive(Clone, Copy)]
pub struct Axes {
    pub x: Scale,
    pub y: Scale,
}

impl Axes {
    /// The room that the y axis needs to the left of the frame.
    pub fn margin(y: Scale) -> f64 {
        46.0 + y.ticks(40.0).iter().map(|(_, label)| text_width(label, 13.0)).fold(20.0, f64::max)
    }

    pub fn place(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.x.place(x), self.y.place(y)]
    }

    /// Draws the grid, the frame and the labels. Stacked plots label only the lowest x axis.
    pub fn draw(self, svg: &mut Svg, x_label: Option<&str>, y_label: &str) {
        let ([left, right], [bottom, top]) = (self.x.page, self.y.page);
        let widest =
            self.x.ticks(60.0).iter().map(|it| text_width(&it.1, 13.0)).fold(0.0, f64::max);
        for (value, label) in self.x.ticks((widest + 16.0).max(60.0)) {
            let x = self.x.place(value);
            svg.line([[x, top], [x, bottom]], FAINT, 1.0);
            svg.line([[x, bottom], [x, bottom + 5.0]], INK, 1.0);
            if x_label.is_some() {
                svg.text([x, bottom + 17.0], Anchor::Middle, 13.0, &label);
            }
        }
        for (value, label) in self.y.ticks(40.0) {
            let y = self.y.place(value);
            svg.line([[left, y], [right, y]], FAINT, 1.0);
            svg.line([[left - 5.0, y], [left, y]], INK, 1.0);
            svg.text([left - 9.0, y], Anchor::End, 13.0, &label);
        }
        svg.line(
            [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]],
            INK,
            1.0,
        );
        if let Some(label) = x_label {
            svg.text([left.midpoint(right), bottom + 41.0], Anchor::Middle, 14.0, label);
        }
        let size = ((bottom - top) / text_width(y_label, 1.0)).min(14.0);
        svg.text([20.0, top.midpoint(bottom)], Anchor::Upright, size, y_label);
    }
}

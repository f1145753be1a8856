//! Keeping enough of a long series to draw it.

/// Collects a bounded number of points from a stream of known length.
#[derive(Clone)]
pub struct Thinner {
    points: Vec<[f64; 2]>,
    /// How many points of the stream make one bucket.
    stride: u64,
    seen: u64,
    /// Whether x only rises. Then each bucket's lowest and highest points are kept, which draws
    /// the same picture; otherwise a sample is.
    is_graph: bool,
}

impl Thinner {
    pub fn new(count: u64, is_graph: bool) -> Self {
        let buckets = if is_graph { 4000 } else { 200_000 };
        Self { points: Vec::new(), stride: count.div_ceil(buckets).max(1), seen: 0, is_graph }
    }

    /// Whether joining the points that are kept gives the true line.
    pub fn keeps_the_line(&self) -> bool {
        self.is_graph || self.stride == 1
    }

    pub fn push(&mut self, point: [f64; 2]) {
        let keeps_extremes = self.is_graph && self.stride > 1;
        if self.seen.is_multiple_of(self.stride) {
            self.points.extend(std::iter::repeat_n(point, if keeps_extremes { 2 } else { 1 }));
        } else if keeps_extremes && let [.., lowest, highest] = self.points.as_mut_slice() {
            if point[1] < lowest[1] {
                *lowest = point;
            } else if point[1] >= highest[1] {
                *highest = point;
            }
        }
        self.seen += 1;
    }

    pub fn finish(mut self) -> Vec<[f64; 2]> {
        if self.is_graph {
            self.points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        }
        self.points
    }
}

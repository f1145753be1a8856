//! A system at rest, and how its rates change in each direction that is free.

use huygens_model::integrate::{Rest, System};

use super::matrix::Matrix;

/// The equations, and a size for each *place*: each coordinate, and then each variable.
pub struct Ground<'a> {
    pub system: &'a System,
    pub parameters: &'a [f64],
    pub coordinates: usize,
    pub sizes: Vec<f64>,
}

/// Its *ways* are the directions that the restraints leave free. A unit of one moves its own place by
/// that place's size, and leaves the other ways' places alone.
pub struct Linearised {
    pub places: Vec<f64>,
    /// Each one's own place, and how it moves all the places. Those of the coordinates come first.
    pub ways: Vec<(usize, Vec<f64>)>,
    /// The acceleration along each, or the rate of its variable; and a bound on its rounding error.
    pub rates: Vec<f64>,
    pub noise: Vec<f64>,
    /// The rates' slopes along each way, and along its speed.
    pub by_place: Matrix,
    pub by_speed: Matrix,
}

impl Ground<'_> {
    /// The state at rest at some places.
    pub fn state(&self, places: &[f64]) -> Vec<f64> {
        let (positions, variables) = places.split_at(self.coordinates);
        [positions, &vec![0.0; self.coordinates], variables].concat()
    }

    /// Each switch takes the branch that it has at the places `beside`.
    pub fn linearise(&self, places: &[f64], beside: Option<&[f64]>) -> Option<Linearised> {
        let (n, sizes, beside) = (self.coordinates, &self.sizes, beside.map(|it| self.state(it)));
        let Rest { state, rates, noise, slopes, normals } =
            self.system.at_rest(&self.state(places), beside.as_deref(), self.parameters)?;
        let normal = |i: usize, j: usize| {
            normals.get(i).and_then(|it| it.get(j)).map_or(0.0, |it| it * sizes[j])
        };
        let free = Matrix::from_fn(sizes.len(), |i, j| normal(i, j).into())
            .null_space(sizes.len() - normals.len());
        let ways: Vec<(usize, Vec<f64>)> = free
            .into_iter()
            .map(|(own, way)| {
                (own, way.iter().zip(sizes).map(|(part, size)| part.re * size).collect())
            })
            .collect();
        let along = |first: usize, others: usize| {
            Matrix::from_fn(ways.len(), |i, j| {
                let (own, parts) = (
                    ways[i].0,
                    ways[j].1.iter().enumerate().take(n + others).filter(|it| *it.1 != 0.0),
                );
                let change = parts
                    .map(|(k, part)| slopes[if k < n { first + k } else { n + k }][own] * part);
                (change.sum::<f64>() / sizes[own]).into()
            })
        };
        let [rates, noise] =
            [rates, noise].map(|all| ways.iter().map(|it| all[it.0] / sizes[it.0]).collect());
        let (by_place, by_speed) = (along(0, sizes.len()), along(n, 0));
        Some(Linearised {
            places: [&state[..n], &state[2 * n..]].concat(),
            ways,
            rates,
            noise,
            by_place,
            by_speed,
        })
    }
}

impl Linearised {
    /// The places after so much of each way.
    pub fn moved(&self, amounts: &[f64]) -> Vec<f64> {
        let change = |k: usize| {
            self.ways.iter().zip(amounts).map(|(way, amount)| way.1[k] * amount).sum::<f64>()
        };
        self.places.iter().enumerate().map(|(k, place)| place + change(k)).collect()
    }

    /// How strongly a way's rate depends on the places.
    pub fn stiffness(&self, way: usize) -> f64 {
        (0..self.ways.len()).map(|j| self.by_place[(way, j)].re.abs()).sum()
    }
}

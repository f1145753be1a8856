//! The small motions about a balance, each of which goes as exp(s·t).

use huygens_model::integrate::dot;

use super::linear::Linearised;
use super::matrix::{self, Complex, Matrix};

/// An s that does not lie below the real axis, and a bound on its rounding error.
pub type Rate = (Complex, f64);

/// How far each place swings, and its phase.
pub type Shape = (Vec<f64>, Vec<f64>);

/// How many of the ways are those of the `coordinates`.
fn moving_ways(at_rest: &Linearised, coordinates: usize) -> usize {
    at_rest.ways.iter().filter(|it| it.0 < coordinates).count()
}

/// The part of the forces on the speeds that does no work.
pub fn idle_part(at_rest: &Linearised, mass: &[f64], has_masses: bool) -> Matrix {
    let (n, size) = (mass.len().isqrt(), at_rest.ways.len());
    let (moving, ways) = (moving_ways(at_rest, n), &at_rest.ways);
    let momenta: Vec<Vec<f64>> = ways
        .iter()
        .map(|way| mass.chunks(n.max(1)).map(|row| dot(row, &way.1)).collect())
        .collect();
    let mass = Matrix::from_fn(moving, |i, j| dot(&ways[i].1, &momenta[j]).into());
    let forces = Matrix::from_fn(moving, |i, j| {
        (0..moving).map(|k| mass[(i, k)] * at_rest.by_speed[(k, j)]).sum()
    });
    let least = 1e-12 * forces.norm();
    let idle = Matrix::from_fn(moving, |i, j| match (forces[(i, j)].re, forces[(j, i)].re) {
        // Equations as they stand do not say what the masses are, but friction pulls both ways alike.
        (a, b) if !has_masses => if a * b < 0.0 { a } else { 0.0 }.into(),
        (a, b) => if (a - b).abs() > least { 0.5 * (a - b) } else { 0.0 }.into(),
    });
    let solved = if idle.norm() > 0.0 { moving } else { 0 };
    let columns: Vec<_> =
        (0..solved).map(|j| mass.solve((0..moving).map(|i| idle[(i, j)]).collect())).collect();
    Matrix::from_fn(size, |i, j| {
        columns.get(j).and_then(|it| it.get(i)).copied().unwrap_or_default()
    })
}

/// Every s of the first `size` ways, of which so many are `moving`, with these slopes along the speeds.
fn rates(at_rest: &Linearised, by_speed: &Matrix, size: usize, moving: usize) -> Vec<Rate> {
    let by_place = &at_rest.by_place;
    if by_speed.norm() == 0.0 && size == moving {
        let roots = |(square, noise): Rate| match matrix::size(square) {
            small if small <= noise => [(0.0.into(), 0.0); 2],
            size => [1.0, -1.0].map(|sign| (matrix::root(square) * sign, noise / size.sqrt())),
        };
        return Matrix::from_fn(size, |i, j| by_place[(i, j)])
            .eigenvalues()
            .into_iter()
            .flat_map(roots)
            .collect();
    }
    // Each speed is measured against its own way's rate.
    let pace = |way: usize| {
        Some(at_rest.stiffness(way).sqrt() + by_speed[(way, way)].re.abs())
            .filter(|it| *it > 0.0)
            .unwrap_or(by_speed.norm() + 1e-100)
    };
    let paces: Vec<f64> = (0..size).map(|way| if way < moving { pace(way) } else { 1.0 }).collect();
    let first_order = Matrix::from_fn(size + moving, |i, j| {
        match (i.checked_sub(size).or((i >= moving).then_some(i)), j.checked_sub(size)) {
            (None, _) => (paces[i] * f64::from(j == size + i)).into(),
            (Some(i), None) => by_place[(i, j)] / paces[i],
            (Some(i), Some(j)) => by_speed[(i, j)] * paces[j] / paces[i],
        }
    });
    // Rounding splits the double root of a free coordinate by its square root.
    let free = by_place.eigenvalues().into_iter().filter(|it| matrix::size(it.0) <= it.1).count();
    let mut rates = first_order.eigenvalues();
    rates.sort_by(|a, b| matrix::size(a.0).total_cmp(&matrix::size(b.0)));
    let is_split = |it: &&mut Rate| matrix::size(it.0) <= 3e-7 * first_order.norm();
    rates.iter_mut().take(2 * free).filter(is_split).for_each(|it| *it = (0.0.into(), 0.0));
    rates
}

fn grows(&(rate, noise): &Rate) -> bool {
    rate.re > noise + 1e-7 * rate.im.abs()
}

/// With all the forces in, unless a motion grows. One of each conjugate pair is kept.
pub fn damped(at_rest: &Linearised, coordinates: usize) -> Option<Vec<Rate>> {
    let mut rates =
        rates(at_rest, &at_rest.by_speed, at_rest.ways.len(), moving_ways(at_rest, coordinates));
    let is_stable = !rates.iter().any(grows);
    rates
        .iter_mut()
        .filter(|it| it.0.im.abs() <= it.1 + 1e-7 * it.0.re.abs())
        .for_each(|it| it.0.im = 0.0);
    rates.retain(|it| it.0.im >= 0.0);
    rates.sort_by(|a, b| a.0.im.total_cmp(&b.0.im).then(b.0.re.total_cmp(&a.0.re)));
    is_stable.then_some(rates)
}

/// With only the `idle` forces on the speeds, unless a motion then grows.
pub fn undamped(at_rest: &Linearised, idle: &Matrix, coordinates: usize) -> Option<Vec<Rate>> {
    let moving = moving_ways(at_rest, coordinates);
    let rates = rates(at_rest, idle, moving, moving);
    let mut upper = Vec::from_iter(rates.iter().map(|it| (Complex::new(0.0, it.0.im.abs()), it.1)));
    upper.sort_by(|a, b| a.0.im.total_cmp(&b.0.im));
    (!rates.iter().any(grows)).then(|| upper.into_iter().step_by(2).collect())
}

pub fn shapes(
    at_rest: &Linearised,
    by_speed: &Matrix,
    rates: &[Rate],
    coordinates: usize,
) -> Vec<Shape> {
    let (ways, moving) = (&at_rest.ways, moving_ways(at_rest, coordinates));
    let mut shapes = Vec::new();
    for equal in
        rates.chunk_by(|a, b| matrix::size(b.0 - a.0) <= 1e-11 * matrix::size(b.0) + a.1 + b.1)
    {
        let s = equal[0].0;
        let own = |i: usize| if i < moving { s * s } else { s };
        let balance = Matrix::from_fn(ways.len(), |i, j| {
            at_rest.by_place[(i, j)] + by_speed[(i, j)] * s - own(i) * f64::from(i == j)
        });
        for mut amounts in
            balance.null_vectors(equal.len().min(ways.len())).into_iter().cycle().take(equal.len())
        {
            let least = 1e-13 * amounts.iter().map(|&it| matrix::size(it)).fold(0.0, f64::max);
            amounts
                .iter_mut()
                .filter(|it| matrix::size(**it) < least)
                .for_each(|it| *it = 0.0.into());
            let part =
                |k: usize| ways.iter().zip(&amounts).map(|(way, amount)| amount * way.1[k]).sum();
            shapes.push(shape(&Vec::from_iter((0..at_rest.places.len()).map(part))));
        }
    }
    shapes
}

fn shape(vector: &[Complex]) -> Shape {
    let largest = vector.iter().map(|&it| matrix::size(it)).fold(0.0, f64::max);
    let unit = vector
        .iter()
        .copied()
        .find(|&it| matrix::size(it) >= (1.0 - 1e-9) * largest)
        .unwrap_or_default();
    let polar = |part: Complex| match matrix::size(part) {
        0.0 => (0.0, 0.0),
        size if part.im.abs() <= 1e-6 * size => (size.copysign(part.re), 0.0),
        size => {
            let sign = if part.re.abs() > 1e-6 * size { part.re } else { part.im }.signum();
            (sign * size, libm::atan2(sign * part.im, sign * part.re))
        }
    };
    vector.iter().map(|&part| polar(part / unit)).unzip()
}

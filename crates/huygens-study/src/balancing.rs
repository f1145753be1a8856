//! Units for the variables of a linear system that do not depend on those that it was written in.

/// A size for each variable with which it acts on the others as much as they act on it (Osborne, *On
/// pre-conditioning of matrices*, 1960). `effect(i, j)` is that of variable j on variable i.
pub fn balanced(mut sizes: Vec<f64>, effect: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let n = sizes.len();
    for _ in 0..40 {
        for i in 0..n {
            let others = || (0..n).filter(move |&j| j != i);
            let taken: f64 = others().map(|j| effect(i, j).abs() * sizes[j]).sum();
            let given: f64 = others().map(|j| effect(j, i).abs() / sizes[j]).sum();
            sizes[i] = Some((taken / given).sqrt()).filter(|it| it.is_normal()).unwrap_or(sizes[i]);
        }
    }
    sizes
}

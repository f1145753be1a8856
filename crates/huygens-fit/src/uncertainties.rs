//! Which columns of a table hold uncertainties, and of what.

use huygens_table::Column;

use crate::statistics::quantile;

/// A typical value's size.
pub fn size(column: &Column) -> f64 {
    quantile(column.numbers().map(f64::abs).collect(), 0.5)
}

pub struct Uncertainties<'a> {
    /// Each column of values that has one, and that one.
    pairs: Vec<[&'a Column; 2]>,
}

impl<'a> Uncertainties<'a> {
    /// Among a `sheet`, of which some columns are `taken` as values. Those that no heading names
    /// count if they are all that is left, and are small: `x y dx dy`, or `x dx y dy`.
    pub fn find(sheet: &[&'a Column], taken: &[&Column]) -> Self {
        let is_bare = |it: &Column| it.heading.text.is_empty() || it.heading.name.ends_with('\'');
        let rest = || sheet.iter().filter(|it| !taken.contains(it));
        let may_guess =
            rest().count() <= 2 && rest().all(|it| is_bare(it) && it.numbers().all(|it| it >= 0.0));
        let is_error = |it: &Column| !taken.contains(&it) && (may_guess || it.heading.is_error());
        let (mut pairs, mut first) = (Vec::new(), 0_usize);
        for block in sheet.chunk_by(|a, b| is_error(a) == is_error(b)) {
            for (place, &error) in block.iter().enumerate().filter(|it| is_error(it.1)) {
                let quantity = |it: &Column| it.heading.measure.map(|it| it.quantity);
                let values = || sheet.iter().filter(|it| !is_error(it));
                let in_turn = first.checked_sub(block.len()).map(|start| &sheet[start + place]);
                // `dL` and `error of L` are of `L`.
                let own = error.heading.words.last().map_or("", |it| it.trim_end_matches("err"));
                let is_namesake = |it: &&&Column| {
                    let own = [own, own.strip_prefix('d').unwrap_or(own)];
                    it.heading.words.last().is_some_and(|word| own.contains(&&**word))
                };
                let namesake =
                    values().filter(is_namesake).min_by_key(|it| it.number.abs_diff(error.number));
                let before = sheet[..first].iter().rev().filter(|it| !is_error(it));
                let mut parents = namesake.into_iter().chain(in_turn).chain(before).chain(values());
                let suits =
                    |it: &&&Column| quantity(error).zip(quantity(it)).is_none_or(|(a, b)| a == b);
                let parent =
                    parents.find(suits).filter(|it| !may_guess || size(error) < 0.5 * size(it));
                pairs.extend(parent.map(|&parent| [parent, error]));
            }
            first += block.len();
        }
        Self { pairs }
    }

    /// The column that holds the errors of these values.
    pub fn column(&self, values: &Column) -> Option<&'a Column> {
        self.pairs.iter().find(|it| it[0] == values).map(|it| it[1])
    }

    /// The error of the value in a row, in its own unit; NaN if none is stated.
    pub fn of(&self, values: &Column, row: usize) -> f64 {
        let Some(errors) = self.column(values) else { return f64::NAN };
        let ratio =
            errors.heading.measure.zip(values.heading.measure).map(|(a, b)| a.size / b.size);
        let is_percent = errors.heading.unit == "%" || errors.heading.text.contains('%');
        let scale = if is_percent { 0.01 * values.values[row] } else { ratio.unwrap_or(1.0) };
        (errors.values[row] * scale).abs()
    }
}

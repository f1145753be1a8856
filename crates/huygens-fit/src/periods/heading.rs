//! What a heading in a table of periods says.

use huygens_table::{Heading, Quantity};

const PERIOD: &str =
    "period periods periode période periodo período periodendauer schwingungsdauer период";
const SWINGS: &str = "swing swings oscillation oscillations osc cycle cycles periods vibrations \
                      schwingungen perioden oscilaciones oscillazioni periodi périodes \
 periodos períodos";
/// A pendulum passes its middle twice in a swing.
const PASSES: &str = "pass passes crossing crossings";
const TRIAL: &str = "trial try attempt repeat run reading versuch messung essai";
const LENGTH: &str = "length len l länge longueur longitud lunghezza lengte длина";
const MEAN: &str = "mean average avg mittel mittelwert moyenne promedio";
const WORKED_OUT: &str = "squared sq sqrt root log ln theory theoretical predicted expected \
                          calculated calc theo model fit formula";

/// What was changed from one timing to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Varied {
    Length,
    Amplitude,
    Mass,
    /// The swings that have passed, in one long timing.
    Count,
    /// The time at which a photogate logged it.
    Time,
}

impl Varied {
    pub fn name(self) -> &'static str {
        ["length", "amplitude", "mass", "swings", "time"][self as usize]
    }

    /// A value of `--unit` that names it.
    pub fn unit(self) -> &'static str {
        ["m", "rad", "kg", "swings", "s"][self as usize]
    }

    pub fn of_unit(quantity: Quantity) -> Option<Self> {
        match quantity {
            Quantity::Position => Some(Self::Length),
            Quantity::Angle => Some(Self::Amplitude),
            Quantity::Mass => Some(Self::Mass),
            _ => None,
        }
    }

    pub fn of(heading: &Heading) -> Option<Self> {
        match heading.quantity {
            _ if is_worked_out(heading) || heading.has("extension stretch") => None,
            Quantity::Position if heading.has("spring") => None,
            Quantity::Aside | Quantity::Time => None,
            _ if heading.is_error() => None,
            _ if heading.has("amplitude ampiezza amplitud") => Some(Self::Amplitude),
            quantity if heading.measure.is_some() || quantity == Quantity::Angle => {
                Self::of_unit(quantity)
            }
            _ if heading.has(LENGTH) => Some(Self::Length),
            _ => heading.has("mass m masse masa load").then_some(Self::Mass),
        }
    }
}

/// Whether it is a square, a root or a logarithm, or what a formula predicts.
pub fn is_worked_out(heading: &Heading) -> bool {
    heading.text.contains(['²', '^', '√']) || heading.unit == "s2" || heading.has(WORKED_OUT)
}

pub fn is_mean(heading: &Heading) -> bool {
    heading.has(MEAN)
}

/// Whether it counts the swings in each row.
pub fn is_swing_count(heading: &Heading) -> bool {
    let is_named = (heading.has(SWINGS) || heading.has(PASSES)) && swings(heading).is_none()
        || matches!(&*heading.text, "N" | "n");
    is_named && heading.quantity != Quantity::Time
}

pub fn is_timing(heading: &Heading) -> bool {
    // "Trial 2" is a timing, and "Trial" numbers the rows.
    let is_trial = heading.has(TRIAL) && heading.name.contains(char::is_numeric);
    let is_implied = is_trial
        || swings(heading).is_some()
        || Heading::new(&heading.group, "").quantity == Quantity::Time;
    let is_named =
        heading.quantity == Quantity::Time || heading.quantity == Quantity::Unknown && is_implied;
    is_named && !is_worked_out(heading) && !heading.is_error()
}

/// Whether it is the time for which a photogate is dark.
pub fn is_transit(heading: &Heading) -> bool {
    heading.has("transit transito blocked dark dunkelzeit") && !is_worked_out(heading)
}

/// How many swings a timing is of, if the heading says: "period", "10 swings", `10T` or `t10`.
pub fn swings(heading: &Heading) -> Option<f64> {
    let whole = count(&heading.text).or(heading.has(PERIOD).then_some(1.0));
    whole.or_else(|| count(&heading.group)).map(|count| count * share(heading))
}

/// The share of a swing that it counts by.
pub fn share(heading: &Heading) -> f64 {
    if heading.has("half halbe halbperiode semi") || heading.has(PASSES) { 0.5 } else { 1.0 }
}

pub fn count(text: &str) -> Option<f64> {
    let letters: Vec<char> = text.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| {
        (a.is_alphabetic(), a.is_numeric()) == (b.is_alphabetic(), b.is_numeric())
    });
    let words = runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter);
    let words: Vec<String> =
        words.filter(|it| !["full", "complete", "x"].contains(&&**it)).collect();
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    (0..words.len()).find_map(|at| {
        let count = word(at).parse::<u16>().ok().filter(|&count| count > 0)?;
        // A trial may be called t1 or t2.
        let is_multiple =
            at == 0 && word(1) == "t" || word(at.wrapping_sub(1)) == "t" && count % 10 == 0;
        let is_for = word(at.wrapping_sub(1)) == "for" && ["", "s", "ms"].contains(&word(at + 1));
        (is_multiple || is_for || SWINGS.split_whitespace().any(|it| it == word(at + 1)))
            .then_some(f64::from(count))
    })
}

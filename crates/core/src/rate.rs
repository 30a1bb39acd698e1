//! A share with its counts and its uncertainty, for figures that are measured on few cases.

use std::fmt;

use serde::{Serialize, Serializer};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.96;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rate {
    pub hits: usize,
    pub total: usize,
}

impl Rate {
    pub fn count(&mut self, is_hit: bool) {
        self.hits += usize::from(is_hit);
        self.total += 1;
    }

    /// Absent when nothing was counted.
    pub fn share(self) -> Option<f64> {
        (self.total > 0).then(|| self.hits as f64 / self.total as f64)
    }

    /// Wilson's 95% interval, which stays honest for small counts and shares near 0 or 1.
    pub fn interval(self) -> Option<[f64; 2]> {
        let (share, total) = (self.share()?, self.total as f64);
        let doubt = Z * Z / total;
        let centre = (share + doubt / 2.0) / (1.0 + doubt);
        let reach = Z * ((share * (1.0 - share) + doubt / 4.0) / total).sqrt() / (1.0 + doubt);
        Some([(centre - reach).max(0.0), (centre + reach).min(1.0)])
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { hits, total } = self;
        match self.share().zip(self.interval()) {
            Some((share, [low, high])) => {
                write!(f, "{share:.2} ({hits} of {total}; 95% interval {low:.2} to {high:.2})")
            }
            None => f.write_str("no cases"),
        }
    }
}

impl Serialize for Rate {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shown {
            hits: usize,
            total: usize,
            share: Option<f64>,
            interval: Option<[f64; 2]>,
        }
        let Self { hits, total } = *self;
        Shown { hits, total, share: self.share(), interval: self.interval() }.serialize(to)
    }
}

#[cfg(test)]
mod tests {
    use super::Rate;

    #[test]
    fn few_cases_give_a_wide_interval() {
        let shown = |hits, total| Rate { hits, total }.to_string();
        assert_eq!(shown(8, 10), "0.80 (8 of 10; 95% interval 0.49 to 0.94)");
        assert_eq!(shown(0, 5), "0.00 (0 of 5; 95% interval 0.00 to 0.43)");
        assert_eq!(shown(0, 0), "no cases");
    }
}

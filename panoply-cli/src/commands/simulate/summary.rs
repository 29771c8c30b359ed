//! The mean and the spread of many numbers, without keeping them.

/// Of one number or more.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    count: f64,
    sum: f64,
    /// It stays finite where the sum would not, but is rounded at each merge.
    running_mean: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
    min: f64,
    max: f64,
}

impl Summary {
    /// The names of its [`figures`](Self::figures).
    pub(super) const FIGURES: [&str; 4] = ["mean", "sd", "min", "max"];

    pub(super) fn of(number: f64) -> Self {
        Self {
            count: 1.0,
            sum: number,
            running_mean: number,
            squares: 0.0,
            min: number,
            max: number,
        }
    }

    /// Chan's update, which keeps a small spread around a large mean.
    pub(super) fn merge(&mut self, other: Self) {
        let share = other.count / (self.count + other.count);
        let gap = other.running_mean - self.running_mean;
        self.squares += other.squares + gap * gap * self.count * share;
        self.running_mean += gap * share;
        self.count += other.count;
        self.sum += other.sum;
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
    }

    pub(super) fn mean(&self) -> f64 {
        let mean = if self.sum.is_finite() { self.sum / self.count } else { self.running_mean };
        mean.clamp(self.min, self.max)
    }

    /// The standard deviation of a sample, and 0 for one number.
    pub(super) fn sd(&self) -> f64 {
        (self.squares / (self.count - 1.0).max(1.0)).sqrt()
    }

    pub(super) fn figures(&self) -> [f64; 4] {
        [self.mean(), self.sd(), self.min, self.max]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(numbers: &[f64]) -> [f64; 4] {
        let mut summary = Summary::of(numbers[0]);
        numbers[1..].iter().for_each(|&number| summary.merge(Summary::of(number)));
        summary.figures()
    }

    #[test]
    fn the_spread_is_that_of_a_sample_however_large_the_mean() {
        assert_eq!(figures(&[7.0]), [7.0, 0.0, 7.0, 7.0]);
        assert_eq!(figures(&[0.1; 3]), [0.1, 0.0, 0.1, 0.1]);
        assert_eq!(figures(&[1e12 + 1.0, 1e12 + 3.0, 1e12 + 5.0])[..2], [1e12 + 3.0, 2.0]);
    }
}

//! Searching lists that are mostly short.

/// Up to this length, a search from the front takes fewer steps than halving does.
const SHORT: usize = 8;

/// `partition_point`, for a list that mostly has a few items.
#[inline(always)]
pub fn count_below<T>(sorted: &[T], is_below: impl Fn(&T) -> bool) -> usize {
    if sorted.len() > SHORT {
        return halve(sorted, is_below);
    }
    sorted.iter().position(|item| !is_below(item)).unwrap_or(sorted.len())
}

#[inline(never)]
fn halve<T>(sorted: &[T], is_below: impl Fn(&T) -> bool) -> usize {
    sorted.partition_point(is_below)
}

/// `binary_search_by_key`, for a list that mostly has a few items.
#[inline(always)]
pub fn search<T, K: Ord + Copy>(
    sorted: &[T],
    wanted: K,
    key: impl Fn(&T) -> K + Copy,
) -> Result<usize, usize> {
    let at = count_below(sorted, move |item| key(item) < wanted);
    if sorted.get(at).is_some_and(|item| key(item) == wanted) { Ok(at) } else { Err(at) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_agrees_with_that_of_a_slice_at_any_length() {
        for length in 0..2 * SHORT {
            let odd = Vec::from_iter((0..length).map(|n| 2 * n + 1));
            for wanted in 0..=2 * length {
                assert_eq!(search(&odd, wanted, |&n| n), odd.binary_search(&wanted));
            }
        }
    }
}

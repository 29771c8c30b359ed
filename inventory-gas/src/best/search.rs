//! Searching a wardrobe that is too large to try in full.
//!
//! A climb changes one position at a time for as long as that helps. It stops short of whatever
//! needs several changes at once: a set, an item with the ring that carries it, or two hands in place
//! of a two-hander. So each of those is put on by force, and a new climb starts from there.

use rustc_hash::FxHashMap;

use super::change::filled;
use super::wardrobe::{Outfit, Wardrobe};
use super::{Judge, compare};

/// How many outfits are tried at most.
const BUDGET: usize = 10_000;

/// The part of the budget that is kept for a last climb.
const RESERVE: usize = 1_500;

/// How many pieces of each position a quick climb tries.
const SHORTLIST: usize = 4;

struct Search<'a, 'j> {
    judge: &'j mut Judge<'a>,
    wardrobe: &'a Wardrobe<'a>,
    tried: FxHashMap<Outfit, Option<f64>>,
    limit: usize,
}

pub(super) fn search(judge: &mut Judge<'_>) {
    let wardrobe = judge.wardrobe;
    let mut search =
        Search { judge, wardrobe, tried: FxHashMap::default(), limit: BUDGET - RESERVE };
    let all = Vec::from_iter((0..=wardrobe.named.len()).map(|at| wardrobe.accepted(at).to_vec()));
    search.climb(wardrobe.worn.clone(), &all, &[]);
    let ranked = search.rank(&all);
    let shortlist = Vec::from_iter(ranked.iter().map(|it| it[..it.len().min(SHORTLIST)].to_vec()));
    let rules = |piece: usize| wardrobe.catalog.rules(wardrobe.pieces[piece].pile.kind());

    let mut sets = Vec::new();
    for &set in (0..wardrobe.pieces.len()).filter_map(rules).flat_map(|rules| &rules.sets) {
        if !sets.contains(&set) {
            sets.push(set);
            search.wear_set(&ranked, &shortlist, |piece| {
                rules(piece).is_some_and(|it| it.sets.contains(&set))
            });
        }
    }
    for (position, pieces) in shortlist.iter().enumerate() {
        pieces.iter().for_each(|&piece| search.force((position, piece), &shortlist, &shortlist));
    }
    for (position, pieces) in ranked.iter().enumerate() {
        let asking =
            pieces.iter().filter(|&&piece| rules(piece).is_some_and(|it| it.requires.is_some()));
        asking.for_each(|&piece| search.force((position, piece), &all, &shortlist));
    }
    search.limit = BUDGET;
    search.climb(search.best(), &all, &[]);
}

impl Search<'_, '_> {
    fn best(&self) -> Outfit {
        self.judge.best.as_ref().map_or(&self.wardrobe.worn, |best| &best.outfit).clone()
    }

    fn is_spent(&self) -> bool {
        self.tried.len() >= self.limit
    }

    fn value(&mut self, outfit: &Outfit) -> Option<f64> {
        let mut sorted = outfit.clone();
        sorted[self.wardrobe.named.len()..].sort_unstable_by_key(|piece| (piece.is_none(), *piece));
        if !self.tried.contains_key(&sorted) && !self.is_spent() {
            let value = self.judge.try_on(&sorted);
            self.tried.insert(sorted.clone(), value);
        }
        *self.tried.get(&sorted)?
    }

    /// The outfit with another piece at a position, and without what clashes with that.
    fn with(&self, outfit: &Outfit, position: usize, piece: Option<usize>) -> Outfit {
        let mut changed = outfit.clone();
        for other in filled(outfit) {
            changed[other.0]
                .take_if(|_| piece.is_some_and(|it| self.wardrobe.clash(other, (position, it))));
        }
        changed[position] = piece;
        changed
    }

    /// Improves an outfit, but keeps the `fixed` pieces. `options` are by position, and the last
    /// are those of all plain ones.
    fn climb(&mut self, mut outfit: Outfit, options: &[Vec<usize>], fixed: &[usize]) -> Outfit {
        let (mut value, mut has_improved) = (self.value(&outfit), true);
        while std::mem::take(&mut has_improved) {
            for position in 0..outfit.len() {
                let (before, pieces) = (outfit.clone(), &options[position.min(options.len() - 1)]);
                for piece in pieces.iter().copied().map(Some).chain([None]) {
                    if self.is_spent() {
                        return outfit;
                    }
                    let other = self.with(&before, position, piece);
                    if fixed.iter().all(|&piece| other.contains(&Some(piece)))
                        && let Some(new) = self.value(&other)
                        && value.is_none_or(|old| compare(new, old).is_gt())
                    {
                        (outfit, value, has_improved) = (other, Some(new), true);
                    }
                }
            }
        }
        outfit
    }

    /// The pieces of each position, by how well each does in the best outfit.
    fn rank(&mut self, options: &[Vec<usize>]) -> Vec<Vec<usize>> {
        let best = self.best();
        let rank = |(position, pieces): (usize, &Vec<usize>)| {
            // All plain positions are alike, and the last is the likeliest to be empty.
            let position =
                if position < self.wardrobe.named.len() { position } else { best.len() - 1 };
            let mut value = |piece| {
                let other = (!self.is_spent()).then(|| self.with(&best, position, Some(piece)));
                other.and_then(|other| self.value(&other)).unwrap_or(f64::MIN)
            };
            let mut values = Vec::from_iter(pieces.iter().map(|&piece| (value(piece), piece)));
            values.sort_by(|a, b| b.0.total_cmp(&a.0));
            values.into_iter().map(|(_, piece)| piece).collect()
        };
        options.iter().enumerate().map(rank).collect()
    }

    /// Climbs from the best outfit with one piece put on by force, and then without that force.
    fn force(
        &mut self,
        (position, piece): (usize, usize),
        first: &[Vec<usize>],
        then: &[Vec<usize>],
    ) {
        if !self.is_spent() && !self.best().contains(&Some(piece)) {
            let forced =
                self.climb(self.with(&self.best(), position, Some(piece)), first, &[piece]);
            self.climb(forced, then, &[]);
        }
    }

    /// Climbs from the best outfit with as many different pieces of a set as go on.
    fn wear_set(
        &mut self,
        ranked: &[Vec<usize>],
        options: &[Vec<usize>],
        is_of_set: impl Fn(usize) -> bool,
    ) {
        let (mut outfit, mut kinds) = (self.best(), Vec::new());
        let kind = |piece: usize| self.wardrobe.pieces[piece].pile.kind();
        for position in (0..outfit.len()).filter(|_| !self.is_spent()) {
            let mut pieces = ranked[position.min(ranked.len() - 1)].iter().copied();
            if let Some(piece) =
                pieces.find(|&piece| is_of_set(piece) && !kinds.contains(&kind(piece)))
            {
                kinds.push(kind(piece));
                outfit = self.with(&outfit, position, Some(piece));
            }
        }
        self.climb(outfit, options, &[]);
    }
}

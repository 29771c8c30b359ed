//! What other piles, and its wearer, make of an item.

use panoply::{Fact, ItemView, Realm};

use crate::mirror::replace;

/// What can change about an item while its own pile does not, so that no observer tells of it.
pub(super) struct Derived {
    stats: Vec<u64>,
    usable: [bool; 2],
}

impl Derived {
    pub(super) fn of(realm: &Realm, item: ItemView<'_>) -> Self {
        Self { stats: stats(realm, item), usable: usable(realm, item) }
    }

    /// Reads it again, and says whether it differs. Stats follow from items alone.
    pub(super) fn refresh(
        &mut self,
        realm: &Realm,
        item: ItemView<'_>,
        items_changed: bool,
    ) -> bool {
        let stats_differ = items_changed && replace(&mut self.stats, stats(realm, item));
        replace(&mut self.usable, usable(realm, item)) || stats_differ
    }
}

/// The bits of its stats, if it holds a container whose piles could change them.
fn stats(realm: &Realm, item: ItemView<'_>) -> Vec<u64> {
    let tooltip = item.contents().and_then(|_| realm.describe(item.id()).ok());
    let lines = tooltip.into_iter().flat_map(|tooltip| tooltip.lines);
    let bits = |fact| match fact {
        Fact::Stat { value, .. } => Some(f64::to_bits(value)),
        _ => None,
    };
    lines.filter_map(|line| bits(line.fact)).collect()
}

/// Whether it is usable, and whether all that it inherits from is.
fn usable(realm: &Realm, item: ItemView<'_>) -> [bool; 2] {
    let is_usable = |item: ItemView<'_>| realm.is_usable(item.id()) != Some(false);
    let mut hosts = std::iter::successors(item.inherits_from(), |host| host.inherits_from());
    [is_usable(item), hosts.all(is_usable)]
}

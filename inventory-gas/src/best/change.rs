//! The transaction that leads from what is worn to an outfit.

use inventory_core::__private::FollowItem;
use inventory_core::{ItemId, ItemView, Receipt, Refusal, Transaction, TransactionError};

use super::wardrobe::{Outfit, Wardrobe};

/// A pile that comes off.
struct Off {
    pile: ItemId,
    when: When,
    /// Which of the wardrobe's stores it goes to, unless an equip displaces it.
    store: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum When {
    First,
    AsDisplaced,
    /// The equips have made room by then.
    Last,
}

/// A pile that goes to a slot, or to any place of a grid.
struct On<'a> {
    pile: ItemView<'a>,
    slot: Option<usize>,
}

/// The positions of an outfit whose pieces are not there now. Plain positions count as one.
fn newcomers<'a>(
    wardrobe: &'a Wardrobe<'_>,
    outfit: &'a Outfit,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let (worn, named) = (&wardrobe.worn, wardrobe.named.len());
    filled(outfit).filter(move |&(at, piece)| {
        !if at < named { &worn[at..=at] } else { &worn[named..] }.contains(&Some(piece))
    })
}

/// The positions of what is worn whose pieces are not in an outfit.
fn leavers<'a>(
    wardrobe: &'a Wardrobe<'_>,
    outfit: &'a Outfit,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    filled(&wardrobe.worn).filter(|&(_, piece)| !outfit.contains(&Some(piece)))
}

pub(super) fn filled(outfit: &Outfit) -> impl Iterator<Item = (usize, usize)> + '_ {
    outfit.iter().enumerate().filter_map(|(position, piece)| Some((position, (*piece)?)))
}

/// How many piles have to move.
pub(super) fn moves(wardrobe: &Wardrobe<'_>, outfit: &Outfit) -> usize {
    newcomers(wardrobe, outfit).count() + leavers(wardrobe, outfit).count()
}

/// Finds a transaction that `commit` accepts. What comes off goes where an equip would put it, or
/// else to the first store that takes it.
pub(super) fn put_on(
    wardrobe: &Wardrobe<'_>,
    outfit: &Outfit,
    mut commit: impl FnMut(&Transaction) -> Result<Receipt, TransactionError>,
) -> Option<Transaction> {
    let (on, mut off) = plan(wardrobe, outfit);
    loop {
        let transaction = write(wardrobe, &on, &off)?;
        let Err(error) = commit(&transaction) else { return Some(transaction) };
        let went_there = |it: &Off| match it.when {
            When::AsDisplaced => true,
            _ => Some(wardrobe.stores[it.store]) == error.container(),
        };
        // A limit names no pile, so the last that may have gone there is tried elsewhere.
        let is_limit = matches!(error.refusal(), Refusal::OverLimit | Refusal::TooHeavy)
            && error.container() != Some(wardrobe.container.id());
        let named = off.iter().position(|it| Some(it.pile) == error.item());
        let culprit = named.or_else(|| off.iter().rposition(went_there).filter(|_| is_limit))?;
        match &mut off[culprit] {
            Off { when: when @ When::AsDisplaced, .. } => *when = When::First,
            Off { when: when @ When::Last, .. }
                if error.container() == Some(wardrobe.container.id()) =>
            {
                *when = When::First;
            }
            Off { store, .. } => *store += 1,
        }
    }
}

fn plan<'a>(wardrobe: &Wardrobe<'a>, outfit: &Outfit) -> (Vec<On<'a>>, Vec<Off>) {
    let (container, named) = (wardrobe.container, &wardrobe.named);
    let pile = |piece: usize| wardrobe.pieces[piece].pile;
    let is_inside = |pile: ItemView<'_>| pile.container().id() == container.id();
    let is_grid = container.grid().is_some();

    let stays_plain = |piece| outfit[named.len()..].contains(&Some(piece));
    let vacated =
        filled(&wardrobe.worn).filter(|&(at, piece)| at >= named.len() && !stays_plain(piece));
    let free = (0..container.capacity())
        .filter(|&slot| named.binary_search(&slot).is_err() && container.item_at(slot).is_none());
    let mut plain_slots =
        vacated.map(|(_, piece)| pile(piece).slot()).chain(free).filter(|_| !is_grid);
    let mut on = Vec::from_iter(newcomers(wardrobe, outfit).map(|(at, piece)| On {
        pile: pile(piece),
        slot: named.get(at).copied().or_else(|| (!is_grid).then(|| plain_slots.next()).flatten()),
    }));
    // What these displace lands outside, from where it can go on without taking anybody's slot.
    on.sort_by_key(|on| is_inside(on.pile));

    let off = leavers(wardrobe, outfit).map(|(_, piece)| {
        let (leaver, slot) = (pile(piece), pile(piece).slot());
        let displaces = |on: &On<'_>| {
            let to = on.slot.filter(|_| !is_inside(on.pile));
            to.is_some_and(|to| {
                to == slot || on.pile.blocks(container, slot) || leaver.blocks(container, to)
            })
        };
        let when = match () {
            () if is_grid => When::First,
            () if on.iter().any(displaces) => When::AsDisplaced,
            () => When::Last,
        };
        Off { pile: leaver.id(), when, store: 0 }
    });
    let off = off.collect();
    (on, off)
}

/// `None` once a pile has been refused by every store.
fn write(wardrobe: &Wardrobe<'_>, on: &[On<'_>], off: &[Off]) -> Option<Transaction> {
    let container = wardrobe.container;
    let take_off = |transaction: Transaction, when| {
        let mut due = off.iter().filter(|off| off.when == when);
        due.try_fold(transaction, |so_far, off| {
            Some(so_far.move_to(off.pile, *wardrobe.stores.get(off.store)?))
        })
    };
    let equip = |so_far: Transaction, &On { pile, slot }: &On<'_>| match slot {
        None => so_far.move_to(pile.id(), container.id()),
        Some(slot) if pile.limit_in(container, slot) < Some(pile.units()) => {
            so_far.equip_partial(pile.id(), container.id().slot(slot))
        }
        Some(slot) => so_far.equip(pile.id(), container.id().slot(slot)),
    };
    take_off(on.iter().fold(take_off(Transaction::new(), When::First)?, equip), When::Last)
}

//! What there is to wear, and where.

use std::ops::ControlFlow;

use inventory_core::__private::FollowItem;
use inventory_core::{ContainerId, ContainerView, ItemView};

use crate::{GearCatalog, LinkedInventory};

/// For each position of a wardrobe, the index of the piece that is worn there.
pub(super) type Outfit = Vec<Option<usize>>;

/// A pile, or as much of a large one as a slot holds. Such a pile is several pieces.
pub(super) struct Piece<'a> {
    pub(super) pile: ItemView<'a>,
    /// The named positions that it keeps empty.
    blocks: Vec<usize>,
}

/// The positions are first the *named* slots, which are those that are tagged or selected. The rest
/// are the *plain* ones, among which it does not matter where a piece lies.
pub(super) struct Wardrobe<'a> {
    pub(super) catalog: &'a GearCatalog,
    pub(super) container: ContainerView<'a>,
    /// Oldest first.
    pub(super) pieces: Vec<Piece<'a>>,
    /// The slot of each named position.
    pub(super) named: Vec<usize>,
    /// The pieces that each named position accepts, and then those that the plain ones do.
    accepted: Vec<Vec<usize>>,
    pub(super) worn: Outfit,
    /// The owner's other containers whose state is `Stored`.
    pub(super) stores: Vec<ContainerId>,
}

impl<'a> Wardrobe<'a> {
    pub(super) fn of(linked: &'a LinkedInventory, container: ContainerView<'a>) -> Self {
        let (catalog, layout, capacity) =
            (&linked.catalog, container.layout(), container.capacity());
        let named = match layout {
            Some(layout) if !layout.slots().is_empty() => (0..capacity).collect(),
            Some(layout) if layout.selected_state().is_some() && container.grid().is_none() => {
                Vec::from_iter(container.selected().filter(|&slot| slot < capacity))
            }
            _ => Vec::new(),
        };
        let plain = (0..capacity).find(|slot| named.binary_search(slot).is_err());
        let (accepted, worn) = (vec![Vec::new(); named.len() + 1], vec![None; named.len()]);
        let stores = stores(linked, container);
        let mut this =
            Self { catalog, container, pieces: Vec::new(), named, accepted, worn, stores };

        let mut piles = Vec::from_iter(linked.inventory.items(container.owner()));
        piles.sort_unstable_by_key(|pile| pile.id());
        piles.into_iter().for_each(|pile| this.add(pile, plain));
        let plain = (capacity - this.named.len()).min(this.accepted[this.named.len()].len());
        this.worn.resize(this.worn.len().max(this.named.len() + plain), None);
        this
    }

    fn add(&mut self, pile: ItemView<'a>, plain_slot: Option<usize>) {
        let is_worn = pile.container().id() == self.container.id() && !pile.is_overflow();
        let home =
            is_worn.then(|| self.named.binary_search(&pile.slot()).unwrap_or(self.named.len()));
        // What is worn can stay where it is, and moves only as a whole.
        let limit = |(position, slot): (usize, usize)| match pile.limit_in(self.container, slot) {
            _ if home == Some(position) => Some((position, pile.units())),
            limit => Some((position, limit.filter(|&limit| !is_worn || limit >= pile.units())?)),
        };
        let limits = Vec::from_iter(
            self.named.iter().copied().chain(plain_slot).enumerate().filter_map(limit),
        );
        let Some(least) = limits.iter().map(|limit| limit.1.max(1)).min() else { return };

        match home {
            Some(position) if position < self.named.len() => {
                self.worn[position] = Some(self.pieces.len())
            }
            Some(_) => self.worn.push(Some(self.pieces.len())),
            None => {}
        }
        for _ in 0..limits.len().min(pile.units().div_ceil(least) as usize) {
            limits.iter().for_each(|limit| self.accepted[limit.0].push(self.pieces.len()));
            let blocks =
                (0..self.named.len()).filter(|&it| pile.blocks(self.container, self.named[it]));
            self.pieces.push(Piece { pile, blocks: blocks.collect() });
        }
    }

    /// The pieces that a position accepts.
    pub(super) fn accepted(&self, position: usize) -> &[usize] {
        &self.accepted[position.min(self.named.len())]
    }

    /// Whether two pieces cannot be worn together, each at its position.
    pub(super) fn clash(
        &self,
        (here, this): (usize, usize),
        (there, that): (usize, usize),
    ) -> bool {
        this == that
            || self.pieces[this].blocks.contains(&there)
            || self.pieces[that].blocks.contains(&here)
    }

    /// Whether there are no more outfits than that.
    pub(super) fn has_at_most(&self, most: usize) -> bool {
        let mut count = 0;
        let visit = &mut |_: &Outfit, pieces| {
            count += 1;
            // Every part of an outfit is one too, so a large one settles it.
            if count > most || pieces > most.ilog2() as usize {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.extend(&mut vec![None; self.worn.len()], &mut Vec::new(), visit).is_continue()
    }

    /// Visits every outfit once. There must be [few](Self::has_at_most).
    pub(super) fn each_outfit(&self, mut visit: impl FnMut(&Outfit)) {
        let _ = self.extend(&mut vec![None; self.worn.len()], &mut Vec::new(), &mut |outfit, _| {
            visit(outfit);
            ControlFlow::Continue(())
        });
    }

    /// Visits an outfit, and all that add pieces after its last. `filled` lists its pieces.
    fn extend(
        &self,
        outfit: &mut Outfit,
        filled: &mut Vec<(usize, usize)>,
        visit: &mut dyn FnMut(&Outfit, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        visit(outfit, filled.len())?;
        let (last, named) = (filled.last().copied(), self.named.len());
        let next = last.map_or(0, |last| last.0 + 1);
        // Plain positions are filled from the first, and oldest first.
        let oldest = last.filter(|last| last.0 >= named).map_or(0, |last| last.1 + 1);
        for position in next..outfit.len().min(next.max(named) + 1) {
            for &piece in self.accepted(position).iter().filter(|&&piece| piece >= oldest) {
                if !filled.iter().any(|&other| self.clash(other, (position, piece))) {
                    outfit[position] = Some(piece);
                    filled.push((position, piece));
                    self.extend(outfit, filled, visit)?;
                    filled.pop();
                }
            }
            outfit[position] = None;
        }
        ControlFlow::Continue(())
    }
}

/// The owner's own containers come before those of its items. One that lies in `worn` is left out,
/// since it may come off itself.
fn stores(linked: &LinkedInventory, worn: ContainerView<'_>) -> Vec<ContainerId> {
    let is_store = |container: &ContainerView<'_>| {
        let mut around = std::iter::successors(Some(*container), |it| Some(it.host()?.container()));
        around.all(|it| it.id() != worn.id())
            && container.layout().is_some_and(|layout| {
                !layout.inherits()
                    && layout.state().is_none_or(|state| linked.catalog.is_stored(state))
            })
    };
    let held = linked.inventory.items(worn.owner()).filter_map(ItemView::contents);
    linked
        .inventory
        .containers(worn.owner())
        .chain(held)
        .filter(is_store)
        .map(|it| it.id())
        .collect()
}

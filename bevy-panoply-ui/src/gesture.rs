//! What a player means by a drop or a click. Each has a few readings, and the first that the realm
//! would accept is the one. So what lights up, what a tooltip says and what is sent always agree.

use bevy::prelude::*;
use bevy_panoply::CommandError;
use bevy_panoply::panoply::net::Request;
use bevy_panoply::panoply::{ContainerId, ContainerView, ItemView, Place, Ware};
use bevy_panoply::prelude::*;

use crate::hand::{Carry, Thing};
use crate::screen::{Purpose, Screen};
use crate::{Slot, Spot};

/// What would be asked of the realm, and what that would say.
pub(crate) struct Meaning {
    pub(crate) request: Request,
    pub(crate) refusal: Option<CommandError>,
}

impl Screen<'_, '_> {
    /// Putting down what is carried. `None` where that is nothing, as on the place that it came from.
    pub(crate) fn drop_on(&self, carry: &Carry, slot: Slot) -> Option<Meaning> {
        let to = self.container(slot.container).filter(|_| !slot.is_read_only)?;
        let pile = carry.pile(&self.realm);
        let (from, ware) = match carry.thing {
            Thing::Ware(shop, kind) => (self.container(shop)?, Ware::from(kind)),
            Thing::Pile(id) => (pile?.container(), Ware::from(id)),
        };
        let is_shop = |container| Purpose::of(&self.realm, container) == Purpose::Shop;
        let units = carry.units.into();
        self.first_accepted(match (is_shop(from), is_shop(to), slot.spot) {
            (true, true, _) | (true, _, Spot::Recipe(_)) => Vec::new(),
            // Nobody spends the money of a chest, or is paid for what is not theirs.
            (true, false, _) if !self.is_own(to) => Vec::new(),
            (false, true, _) if !self.is_own(from) => Vec::new(),
            (false, _, Spot::Recipe(recipe)) => {
                self.realm.content().catalog().recipes().get(recipe)?.on()?;
                vec![Craft::new(to.id(), recipe).on(pile?.id()).into()]
            }
            (true, false, _) => vec![Purchase::new(from.id(), ware, to.id()).units(units).into()],
            (false, true, _) => {
                let (item, purses) = (pile?.id(), self.purses(self.owner(from.id())?));
                purses.map(|purse| Sale::new(to.id(), item, purse).units(units).into()).collect()
            }
            (false, false, _) => {
                self.moves(carry, pile?, slot, to).into_iter().map(Into::into).collect()
            }
        })
    }

    fn moves(
        &self,
        carry: &Carry,
        pile: ItemView<'_>,
        slot: Slot,
        to: ContainerView<'_>,
    ) -> Vec<Transaction> {
        let (new, item, is_at_home) =
            (Transaction::new, pile.id(), pile.container().id() == to.id());
        let under = slot.pile(self.realm.inventory());
        let cell = carry.cell_in(&self.realm, slot);
        let place: Place = match (slot.spot, cell) {
            (Spot::Numbered(_), _) if under.is_some_and(|it| it.id() == item) => return Vec::new(),
            (Spot::Numbered(number), _) => to.id().slot(number),
            (_, Some(cell)) if is_at_home && pile.cell() == Some(cell) => return Vec::new(),
            (_, Some(cell)) => to.id().slot(cell),
            _ => to.id().into(),
        };
        let under = under.filter(|it| it.id() != item);
        let alike = under.filter(|it| it.kind() == pile.kind());
        if carry.units < pile.units() {
            let units = carry.units.into();
            let top_up = alike.map(|it| new().transfer_units(item, units, place_of(it)));
            return top_up.into_iter().chain([new().split(item, units, place)]).collect();
        }

        let mut moves = Vec::from_iter(alike.map(|it| new().merge(item, it.id())));
        if place.slot().is_none() {
            let is_settled = is_at_home && !pile.is_overflow();
            moves.extend((!is_settled).then(|| new().transfer(item, place)));
            return moves;
        }
        moves.push(new().move_to(item, place.clone()));
        // In a grid, a pile changes places with one other at most.
        let covered = cell.into_iter().flat_map(|cell| carry.cells(&self.realm, cell));
        let mut in_the_way = Vec::from_iter(covered.filter_map(|it| Some(to.item_at(it)?.id())));
        in_the_way.retain(|&it| it != item);
        if in_the_way.iter().any(|&it| it != in_the_way[0]) {
            return moves;
        }
        moves.push(new().equip(item, place.clone()));

        let purposes = [pile.container(), to].map(|it| Purpose::of(&self.realm, it));
        if purposes[1] != Purpose::Storage {
            moves.push(new().equip_partial(item, place));
            // A two-hander may be dropped on either hand.
            moves.extend(self.blocks(pile, to, slot.spot).then(|| new().equip(item, to.id())));
        } else if purposes[0] != Purpose::Storage {
            // What is taken off changes places with what it is dropped on, or else is put away.
            moves.extend(under.map(|it| new().equip(it.id(), place_of(pile))));
            moves.extend(cell.is_none().then(|| new().transfer(item, to.id())));
        }
        moves
    }

    /// Whether an item would keep this slot empty.
    fn blocks(&self, pile: ItemView<'_>, container: ContainerView<'_>, spot: Spot) -> bool {
        let Spot::Numbered(number) = spot else { return false };
        let tags = self.realm.inventory().catalog().tags();
        let blocked = pile.definition().map_or(&[][..], |it| it.blocks_slots());
        container
            .slot_tag(number)
            .is_some_and(|tag| blocked.iter().any(|&it| tags.matches(tag, it)))
    }

    /// The obvious thing to do with what is in a place: to craft, buy, loot, wear or put away. It
    /// never sells, since a slip would cost the player.
    pub(crate) fn use_at(&self, slot: Slot) -> Option<Meaning> {
        let from = self.container(slot.container).filter(|_| !slot.is_read_only)?;
        let user = self.user(from.id())?;
        let buy = |ware: Ware| {
            let buy_into = |into| Purchase::new(from.id(), ware.clone(), into).into();
            self.first_accepted(self.purses(user).map(buy_into).collect())
        };
        let pile = match slot.spot {
            Spot::Recipe(_) => return self.press(slot),
            Spot::Ware(kind) => return buy(kind.into()),
            _ => slot.pile(self.realm.inventory())?,
        };
        let (new, item) = (Transaction::new, pile.id());
        let stow = |into: ContainerView<'_>| new().transfer_partial(item, into.id());
        let own = |purpose| self.containers_of(user, purpose).into_iter();
        let moves: Vec<_> = match Purpose::of(&self.realm, from) {
            Purpose::Shop => return buy(item.into()),
            Purpose::Storage if self.is_own(from) => {
                let wear = |it: ContainerView<'_>| {
                    [new().equip(item, it.id()), new().equip_partial(item, it.id())]
                };
                let is_a_chest = |it: &ContainerView<'_>| {
                    it.owner() != from.owner() && Purpose::of(&self.realm, *it) == Purpose::Storage
                };
                let chests = self.shown().into_iter().filter(is_a_chest);
                own(Purpose::Doll)
                    .flat_map(wear)
                    .chain(own(Purpose::Hotbar).chain(chests).map(stow))
                    .collect()
            }
            _ => own(Purpose::Storage).map(stow).collect(),
        };
        self.first_accepted(moves.into_iter().map(Into::into).collect())
    }

    /// A plain click, which crafts a recipe and selects a slot of a hotbar.
    pub(crate) fn press(&self, slot: Slot) -> Option<Meaning> {
        let container = self.container(slot.container).filter(|_| !slot.is_read_only)?;
        self.first_accepted(vec![match (slot.spot, Purpose::of(&self.realm, container)) {
            (Spot::Recipe(recipe), _) => Craft::new(container.id(), recipe).into(),
            (Spot::Numbered(number), Purpose::Hotbar) if container.selected() != Some(number) => {
                Transaction::new().select(container.id().slot(number)).into()
            }
            _ => return None,
        }])
    }

    pub(crate) fn sort(&self, slot: Slot) -> Option<Meaning> {
        let container = self.container(slot.container).filter(|_| !slot.is_read_only)?;
        let is_storage = Purpose::of(&self.realm, container) == Purpose::Storage;
        let sort = is_storage.then(|| Transaction::new().sort(container.id()).into());
        self.first_accepted(sort.into_iter().collect())
    }

    /// What one unit of a shop's costs the viewer.
    pub(crate) fn price(&self, shop: ContainerId, ware: Ware) -> Option<u64> {
        self.realm.content().catalog().sold_by(self.container(shop)?.layout_id())?;
        self.realm.price(&Purchase::new(shop, ware, self.purses(self.viewer()?).next()?)).ok()
    }

    /// What a shop on screen would pay for a pile.
    pub(crate) fn proceeds(&self, pile: ItemView<'_>) -> Option<u64> {
        let seller = self.owner(pile.container().id()).filter(|_| self.is_own(pile.container()));
        let purse = self.purses(seller?).next()?;
        let offer = |shop: ContainerView<'_>| {
            self.realm.proceeds(&Sale::new(shop.id(), pile.id(), purse)).ok()
        };
        self.shown().into_iter().find_map(offer)
    }

    /// Where an actor's purchases and money may go.
    fn purses(&self, actor: Entity) -> impl Iterator<Item = ContainerId> {
        let purposes = [Purpose::Storage, Purpose::Hotbar, Purpose::Doll].into_iter();
        purposes.flat_map(move |it| self.containers_of(actor, it)).map(ContainerView::id)
    }

    /// If all are refused, it is the first whose refusal says more than that it was the wrong reading.
    fn first_accepted(&self, readings: Vec<Request>) -> Option<Meaning> {
        let mut refused = Vec::new();
        for request in readings {
            match self.realm.check(&request) {
                Ok(()) => return Some(Meaning { request, refusal: None }),
                Err(refusal) => refused.push(Meaning { request, refusal: Some(refusal) }),
            }
        }
        refused.into_iter().min_by_key(|it| match it.refusal.as_ref().map(CommandError::reason) {
            Some("not_alike" | "slot_occupied" | "slot_blocked") => 2,
            Some("not_accepted") => 1,
            _ => 0,
        })
    }
}

fn place_of(pile: ItemView<'_>) -> Place {
    let container = pile.container().id();
    pile.cell().map_or_else(|| container.slot(pile.slot()), |cell| container.slot(cell))
}

impl Meaning {
    /// One that would be refused is sent too, so that the game hears of it as `Refused`.
    pub(crate) fn send(self, mut asker: EntityCommands) {
        match self.request {
            Request::Commit(transaction) => _ = asker.commit(transaction),
            Request::Deal(deal) => _ = asker.deal(deal),
            _ => {}
        }
    }
}

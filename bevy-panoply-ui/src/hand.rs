//! Picking things up and putting them down. Nothing moves in the realm until it is put down.

mod carry;
pub(crate) mod ghost;
mod pointer;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_panoply::net::NetMessage;
use bevy_panoply::panoply::net::{ReplicaEvent, Request};
use bevy_panoply::panoply::{ContainerView, ItemView};
use bevy_panoply::prelude::*;
pub(crate) use carry::{Carry, Thing};

use crate::gesture::Meaning;
use crate::screen::{Purpose, Screen};
use crate::{Action, Activated, Attention, Slot, Spot};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(pointer::plugin).add_observer(act);
}

/// What the player carries.
#[derive(Resource, Default)]
pub(crate) struct Hand(pub(crate) Option<Carry>);

impl Hand {
    pub(crate) fn is_dragging(&self) -> bool {
        self.0.is_some_and(|carry| carry.pointer.is_some())
    }
}

/// Where what is carried would come to lie, if it were put down now.
pub(crate) struct Landing {
    pub(crate) spots: Vec<Spot>,
    pub(crate) is_accepted: bool,
}

/// What is carried, and over which place.
#[derive(SystemParam)]
pub(crate) struct Holding<'w, 's> {
    hand: Res<'w, Hand>,
    attention: Res<'w, Attention>,
    slots: Query<'w, 's, &'static Slot>,
}

impl Holding<'_, '_> {
    pub(crate) fn has_moved(&self) -> bool {
        self.hand.is_changed() || self.hand.0.is_some() && self.attention.is_changed()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.hand.0.is_none()
    }

    pub(crate) fn has_all_of(&self, pile: ItemView<'_>) -> bool {
        self.hand.0.is_some_and(|it| it.thing == Thing::Pile(pile.id()) && it.units == pile.units())
    }

    pub(crate) fn is_taken_by(&self, screen: &Screen, slot: Slot) -> bool {
        let meaning = self.hand.0.and_then(|carry| screen.drop_on(&carry, slot));
        meaning.is_some_and(|it| it.refusal.is_none())
    }

    /// What putting it down now would mean.
    pub(crate) fn meaning(&self, screen: &Screen) -> Option<Meaning> {
        screen.drop_on(&self.hand.0?, self.slot()?)
    }

    /// The landing, if it is in the container that `beside` is in.
    pub(crate) fn landing(&self, screen: &Screen, beside: Slot) -> Option<Landing> {
        let (carry, slot) =
            (self.hand.0?, self.slot().filter(|it| it.container == beside.container)?);
        let (realm, Meaning { request, refusal }) = (&screen.realm, self.meaning(screen)?);
        let spots = match (request, carry.cell_in(realm, slot)) {
            // A purchase names a container, and finds its own place there.
            (Request::Deal(purchase @ Deal::Buy(_)), _) if refusal.is_none() => {
                let after = realm.preview_deal(purchase).ok()?;
                let piles = after.receipt().items().filter_map(|it| after.inventory().item(it));
                piles.filter(|it| it.kind() == carry.kind).flat_map(spots_of).collect()
            }
            (_, Some(cell)) => carry
                .cells(realm, cell)
                .into_iter()
                .map(|it| Spot::Cell(it.column, it.row))
                .collect(),
            (_, None) => vec![slot.spot],
        };
        let is_accepted = refusal.is_none();
        Some(Landing { spots, is_accepted })
    }

    fn slot(&self) -> Option<Slot> {
        self.slots.get(self.attention.entity()?).ok().copied()
    }
}

fn spots_of(pile: ItemView<'_>) -> Vec<Spot> {
    match pile.cell() {
        Some(_) => {
            pile.cells().map(|(column, row)| Spot::Cell(column as u16, row as u16)).collect()
        }
        None => vec![Spot::Numbered(pile.slot())],
    }
}

/// All that it takes to act on a place.
#[derive(SystemParam)]
struct Arm<'w, 's> {
    screen: Screen<'w, 's>,
    hand: ResMut<'w, Hand>,
    slots: Query<'w, 's, &'static Slot>,
    commands: Commands<'w, 's>,
}

impl Arm<'_, '_> {
    fn slot(&self, handle: Entity) -> Option<Slot> {
        self.slots.get(handle).ok().copied()
    }

    fn ask(&mut self, slot: Slot, read: impl FnOnce(&Screen, Slot) -> Option<Meaning>) {
        if let Some((meaning, user)) =
            read(&self.screen, slot).zip(self.screen.user(slot.container))
        {
            meaning.send(self.commands.entity(user));
        }
    }

    fn put_down(&mut self, slot: Slot) {
        if let Some(carry) = self.hand.0.take() {
            self.ask(slot, |screen, slot| screen.drop_on(&carry, slot));
        }
    }

    /// Changes how something is carried, if anything is.
    fn adjust(&mut self, adjust: impl FnOnce(&mut Carry, &GameRealm)) {
        if let Some(mut carry) = self.hand.0 {
            adjust(&mut carry, &self.screen.realm);
            self.hand.0 = Some(carry);
        }
    }

    /// Selects a slot of the player's first hotbar on screen.
    fn hold(&mut self, choose: impl FnOnce(ContainerView<'_>) -> usize) {
        let screen = &self.screen;
        let is_hotbar =
            |&it: &_| screen.is_own(it) && Purpose::of(&screen.realm, it) == Purpose::Hotbar;
        let Some(hotbar) = screen.shown().into_iter().find(is_hotbar) else { return };
        let (number, container) = (choose(hotbar), hotbar.id());
        if number < hotbar.capacity() {
            let slot = Slot { container, spot: Spot::Numbered(number), is_read_only: false };
            self.ask(slot, |screen, slot| screen.press(slot));
        }
    }
}

fn act(action: On<Action>, attention: Res<Attention>, mut arm: Arm) {
    let slot = attention.entity().and_then(|handle| arm.slot(handle));
    match (*action, slot, arm.hand.0.is_some()) {
        (Action::Hold(number), ..) => arm.hold(|_| number),
        (Action::HoldNext, ..) => {
            arm.hold(|hotbar| {
                hotbar.selected().map_or(0, |it| (it + 1) % hotbar.capacity().max(1))
            });
        }
        (Action::Cancel, _, true) => arm.hand.0 = None,
        (Action::Turn, _, true) => arm.adjust(Carry::turn),
        (Action::Split, _, true) => arm.adjust(|carry, _| carry.halve()),
        (Action::More, _, true) => arm.adjust(|carry, _| carry.add_units(1)),
        (Action::Fewer, _, true) => arm.adjust(|carry, _| carry.add_units(-1)),
        (Action::Grab, Some(slot), true) => arm.put_down(slot),
        (Action::Grab, Some(slot @ Slot { spot: Spot::Recipe(_), .. }), false) => {
            arm.ask(slot, |screen, slot| screen.press(slot));
        }
        (Action::Grab | Action::Split, Some(slot), false) => {
            arm.hand.0 = Carry::from(&arm.screen.realm, slot, None);
            if *action == Action::Split {
                arm.adjust(|carry, _| carry.halve());
            }
        }
        (Action::Grab, None, _) => {
            attention
                .entity()
                .into_iter()
                .for_each(|entity| arm.commands.trigger(Activated { entity }));
        }
        (Action::Use, Some(slot), false) => arm.ask(slot, |screen, slot| screen.use_at(slot)),
        (Action::Sort, Some(slot), false) => arm.ask(slot, |screen, slot| screen.sort(slot)),
        (Action::Cancel, _, false) => arm.commands.run_system_cached(crate::attention::leave),
        _ => {}
    }
}

/// What is carried may be used up, stolen or rolled back meanwhile, or its widget closed.
pub(crate) fn let_go_of_what_is_gone(
    screen: Screen,
    mut news: MessageReader<NetMessage>,
    mut hand: ResMut<Hand>,
) {
    let mut carry = hand.0;
    for message in news.read() {
        // A pile that was predicted has got its real id.
        if let NetMessage::Replica(ReplicaEvent::Confirmed { new_piles, .. }) = message
            && let Some(carry) = &mut carry
            && let Some(&(_, real)) = new_piles.iter().find(|it| carry.thing == Thing::Pile(it.0))
        {
            carry.thing = Thing::Pile(real);
        }
    }
    let carry = carry.filter(|carry| screen.shown().iter().any(|it| it.id() == carry.home));
    let carry = carry.and_then(|carry| carry.still_there(&screen.realm));
    if carry != hand.0 {
        hand.0 = carry;
    }
}

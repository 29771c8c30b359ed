//! One game: its items, its actors, and the bridge between them.

mod economy;

use std::time::Duration;

use definition_kit::__private::NewUnknownName;
use gameplay_tags::__private::Resolve;
use inventory_gas::LinkedInventory;

use crate::{
    AbilitySystem, Activation, ActivationError, ActorEventKind, ActorId, ActorMut, ActorView,
    AddContainerError, ArchetypeId, AttributeId, AttributeView, BestError, BestOutfit, ContainerId,
    ContainerName, Content, Dropped, Event, EventRef, ExtractedItem, Gauge, Ground, GroundDrop,
    GroundError, Inventory, ItemId, ItemKind, Key, LayoutId, Links, Loot, LootError, NewItem,
    NoSuchActor, Odds, Place, Preview, Receipt, SpecHandle, Subject, TickError, Tooltip,
    Transaction, TransactionError, UnknownName, ValueName, Why, owner_of,
};

/// An actor has no container of some name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FindContainerError {
    /// The actor is gone.
    #[error(transparent)]
    Actor(#[from] NoSuchActor),
    /// The actor has others, or none.
    #[error(transparent)]
    Name(#[from] UnknownName),
}

impl FindContainerError {
    /// The refusal's name, as scenarios spell it.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Actor(error) => error.reason(),
            Self::Name(_) => "no_such_container",
        }
    }
}

/// One match, zone or single-player game.
///
/// Every call settles before it returns, and a refused one changes nothing. The realm reads no
/// clock and calls nothing back: time goes in by [`tick`](Self::tick), and what happened comes out
/// by [`drain_events`](Self::drain_events). A clone is a rollback point.
///
/// Wherever a call takes a name, it also takes the id from the [catalog](Content::catalog), which
/// is faster.
#[derive(Clone, Debug)]
pub struct Realm {
    pub(crate) content: Content,
    pub(crate) system: AbilitySystem,
    pub(crate) linked: LinkedInventory,
}

impl Realm {
    /// A realm with no actors, at time 0 and with seed 0.
    pub fn new(content: Content) -> Self {
        let catalog = content.catalog().clone();
        let system = AbilitySystem::new(catalog.abilities().clone());
        Self::of(content, system, LinkedInventory::new(catalog))
    }

    /// The definitions.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Starts the random numbers again from a seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.system.set_seed(seed);
    }

    /// Draws the next of the seeded random numbers, from 0 up to 1. Saves and replays keep to them.
    pub fn random(&mut self) -> f64 {
        self.system.random()
    }

    /// Lets time pass. One long tick does exactly what any series of shorter ones would.
    #[inline]
    pub fn tick(&mut self, time: Duration) -> Result<(), TickError> {
        self.system.tick(time, &mut self.linked)?;
        self.linked.clear_empty_ground(&mut self.system);
        Ok(())
    }

    // Actors

    /// Spawns an actor, in play, with its containers linked to itself.
    pub fn spawn(&mut self, archetype: impl Key<ArchetypeId>) -> Result<ActorId, UnknownName> {
        self.system.spawn(archetype, &mut self.linked)
    }

    /// Ends an actor's play, removes it, and hands back the items in its own containers.
    pub fn despawn(&mut self, actor: ActorId) -> Result<Vec<ExtractedItem>, NoSuchActor> {
        self.linked.despawn(&mut self.system, actor)
    }

    /// An actor, to read: its attributes, tags, effects and abilities.
    #[inline]
    pub fn actor(&self, actor: ActorId) -> Result<ActorView<'_>, NoSuchActor> {
        self.system.actor(actor)
    }

    /// An actor, to change: to apply an effect, start an ability, end its play.
    #[inline]
    pub fn actor_mut(&mut self, actor: ActorId) -> Result<ActorMut<'_>, NoSuchActor> {
        self.system.actor_mut(actor, &mut self.linked)
    }

    /// An attribute's current value, if the actor is there and has it.
    #[inline]
    pub fn attribute(&self, actor: ActorId, attribute: impl Key<AttributeId>) -> Option<f64> {
        self.system.attribute(actor, attribute)
    }

    /// Which spec an activation would start, or why it would be refused, item costs included.
    pub fn can_activate(
        &self,
        actor: ActorId,
        ability: impl Into<Activation>,
    ) -> Result<SpecHandle, ActivationError> {
        self.actor(actor)?.can_activate(ability, &self.linked)
    }

    /// What a bar shows now.
    pub fn gauge(&self, view: &AttributeView) -> Option<Gauge> {
        view.read(&self.system, self.linked.links())
    }

    /// Every actor and the clock, to read.
    #[inline]
    pub fn system(&self) -> &AbilitySystem {
        &self.system
    }

    // Items

    /// Every container and item, to read. An actor's own are under [`owner_of`] it.
    #[inline]
    pub fn inventory(&self) -> &Inventory {
        self.linked.inventory()
    }

    /// The container that an actor has under a name.
    pub fn container(
        &self,
        actor: ActorId,
        name: impl Key<ContainerName>,
    ) -> Result<ContainerId, FindContainerError> {
        self.actor(actor)?;
        let (inventory, name) = (self.inventory(), name.to_ref());
        inventory.find_container(owner_of(actor), name.key()).ok_or_else(|| {
            let names = inventory.catalog().container_names();
            let name = name.id_or_name().map_or_else(|name| name, |id| names.name(id));
            let known =
                inventory.containers(owner_of(actor)).filter_map(|container| container.name());
            UnknownName::new("container", name, known).into()
        })
    }

    /// Gives an actor a container that its archetype does not have: a bank tab, say.
    pub fn add_container(
        &mut self,
        actor: ActorId,
        name: impl Key<ContainerName>,
        layout: impl Key<LayoutId>,
    ) -> Result<ContainerId, AddContainerError> {
        self.linked.add_container(&mut self.system, owner_of(actor), name, layout)
    }

    /// Runs a transaction, all of it or none, and brings grants in line with it as one change.
    #[inline]
    pub fn commit(&mut self, transaction: &Transaction) -> Result<Receipt, TransactionError> {
        self.linked.commit(&mut self.system, transaction)
    }

    /// What a transaction would change, with nothing changed.
    pub fn preview(&self, transaction: &Transaction) -> Result<Preview, TransactionError> {
        self.linked.preview(&self.system, transaction)
    }

    /// Whether a transaction would be accepted, and if not why, and which piles are
    /// [in the way](TransactionError::in_the_way). It changes nothing and copies no actor, so it is
    /// cheap enough for each frame of a drag and drop.
    pub fn can_commit(&self, transaction: &Transaction) -> Result<(), TransactionError> {
        self.linked.can_commit(&self.system, transaction)
    }

    /// Commits one [give](Transaction::give), and returns the first new pile, else the first that
    /// was topped up. For counters or an instance object, [commit](Self::commit) a [`NewItem`].
    pub fn give(
        &mut self,
        to: impl Into<Place>,
        item: impl Key<ItemKind>,
        units: u64,
    ) -> Result<ItemId, TransactionError> {
        let receipt = self.commit(&Transaction::new().give(to, NewItem::new(item).units(units)))?;
        Ok(receipt.item(0).expect("a whole give that succeeds has put units in some pile"))
    }

    /// Commits one [equip](Transaction::equip).
    #[inline]
    pub fn equip(&mut self, item: ItemId, to: impl Into<Place>) -> Result<(), TransactionError> {
        self.commit(&Transaction::new().equip(item, to)).map(drop)
    }

    /// One stat of an item, with all that modifies it. `None` if the item is gone or lacks it.
    pub fn stat(&self, item: ItemId, name: impl Key<ValueName>) -> Option<f64> {
        self.linked.stat(item, name)
    }

    /// All that a tooltip needs, of a pile, an extracted pile, or a definition of which no item
    /// exists. Numbers and requirements are for the actor that the pile's owner is linked to.
    pub fn describe(&self, item: impl Into<Subject>) -> Result<Tooltip, TransactionError> {
        self.linked.describe(&self.system, item, None)
    }

    /// The same for another actor, such as a customer who looks at a vendor's stock.
    pub fn describe_for(
        &self,
        item: impl Into<Subject>,
        wearer: ActorId,
    ) -> Result<Tooltip, TransactionError> {
        self.linked.describe(&self.system, item, Some(wearer))
    }

    /// What would change if an item lay in a place, instead of whatever is in the way there. Room,
    /// ownership and `equip_if` do not matter.
    pub fn try_on(
        &self,
        item: impl Into<Subject>,
        place: impl Into<Place>,
    ) -> Result<Preview, TransactionError> {
        self.linked.try_on(&self.system, item, place)
    }

    /// Finds which of its owner's piles to wear in a container, so that a formula over the linked
    /// actor is highest. It changes nothing: commit the transaction that it gives.
    pub fn best(&self, container: ContainerId, formula: &str) -> Result<BestOutfit, BestError> {
        self.linked.best(&self.system, container, formula)
    }

    // Loot

    /// Rolls a loot table into a container: all that falls, or else nothing.
    pub fn drop_loot(
        &mut self,
        into: ContainerId,
        loot: impl Into<Loot>,
    ) -> Result<Dropped, LootError> {
        self.linked.drop_loot(&mut self.system, into, loot)
    }

    /// Drops a pile or a loot table on the ground, or changes nothing. It gives the actor that holds
    /// it, unless there was nothing to drop. That actor is open to clients, and goes once it is empty.
    pub fn drop_on_ground(&mut self, drop: &GroundDrop) -> Result<Option<ActorId>, GroundError> {
        self.linked.drop_on_ground(&mut self.system, drop)
    }

    /// What is known of an actor that lies on the ground.
    pub fn ground(&self, actor: ActorId) -> Option<&Ground> {
        self.linked.ground(actor)
    }

    /// All that lies on the ground.
    pub fn grounds(&self) -> impl Iterator<Item = &Ground> {
        self.linked.grounds()
    }

    /// Rolls a loot table, and returns what falls for the game to scatter. Each is ready to be
    /// [given](Transaction::give), with its affixes and rolls fixed.
    pub fn roll_loot(&mut self, loot: impl Into<Loot>) -> Result<Vec<NewItem>, LootError> {
        self.linked.roll_loot(&mut self.system, loot)
    }

    /// For each item that a loot table can give: the exact chance of at least one, and the mean
    /// units. The likeliest comes first.
    pub fn odds(&self, loot: impl Into<Loot>) -> Result<Vec<Odds>, LootError> {
        self.linked.odds(&self.system, loot)
    }

    // Grants

    /// Makes the items of `owner` grant to `actor`, and to no other: an account to its new body.
    pub fn link(&mut self, owner: ActorId, actor: ActorId) -> Result<(), NoSuchActor> {
        self.actor(owner)?;
        self.linked.link(&mut self.system, owner_of(owner), actor)
    }

    /// Makes the items of `owner` grant to nobody, not even itself.
    pub fn unlink(&mut self, owner: ActorId) -> Result<(), NoSuchActor> {
        self.actor(owner)?;
        self.linked.unlink(&mut self.system, owner_of(owner));
        Ok(())
    }

    /// Which owner feeds which actor.
    #[inline]
    pub fn links(&self) -> &Links {
        self.linked.links()
    }

    /// Asks again for an actor's capacities, and checks its grants. Grants are always up to date,
    /// so a game needs this only if its capacity provider reads something outside the realm.
    pub fn reconcile(&mut self, actor: ActorId) -> Result<(), NoSuchActor> {
        self.linked.reconcile(&mut self.system, actor)
    }

    /// Whether an item is switched on, or has no `requires`. For one that would grant nothing where
    /// it lies, whether its formula holds now. `None` if the item is gone.
    pub fn is_usable(&self, item: ItemId) -> Option<bool> {
        self.linked.is_usable(&self.system, item)
    }

    /// For each grant of an item: in force, or which filter failed, or what suppresses it.
    pub fn why(&self, item: ItemId) -> Option<Why> {
        self.linked.why(&self.system, item)
    }

    // Events

    /// Takes the events that have happened, in order.
    #[inline]
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.linked.drain_events(&mut self.system)
    }

    /// Takes the events too, but only lends each to `read`, which is faster than moving it.
    #[inline]
    pub fn drain_events_with(&mut self, read: impl FnMut(EventRef<'_>)) {
        self.linked.drain_events_with(&mut self.system, read);
    }

    /// Sets how many events of items, and how many of actors, may wait before the oldest are
    /// dropped. It is 65,536 at first.
    pub fn set_event_limit(&mut self, limit: usize) {
        self.linked.set_event_limit(&mut self.system, limit);
    }

    /// How many events were ever dropped unread.
    pub fn dropped_events(&self) -> u64 {
        self.linked.dropped_events(&self.system)
    }

    /// Sets whether [`ActorEvent::EffectDetails`](crate::ActorEvent::EffectDetails) is raised. At
    /// first it is not.
    pub fn set_effect_details(&mut self, is_wanted: bool) {
        self.system.set_effect_details(is_wanted);
    }

    /// Stops raising actor events of these kinds. Any other kind that was muted is raised again.
    pub fn set_muted_events(&mut self, kinds: impl IntoIterator<Item = ActorEventKind>) {
        self.system.set_muted_events(kinds);
    }
}

/// What an engine's plugin needs, to do no work for actors that are idle.
#[easy_ext::ext(WatchRealm)]
pub impl Realm {
    /// The actors that have come, gone or may have changed since the last call. `None` stands for all.
    fn take_changed_actors(&mut self) -> Option<Vec<ActorId>> {
        ability_system::__private::WatchActors::take_changed_actors(&mut self.system)
    }

    /// A number that changes whenever any container or item does.
    fn items_version(&self) -> u64 {
        inventory_core::__private::Follow::latest_version(self.inventory())
    }
}

/// What a tool needs, to tell all that a transaction would do.
#[easy_ext::ext(ExcerptRealm)]
pub impl Realm {
    /// A copy of as much as a transaction would reach, on which it can be committed.
    fn excerpt_for(&self, transaction: &Transaction) -> Self {
        let (linked, system) =
            inventory_gas::__private::excerpt_for(&self.linked, &self.system, transaction);
        Self::of(self.content.clone(), system, linked)
    }
}

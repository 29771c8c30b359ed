//! Requirements that stay true: which items are switched on.
//!
//! An item is *asking* if it has a `requires` and would grant something where it lies. All that are
//! asking start off, and come on in rounds. Each round is a reconcile of copies of the actors, so
//! the real ones see only the outcome.

use ability_system::__private::Change;
use ability_system::{AbilitySystem, ActorId, ActorView};
use inventory_core::__private::{Follow, FollowItem};
use inventory_core::{ContainerId, ItemId, ItemView, OwnerId};
use tracing::Level;
use tracing::level_filters::LevelFilter;

use crate::reconcile::{Reconciler, recipient};
use crate::{LinkedInventory, Verdict, actor_of};

/// Where a reconcile learns which items are off.
#[derive(Clone, Copy)]
pub(crate) enum Switches<'a> {
    /// The content has no requirements.
    AllOn,
    /// Each pile has a note of the last outcome.
    Noted,
    /// In a round: just these are off, sorted by id.
    Imagined(&'a [(ItemId, ActorId)]),
}

impl Switches<'_> {
    /// The item whose unmet requirement keeps this one off: itself, or one that it inherits from.
    #[inline]
    pub(crate) fn keep_off(self, item: ItemView<'_>) -> Option<ItemView<'_>> {
        let mut chain = std::iter::successors(Some(item), |item| item.inherits_from());
        match self {
            Self::AllOn => None,
            Self::Noted => chain.find(|item| item.is_switched_off()),
            Self::Imagined(off) => {
                chain.find(|item| off.binary_search_by_key(&item.id(), |it| it.0).is_ok())
            }
        }
    }

    /// Whether grants and revocations are to be logged. Those of a round never are.
    #[inline]
    pub(crate) fn are_traced(self) -> bool {
        Level::DEBUG <= LevelFilter::current() && !matches!(self, Self::Imagined(_))
    }
}

impl LinkedInventory {
    /// Whether an item is switched on, or has no `requires`. For one that would grant nothing where
    /// it lies, whether its formula holds now. `None` if there is no such item.
    pub fn is_usable(&self, system: &AbilitySystem, item: ItemId) -> Option<bool> {
        let item = self.inventory.item(item)?;
        let sheet = self.catalog.sheet(item);
        let Some(requires) = &sheet.rules.requires else { return Some(true) };
        // A replica is told the outcome even where it derives no grants. There is none for an actor
        // that takes no grants, such as a vendor.
        let is_sent = system.actor(actor_of(item.owner())).is_ok_and(ActorView::is_replica)
            && matches!(
                recipient(system, &self.told_links, item.owner()),
                Ok(_) | Err(Verdict::Unlinked)
            );
        if self.ledger.asking.contains_key(&item.id()) || is_sent && self.would_grant(item) {
            return Some(!item.is_switched_off());
        }
        Some(sheet.holds(&requires.formula, None, self.actor_of(system, item.owner())))
    }

    /// The actor that an owner is linked to, also where a replica derives no grants for it.
    pub(crate) fn wearer(&self, owner: OwnerId) -> Option<ActorId> {
        self.links.actor(owner).or_else(|| self.told_links.actor(owner))
    }

    pub(crate) fn switches(&self) -> Switches<'static> {
        if self.catalog.has_requirements() { Switches::Noted } else { Switches::AllOn }
    }

    /// Whether it, or a pile that inherits from it, passes the filters of a grant or a set.
    fn would_grant(&self, item: ItemView<'_>) -> bool {
        let (sheet, Some(placement)) = (self.catalog.sheet(item), item.placement()) else {
            return false;
        };
        let of_sets = sheet.rules.sets.iter().map(|&set| (&self.catalog.set(set).filter, None));
        let mut filters = sheet.grants().map(|grant| (&grant.filter, grant.affix)).chain(of_sets);
        filters.any(|(filter, affix)| filter.check(&sheet, affix, &placement).is_ok())
            || heirs(item).any(|heir| self.would_grant(heir))
    }

    /// Decides which items are on, given that `items` may have changed. Those that this switches
    /// are added to `items`, which stay sorted.
    pub(crate) fn judge_requirements(
        &mut self,
        change: &mut Change<'_>,
        items: &mut Vec<ItemId>,
        containers: &[ContainerId],
    ) {
        items.iter().for_each(|&item| self.note_asking(change, item));
        let actors = change.to_judge();
        if actors.is_empty() || self.is_rebuilding {
            return;
        }
        let of_actor = |&actor| self.ledger.asking_of(actor).map(move |item| (item, actor));
        let mut asking = Vec::from_iter(actors.iter().flat_map(of_actor));
        asking.sort_unstable();

        let mut concerned = items.clone();
        self.add_with_heirs(&mut concerned, asking.iter().map(|it| it.0));
        let off = self.rounds(change, &actors, (&concerned, containers), asking.clone());
        asking.retain(|it| self.inventory.set_switched_off(it.0, off.binary_search(it).is_ok()));
        self.add_with_heirs(items, asking.into_iter().map(|it| it.0));
    }

    fn note_asking(&mut self, change: &mut Change<'_>, id: ItemId) {
        let has_requirement =
            |item: &ItemView<'_>| self.catalog.rules_or_none(item.kind()).requires.is_some();
        let item =
            self.inventory.item(id).filter(|it| has_requirement(it) && self.would_grant(*it));
        let actor = item.and_then(|it| recipient(change.system(), &self.links, it.owner()).ok());
        let actor = actor.map(ActorView::id);
        for actor in self.ledger.set_asking(id, actor).into_iter().chain(actor) {
            change.reopen(actor, self.ledger.asking_of(actor).next().is_some());
        }
        if actor.is_none() && !self.is_rebuilding {
            self.inventory.set_switched_off(id, false);
        }
    }

    /// Switches on, round by round, all whose formula holds. Returns those that stay off.
    fn rounds(
        &self,
        change: &mut Change<'_>,
        actors: &[ActorId],
        (items, containers): (&[ItemId], &[ContainerId]),
        mut off: Vec<(ItemId, ActorId)>,
    ) -> Vec<(ItemId, ActorId)> {
        let Self { catalog, inventory, links, .. } = self;
        loop {
            // Each round starts from the real state, where items that stay on have their runs.
            let (ledger, switches) =
                (&mut self.ledger.fork(actors.iter().copied()), Switches::Imagined(&off));
            let mut still_off = off.clone();
            change.imagine(
                actors,
                |change| {
                    Reconciler { catalog, inventory, links, ledger, change, switches }
                        .run(items, containers)
                },
                |system| {
                    still_off.retain(|&(item, actor)| !self.is_met(item, system.actor(actor).ok()))
                },
            );
            if still_off.is_empty() || still_off.len() == off.len() {
                return still_off;
            }
            off = still_off;
        }
    }

    /// For an actor that a replica has just rebuilt: notes each item whose formula tests tags, and
    /// gives another answer here than the server did.
    pub(crate) fn find_hidden_tags(&mut self, actor: ActorView<'_>) {
        let Some(fed) = self.ledger.actors.get_mut(&actor.id()) else { return };
        let disputed = fed.asking.iter().filter_map(|&id| {
            let item = self.inventory.item(id)?;
            let (sheet, is_on) = (self.catalog.sheet(item), !item.is_switched_off());
            let formula = &sheet.rules.requires.as_ref()?.formula;
            (formula.tests_tags() && sheet.holds(formula, None, Some(actor)) != is_on)
                .then_some((id, is_on))
        });
        fed.taken_on_trust = disputed.collect();
    }

    /// A replica that cannot see what the formula reads leaves the item as it is.
    fn is_met(&self, item: ItemId, actor: Option<ActorView<'_>>) -> bool {
        let Some((item, actor)) = self.inventory.item(item).zip(actor) else { return false };
        let trusted = self.ledger.actors.get(&actor.id()).map_or(&[][..], |it| &it.taken_on_trust);
        if let Some(&(_, is_on)) = trusted.iter().find(|it| it.0 == item.id()) {
            return is_on;
        }
        let sheet = self.catalog.sheet(item);
        sheet.rules.requires.as_ref().is_none_or(|it| match it.formula.is_known_for(actor) {
            true => sheet.holds(&it.formula, None, Some(actor)),
            false => !item.is_switched_off(),
        })
    }

    fn add_with_heirs(&self, sorted: &mut Vec<ItemId>, items: impl Iterator<Item = ItemId>) {
        let mut waiting = Vec::from_iter(items.filter_map(|item| self.inventory.item(item)));
        while let Some(item) = waiting.pop() {
            sorted.push(item.id());
            waiting.extend(heirs(item));
        }
        sorted.sort_unstable();
        sorted.dedup();
    }
}

/// The piles that take their placement directly from an item.
fn heirs(item: ItemView<'_>) -> impl Iterator<Item = ItemView<'_>> {
    let contents = item.contents().filter(|it| it.layout().is_some_and(|layout| layout.inherits()));
    contents.into_iter().flat_map(|contents| contents.items())
}

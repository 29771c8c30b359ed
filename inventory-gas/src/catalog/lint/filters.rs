//! Warnings about filters that no container can pass.

use std::collections::{BTreeMap, BTreeSet};

use definition_kit::__private::Advise;
use definition_kit::{Checker, nearest};
use gameplay_tags::Tag;
use inventory_core::{InventoryCatalog, PlacementFilter};

/// What the layouts have, gathered once so that no filter looks at each of them.
#[derive(Default)]
pub(super) struct Offers {
    /// Under each type tag and each of its parents.
    by_type: BTreeMap<Tag, Offer>,
    everywhere: Offer,
}

/// The slot tags and the states of some layouts, with their parents.
#[derive(Default)]
struct Offer {
    slots: BTreeSet<Tag>,
    states: BTreeSet<Tag>,
}

impl Offers {
    pub(super) fn of(inventory: &InventoryCatalog) -> Self {
        let (table, mut offers) = (inventory.tags(), Self::default());
        for (_, layout) in inventory.layouts().iter() {
            let add = |offer: &mut Offer| {
                let state = layout.state().unwrap_or(inventory.stored_state());
                let states = layout.selected_state().into_iter().chain([state]);
                offer.states.extend(states.flat_map(|state| table.lineage(state)));
                offer
                    .slots
                    .extend(layout.slots().iter().flat_map(|slot| table.lineage(slot.tag())));
            };
            add(&mut offers.everywhere);
            for tag in table.lineage(layout.type_tag()) {
                add(offers.by_type.entry(tag).or_default());
            }
        }
        offers
    }

    /// The game can give an item any dynamic tag or state, so those are doubted only where they
    /// look like a slip.
    pub(super) fn lint(
        &self,
        checker: &mut Checker,
        inventory: &InventoryCatalog,
        place: &PlacementFilter,
    ) {
        let Self { by_type, everywhere } = self;
        if by_type.is_empty() {
            return;
        }
        let table = inventory.tags();
        let full_name = |tag| table.name(tag);

        let fitting: Vec<&Offer> = match place.containers() {
            [] => vec![everywhere],
            types => types.iter().filter_map(|tag| by_type.get(tag)).collect(),
        };
        if fitting.is_empty() {
            return doubt(checker, "containers", place.containers(), by_type.keys(), full_name);
        }
        let is_offered = |wanted: &[Tag], part: fn(&Offer) -> &BTreeSet<Tag>| {
            let offers_one = |offer: &&Offer| wanted.iter().any(|tag| part(offer).contains(tag));
            wanted.is_empty() || fitting.iter().any(offers_one)
        };

        let is_like_a_slot = |&tag| table.lineage(tag).any(|tag| everywhere.slots.contains(&tag));
        if !is_offered(place.slots(), |offer| &offer.slots)
            && place.slots().iter().all(is_like_a_slot)
        {
            doubt(checker, "slots", place.slots(), everywhere.slots.iter(), full_name);
        }
        if !is_offered(place.states(), |offer| &offer.states) {
            let short_name = |tag| inventory.state_name(tag);
            doubt(checker, "states", place.states(), everywhere.states.iter(), short_name);
        }
    }
}

fn doubt<'a>(
    checker: &mut Checker,
    key: &str,
    wanted: &[Tag],
    known: impl Iterator<Item = &'a Tag>,
    name: impl Fn(Tag) -> &'a str,
) {
    let wanted = name(wanted[0]);
    let near = checker.wants_suggestions().then(|| nearest(wanted, known.map(|&tag| name(tag))));
    checker.at(key, |checker| {
        let problem = checker.warn(format!("no container can pass this filter on `{wanted}`"));
        if let Some(near) = near.flatten().filter(|&near| near != wanted) {
            problem.advise(format!("did you mean `{near}`?"));
        }
    });
}

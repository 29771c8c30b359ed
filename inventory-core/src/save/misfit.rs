//! Piles that lie where today's rules would not let them in. They stay, and a load reports them.

use definition_kit::saved::{AdjustmentKind, Reader, Whole};
use rustc_hash::FxHashSet;

use super::SavedInventory;
use crate::__private::ProvidedCapacity;
use crate::definition::passes;
use crate::{
    ContainerView, Context, Inventory, ItemId, ItemView, LayoutDefinition, OwnerId, RuleQuery,
};

impl Inventory {
    /// Visits each pile of these owners, before its contents and with its container's layout. An
    /// inert pile has a line of its own in the report, and is left out.
    fn judge_piles(
        &self,
        owners: impl IntoIterator<Item = OwnerId>,
        mut judge: impl FnMut(ItemView<'_>, &LayoutDefinition),
    ) {
        fn visit(
            container: ContainerView<'_>,
            judge: &mut impl FnMut(ItemView<'_>, &LayoutDefinition),
        ) {
            let layout = container.layout();
            container.items().for_each(|item| {
                if let Some(layout) = item.definition().and(layout)
                    && (layout.slots().is_empty() || item.slot_tag().is_some())
                {
                    judge(item, layout);
                }
                if let Some(contents) = item.contents() {
                    visit(contents, judge);
                }
            });
        }
        let containers = owners.into_iter().flat_map(|owner| self.containers(owner));
        containers.for_each(|container| visit(container, &mut judge));
    }

    /// The piles that play has left where they could not enter now, as by a loss of strength.
    pub(super) fn outgrown(&self, owners: &[OwnerId], rules: Option<Context<'_>>) -> Vec<Whole> {
        let mut outgrown = Vec::new();
        self.judge_piles(owners.iter().copied(), |item, layout| {
            outgrown.extend(is_outgrown(item, layout, rules).then(|| Whole(item.id().get())));
        });
        outgrown
    }

    /// Whether it breaks a rule that only a change of content can make it break.
    fn breaks_content(&self, item: ItemView<'_>, layout: &LayoutDefinition) -> bool {
        let (definition, slot) = (item.definition(), item.slot());
        !passes(definition, layout.accepts())
            || !layout.slot_accepts(slot, definition)
            || item.units() > layout.slot_limit(slot)
            || definition.is_some_and(|definition| item.units() > definition.max_stack())
            || item.container().container.blockers > 0
                && self.reader().conflicts(item.pile.spot).next().is_some()
            || !layout.has_provided_capacity() && is_past_capacity(item)
            || (layout.limits().iter().zip(&item.container().container.tallies))
                .any(|(limit, tally)| tally.now > limit.max().into() && limit.counts(definition))
    }
}

fn is_past_capacity(item: ItemView<'_>) -> bool {
    let container = item.container().container;
    item.is_overflow() || container.weight > container.limits.weight && item.weight() > 0.0
}

fn is_outgrown(item: ItemView<'_>, layout: &LayoutDefinition, rules: Option<Context<'_>>) -> bool {
    let refuses = |context| {
        let query = RuleQuery {
            item: Some(item.id()),
            origin: None,
            makeup: item.into(),
            definition: item.definition(),
            units: item.units(),
            container: item.container(),
            slot: item.slot(),
            slot_tag: item.slot_tag(),
            context,
        };
        layout.rules.iter().any(|rule| rule.check(&query).is_err())
    };
    layout.has_provided_capacity() && is_past_capacity(item)
        || !layout.rules.is_empty() && rules.is_some_and(refuses)
}

impl SavedInventory {
    /// Reports each pile that has come back to these owners and that today's rules would refuse,
    /// unless play had made it so before the save. Container rules are asked only if there is a
    /// context for them. `new_id` gives the id that a saved pile has now.
    pub fn report_misfits(
        &self,
        inventory: &Inventory,
        owners: impl IntoIterator<Item = OwnerId>,
        rules: Option<Context<'_>>,
        new_id: impl Fn(ItemId) -> ItemId,
        reader: &mut Reader<'_>,
    ) {
        let known: FxHashSet<_> =
            self.outgrown.iter().flatten().map(|id| new_id(ItemId::new(id.0))).collect();
        inventory.judge_piles(owners, |item, layout| {
            // Format 1 has no such list, and a bag that has shrunk is everyday play.
            let is_known =
                known.contains(&item.id()) || self.outgrown.is_none() && is_past_capacity(item);
            if inventory.breaks_content(item, layout)
                || !is_known && is_outgrown(item, layout, rules)
            {
                let name = inventory.catalog.items().name(item.kind());
                reader.note(AdjustmentKind::PileBreaksRules, name);
            }
        });
    }
}

//! Fixes the order in which effects are found to be in force or suppressed.
//!
//! An effect comes after every effect that can suppress it, so one pass settles an actor, and the
//! result cannot depend on which effect came first.

use definition_kit::Checker;
use gameplay_tags::{Tag, TagSet};
use rustc_hash::FxHashMap;

use super::graph::{Dependencies, list};
use super::{EffectDefinition, Lifetime, Rank, Tables};
use crate::EffectId;

pub(super) fn fix(checker: &mut Checker, tables: &mut Tables) {
    let lasts =
        |(_, effect): &(_, &EffectDefinition)| !matches!(effect.lifetime, Lifetime::Instant);
    let effects: Vec<(EffectId, &EffectDefinition)> = tables.effects.iter().filter(lasts).collect();
    let mut graph = Dependencies::new(effects.len());

    // Tags are nodes of their own, which keeps the edges in proportion to the content.
    let mut tag_nodes = FxHashMap::<Tag, usize>::default();
    for (node, (_, effect)) in effects.iter().enumerate() {
        for tag in effect.active_if.tags() {
            let tag = *tag_nodes.entry(tag).or_insert_with(|| graph.add_node());
            graph.add(tag, node);
        }
    }
    for (node, (_, effect)) in effects.iter().enumerate() {
        let owned = effect.grants_abilities.iter().flat_map(|&id| &tables.abilities[id].owned_tags);
        let given = effect.grants_tags.iter().chain(owned);
        for tag in given.flat_map(|&tag| tables.vocabulary.tags().lineage(tag)) {
            tag_nodes.get(&tag).into_iter().for_each(|&tag| graph.add(node, tag));
        }
    }

    let grantable: Vec<_> = effects.iter().enumerate().filter(|(_, (_, e))| e.grantable).collect();
    let mut meet_immunity = vec![false; effects.len()];
    for (ward, (_, effect)) in effects.iter().enumerate() {
        for query in &effect.immune_to {
            for &(node, &(id, granted)) in &grantable {
                if query.matches(id, granted, &TagSet::new()) {
                    graph.add(ward, node);
                    meet_immunity[node] = true;
                }
            }
        }
    }

    let order = graph.order();
    let ids: Vec<EffectId> = effects.iter().map(|&(id, _)| id).collect();
    for nodes in order.loops {
        let names = nodes.iter().filter_map(|&node| Some(tables.effects.name(*ids.get(node)?)));
        let message = format!("being in force depends on itself, for {}", list(names));
        checker.within("effects", tables.effects.name(ids[nodes[0]]), |checker| {
            checker.error(message).advise(
                "an `active_if` or an immunity leads back to the effect that gives the tag or \
                 immunity; `apply_if`, `remove_if` and `removes` act once and may form a ring",
            );
        });
    }
    for (rank, node) in order.nodes.into_iter().enumerate() {
        if let Some(effect) = ids.get(node).and_then(|&id| tables.effects.get_mut(id)) {
            effect.rank = rank as Rank;
            effect.meets_immunity = meet_immunity[node];
        }
    }
}

//! Fixes the order in which effects are found to be in force or suppressed.
//!
//! An effect comes after every effect that can suppress it. So one pass over an actor is
//! enough, and the result cannot depend on which effect came first.

use definition_kit::__private::{Advise, Define};
use definition_kit::Checker;
use gameplay_tags::{Tag, TagSet, TagTable};
use rustc_hash::FxHashMap;

use super::graph::{Dependencies, list};
use super::{EffectDefinition, Lifetime, Needs, Rank, Tables};
use crate::{EffectId, EffectQuery};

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

    // Equal queries share a node, for the same reason.
    let grantable = Grantable::among(&effects, tables.vocabulary.tags());
    let mut query_nodes = FxHashMap::<&EffectQuery, usize>::default();
    let mut meet_immunity = vec![false; effects.len()];
    for (ward, &(id, effect)) in effects.iter().enumerate() {
        for query in &effect.immune_to {
            let mut suppress = |graph: &mut Dependencies, from: usize| {
                for node in grantable.candidates(query).into_iter().filter(|&node| node != ward) {
                    let (id, granted) = effects[node];
                    if query.matches(id, granted, &TagSet::new()) {
                        graph.add(from, node);
                        meet_immunity[node] = true;
                    }
                }
            };
            // Only another effect's immunity suppresses, so a fire ward may be a fire effect
            // itself.
            if effect.grantable && query.matches(id, effect, &TagSet::new()) {
                suppress(&mut graph, ward);
                continue;
            }
            let query_node = *query_nodes.entry(query).or_insert_with(|| {
                let query_node = graph.add_node();
                suppress(&mut graph, query_node);
                query_node
            });
            graph.add(ward, query_node);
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
            if meet_immunity[node] {
                effect.needs.insert(Needs::JUDGING_AS_GRANT);
            }
        }
    }
}

/// The nodes of the effects that can be granted, indexed so that a query need not try them all.
#[derive(Default)]
struct Grantable {
    all: Vec<usize>,
    by_id: FxHashMap<EffectId, usize>,
    /// An effect is listed under its own tags, its granted tags, and their parents.
    by_tag: FxHashMap<Tag, Vec<usize>>,
}

impl Grantable {
    fn among(effects: &[(EffectId, &EffectDefinition)], table: &TagTable) -> Self {
        let mut index = Self::default();
        for (node, &(id, effect)) in effects.iter().enumerate().filter(|(_, (_, e))| e.grantable) {
            index.all.push(node);
            index.by_id.insert(id, node);
            let tags = effect.tags.iter().chain(effect.granted_set.iter());
            for tag in tags.flat_map(|tag| table.lineage(tag)) {
                index.by_tag.entry(tag).or_default().push(node);
            }
        }
        index
    }

    /// Every effect that matches. The list may hold others too, and may repeat one.
    fn candidates(&self, query: &EffectQuery) -> Vec<usize> {
        if !query.named_effects().is_empty() {
            query.named_effects().iter().filter_map(|id| self.by_id.get(id)).copied().collect()
        } else if let Some(tags) = query.needs_one_of() {
            tags.iter().filter_map(|tag| self.by_tag.get(tag)).flatten().copied().collect()
        } else {
            self.all.clone()
        }
    }
}

//! Fixes the order in which effects are found to be in force or suppressed.
//!
//! An effect comes after every effect that can suppress it. So one pass over an actor is
//! enough, and the result cannot depend on which effect came first.
//!
//! An effect is *live* if it has a formula in a condition, or can be suppressed by a live one. It
//! also comes after every effect whose modifiers can change what that formula reads. Live effects
//! come last, because only they must wait for values.
//!
//! The same graph tells which effects, tags and attributes a condition of the host can depend on.

use definition_kit::__private::{Advise, Define};
use definition_kit::Checker;
use gameplay_tags::{Tag, TagSet, TagTable};
use rustc_hash::FxHashMap;

use super::evaluation_order::AttributeNodes;
use super::graph::{Dependencies, list};
use super::unnamed::name_or_place;
use super::{EffectDefinition, Lifetime, Needs, Rank, Tables};
use crate::formula::Input;
use crate::{EffectId, EffectQuery};

pub(super) fn fix(checker: &mut Checker, tables: &mut Tables, host_reads: &[Input]) {
    let lasts =
        |(_, effect): &(_, &EffectDefinition)| !matches!(effect.lifetime, Lifetime::Instant);
    let effects: Vec<(EffectId, &EffectDefinition)> = tables.effects.iter().filter(lasts).collect();
    let mut graph = Dependencies::new(effects.len());

    // Tags are nodes of their own, which keeps the edges in proportion to the content.
    let mut tag_nodes = FxHashMap::<Tag, usize>::default();
    for (node, (_, effect)) in effects.iter().enumerate() {
        for tag in effect.active_if.tested_tags() {
            let tag = *tag_nodes.entry(tag).or_insert_with(|| graph.add_node());
            graph.add(tag, node);
        }
    }
    let mut read_by_host = Vec::new();
    for input in host_reads {
        if let &Input::HasTag(_, tag, _) = input {
            read_by_host.push(*tag_nodes.entry(tag).or_insert_with(|| graph.add_node()));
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

    let has_formula = |&node: &usize| effects[node].1.has_live_formula();
    let with_formulas = Vec::from_iter((0..effects.len()).filter(has_formula));
    let attributes = (!with_formulas.is_empty() || !host_reads.is_empty()).then(|| {
        let attributes = AttributeNodes::add_to(&mut graph, tables);
        for (node, (_, effect)) in effects.iter().enumerate() {
            let reads = effect.active_if.inputs().filter_map(Input::read);
            reads.for_each(|read| graph.add(attributes.read(read), node));
            effect
                .lasting_modifiers()
                .iter()
                .for_each(|it| graph.add(node, attributes.changed_by(it)));
        }
        attributes
    });
    let is_live = graph.reached_from(with_formulas.into_iter());

    let mut order = graph.order();
    let ids: Vec<EffectId> = effects.iter().map(|&(id, _)| id).collect();
    if let Some(attributes) = attributes.as_ref().filter(|_| !host_reads.is_empty()) {
        read_by_host.extend(host_reads.iter().filter_map(|it| Some(attributes.read(it.read()?))));
        let feeds = graph.leading_to(read_by_host.into_iter());
        tables.host_tags = tag_nodes.iter().filter(|it| feeds[*it.1]).map(|it| *it.0).collect();
        for node in (0..feeds.len()).filter(|&node| feeds[node]) {
            if let Some(effect) = ids.get(node).and_then(|&id| tables.effects.get_mut(id)) {
                effect.feeds_host = true;
            }
            if let Some(it) =
                attributes.attribute(node).and_then(|id| tables.attributes.get_mut(id))
            {
                (it.is_read, it.is_read_early, it.feeds_host) = (true, true, true);
            }
        }
    }
    // A loop of attributes alone has been reported already.
    for nodes in order.loops.iter().filter(|nodes| nodes[0] < ids.len()) {
        let names = nodes.iter().filter_map(|&node| Some(tables.effects.name(*ids.get(node)?)));
        let message =
            format!("being in force depends on itself, for {}", list(names.map(name_or_place)));
        let read = nodes.iter().filter_map(|&node| attributes.as_ref()?.attribute(node));
        let read = list(read.map(|id| tables.attributes[id].name()));
        checker.within("effects", tables.effects.name(ids[nodes[0]]), |checker| {
            if read.is_empty() {
                checker.error(message).advise(
                    "an `active_if` or an immunity leads back to the effect that gives the tag or \
                     immunity; `apply_if`, `remove_if` and `removes` act once and may form a ring",
                );
            } else {
                checker.error_at("active_if", format!("{message}, through {read}")).advise(
                    "read the base or an earlier channel (`up_to`), or use `remove_if`, which acts once",
                );
            }
        });
    }
    order.nodes.sort_by_key(|&node| is_live[node]);
    tables.first_live_rank = order.nodes.partition_point(|&node| !is_live[node]) as Rank;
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

//! Fixes the order in which attributes are worked out.
//!
//! Each attribute is a chain: its base, its ten channels, its current value. Bounds and live reads
//! join the chains. Reads of a source and of a target count alike, so the one order holds across
//! all actors, however they are pointed at each other.

use definition_kit::__private::{Advise, Define};
use definition_kit::Checker;
use rustc_hash::FxHashMap;

use super::graph::{Dependencies, list};
use super::{Bound, Tables};
use crate::definition::Aspect;
use crate::formula::{Input, Read};
use crate::{AttributeId, EffectId, Side};

pub(crate) const CHANNELS: usize = 10;

/// A place in an order: whatever a thing depends on has a lower rank.
pub(crate) type Rank = u32;

/// A part of an attribute that can be out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// The values of the live modifiers in a channel.
    Channel(u8),
    Current,
}

impl Stage {
    #[inline]
    pub(crate) fn index(self) -> usize {
        match self {
            Self::Channel(channel) => channel.into(),
            Self::Current => CHANNELS,
        }
    }
}

/// The nodes of one attribute: the base, then each [`Stage`].
const CHAIN: usize = CHANNELS + 2;

pub(super) fn fix(checker: &mut Checker, tables: &mut Tables) {
    let ids: Vec<AttributeId> = tables.attributes.iter().map(|(id, _)| id).collect();
    let positions: FxHashMap<_, _> = ids.iter().enumerate().map(|(at, &id)| (id, at)).collect();
    let base = |id: AttributeId| positions[&id] * CHAIN;
    let stage = |id, stage: Stage| base(id) + 1 + stage.index();

    let mut graph = Dependencies::new(ids.len() * CHAIN);
    for (id, attribute) in tables.attributes.iter() {
        (base(id)..stage(id, Stage::Current)).for_each(|node| graph.add(node, node + 1));
        for bound in [attribute.min, attribute.max] {
            if let Some(Bound::Attribute(other)) = bound {
                graph.add(stage(other, Stage::Current), base(id));
            }
        }
    }
    let mut reads: Vec<(usize, usize, EffectId)> = Vec::new();
    for (id, effect) in tables.effects.iter() {
        for modifier in effect.lasting_modifiers() {
            for read in &modifier.live_reads {
                let cause = match read.aspect {
                    Aspect::Base => base(read.attribute),
                    Aspect::UpToChannel(channel) => stage(read.attribute, Stage::Channel(channel)),
                    Aspect::Current | Aspect::Bonus => stage(read.attribute, Stage::Current),
                };
                let dependent = stage(modifier.attribute, Stage::Channel(modifier.channel));
                graph.add(cause, dependent);
                reads.push((cause, dependent, id));
            }
        }
    }

    let order = graph.order();
    let loop_of: FxHashMap<usize, usize> = (order.loops.iter().enumerate())
        .flat_map(|(number, nodes)| nodes.iter().map(move |&node| (node, number)))
        .collect();
    let mut through = vec![Vec::new(); order.loops.len()];
    for (cause, dependent, effect) in reads {
        if let Some(&number) = loop_of.get(&cause).filter(|&n| loop_of.get(&dependent) == Some(n)) {
            through[number].push(effect);
        }
    }
    for (nodes, effects) in order.loops.iter().zip(through) {
        let attributes: Vec<_> = nodes.iter().map(|node| ids[node / CHAIN]).collect();
        report(checker, tables, &attributes, &effects);
    }

    for node in order.nodes {
        let id = ids[node / CHAIN];
        let stage = match node % CHAIN {
            0 => continue,
            step if step <= CHANNELS => Stage::Channel(step as u8 - 1),
            _ => Stage::Current,
        };
        if let Some(attribute) = tables.attributes.get_mut(id) {
            attribute.ranks[stage.index()] = tables.stages.len() as Rank;
            tables.stages.push((id, stage));
        }
    }
    note_reads(tables);
    note_source_channels(tables);
}

fn note_reads(tables: &mut Tables) {
    let modifiers = tables.effects.iter().flat_map(|(_, effect)| effect.lasting_modifiers());
    for read in modifiers.flat_map(|modifier| &modifier.live_reads) {
        if let Some(attribute) = tables.attributes.get_mut(read.attribute) {
            attribute.is_read = true;
        }
    }
}

fn report(
    checker: &mut Checker,
    tables: &Tables,
    attributes: &[AttributeId],
    effects: &[EffectId],
) {
    let names = list(attributes.iter().map(|&id| tables.attributes[id].name()));
    let Some(&first) = effects.first() else {
        let first = &tables.attributes[attributes[0]];
        checker.within("attribute_sets", tables.sets.name(first.set), |checker| {
            (checker.error_at(first.own_name(), format!("the bounds of {names} form a loop")))
                .advise("make one of the bounds a number");
        });
        return;
    };
    let effects = list(effects.iter().map(|&id| tables.effects.name(id)));
    checker.within("effects", tables.effects.name(first), |checker| {
        let message = format!("the values of {names} form a loop, through live reads in {effects}");
        checker.error_at("modifiers", message).advise(
            "read the base, an earlier channel (`up_to_channel`) or a `snapshot`; \
             a base and a current value both depend on their bounds",
        );
    });
}

/// Notes which channels any effect reads of a source, so that a despawn can keep those values.
fn note_source_channels(tables: &mut Tables) {
    let mut reads = Vec::new();
    for (_, effect) in tables.effects.iter() {
        for input in effect.inputs() {
            if let Input::Attribute(Read { side: Side::Source, attribute, aspect, .. }) = input
                && let Aspect::UpToChannel(channel) = aspect
            {
                reads.push((attribute, channel));
            }
        }
    }
    reads.sort_unstable();
    reads.dedup();
    for (attribute, channel) in reads {
        if let Some(attribute) = tables.attributes.get_mut(attribute) {
            attribute.source_channels.push(channel);
        }
    }
}

//! Fixes the order in which attributes are worked out.
//!
//! Each attribute is a chain: its base, its ten channels, its current value. Bounds and live reads
//! join the chains. Reads of a source and of a target count alike, so the one order holds across
//! all actors, however they are pointed at each other.

use definition_kit::__private::{Advise, Define};
use definition_kit::Checker;
use rustc_hash::FxHashMap;

use super::graph::{Dependencies, list};
use super::unnamed::name_or_place;
use super::{Bound, Modifier, Tables};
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

/// Where the attributes are in a graph.
pub(super) struct AttributeNodes {
    first: usize,
    ids: Vec<AttributeId>,
    positions: FxHashMap<AttributeId, usize>,
    /// Each live read of a lasting modifier: what it reads, what it changes, and its effect.
    reads: Vec<(usize, usize, EffectId)>,
}

impl AttributeNodes {
    /// Adds every attribute to a graph, with all that its value depends on.
    pub(super) fn add_to(graph: &mut Dependencies, tables: &Tables) -> Self {
        let ids: Vec<AttributeId> = tables.attributes.iter().map(|(id, _)| id).collect();
        let positions = ids.iter().enumerate().map(|(at, &id)| (id, at)).collect();
        let first = (0..ids.len() * CHAIN).map(|_| graph.add_node()).min().unwrap_or(0);
        let mut nodes = Self { first, ids, positions, reads: Vec::new() };
        for (id, attribute) in tables.attributes.iter() {
            (nodes.base(id)..nodes.stage(id, Stage::Current)).for_each(|it| graph.add(it, it + 1));
            for bound in [attribute.min, attribute.max] {
                if let Some(Bound::Attribute(other)) = bound {
                    graph.add(nodes.stage(other, Stage::Current), nodes.base(id));
                }
            }
            for read in attribute.followed() {
                graph.add(nodes.read(read), nodes.stage(id, Stage::Channel(0)));
            }
        }
        for (id, effect) in tables.effects.iter() {
            for modifier in effect.lasting_modifiers() {
                for &read in &modifier.live_reads {
                    let (cause, dependent) = (nodes.read(read), nodes.changed_by(modifier));
                    graph.add(cause, dependent);
                    nodes.reads.push((cause, dependent, id));
                }
            }
        }
        nodes
    }

    fn base(&self, id: AttributeId) -> usize {
        self.first + self.positions[&id] * CHAIN
    }

    fn stage(&self, id: AttributeId, stage: Stage) -> usize {
        self.base(id) + 1 + stage.index()
    }

    pub(super) fn read(&self, Read { attribute, aspect, .. }: Read) -> usize {
        match aspect {
            Aspect::Base => self.base(attribute),
            Aspect::UpToChannel(channel) => self.stage(attribute, Stage::Channel(channel)),
            Aspect::Current | Aspect::Bonus | Aspect::Tagged => {
                self.stage(attribute, Stage::Current)
            }
        }
    }

    pub(super) fn changed_by(&self, modifier: &Modifier) -> usize {
        self.stage(modifier.attribute, Stage::Channel(modifier.channel))
    }

    pub(super) fn attribute(&self, node: usize) -> Option<AttributeId> {
        self.ids.get(node.checked_sub(self.first)? / CHAIN).copied()
    }
}

pub(super) fn fix(checker: &mut Checker, tables: &mut Tables) {
    let mut graph = Dependencies::new(0);
    let AttributeNodes { ids, reads, .. } = AttributeNodes::add_to(&mut graph, tables);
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
    let conditions = tables.effects.iter().flat_map(|(_, effect)| &effect.condition_reads);
    let followed = tables.attributes.iter().flat_map(|(_, attribute)| attribute.followed());
    let of_values = modifiers.flat_map(|modifier| &modifier.live_reads).copied().chain(followed);
    let reads = (of_values.map(|read| (read.attribute, read.aspect != Aspect::Current)))
        .chain(conditions.map(|read| (read.attribute, true)));
    for (attribute, is_early) in Vec::from_iter(reads) {
        if let Some(attribute) = tables.attributes.get_mut(attribute) {
            attribute.is_read = true;
            attribute.is_read_early |= is_early;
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
    let follower = attributes
        .iter()
        .map(|&id| &tables.attributes[id])
        .find(|attribute| attribute.followed().any(|read| attributes.contains(&read.attribute)));
    if let Some(follower) = follower.filter(|_| effects.is_empty()) {
        return checker.within("attribute_sets", tables.sets.name(follower.set), |checker| {
            checker.within(follower.own_name(), "follows", |checker| {
                (checker.error(format!("the values of {names} form a loop, through `follows`")))
                    .advise("let one of them read a base, as `base(target.X)`");
            });
        });
    }
    let Some(&first) = effects.first() else {
        let first = &tables.attributes[attributes[0]];
        checker.within("attribute_sets", tables.sets.name(first.set), |checker| {
            (checker.error_at(first.own_name(), format!("the bounds of {names} form a loop")))
                .advise("make one of the bounds a number");
        });
        return;
    };
    let effects = list(effects.iter().map(|&id| name_or_place(tables.effects.name(id))));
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

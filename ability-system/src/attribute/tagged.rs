//! Reads that bring tags, and the modifiers that count only in those.
//!
//! No value depends on such a modifier, so it is kept in no cell, and is worked out as it is read.

use gameplay_tags::{HasTags, Key, Tag, TagQuery, TagSet};
use smallvec::SmallVec;

use super::evaluate::unclamped;
use super::fold::fold;
use super::{Entry, Origin};
use crate::definition::Aspect;
use crate::effect::{Inputs, Moment};
use crate::formula::Read;
use crate::{ActorView, AttributeId, EffectId, EffectSpec};

/// The tags of an effect, of the ability that applies it, and of the item that it acts for.
struct Brought<'a>([Option<&'a TagSet>; 3]);

impl HasTags for Brought<'_> {
    fn has_tag(&self, tag: Tag) -> bool {
        self.0.iter().flatten().any(|tags| tags.has(tag))
    }
}

impl<'a> ActorView<'a> {
    /// An attribute's value in a read that brings these tags. Beside the usual modifiers, those
    /// count whose `for` the tags pass.
    pub fn attribute_for(
        self,
        attribute: impl Key<AttributeId>,
        tags: impl IntoIterator<Item: Key<Tag>>,
    ) -> Option<f64> {
        self.value_for(self.catalog().attributes().id(attribute)?, &self.brought(tags))
    }

    /// A tag that the content never names can still match a query, through its parents.
    pub(crate) fn brought(self, tags: impl IntoIterator<Item: Key<Tag>>) -> TagSet {
        let table = self.catalog().tags();
        TagSet::of(table, tags.into_iter().filter_map(|tag| table.intern(tag).ok()))
    }

    /// What a formula reads of this actor.
    #[inline(always)]
    pub(crate) fn read(self, read: Read, spec: &EffectSpec) -> f64 {
        if read.aspect == Aspect::Tagged {
            return self.read_for(read.attribute, spec.effect, spec);
        }
        self.state.attributes.read(read.attribute, read.aspect)
    }

    /// A tagged read by `effect`, which has the ability and the item of `spec`.
    pub(crate) fn read_for(
        self,
        attribute: AttributeId,
        effect: EffectId,
        spec: &EffectSpec,
    ) -> f64 {
        let catalog = self.catalog();
        let ability = spec.activator().and_then(|it| catalog.abilities().get(it.ability));
        let item = spec.context.source_object().and_then(|object| object.tags.as_deref());
        let tags = [Some(&catalog.effects()[effect].tags), ability.map(|def| &def.tags), item];
        self.value_for(attribute, &Brought(tags)).unwrap_or(0.0)
    }

    /// The modifiers of an attribute that have a `for`, each with that query.
    pub(super) fn tagged_entries(
        self,
        attribute: AttributeId,
    ) -> impl Iterator<Item = (Entry, &'a TagQuery)> {
        let effects =
            self.state.attributes.tagged.iter().filter_map(move |&it| self.state.effects.get(it));
        effects.flat_map(move |active| {
            let def = &self.catalog().effects()[active.spec.effect];
            let numbered = def.tagged_modifiers.iter().zip(def.modifiers.len() as u32..);
            numbered.filter(move |(it, _)| it.0.attribute == attribute).map(
                move |((modifier, query), index)| {
                    let inputs =
                        Inputs::new(self.system, self.state, &active.spec, Moment::Lasting);
                    let (value, stacks) =
                        (inputs.lasting(&modifier.magnitude), active.stacks.into());
                    let entry = modifier.entry(Origin::effect(active.serial, index));
                    (Entry { value, stacks, ..entry }, query)
                },
            )
        })
    }

    pub(super) fn value_for(self, attribute: AttributeId, tags: &impl HasTags) -> Option<f64> {
        let (attributes, def) =
            (&self.state.attributes, self.catalog().attributes().get(attribute)?);
        let (cell, current) = (attributes.present(attribute)?, attributes.current(attribute)?);
        let passing = self.tagged_entries(attribute).filter(|(_, query)| query.matches(tags));
        let mut entries: SmallVec<[Entry; 16]> = passing.map(|(entry, _)| entry).collect();
        if entries.is_empty() || def.meta {
            return Some(current);
        }
        entries.extend_from_slice(&cell.entries);
        entries.sort_unstable_by(Entry::order);
        let value = |entries| {
            attributes.bounds(def).clamp(unclamped(attribute, fold(cell.base, entries), def))
        };
        // A replica may not see all the modifiers, and adds what the server has beyond its own.
        let unseen = if self.is_replica() { current - value(&cell.entries) } else { 0.0 };
        Some(value(&entries) + unseen)
    }
}

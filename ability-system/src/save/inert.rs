//! What an actor has that today's content does not define. It does nothing, and is saved again, so
//! that one launch without a mod erases no character.

use definition_kit::saved::{AdjustmentKind, Name, Real};
use rustc_hash::{FxHashMap, FxHashSet};

use super::read::{Contents, Reading};
use crate::ability::Spec;
use crate::{AttributeId, AttributeSetId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Inert {
    pub(super) sets: Vec<AttributeSetId>,
    pub(super) bases: Vec<InertBase>,
    /// Learned ones.
    pub(super) specs: Vec<Spec>,
}

#[derive(Clone, Debug)]
pub(super) struct InertBase {
    pub(super) attribute: Box<str>,
    pub(super) base: f64,
    /// An attribute of the same name that has been given this base, in case it has moved there.
    /// Once that base changes, the move was real and this one is out of date.
    pub(super) copied_to: Option<AttributeId>,
}

impl Inert {
    pub(super) fn unless_empty(self) -> Option<Box<Self>> {
        let is_empty = self.sets.is_empty() && self.bases.is_empty() && self.specs.is_empty();
        (!is_empty).then(|| Box::new(self))
    }

    /// Adds those of `older` that it has nothing in place of.
    pub(super) fn keep(&mut self, mut older: Self) {
        let sets = FxHashSet::from_iter(self.sets.iter().copied());
        let bases = FxHashSet::from_iter(self.bases.iter().map(|base| base.attribute.clone()));
        let abilities = FxHashSet::from_iter(self.specs.iter().map(|spec| spec.ability));
        self.sets.extend(older.sets.extract_if(.., |set| !sets.contains(set)));
        self.bases.extend(older.bases.extract_if(.., |base| !bases.contains(&base.attribute)));
        self.specs.extend(older.specs.extract_if(.., |spec| !abilities.contains(&spec.ability)));
        self.specs.sort_by_key(|spec| spec.serial);
    }
}

impl Reading<'_, '_> {
    /// A saved attribute is `Set.Name`. Either part may have been renamed, or it may have moved to
    /// another set.
    fn renamed_attribute(&self, text: &str) -> Option<AttributeId> {
        let (attributes, reader) = (self.catalog.attributes(), &self.reader);
        let (set, own) = text.rsplit_once('.').unwrap_or(("", text));
        let set = reader.redirect::<AttributeSetId>(set).unwrap_or(set);
        let new = reader.redirect::<AttributeId>(text).or(reader.redirect::<AttributeId>(own));
        let find = |own| attributes.id(format!("{set}.{own}")).or_else(|| attributes.id(own));
        [new, Some(own)].into_iter().flatten().find_map(find)
    }

    fn same_attribute(&mut self, name: &Name) -> Option<AttributeId> {
        self.reader.cached(name, |_, text| (self.catalog.attributes().id(text), true))
    }

    pub(super) fn attribute(&mut self, name: &Name) -> Option<AttributeId> {
        self.same_attribute(name).or_else(|| {
            let text = self.reader.text(name);
            let id = self.renamed_attribute(text);
            let kind = id.map_or(AdjustmentKind::UnknownAttribute, |_| AdjustmentKind::Redirected);
            self.reader.note(kind, text);
            id
        })
    }

    /// Reads an actor's bases, after its sets.
    pub(super) fn bases(&mut self, saved: &[(Name, Real)], contents: &mut Contents) {
        let (attributes, mut strays) = (self.catalog.attributes(), Vec::new());
        for (name, base) in saved {
            let id = self.same_attribute(name);
            let base = base.finite().filter(|_| id.is_none_or(|id| !attributes[id].meta));
            match (id, self.possible(base, name)) {
                (Some(id), Some(base)) => contents.bases.push((id, base)),
                (None, Some(base)) => strays.push((name, base)),
                (_, None) => {}
            }
        }
        if strays.is_empty() {
            return;
        }
        // An attribute that has a base of its own is another one with the same name. Inert bases
        // are saved first, so going backwards prefers one that was in use.
        let mut taken = FxHashMap::from_iter(contents.bases.iter().copied());
        for (name, base) in strays.into_iter().rev() {
            let text = self.reader.text(name);
            let namesake = self.renamed_attribute(text).filter(|&id| !attributes[id].meta);
            let id = namesake.filter(|&id| !taken.contains_key(&id));
            taken.extend(id.map(|id| (id, base)));
            let kind = id.map_or(AdjustmentKind::UnknownAttribute, |_| AdjustmentKind::Redirected);
            self.reader.note(kind, text);
            contents.bases.extend(id.map(|id| (id, base)));
            // If its set is gone and the actor lacks the new one, it may just be a mod's namesake.
            let is_sure =
                |id| contents.sets.contains(&attributes[id].set) || self.knows_set_of(text);
            if !id.is_some_and(is_sure) {
                let copied_to = namesake.filter(|id| taken[id] == base);
                contents.inert.bases.push(InertBase { attribute: text.into(), base, copied_to });
            }
        }
        contents.inert.bases.reverse();
    }

    fn knows_set_of(&self, attribute: &str) -> bool {
        let (set, own) = attribute.rsplit_once('.').unwrap_or(("", attribute));
        self.catalog.attribute_sets().id(set).is_some()
            || self.reader.redirect::<AttributeSetId>(set).is_some()
            || [attribute, own].iter().any(|it| self.reader.redirect::<AttributeId>(it).is_some())
    }
}

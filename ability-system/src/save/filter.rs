//! Which parts of an actor a save takes.

use definition_kit::__private::Define;
use definition_kit::saved::{AdjustmentKind, Name, NameTable, Writer};
use definition_kit::{Checker, Problems};
use gameplay_tags::Tag;
use serde::{Deserialize, Serialize};

use super::read::Reading;
use super::record::SavedFilter;
use crate::__private::ReferToAbilities;
use crate::{AbilityCatalog, AbilityId, AttributeId, EffectId};

/// Chooses which attributes, effects, abilities and loose tags an actor save takes. By default it
/// takes everything except the effects and abilities that are tagged `Save.NotSaved`, and the
/// loose tags at or below `GameplayCue`.
///
/// The save remembers its filter, and a restore neither changes nor removes what the filter left
/// out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
#[must_use]
pub struct SaveFilter(SavedFilter);

fn spelled(names: impl IntoIterator<Item: Into<String>>) -> Vec<Name> {
    names.into_iter().map(|name| Name::from(name.into())).collect()
}

macro_rules! choices {
    ($($field:ident: $only:ident, $except:ident, $what:literal;)+) => {$(
        #[doc = concat!("Takes only these ", $what, ". An empty list takes none.")]
        pub fn $only(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
            self.0.$field.only = Some(spelled(names));
            self
        }

        #[doc = concat!("Leaves these ", $what, " out.")]
        pub fn $except(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
            self.0.$field.except = spelled(names);
            self
        }
    )+};
}

impl SaveFilter {
    /// The filter that takes everything but what is tagged `Save.NotSaved`.
    pub fn new() -> Self {
        Self::default()
    }

    /// The filter for what a hero keeps through death: attributes, abilities, tags and cooldowns, and
    /// no other effect.
    pub fn progress(catalog: &AbilityCatalog) -> Self {
        let cooldowns = catalog.effects().iter().filter(|(_, effect)| effect.is_cooldown);
        Self::new().only_effects(cooldowns.map(|(id, _)| catalog.effects().name(id)))
    }

    choices! {
        attributes: only_attributes, except_attributes, "attributes";
        effects: only_effects, except_effects, "effects";
        abilities: only_abilities, except_abilities, "abilities";
        tags: only_tags, except_tags, "loose tags, with their children";
    }

    /// Leaves out effects and abilities with any of these tags, as with `Save.NotSaved`.
    pub fn except_tagged(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.0.except_tagged = spelled(tags);
        self
    }

    /// Makes a restore add each saved attribute set that the live actor lacks. Without this, the
    /// values of such a set are left out and reported.
    pub fn add_missing_sets(mut self) -> Self {
        self.0.add_missing_sets = true;
        self
    }

    /// Checks that every name is known, and listed once.
    pub fn validate(&self, catalog: &AbilityCatalog) -> Result<(), Problems> {
        self.compile(catalog).map(drop)
    }

    pub(super) fn compile(&self, catalog: &AbilityCatalog) -> Result<ResolvedFilter, Problems> {
        let (mut checker, filter) = (Checker::new(catalog.vocabulary()), &self.0);
        let c = &mut checker;
        let no_table = NameTable::default();
        let tagged =
            Vec::from_iter(filter.except_tagged.iter().map(|it| no_table.text(it).to_owned()));
        let resolved = ResolvedFilter {
            attributes: filter
                .attributes
                .compile(c, "attributes", |c, n| catalog.refer_to_attribute(c, n)),
            effects: filter
                .effects
                .compile(c, "effects", |c, name| catalog.effects().refer(c, name)),
            abilities: filter
                .abilities
                .compile(c, "abilities", |c, name| catalog.abilities().refer(c, name)),
            tags: filter.tags.compile(c, "tags", |checker, name| checker.tag(name)),
            except_tagged: c.tags("except_tagged", &tagged),
            add_missing_sets: filter.add_missing_sets,
            beyond: Beyond::Nothing,
        };
        checker.finish().map(|_| resolved)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Choice<T> {
    pub(super) only: Option<Vec<T>>,
    pub(super) except: Vec<T>,
}

impl<T> Choice<T> {
    fn map<U>(&self, mut each: impl FnMut(&T) -> Option<U>) -> Choice<U> {
        let mut list = |list: &Vec<T>| list.iter().filter_map(&mut each).collect();
        Choice { only: self.only.as_ref().map(&mut list), except: list(&self.except) }
    }

    fn passes(&self, matches: impl Fn(&T) -> bool) -> bool {
        self.only.as_ref().is_none_or(|only| only.iter().any(&matches))
            && !self.except.iter().any(matches)
    }
}

impl Choice<Name> {
    fn compile<I: Copy + PartialEq>(
        &self,
        checker: &mut Checker,
        key: &str,
        resolve: impl Fn(&mut Checker, &str) -> Option<I>,
    ) -> Choice<I> {
        let (mut seen, no_table) = (Vec::new(), NameTable::default());
        checker.at(key, |checker| {
            self.map(|name| {
                let name = no_table.text(name);
                let id = resolve(checker, name)?;
                if seen.contains(&id) {
                    checker.error(format!("`{name}` is listed twice, or both taken and left out"));
                }
                seen.push(id);
                Some(id)
            })
        })
    }
}

/// What a respawn takes, though the filter does not. It is never saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Beyond {
    Nothing,
    Effects(Vec<EffectId>),
    /// Even what no save takes.
    Everything,
}

/// A filter with ids in place of names.
#[derive(Clone, Debug)]
pub(super) struct ResolvedFilter {
    attributes: Choice<AttributeId>,
    effects: Choice<EffectId>,
    abilities: Choice<AbilityId>,
    tags: Choice<Tag>,
    except_tagged: Vec<Tag>,
    pub(super) add_missing_sets: bool,
    pub(super) beyond: Beyond,
}

impl ResolvedFilter {
    pub(super) fn has_attribute(&self, attribute: AttributeId) -> bool {
        self.attributes.passes(|&other| other == attribute)
    }

    pub(super) fn has_effect(&self, catalog: &AbilityCatalog, effect: EffectId) -> bool {
        self.effects.passes(|&other| other == effect)
            && self.lets_by(catalog, &catalog.effects()[effect].tags)
            || matches!(&self.beyond, Beyond::Effects(effects) if effects.contains(&effect))
    }

    /// Whether the game has asked to leave an effect out, by its name or by a tag.
    pub(super) fn excepts(&self, catalog: &AbilityCatalog, effect: EffectId) -> bool {
        self.effects.except.contains(&effect)
            || catalog.effects()[effect].tags.has_any(&self.except_tagged)
    }

    pub(super) fn has_ability(&self, catalog: &AbilityCatalog, ability: AbilityId) -> bool {
        self.abilities.passes(|&other| other == ability)
            && self.lets_by(catalog, &catalog.abilities()[ability].tags)
    }

    fn lets_by(&self, catalog: &AbilityCatalog, tags: &gameplay_tags::TagSet) -> bool {
        self.beyond == Beyond::Everything
            || !tags.has_any(catalog.0.not_saved.as_slice()) && !tags.has_any(&self.except_tagged)
    }

    pub(super) fn has_tag(&self, catalog: &AbilityCatalog, tag: Tag) -> bool {
        let table = catalog.tags();
        // Such a tag says what the game is showing, which is no part of a character.
        let is_a_cue = table.get("GameplayCue").is_some_and(|cues| table.matches(tag, cues));
        self.beyond == Beyond::Everything
            || !is_a_cue && self.tags.passes(|&wanted| table.matches(tag, wanted))
    }

    /// Whether it takes the bases of attributes that today's content does not define.
    pub(super) fn has_unknown_attributes(&self) -> bool {
        self.attributes.only.is_none()
    }

    pub(super) fn has_unknown_abilities(&self) -> bool {
        self.abilities.only.is_none()
    }

    pub(super) fn save(&self, catalog: &AbilityCatalog, writer: &mut Writer) -> SavedFilter {
        SavedFilter {
            attributes: self
                .attributes
                .map(|&id| Some(writer.name(catalog.attributes().names(), id))),
            effects: self.effects.map(|&id| Some(writer.name(catalog.effects().names(), id))),
            abilities: self.abilities.map(|&id| Some(writer.name(catalog.abilities().names(), id))),
            tags: self.tags.map(|&tag| Some(writer.tag(catalog.tags(), tag))),
            except_tagged: self
                .except_tagged
                .iter()
                .map(|&tag| writer.tag(catalog.tags(), tag))
                .collect(),
            add_missing_sets: self.add_missing_sets,
        }
    }
}

impl Reading<'_, '_> {
    pub(super) fn filter(&mut self, saved: &SavedFilter) -> ResolvedFilter {
        let (effects, abilities, tags) =
            (self.catalog.effects(), self.catalog.abilities(), self.catalog.tags());
        ResolvedFilter {
            attributes: saved.attributes.map(|name| self.attribute(name)),
            effects: saved
                .effects
                .map(|name| self.reader.defined(effects, name, AdjustmentKind::UnknownEffect)),
            abilities: saved
                .abilities
                .map(|name| self.reader.defined(abilities, name, AdjustmentKind::UnknownAbility)),
            tags: saved.tags.map(|name| self.reader.tag(tags, name)),
            except_tagged: saved
                .except_tagged
                .iter()
                .filter_map(|name| self.reader.tag(tags, name))
                .collect(),
            add_missing_sets: saved.add_missing_sets,
            beyond: Beyond::Nothing,
        }
    }
}

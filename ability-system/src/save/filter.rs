//! Which parts of an actor a save takes.

use definition_kit::saved::{AdjustmentKind, Name, Writer};
use definition_kit::{Checker, Problems};
use gameplay_tags::Tag;
use serde::{Deserialize, Serialize};

use super::read::Reading;
use crate::{AbilityCatalog, AbilityId, AttributeId, EffectId};

/// Chooses which attributes, effects, abilities and loose tags an actor save takes. By default it
/// takes all but effects and abilities tagged `Save.NotSaved`.
///
/// What it leaves out is the game's: never saved, and never matched or removed by a restore. The
/// save remembers its filter for that.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SaveFilter(Filter<String, String, String, String>);

fn strings(names: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

macro_rules! choices {
    ($($field:ident: $only:ident, $except:ident, $what:literal;)+) => {$(
        #[doc = concat!("Takes only these ", $what, "; with an empty list, none.")]
        pub fn $only(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
            self.0.$field.only = Some(strings(names));
            self
        }

        #[doc = concat!("Leaves these ", $what, " out.")]
        pub fn $except(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
            self.0.$field.except = strings(names);
            self
        }
    )+};
}

impl SaveFilter {
    /// The filter that takes everything but what is tagged `Save.NotSaved`.
    pub fn new() -> Self {
        Self::default()
    }

    choices! {
        attributes: only_attributes, except_attributes, "attributes";
        effects: only_effects, except_effects, "effects";
        abilities: only_abilities, except_abilities, "abilities";
        tags: only_tags, except_tags, "loose tags, with their children";
    }

    /// Leaves out effects and abilities with any of these tags, as with `Save.NotSaved`.
    pub fn except_tagged(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.0.except_tagged = strings(tags);
        self
    }

    /// A restore gives the actor the sets that it lacks and the saved one had. Otherwise their
    /// values are left out, and reported.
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
        let resolved = Filter {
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
            except_tagged: c.tags("except_tagged", &filter.except_tagged),
            add_missing_sets: filter.add_missing_sets,
        };
        checker.finish().map(|_| resolved)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Choice<T> {
    only: Option<Vec<T>>,
    except: Vec<T>,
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

impl Choice<String> {
    fn compile<I: Copy + PartialEq>(
        &self,
        checker: &mut Checker,
        key: &str,
        resolve: impl Fn(&mut Checker, &str) -> Option<I>,
    ) -> Choice<I> {
        let mut seen = Vec::new();
        checker.at(key, |checker| {
            self.map(|name| {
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

/// A filter, over names as written, as saved, or resolved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Filter<Attribute, Effect, Ability, T> {
    attributes: Choice<Attribute>,
    effects: Choice<Effect>,
    abilities: Choice<Ability>,
    tags: Choice<T>,
    except_tagged: Vec<T>,
    pub(super) add_missing_sets: bool,
}

pub(super) type ResolvedFilter = Filter<AttributeId, EffectId, AbilityId, Tag>;

impl ResolvedFilter {
    pub(super) fn has_attribute(&self, attribute: AttributeId) -> bool {
        self.attributes.passes(|&other| other == attribute)
    }

    pub(super) fn has_effect(&self, catalog: &AbilityCatalog, effect: EffectId) -> bool {
        self.effects.passes(|&other| other == effect)
            && self.lets_by(catalog, &catalog.effects()[effect].tags)
    }

    pub(super) fn has_ability(&self, catalog: &AbilityCatalog, ability: AbilityId) -> bool {
        self.abilities.passes(|&other| other == ability)
            && self.lets_by(catalog, &catalog.abilities()[ability].tags)
    }

    fn lets_by(&self, catalog: &AbilityCatalog, tags: &gameplay_tags::TagSet) -> bool {
        !tags.has_any(catalog.0.not_saved.as_slice()) && !tags.has_any(&self.except_tagged)
    }

    pub(super) fn has_tag(&self, catalog: &AbilityCatalog, tag: Tag) -> bool {
        self.tags.passes(|&wanted| catalog.tags().matches(tag, wanted))
    }

    pub(super) fn save(
        &self,
        catalog: &AbilityCatalog,
        writer: &mut Writer,
    ) -> Filter<Name, Name, Name, Name> {
        Filter {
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
    pub(super) fn filter(&mut self, saved: &Filter<Name, Name, Name, Name>) -> ResolvedFilter {
        let (effects, abilities, tags) =
            (self.catalog.effects(), self.catalog.abilities(), self.catalog.tags());
        Filter {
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
        }
    }
}

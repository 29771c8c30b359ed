//! Renames, which carry old saves over to today's names. Those of tags apply to content too.

use definition_kit::Checker;
use gameplay_tags::__private::{NameMap, same_name};
use inventory_gas::GearCatalog;

/// The kind of name that a redirect is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RedirectKind {
    /// An item's definition.
    Item,
    /// An effect.
    Effect,
    /// An ability.
    Ability,
    /// An attribute.
    Attribute,
    /// An attribute set.
    AttributeSet,
    /// A container layout, or the name that actors give a container.
    Container,
    /// One tag, without its children. Definitions that name the old tag get the new one too.
    Tag,
    /// An item's counter.
    Counter,
    /// An archetype.
    Archetype,
    /// An affix.
    Affix,
    /// A rarity.
    Rarity,
}

impl RedirectKind {
    /// Each kind with its key under `[redirects]`.
    pub(super) const KEYS: [(&str, Self); KINDS] = [
        ("items", Self::Item),
        ("effects", Self::Effect),
        ("abilities", Self::Ability),
        ("attributes", Self::Attribute),
        ("attribute_sets", Self::AttributeSet),
        ("containers", Self::Container),
        ("tags", Self::Tag),
        ("counters", Self::Counter),
        ("actors", Self::Archetype),
        ("affixes", Self::Affix),
        ("rarities", Self::Rarity),
    ];

    pub(super) fn is_known(self, name: &str, catalog: &GearCatalog) -> bool {
        let (inventory, abilities) = (catalog.inventory(), catalog.abilities());
        match self {
            Self::Item => inventory.items().id(name).is_some(),
            Self::Effect => abilities.effects().id(name).is_some(),
            Self::Ability => abilities.abilities().id(name).is_some(),
            Self::Attribute => abilities.attributes().id(name).is_some(),
            Self::AttributeSet => abilities.attribute_sets().id(name).is_some(),
            Self::Container => {
                inventory.layouts().id(name).is_some()
                    || inventory.container_names().get(name).is_some()
            }
            Self::Tag => abilities.tags().get(name).is_some(),
            Self::Archetype => abilities.archetypes().id(name).is_some(),
            Self::Affix => inventory.affixes().id(name).is_some(),
            Self::Rarity => inventory.rarities().id(name).is_some(),
            Self::Counter => inventory.value_names().get(name).is_some(),
        }
    }
}

const KINDS: usize = 11;

/// Redirects as they are written: for each kind, old names with their next ones.
#[derive(Clone, Debug, Default)]
pub(super) struct Renames([Vec<(String, String)>; KINDS]);

impl Renames {
    pub(super) fn add(&mut self, kind: RedirectKind, old: &str, new: &str) {
        self.0[kind as usize].push((old.into(), new.into()));
    }

    /// The redirects of tags, which change what the definitions mean.
    pub(super) fn of_tags(&self) -> &[(String, String)] {
        &self.0[RedirectKind::Tag as usize]
    }

    /// Follows each chain to its end, and makes the checker follow those of tags.
    pub(super) fn compile(&self, checker: &mut Checker) -> Redirects {
        let mut redirects = Redirects::default();
        for (key, kind) in RedirectKind::KEYS {
            redirects.0[kind as usize] = checker.within("redirects", key, |checker| {
                let steps = steps(checker, &self.0[kind as usize]);
                ends(checker, &steps)
            });
        }
        for (old, new) in redirects.0[RedirectKind::Tag as usize].iter() {
            checker.redirect_tag(old, new);
        }
        redirects
    }

    /// Warns of each chain whose last name is not in the catalog.
    pub(super) fn check(&self, checker: &mut Checker, ends: &Redirects, catalog: &GearCatalog) {
        for (key, kind) in RedirectKind::KEYS {
            for (old, new) in &self.0[kind as usize] {
                let is_last_step = ends.get(kind, old).is_some() && ends.get(kind, new).is_none();
                if is_last_step && !kind.is_known(new, catalog) {
                    let message = format!("this leads to `{new}`, which is none of the {key}");
                    checker.within("redirects", key, |c| c.at(&**old, |c| _ = c.warn(message)));
                }
            }
        }
    }
}

/// The next name of each old one. A change of letter case alone renames nothing.
fn steps<'a>(checker: &mut Checker, renames: &'a [(String, String)]) -> NameMap<&'a str> {
    let mut steps = NameMap::new();
    for (old, new) in renames.iter().filter(|(old, new)| old == new || !same_name(old, new)) {
        if let Some(other) = steps.insert(old, new.as_str())
            && !same_name(other, new)
        {
            checker.error_at(old, format!("`{old}` is redirected to both `{other}` and `{new}`"));
        }
    }
    steps
}

/// Maps each old name to the end of its chain of renames. Each step is walked once.
fn ends(checker: &mut Checker, steps: &NameMap<&str>) -> NameMap<Box<str>> {
    let mut ends = NameMap::<Box<str>>::new();
    for (start, _) in steps.iter() {
        let mut chain = NameMap::new();
        let mut name = start;
        while ends.get(name).is_none()
            && let Some(next) = steps.get(name)
        {
            if chain.insert(name, ()).is_some() {
                let names = chain.iter().map(|(link, ())| link);
                let circle: Vec<_> = names.skip_while(|link| !same_name(link, name)).collect();
                let circle = circle.join("` to `");
                checker.error_at(name, format!("redirects go in a circle: `{circle}` to `{name}`"));
                break;
            }
            name = next;
        }
        let end = ends.get(name).cloned().unwrap_or_else(|| name.into());
        for (link, ()) in chain.iter() {
            ends.insert(link, end.clone());
        }
    }
    ends
}

/// For each kind, old names with the names that they have today.
#[derive(Debug, Default)]
pub(crate) struct Redirects([NameMap<Box<str>>; KINDS]);

impl Redirects {
    /// What `name` is called after all its renames, if it had any.
    pub(crate) fn get(&self, kind: RedirectKind, name: &str) -> Option<&str> {
        self.0[kind as usize].get(name).map(|today| &**today)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Content;

    #[test]
    fn a_chain_is_followed_to_its_end_in_any_letter_case_and_within_its_kind() {
        let pack = "items.sword = {}\nredirects.items = { knife = 'Sword', stick = 'KNIFE' }";
        let content = Content::from_toml(pack).unwrap();
        let redirects = content.redirects();
        assert_eq!(redirects.get(RedirectKind::Item, "Stick"), Some("Sword"));
        assert_eq!(redirects.get(RedirectKind::Item, "bow"), None);
        assert_eq!(redirects.get(RedirectKind::Effect, "stick"), None);
    }
}

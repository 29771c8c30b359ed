//! The `bonuses` of items and affixes, and the `modifiers` of grants and of sets' bonuses. Each
//! becomes an effect that is named after the place where it is written.

use ability_system::__private::{CompileAbilities, UnnamedEffect, unnamed_effect};
use ability_system::{AbilityCatalog, AbilityCatalogBuilder, ModifierDef};
use definition_kit::{Checker, Fragments, KeyPath, Segment};
use inventory_core::__private::{CompileItems, RollNames, WrittenName};
use inventory_core::InventoryCatalogBuilder;
use rustc_hash::FxHashMap;

use crate::__private::{Bonuses, Grants};
use crate::ItemSetDef;

/// Where modifiers are written.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    table: &'static str,
    name: &'a str,
    key: &'static str,
    /// The position in the list under `key`. The `bonuses` of an item or an affix are no list.
    position: Option<usize>,
}

impl<'a> Place<'a> {
    /// One of the `grants` of an item or an affix, or else its `bonuses`.
    pub(super) fn of_giver(table: &'static str, name: &'a str, grant: Option<usize>) -> Self {
        let key = if grant.is_some() { "grants" } else { "bonuses" };
        Self { table, name, key, position: grant }
    }

    pub(super) fn of_set(name: &'a str, bonus: usize) -> Self {
        Self { table: "item_sets", name, key: "bonuses", position: Some(bonus) }
    }

    fn path(self) -> impl Iterator<Item = Segment> {
        let keys = [self.table, self.name, self.key].map(Segment::from);
        keys.into_iter().chain(self.position.map(Segment::from))
    }

    fn text(self) -> String {
        KeyPath::from_iter(self.path()).to_string()
    }

    /// The name of its effect.
    pub(super) fn effect(self) -> String {
        unnamed_effect(&self.text())
    }
}

/// Compiles the ability system's definitions with those effects among them. A mistake in one is
/// reported where it is written.
pub(super) fn compile_with_unnamed<'a>(
    checker: &mut Checker,
    mut abilities: AbilityCatalogBuilder,
    inventory: &'a InventoryCatalogBuilder,
    sets: &'a [(String, ItemSetDef)],
) -> AbilityCatalog {
    let items = (inventory.items())
        .map(|(name, it)| ("items", name, it.written_name(), it.fragments(), None));
    let affixes = (inventory.affixes()).map(|(name, it)| {
        ("affixes", name, it.written_name(), it.fragments(), Some(it.roll_names()))
    });
    let mut places = FxHashMap::default();
    let mut define = |place: Place<'a>, fragments, display_name: &str, modifiers, rolls| {
        // A definition that is there twice has been blamed for that.
        if places.insert(place.effect().to_lowercase(), (place, fragments)).is_none() {
            let (place, display_name) = (place.text(), display_name.into());
            abilities.unnamed_effect(UnnamedEffect { place, display_name, modifiers, rolls });
        }
    };
    for (table, name, display_name, fragments, rolls) in items.chain(affixes) {
        for (grant, modifiers) in written(fragments) {
            let place = Place::of_giver(table, name, grant);
            define(place, Some(fragments), display_name.unwrap_or(name), modifiers, rolls.clone());
        }
    }
    for (name, set) in sets {
        for (at, bonus) in set.bonuses.iter().enumerate() {
            if let Some(modifiers) = bonus.gift().modifiers {
                define(Place::of_set(name, at), None, name, modifiers.to_vec(), None);
            }
        }
    }

    let catalog = abilities.compile(checker);
    if !places.is_empty() {
        checker.relocate(|path| {
            let [Segment::Key(table), Segment::Key(name), within @ ..] = path else { return None };
            let is_effect = &**table == "effects";
            let &(place, fragments) = places.get(&is_effect.then(|| name.to_lowercase())?)?;
            let within = match (place.position, within, fragments.and_then(Fragments::get)) {
                (None, [_, Segment::Index(at), ..], Some(Bonuses(bonuses))) => {
                    vec![bonuses.get_index(*at)?.0.as_str().into()]
                }
                (None, ..) => Vec::new(),
                (Some(_), within, _) => within.to_vec(),
            };
            Some(place.path().chain(within).collect())
        });
    }
    catalog
}

/// The lists of modifiers of one definition, each with its position among the `grants`.
fn written(fragments: &Fragments) -> impl Iterator<Item = (Option<usize>, Vec<ModifierDef>)> {
    let grants = fragments.get::<Grants>().into_iter().flat_map(|it| it.0.iter().enumerate());
    let bonuses = fragments.get::<Bonuses>().filter(|it| !it.0.is_empty()).map(|Bonuses(all)| {
        let mut modifiers = Vec::with_capacity(all.len());
        modifiers.extend(all.iter().map(|(name, value)| ModifierDef::add(name, value.clone())));
        (None, modifiers)
    });
    grants
        .filter_map(|(at, grant)| Some((Some(at), grant.gift().modifiers?.to_vec())))
        .chain(bonuses)
}

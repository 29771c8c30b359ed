//! All that the bridge needs to know of each item and each affix.

use ability_system::__private::{Formula, roll_alias};
use definition_kit::{Checker, ValueName};
use inventory_core::{AffixDefinition, AffixId, ItemDefinition, ItemKind};

use super::formula::{EQUIP_IF, REQUIRES, STAT};
use super::grant::{self, Giver};
use super::{Given, Grant, ItemSetId, Stat, StatModifier, Tables, stat};
use crate::__private::{
    BuiltFrom, Contents, EquipIf, ItemPrice, ModifiesHost, ModifiesItem, Requires,
};
use crate::definition::Amount;
use definition_kit::__private::{Advise, Define};

#[derive(Debug, Default)]
pub(crate) struct ItemRules {
    pub(crate) grants: Vec<Grant>,
    pub(crate) sets: Vec<ItemSetId>,
    /// Each comes after those that it reads.
    pub(crate) stats: Vec<Stat>,
    pub(crate) modifies_host: Vec<StatModifier>,
    pub(crate) equip_if: Option<Condition>,
    pub(crate) requires: Option<Condition>,
    pub(crate) price: Option<Formula>,
    pub(crate) built_from: Vec<ItemKind>,
    pub(crate) contents: Given,
}

impl ItemRules {
    fn is_empty(&self) -> bool {
        (self.grants.is_empty() && self.stats.is_empty() && self.modifies_host.is_empty())
            && (self.equip_if.is_none() && self.requires.is_none() && self.price.is_none())
            && (self.built_from.is_empty() && self.contents.is_empty())
    }
}

/// What an item asks of its wearer.
#[derive(Debug)]
pub(crate) struct Condition {
    pub(crate) text: Box<str>,
    pub(crate) formula: Formula,
}

#[derive(Debug)]
pub(crate) struct AffixRules {
    pub(crate) grants: Vec<Grant>,
    pub(crate) modifies_item: Vec<StatModifier>,
    /// Each roll under the name by which the affix's own formulas read it.
    pub(crate) aliases: Vec<(ValueName, ValueName)>,
}

pub(super) fn compile_items(checker: &mut Checker, tables: &mut Tables) {
    for (kind, item) in tables.inventory.clone().items().iter() {
        let rules = checker.within("items", item.name(), |c| compile_item(c, tables, item));
        if !rules.is_empty() {
            tables.first_affix_grant = tables.first_affix_grant.max(rules.grants.len() as u32);
            *tables.items.slot(kind) = Some(rules);
        }
    }
}

fn compile_item(checker: &mut Checker, tables: &Tables, item: &ItemDefinition) -> ItemRules {
    let (fragments, abilities) = (item.fragments(), &tables.abilities);
    let condition = |checker: &mut Checker, key: &str, scope, text: &str| Condition {
        text: text.into(),
        formula: checker.at(key, |checker| Formula::compile(checker, abilities, scope, text)),
    };
    let modifies_host = fragments.get().map_or(&[][..], |ModifiesHost(all)| all);
    let built_from = fragments.get().map_or(&[][..], |BuiltFrom(all)| all);
    let contents = fragments.get().map_or(&[][..], |Contents(all)| all);
    if !contents.is_empty() && item.holds().is_none() {
        (checker.error_at(
            "contents",
            format!("`{}` holds no container for its `contents`", item.name()),
        ))
        .advise("give it a `holds`");
    }
    ItemRules {
        price: fragments.get().map(|ItemPrice(price)| {
            if let Amount::Number(number @ ..0.0) = price.0 {
                checker.error_at("price", format!("the price is {number}, and cannot be negative"));
            }
            price.compile(checker, "price", abilities, &STAT)
        }),
        built_from: checker
            .each("built_from", built_from, |c, it| tables.inventory.items().refer(c, it)),
        contents: Given::compile(checker, tables, "contents", contents),
        grants: grant::compile_all(checker, tables, Giver::Item(item), 0),
        sets: Vec::new(),
        stats: checker.at("stats", |checker| stat::compile(checker, abilities, item)),
        modifies_host: stat::compile_modifiers(checker, "modifies_host", abilities, modifies_host),
        equip_if: fragments.get().map(|EquipIf(it)| condition(checker, "equip_if", &EQUIP_IF, it)),
        requires: fragments.get().map(|Requires(it)| condition(checker, "requires", &REQUIRES, it)),
    }
}

/// The grants of all affixes are numbered on from those of any item, in name order. So a grant keeps
/// its number whichever other affixes its item has.
pub(super) fn compile_affixes(checker: &mut Checker, tables: &mut Tables) {
    let inventory = tables.inventory.clone();
    let mut affixes = Vec::from_iter(inventory.affixes().iter());
    affixes.sort_by_cached_key(|(_, affix)| affix.name().to_lowercase());
    for (id, affix) in affixes {
        let rules =
            checker.within("affixes", affix.name(), |c| compile_affix(c, tables, id, affix));
        tables.affix_of_grant.extend(rules.grants.iter().map(|_| id));
        *tables.affixes.slot(id) = Some(rules);
    }
}

fn compile_affix(
    checker: &mut Checker,
    tables: &Tables,
    id: AffixId,
    affix: &AffixDefinition,
) -> AffixRules {
    let names = tables.inventory.value_names();
    let rolls = || affix.rolls().iter().map(|roll| (names.name(roll.0), roll.0));
    let first = tables.first_affix_grant + tables.affix_of_grant.len() as u32;
    let modifies_item = affix.fragments().get().map_or(&[][..], |ModifiesItem(all)| all);
    checker.with_rolls(rolls().map(|roll| roll.0.into()).collect(), |checker| AffixRules {
        grants: grant::compile_all(checker, tables, Giver::Affix(id, affix), first),
        modifies_item: stat::compile_modifiers(
            checker,
            "modifies_item",
            &tables.abilities,
            modifies_item,
        ),
        aliases: rolls().map(|(text, name)| (names.intern(&roll_alias(text)), name)).collect(),
    })
}

//! Shops and prices, compiled.

use ability_system::__private::{
    CompileAbilities, Dependencies, Price, PriceDef, ReferToAbilities, list,
};
use ability_system::AbilityCatalogBuilder;
use definition_kit::__private::{Advise, Define};
use definition_kit::Checker;
use gameplay_tags::TagQuery;
use inventory_core::ItemKind;
use rustc_hash::FxHashMap;

use super::Tables;
use crate::ShopDef;
use crate::definition::CurrencyDef;

/// The most steps from an item down to a part that is built from nothing.
const DEEPEST_BUILD: usize = 32;

#[derive(Debug)]
pub(crate) struct Shop {
    pub(crate) currency: Currency,
    pub(crate) sells: Vec<ItemKind>,
    pub(crate) markup: Price,
    pub(crate) pays: Price,
    pub(crate) buys: TagQuery,
    pub(crate) keeps: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Currency {
    Item(ItemKind),
    Attribute(Price),
}

/// Hands the ability system the parts of a shop that it must work out.
pub(super) fn define_prices(abilities: &mut AbilityCatalogBuilder, layout: &str, def: &ShopDef) {
    for (key, factor, default) in [("markup", &def.markup, 1.0), ("pays", &def.pays, 0.5)] {
        let factor = PriceDef::Factor(factor.clone().unwrap_or(default.into()));
        abilities.price(&["containers", layout, "shop", key], factor);
    }
    if let CurrencyDef::Attribute(name) = &def.currency {
        abilities
            .price(&["containers", layout, "shop", "currency"], PriceDef::Currency(name.clone()));
    }
}

pub(super) fn compile_all(checker: &mut Checker, tables: &mut Tables) {
    for (id, layout) in tables.inventory.clone().layouts().iter() {
        if let Some(def) = layout.fragments().get() {
            *tables.shops.slot(id) = checker.within("containers", layout.name(), |checker| {
                checker.at("shop", |checker| compile(checker, tables, layout.name(), def))
            });
        }
    }
    check_build_paths(checker, tables);
}

fn compile(checker: &mut Checker, tables: &Tables, layout: &str, def: &ShopDef) -> Option<Shop> {
    let items = tables.inventory.items();
    let price = |key| tables.abilities.price(&["containers", layout, "shop", key]);
    let currency = match &def.currency {
        CurrencyDef::Item(name) => {
            checker.within("currency", "item", |c| items.refer(c, name)).map(Currency::Item)
        }
        CurrencyDef::Attribute(_) => price("currency").map(Currency::Attribute),
    };
    let sells = checker.each("sells", &def.sells, |checker, name| {
        let kind = items.refer(checker, name)?;
        if tables.items.get(kind).is_none_or(|rules| rules.price.is_none()) {
            checker
                .warn(format!("`{name}` has no price, so it is not for sale"))
                .advise("give it a `price`");
        }
        Some(kind)
    });
    let (buys, markup, pays) = (checker.query("buys", &def.buys), price("markup")?, price("pays")?);
    if let Some((markup, pays)) =
        markup.constant(&tables.abilities).zip(pays.constant(&tables.abilities))
        && pays > markup
    {
        (checker.warn(format!(
            "this shop pays more than it asks: `pays` is {pays}, and `markup` is {markup}"
        )))
        .advise("players can buy and sell back for endless money");
    }
    Some(Shop { currency: currency?, sells, markup, pays, buys, keeps: def.keeps.unwrap_or(true) })
}

fn check_build_paths(checker: &mut Checker, tables: &Tables) {
    let items = tables.inventory.items();
    let parts = |kind| tables.items.get(kind).map_or(&[][..], |rules| &rules.built_from);
    let built = Vec::from_iter(items.iter().map(|it| it.0).filter(|&kind| !parts(kind).is_empty()));
    let nodes = FxHashMap::from_iter(built.iter().copied().zip(0..));
    let built_parts =
        |node: usize| parts(built[node]).iter().filter_map(|part| nodes.get(part).copied());
    let mut graph = Dependencies::new(built.len());
    (0..built.len()).for_each(|node| built_parts(node).for_each(|part| graph.add(part, node)));

    let order = graph.order();
    let mut blame = |node: usize, message: String| {
        checker.within("items", items.name(built[node]), |c| _ = c.error_at("built_from", message));
    };
    for nodes in &order.loops {
        let names = list(nodes.iter().map(|&node| items.name(built[node])));
        blame(nodes[0], format!("`built_from` goes in a circle, through {names}"));
    }
    let mut depths = vec![0; built.len()];
    for node in order.nodes {
        depths[node] = 1 + built_parts(node).map(|part| depths[part]).max().unwrap_or(0);
        if depths[node] == DEEPEST_BUILD + 1 {
            blame(node, format!("parts are built from parts more than {DEEPEST_BUILD} deep"));
        }
    }
}

//! Costs and amounts that a host's definitions have, such as those of a recipe or a shop.

use definition_kit::Checker;
use gameplay_tags::__private::NameMap;

use super::ability::{compile_cost, define};
use super::builder::Code;
use super::{
    Cost, EffectDefinition, Lifetime, Modifier, Span, Tables, magnitude, refer_to_attribute,
};
use crate::definition::CostDef;
use crate::{MagnitudeDef, Op};

/// The caller value that says how much of a currency changes hands.
pub(crate) const AMOUNT: &str = "Amount";

/// Something of a host's that only the ability system can work out.
#[derive(Clone, Debug)]
pub enum PriceDef {
    /// It is paid as an ability's cost is.
    Cost(CostDef),
    /// An attribute that any amount is taken from or added to.
    Currency(String),
    /// A magnitude over one actor. It cannot roll.
    Factor(MagnitudeDef),
}

/// A compiled [`PriceDef`]. It stands for an effect that is named after where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Price(pub(crate) Cost);

/// Each is written at a path of keys, and is then found under those keys joined by dots.
pub(super) fn compile_all(
    checker: &mut Checker,
    tables: &mut Tables,
    code: &Code,
    written: &[(Vec<String>, PriceDef)],
) -> NameMap<Price> {
    let mut prices = NameMap::new();
    for (keys, def) in written {
        let place = keys.join(".");
        // A definition that is there twice has been blamed for that.
        if prices.get(&place).is_none()
            && let Some(cost) = checker.along(keys, |c| compile(c, tables, code, &place, def))
        {
            prices.insert(&place, Price(cost));
        }
    }
    prices
}

fn compile(
    checker: &mut Checker,
    tables: &mut Tables,
    code: &Code,
    place: &str,
    def: &PriceDef,
) -> Option<Cost> {
    let effect = match def {
        PriceDef::Cost(cost) => return compile_cost(checker, tables, code, ("price", place), cost),
        PriceDef::Currency(name) => {
            let attribute = refer_to_attribute(checker, &tables.attributes, name)?;
            if tables.attributes.get(attribute)?.meta {
                checker.error(format!("`{name}` is a meta attribute, and so holds no money"));
            }
            let amount =
                magnitude::compile(checker, tables, code, &MagnitudeDef::set_by_caller(AMOUNT));
            let modifiers = vec![Modifier::new(attribute, Op::AddBase, amount)];
            EffectDefinition { modifiers, ..Default::default() }
        }
        PriceDef::Factor(factor) => {
            if let Some(literal) = factor.literal().filter(|&it| it < 0.0) {
                checker.error(format!("this is {literal}, and cannot be negative"));
            }
            let factor = magnitude::compile(checker, tables, code, factor);
            magnitude::check_steady(checker, "a price", &factor.inputs());
            EffectDefinition {
                lifetime: Lifetime::Timed(Span::Seconds(factor)),
                ..Default::default()
            }
        }
    };
    define(checker, tables, ("price", place), effect).map(Cost::Effect)
}

//! The numbers of one pile: its counters, its stats and its rolls.
//!
//! Stats are never stored. They are worked out from the pile and what lies in it, when first read.

use std::cell::OnceCell;

use ability_system::__private::{Formula, Operand, Term, fold_terms};
use ability_system::ActorView;
use definition_kit::ValueName;
use inventory_core::__private::Makeup;
use inventory_core::AffixId;
use smallvec::SmallVec;

use crate::GearCatalog;
use crate::catalog::{Grant, ItemRules, StatModifier, Values};

pub(crate) type Numbers = SmallVec<[(ValueName, f64); 6]>;

pub(crate) struct Sheet<'a> {
    pub(crate) catalog: &'a GearCatalog,
    pub(crate) makeup: Makeup<'a>,
    pub(crate) rules: &'a ItemRules,
    stats: OnceCell<Vec<(ValueName, f64)>>,
}

impl GearCatalog {
    #[inline]
    pub(crate) fn sheet<'a>(&'a self, pile: impl Into<Makeup<'a>>) -> Sheet<'a> {
        let makeup = pile.into();
        Sheet {
            catalog: self,
            makeup,
            rules: self.rules_or_none(makeup.kind()),
            stats: OnceCell::new(),
        }
    }
}

impl<'a> Sheet<'a> {
    /// The item's own grants, and then those of its affixes.
    pub(crate) fn grants(&self) -> impl Iterator<Item = &'a Grant> + use<'a> {
        self.rules.grants.iter().chain(self.affix_grants())
    }

    pub(crate) fn affix_grants(&self) -> impl Iterator<Item = &'a Grant> + use<'a> {
        let (catalog, affixes) = (self.catalog, self.makeup.affixes().iter());
        affixes.filter_map(|affix| catalog.affix_rules(affix.id())).flat_map(|it| &it.grants)
    }

    /// Its stats, in the order of the rules.
    pub(crate) fn stats(&self) -> &[(ValueName, f64)] {
        if self.rules.stats.is_empty() { &[] } else { self.stats.get_or_init(|| self.work_out()) }
    }

    /// A stat, or else a counter.
    pub(crate) fn number(&self, name: ValueName) -> Option<f64> {
        find(self.stats(), name).or_else(|| self.counter(name))
    }

    /// A caller value as an effect that is granted by name gets it.
    pub(crate) fn number_or_roll(&self, name: ValueName, affix: Option<AffixId>) -> Option<f64> {
        affix.and_then(|affix| self.roll(affix, name)).or_else(|| self.own(name, affix))
    }

    /// What `item.X` or `roll.X` reads in a formula of the item, or of one of its affixes.
    fn own(&self, name: ValueName, affix: Option<AffixId>) -> Option<f64> {
        affix.and_then(|affix| self.aliased_roll(affix, name)).or_else(|| self.number(name))
    }

    fn counter(&self, name: ValueName) -> Option<f64> {
        self.makeup.counter(name).map(|count| count as f64)
    }

    fn rolls(&self, affix: AffixId) -> impl Iterator<Item = (ValueName, f64)> {
        let affix = self.makeup.affixes().iter().find(|it| it.id() == affix);
        affix.into_iter().flat_map(|it| it.rolls()).map(|&(name, roll)| (name, roll as f64))
    }

    fn roll(&self, affix: AffixId, name: ValueName) -> Option<f64> {
        self.rolls(affix).find(|roll| roll.0 == name).map(|roll| roll.1)
    }

    fn aliased_roll(&self, affix: AffixId, alias: ValueName) -> Option<f64> {
        self.roll(affix, find(&self.catalog.affix_rules(affix)?.aliases, alias)?)
    }

    /// The value of a formula over the item's counters and stats.
    pub(crate) fn value(&self, formula: &Formula) -> f64 {
        value_of(formula, |name| self.number(name))
    }

    /// Whether a condition of the item, or of one of its affixes, holds.
    pub(crate) fn holds(
        &self,
        formula: &Formula,
        affix: Option<AffixId>,
        actor: Option<ActorView<'_>>,
    ) -> bool {
        formula.holds(actor, |operand| match operand {
            Operand::Item(name) => self.own(name, affix),
            Operand::Host(name) => {
                Some(self.makeup.view()?.container().host()?.counter(name)? as f64)
            }
            Operand::Level => None,
        })
    }

    /// The caller values of a grant. They are the counters that this returns, and over those what
    /// it puts into `further`.
    #[inline]
    pub(crate) fn values_for(
        &self,
        grant: &Grant,
        further: &mut Numbers,
    ) -> &'a [(ValueName, i64)] {
        let is_plain = matches!(grant.values, Values::Named) && grant.affix.is_none();
        if !(is_plain && self.rules.stats.is_empty()) {
            self.further_values(grant, further);
        }
        if matches!(grant.values, Values::Only(_)) { &[] } else { self.makeup.counters() }
    }

    #[inline(never)]
    fn further_values(&self, grant: &Grant, further: &mut Numbers) {
        let own = |name| Some((name, self.own(name, grant.affix)?));
        if let Values::Only(names) = &grant.values {
            return further.extend(names.iter().copied().filter_map(own));
        }
        further.extend_from_slice(self.stats());
        let Some(affix) = grant.affix else { return };
        if matches!(grant.values, Values::Named) {
            return further.extend(self.rolls(affix));
        }
        let aliases = self.catalog.affix_rules(affix).into_iter().flat_map(|it| &it.aliases);
        further.extend(aliases.filter_map(|alias| own(alias.0)));
    }

    /// The modifiers of its own stats that its affixes make, each with its affix.
    pub(crate) fn affix_terms(&self, mut visit: impl FnMut(AffixId, ValueName, Term)) {
        for affix in self.makeup.affixes().iter().map(|affix| affix.id()) {
            for modifier in
                self.catalog.affix_rules(affix).into_iter().flat_map(|it| &it.modifies_item)
            {
                let read = |name| self.aliased_roll(affix, name).or_else(|| self.counter(name));
                visit(affix, modifier.stat, modifier.term(read));
            }
        }
    }

    /// The modifiers that it makes to the stats of its host.
    pub(crate) fn host_terms(&self) -> impl Iterator<Item = (ValueName, Term)> {
        self.rules.modifies_host.iter().map(|it| (it.stat, it.term(|name| self.number(name))))
    }

    fn work_out(&self) -> Vec<(ValueName, f64)> {
        let mut terms = SmallVec::<[(ValueName, Term); 8]>::new();
        self.affix_terms(|_, stat, term| terms.push((stat, term)));
        self.makeup.for_each_inside(|inner| terms.extend(self.catalog.sheet(inner).host_terms()));

        let mut stats = Vec::with_capacity(self.rules.stats.len());
        for stat in &self.rules.stats {
            let base =
                value_of(&stat.base, |name| find(&stats, name).or_else(|| self.counter(name)));
            let own = terms.iter().filter(|term| term.0 == stat.name).map(|term| term.1);
            // Like a modifier that is not finite, such a base is skipped.
            stats.push((stat.name, fold_terms(if base.is_finite() { base } else { 0.0 }, own)));
        }
        stats
    }
}

impl StatModifier {
    fn term(&self, read: impl Fn(ValueName) -> Option<f64>) -> Term {
        let Self { op, channel, priority, .. } = *self;
        Term { op, channel, priority, value: value_of(&self.value, read) }
    }
}

fn value_of(formula: &Formula, read: impl Fn(ValueName) -> Option<f64>) -> f64 {
    formula.value(None, |operand| if let Operand::Item(name) = operand { read(name) } else { None })
}

fn find<T: Copy>(entries: &[(ValueName, T)], name: ValueName) -> Option<T> {
    entries.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

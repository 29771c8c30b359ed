//! Gathers the lines of a tooltip.

use std::collections::BTreeMap;

use ability_system::__private::{Appraisal, AppraisedSpan, Grant as Terms, Term};
use ability_system::{
    AbilityId, AbilitySystem, ActorId, ActorView, EffectId, SourceKey, SourceObject,
};
use definition_kit::ValueName;
use inventory_core::__private::Makeup;
use inventory_core::{AffixId, ItemId, ItemView, TransactionError, Turn};
use rustc_hash::FxHashSet;

use super::{Fact, Interval, Line, LineOrigin, Tooltip, UseOutcome, text};
use crate::catalog::{Grant, ItemChange};
use crate::reconcile::recipient;
use crate::sheet::{Numbers, Sheet};
use crate::{GearCatalog, Granted, ItemSetId, LinkedInventory, Subject};

impl LinkedInventory {
    /// All that a tooltip needs. Numbers, requirements and sets are worked out for `wearer`, or
    /// else for the actor that the pile's owner is linked to. A wearer that is gone is nobody.
    pub fn describe(
        &self,
        system: &AbilitySystem,
        item: impl Into<Subject>,
        wearer: Option<ActorId>,
    ) -> Result<Tooltip, TransactionError> {
        let (subject, copy) = (item.into(), &mut None);
        let pile = if let Subject::Pile(id) = subject { self.inventory.item(id) } else { None };
        let makeup = match pile {
            Some(pile) => Makeup::from(pile),
            None => Makeup::from(&*copy.insert(self.copy_of(&subject)?)),
        };
        let own_wearer = pile.and_then(|pile| self.wearer(pile.owner()));
        let wearer = wearer.or(own_wearer);
        let mut writer = Writer {
            catalog: &self.catalog,
            system,
            sheet: self.catalog.sheet(makeup),
            wearer: wearer
                .and_then(|it| system.actor(it).ok())
                .filter(|it| it.has_ability_system()),
            origin: LineOrigin::Item,
            is_active: true,
            lines: Vec::new(),
        };
        writer.heading();
        writer.gifts();
        let is_on =
            pile.filter(|_| wearer == own_wearer).and_then(|it| self.is_usable(system, it.id()));
        writer.requirements(is_on);
        writer.size_and_price();
        for &set in &writer.sheet.rules.sets {
            writer.set(set, wearer.map_or(0, |wearer| self.pieces(system, wearer, set)));
        }
        Ok(Tooltip { lines: writer.lines })
    }

    /// How many pieces of a set count for an actor. A replica may derive no grants for it, and
    /// counts those that it sees.
    fn pieces(&self, system: &AbilitySystem, wearer: ActorId, set: ItemSetId) -> usize {
        let owners = self.told_links.owners(wearer);
        if owners.iter().all(|&owner| self.links.actor(owner).is_some()) {
            return self.ledger.pieces(wearer, set);
        }
        let counts = |&item: &ItemView<'_>| {
            let (sheet, filter) = (self.catalog.sheet(item), &self.catalog.set(set).filter);
            sheet.rules.sets.contains(&set)
                && self.switches().keep_off(item).is_none()
                && item.placement().is_some_and(|it| filter.check(&sheet, None, &it).is_ok())
        };
        let feeding = owners.iter().filter(|&&it| recipient(system, &self.told_links, it).is_ok());
        let items = feeding.flat_map(|&owner| self.inventory.items(owner));
        FxHashSet::from_iter(items.filter(counts).map(ItemView::kind)).len()
    }

    /// An item's own `description`, with its numbers in place.
    pub fn description(&self, item: ItemId) -> Option<String> {
        let item = self.inventory.item(item)?;
        Some(self.catalog.sheet(item).fill(item.definition()?.description()?, None).0)
    }
}

impl Sheet<'_> {
    /// A description with its numbers in place, and those numbers. In that of an affix, or of what
    /// an affix grants, its rolls come first. Elsewhere the rolls of all affixes come last.
    fn fill(&self, text: &str, affix: Option<AffixId>) -> (String, BTreeMap<String, f64>) {
        let (inventory, mut values) = (self.catalog.inventory(), BTreeMap::new());
        let defined = inventory.items().get(self.makeup.kind()).map_or(&[][..], |it| it.counters());
        let text = text::fill(text, |key| {
            let name = inventory.value_names().get(key)?;
            let rolled =
                || self.makeup.affixes().iter().find_map(|it| it.roll(name)).map(|it| it as f64);
            let cleared = || defined.iter().any(|it| it.0 == name).then_some(0.0);
            let value = self.number_or_roll(name, affix).or_else(rolled).or_else(cleared)?;
            values.insert(key.to_owned(), value);
            Some(value)
        });
        (text, values)
    }
}

struct Writer<'a> {
    catalog: &'a GearCatalog,
    system: &'a AbilitySystem,
    sheet: Sheet<'a>,
    wearer: Option<ActorView<'a>>,
    /// These two are what the next lines get.
    origin: LineOrigin,
    is_active: bool,
    lines: Vec<Line>,
}

impl Writer<'_> {
    fn line(&mut self, fact: Fact, own: &str) {
        let text = fact.text(own, self.catalog.abilities());
        self.lines.push(Line {
            fact,
            origin: self.origin.clone(),
            is_active: self.is_active,
            text,
        });
    }

    fn value_name(&self, name: ValueName) -> String {
        self.catalog.inventory().value_names().name(name).into()
    }

    fn description(&mut self, of: [&str; 2], text: Option<&str>, affix: Option<AffixId>) {
        if let Some((text, values)) = text.map(|text| self.sheet.fill(text, affix)) {
            self.line(Fact::Description { of: of.join("."), values }, &text);
        }
    }

    fn heading(&mut self) {
        let (inventory, makeup) = (self.catalog.inventory(), self.sheet.makeup);
        let item = inventory.items().name(makeup.kind());
        let affixes =
            makeup.affixes().iter().map(|it| inventory.affixes().name(it.id()).into()).collect();
        self.line(Fact::Name { item: item.into(), affixes }, &makeup.display_name(inventory));
        if let Some(rarity) = makeup.rarity() {
            self.line(Fact::Rarity { rarity: inventory.rarities().name(rarity).into() }, "");
        }
        let text = inventory.items().get(makeup.kind()).and_then(|item| item.description());
        self.description(["items", item], text, None);

        let mut stats =
            Vec::from_iter(self.sheet.rules.stats.iter().zip(self.sheet.stats().to_vec()));
        stats.sort_by_key(|(stat, _)| stat.position);
        for (_, (name, value)) in stats {
            self.line(Fact::Stat { stat: self.value_name(name), value }, "");
        }
        let counters =
            makeup.counters().iter().map(|&(name, value)| (self.value_name(name), value));
        for (counter, value) in BTreeMap::from_iter(counters) {
            self.line(Fact::Counter { counter, value }, "");
        }
    }

    fn gifts(&mut self) {
        for (stat, term) in Vec::from_iter(self.sheet.host_terms()) {
            self.stat_modifier(stat, term, " for the item that holds it");
        }
        self.sheet.rules.grants.iter().for_each(|grant| self.grant(grant));

        let mut terms = Vec::new();
        self.sheet.affix_terms(|affix, stat, term| terms.push((affix, stat, term)));
        terms.retain(|it| self.sheet.rules.stats.iter().any(|stat| stat.name == it.1));
        for id in self.sheet.makeup.affixes().iter().map(|affix| affix.id()) {
            let Some(affix) = self.catalog.inventory().affixes().get(id) else { continue };
            (self.origin, self.is_active) = (LineOrigin::Affix(affix.name().into()), true);
            self.description(["affixes", affix.name()], affix.description(), Some(id));
            terms.iter().filter(|it| it.0 == id).for_each(|it| self.stat_modifier(it.1, it.2, ""));
            let grants = self.catalog.affix_rules(id).into_iter().flat_map(|rules| &rules.grants);
            grants.for_each(|grant| self.grant(grant));
        }
    }

    fn stat_modifier(&mut self, stat: ValueName, Term { op, value, .. }: Term, whose: &str) {
        let value = value.is_finite().then_some(value);
        self.line(Fact::StatModifier { stat: self.value_name(stat), op, value }, whose);
    }

    fn grant(&mut self, grant: &Grant) {
        let when = grant.filter.when.as_ref();
        self.is_active = when.is_none_or(|when| self.sheet.holds(when, grant.affix, None));
        let pile = self.sheet.makeup.view().map(|pile| self.catalog.source_object(pile));
        let source_object = pile.unwrap_or(SourceObject::new(SourceKey::Anonymous, None));
        let (level, mut further) = (grant.level(&self.sheet), Numbers::new());
        let counters = self.sheet.values_for(grant, &mut further);
        let terms = Terms::new(&source_object, grant.index).counters(counters).values(&further);
        self.granted(grant.granted, terms, level, grant.affix);
        self.outcomes_of_use(grant);
    }

    fn outcomes_of_use(&mut self, grant: &Grant) {
        let inventory = self.catalog.inventory();
        let (items, affixes) = (inventory.items(), inventory.affixes());
        for &change in &grant.changes {
            let (outcome, name) = match change {
                ItemChange::Set(name, value) => {
                    (UseOutcome::Set { counter: self.value_name(name), value }, "")
                }
                ItemChange::Add(name, amount, max) => {
                    (UseOutcome::Add { counter: self.value_name(name), amount, max }, "")
                }
                ItemChange::Becomes(kind) => {
                    (UseOutcome::Becomes(items.name(kind).into()), items[kind].display_name())
                }
                ItemChange::Roll(id, _) => {
                    (UseOutcome::Roll(inventory.rarities().name(id).into()), "")
                }
                ItemChange::AddAffix(id) => {
                    (UseOutcome::AddAffix(affixes.name(id).into()), affixes[id].display_name())
                }
            };
            self.line(Fact::OnUse { outcome }, name);
        }
        for &(kind, units) in &grant.gives.fixed {
            let outcome = UseOutcome::Gives { item: items.name(kind).into(), units };
            self.line(Fact::OnUse { outcome }, items[kind].display_name());
        }
        if grant.gives.rolled.is_some() {
            self.line(Fact::OnUse { outcome: UseOutcome::GivesLoot }, "");
        }
    }

    fn size_and_price(&mut self) {
        self.is_active = true;
        let item = self.catalog.inventory().items().get(self.sheet.makeup.kind());
        let size = item.map(|item| item.shape().size(Turn::None));
        if let Some((width, height)) = size.filter(|&size| size != (1, 1)) {
            self.line(Fact::Size { width, height }, "");
        }
        if let Some(price) = self.sheet.rules.price.as_ref().map(|it| self.sheet.value(it)) {
            self.line(Fact::Price { price: price.is_finite().then_some(price) }, "");
        }
    }

    fn granted(&mut self, granted: Granted, terms: Terms<'_>, level: f64, affix: Option<AffixId>) {
        let appraisal =
            Appraisal { system: self.system, wearer: self.wearer, grant: terms.level(level) };
        match granted {
            Granted::Effect(effect) => self.effect(effect, appraisal, level, affix),
            Granted::Ability(ability) => self.ability(ability, appraisal, level, affix),
            Granted::AttributeSet(_) => {
                self.line(
                    Fact::AttributeSet { set: self.catalog.granted_name(granted).into() },
                    "",
                );
            }
        }
    }

    fn effect(
        &mut self,
        id: EffectId,
        appraisal: Appraisal<'_>,
        level: f64,
        affix: Option<AffixId>,
    ) {
        let catalog = self.catalog.abilities();
        let (def, key) = (&catalog.effects()[id], catalog.effects().name(id));
        if !def.is_unnamed() {
            self.line(Fact::Effect { effect: key.into(), level }, def.display_name());
            self.description(["effects", key], def.description(), affix);
        }
        for modifier in appraisal.modifiers(id) {
            let fact = Fact::Modifier {
                attribute: catalog.attributes()[modifier.attribute].name().into(),
                op: modifier.op,
                value: modifier.value,
                effect: (!def.is_unnamed()).then(|| key.into()),
                every: self.interval(appraisal.period(id)),
                bonus_type: modifier.bonus_type.map(Into::into),
                only_for: modifier.only_for.map(|query| query.describe(catalog.tags())),
            };
            self.line(fact, "");
        }
    }

    fn ability(
        &mut self,
        id: AbilityId,
        appraisal: Appraisal<'_>,
        level: f64,
        affix: Option<AffixId>,
    ) {
        let catalog = self.catalog.abilities();
        let (def, key) = (&catalog.abilities()[id], catalog.abilities().name(id));
        let cost = appraisal.cost(id).into_iter();
        let fact = Fact::Ability {
            ability: key.into(),
            level,
            cost: cost
                .map(|(it, amount)| (catalog.attributes()[it].name().into(), amount))
                .collect(),
            cooldown: self.interval(appraisal.cooldown(id)),
            cast_time: self.interval(appraisal.cast_time(id)),
            charges: def.charges(),
        };
        self.line(fact, def.display_name());
        self.description(["abilities", key], def.description(), affix);
    }

    fn interval(&self, span: Option<AppraisedSpan>) -> Option<Interval> {
        let tags = self.catalog.abilities().tags();
        span.map(|it| Interval {
            length: it.length,
            event: it.event.map(|tag| tags.name(tag).into()),
        })
    }

    /// `is_on` is the outcome of the rounds, if the item is the wearer's own.
    fn requirements(&mut self, is_on: Option<bool>) {
        self.origin = LineOrigin::Item;
        if let Some(it) = &self.sheet.rules.requires {
            self.is_active =
                is_on.unwrap_or_else(|| self.sheet.holds(&it.formula, None, self.wearer));
            self.line(Fact::Requires { formula: it.text.to_string() }, "");
        }
        if let Some(it) = &self.sheet.rules.equip_if {
            self.is_active = self.sheet.holds(&it.formula, None, self.wearer);
            self.line(Fact::EquipIf { formula: it.text.to_string() }, "");
        }
    }

    fn set(&mut self, id: ItemSetId, pieces: usize) {
        let (set, key) = (self.catalog.set(id), self.catalog.item_set_name(id));
        (self.origin, self.is_active) = (LineOrigin::Set(key.into()), true);
        self.line(Fact::Set { pieces, of: set.size }, key);
        for (bonus, index) in set.bonuses.iter().zip(0..) {
            self.is_active = pieces >= bonus.pieces as usize;
            self.line(Fact::SetBonus { pieces: bonus.pieces }, "");
            self.granted(bonus.granted, Terms::new(&set.source_object, index), bonus.level, None);
        }
    }
}

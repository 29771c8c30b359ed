//! What a tooltip says.

use bevy::prelude::*;
use bevy_panoply::panoply::net::Request;
use bevy_panoply::panoply::{
    AbilityId, AttributeId, ContainerId, ContainerView, EffectHandle, ExplainedModifier, Fact,
    GearSource, ItemView, ModifierOrigin, Op, Piles, Place, Preview, RecipeId, SourceObject,
    Subject, Tooltip, Ware,
};
use bevy_panoply::prelude::*;

use crate::gesture::Meaning;
use crate::icon::rarity_color;
use crate::screen::{Purpose, Screen};
use crate::{Theme, Tip, words};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Page {
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Line {
    pub(super) text: String,
    pub(super) color: Color,
    pub(super) opens_paragraph: bool,
}

impl Page {
    fn titled(text: impl Into<String>, color: Color) -> Self {
        let mut page = Self::default();
        page.paragraph(text, color);
        page
    }

    fn line(&mut self, text: impl Into<String>, color: Color) {
        self.lines.push(Line { text: text.into(), color, opens_paragraph: false });
    }

    fn paragraph(&mut self, text: impl Into<String>, color: Color) {
        self.lines.push(Line { text: text.into(), color, opens_paragraph: true });
    }
}

pub(super) struct Writer<'a, 'w, 's> {
    pub(super) screen: &'a Screen<'w, 's>,
    pub(super) theme: &'a Theme,
}

impl Writer<'_, '_, '_> {
    pub(super) fn about(&self, tip: &Tip) -> Vec<Page> {
        let page = match *tip {
            Tip::Nothing => None,
            Tip::Text(ref text) => Some(Page::titled(text, self.theme.text)),
            Tip::Item(item) => {
                let pile = self.screen.realm.inventory().item(item);
                return pile
                    .and_then(|it| self.item(item.into(), it.container().id(), pile))
                    .unwrap_or_default();
            }
            Tip::Ware(shop, kind) => return self.item(kind.into(), shop, None).unwrap_or_default(),
            Tip::Recipe(into, recipe) => return self.recipe(into, recipe).unwrap_or_default(),
            Tip::Attribute(actor, attribute) => self.attribute(actor, attribute),
            Tip::Effect(actor, effect) => self.effect(actor, effect),
            Tip::Ability(actor, ability) => self.ability(actor, ability),
        };
        page.into_iter().collect()
    }

    /// Why a drop would be refused, or else what it would cost or change.
    pub(super) fn about_drop(&self, meaning: &Meaning) -> Option<Page> {
        let (realm, theme) = (&self.screen.realm, self.theme);
        let page = match (&meaning.refusal, &meaning.request) {
            (Some(refusal), _) => Page::titled(words::refusal(refusal), theme.bad),
            (_, Request::Deal(Deal::Buy(it))) => {
                Page::titled(format!("Buy for {}", realm.price(it).ok()?), theme.accent)
            }
            (_, Request::Deal(Deal::Sell(it))) => {
                Page::titled(format!("Sell for {}", realm.proceeds(it).ok()?), theme.accent)
            }
            (_, Request::Commit(transaction)) => {
                let mut page = Page::default();
                self.compare(&mut page, "If dropped here", &realm.preview(transaction).ok()?);
                page
            }
            _ => return None,
        };
        Some(page).filter(|page| !page.lines.is_empty())
    }

    /// The item, and beside it the piles that wearing it would take off.
    fn item(
        &self,
        ware: Ware,
        lies_in: ContainerId,
        pile: Option<ItemView<'_>>,
    ) -> Option<Vec<Page>> {
        let (screen, theme) = (self.screen, self.theme);
        let subject = match (&ware, pile) {
            (_, Some(pile)) => Subject::from(pile.id()),
            (Ware::Kind(kind), _) => NewItem::new(kind.clone()).into(),
            _ => return None,
        };
        let user = screen.user(lies_in);
        let mut page = self.describe(subject.clone(), pile, user)?;

        let mut replaced = None;
        let places = user.map(|user| self.places_to_wear(user)).unwrap_or_default();
        let is_worn = |&(container, _): &(ContainerView<'_>, Place)| {
            container.id() == lies_in
                && (container.selected().is_none() || pile.is_some_and(ItemView::is_selected))
        };
        let try_on = |(container, place): &(_, Place)| {
            Some((*container, screen.realm.try_on(subject.clone(), place.clone()).ok()?))
        };
        if let Some((worn, preview)) =
            places.iter().find_map(try_on).filter(|_| !places.iter().any(is_worn))
        {
            self.compare(&mut page, "If worn", &preview);
            for old in worn.items().filter(|it| preview.inventory().item(it.id()).is_none()) {
                let beside = replaced.get_or_insert_with(|| Page::titled("Worn now", theme.muted));
                beside.lines.extend(self.describe(old.id().into(), Some(old), user)?.lines);
            }
        }

        if let Some(price) = screen.price(lies_in, ware) {
            page.paragraph(format!("Costs {price}"), theme.accent);
        } else if let Some(proceeds) = pile.and_then(|pile| screen.proceeds(pile)) {
            page.paragraph(format!("Sells for {proceeds}"), theme.accent);
        }
        Some([page].into_iter().chain(replaced).collect())
    }

    /// An actor's dolls, and the selected slot of each of its hotbars.
    fn places_to_wear(&self, actor: Entity) -> Vec<(ContainerView<'_>, Place)> {
        let of = |purpose| self.screen.containers_of(actor, purpose).into_iter();
        let hands = of(Purpose::Hotbar).filter_map(|it| Some((it, it.id().slot(it.selected()?))));
        of(Purpose::Doll).map(|it| (it, it.id().into())).chain(hands).collect()
    }

    fn describe(
        &self,
        item: Subject,
        pile: Option<ItemView<'_>>,
        user: Option<Entity>,
    ) -> Option<Page> {
        let (realm, theme) = (&self.screen.realm, self.theme);
        let Tooltip { lines, .. } = match user.and_then(|user| realm.id(realm.body(user)?).ok()) {
            Some(wearer) => realm.describe_for(item, wearer).ok()?,
            None => realm.describe(item).ok()?,
        };
        let rarity = rarity_color(realm, pile.and_then(ItemView::rarity)).unwrap_or(theme.text);
        let mut page = Page::default();
        for line in lines {
            let color = match line.fact {
                // The grid shows the one, and the other is not what a shop asks.
                Fact::Size { .. } | Fact::Price { .. } => continue,
                Fact::Name { .. } | Fact::Rarity { .. } => rarity,
                Fact::Requires { .. } | Fact::EquipIf { .. } if !line.is_active => theme.bad,
                Fact::Description { .. } | Fact::Requires { .. } | Fact::EquipIf { .. } => {
                    theme.muted
                }
                Fact::SetBonus { .. } if !line.is_active => theme.muted,
                _ => theme.text,
            };
            let write = if page.lines.is_empty() { Page::paragraph } else { Page::line };
            write(&mut page, line.text, color);
        }
        Some(page)
    }

    fn compare(&self, page: &mut Page, heading: &str, preview: &Preview) {
        let attributes = self.screen.realm.system().catalog().attributes();
        for (number, change) in preview.attribute_changes().enumerate() {
            if number == 0 {
                page.paragraph(heading, self.theme.accent);
            }
            let (old, new) = (change.old.unwrap_or(0.0), change.new.unwrap_or(0.0));
            let (name, by) =
                (attributes[change.attribute].display_name(), words::signed(new - old));
            let text = format!("{name} {} > {} ({by})", words::number(old), words::number(new));
            page.line(text, if new < old { self.theme.bad } else { self.theme.good });
        }
    }

    /// The recipe, and beside it the first thing that it makes.
    fn recipe(&self, into: ContainerId, id: RecipeId) -> Option<Vec<Page>> {
        let (realm, theme) = (&self.screen.realm, self.theme);
        let (recipe, bench) =
            (realm.content().catalog().recipes().get(id)?, realm.workbench(into).ok()?);
        let (catalog, shortages) = (realm.inventory().catalog(), bench.shortages(id, 1).ok()?);
        let mut page = Page::titled(recipe.display_name(), theme.text);
        let tools = recipe.tools().iter().map(|tool| (tool.piles(), "Tool:".into()));
        for (piles, amount) in recipe.takes().iter().map(|it| (it.0, it.1.to_string())).chain(tools)
        {
            let name = match piles {
                Piles::Of(kind) => catalog.items().get(kind).map_or("?", |it| it.display_name()),
                Piles::Tagged(tag) => catalog.tags().name(tag),
                _ => "?",
            };
            let is_short = shortages.iter().any(|it| it.piles == piles);
            page.line(format!("{amount} {name}"), if is_short { theme.bad } else { theme.good });
        }
        for (attribute, amount) in bench.cost(id).ok()? {
            let name = realm.system().catalog().attributes()[attribute].display_name();
            page.line(format!("{} {name}", amount.map_or("?".into(), words::number)), theme.text);
        }
        if recipe.on().is_some() {
            page.paragraph("Drop an item here to use it", theme.muted);
        }
        let made = recipe.gives().first().and_then(|it| self.item(it.0.into(), into, None));
        Some([page].into_iter().chain(made.into_iter().flatten().take(1)).collect())
    }

    fn attribute(&self, actor: Entity, attribute: AttributeId) -> Option<Page> {
        let (actor, theme) = (self.screen.realm.actor(actor).ok()?, self.theme);
        let (how, name) =
            (actor.explain(attribute)?, actor.catalog().attributes()[attribute].display_name());
        let mut page = Page::titled(format!("{name} {}", words::number(how.current)), theme.accent);
        page.line(format!("{} to start with", words::number(how.base)), theme.muted);
        for modifier in how.modifiers.iter().filter(|it| it.counts) {
            let amount = match modifier.op {
                Op::AddBase | Op::AddFinal => words::signed(modifier.value),
                Op::Override => format!("= {}", words::number(modifier.value)),
                Op::AtLeast => format!("at least {}", words::number(modifier.value)),
                Op::AtMost => format!("at most {}", words::number(modifier.value)),
                Op::DivideAdditive => format!("/ {}", words::number(modifier.value)),
                _ => format!("x {}", words::number(modifier.value)),
            };
            let stacks = words::several(modifier.stacks);
            let stacks = if stacks.is_empty() { stacks } else { format!(", {stacks} stacks") };
            page.line(format!("{amount} from {}{stacks}", self.origin(modifier)), theme.text);
        }
        Some(page)
    }

    fn origin(&self, modifier: &ExplainedModifier) -> String {
        let realm = &self.screen.realm;
        match &modifier.origin {
            ModifierOrigin::Effect { effect, source_object, .. } => match source_object
                .as_ref()
                .map(GearSource::of)
            {
                Some(GearSource::Item(item)) if let Some(pile) = realm.inventory().item(item) => {
                    pile.display_name()
                }
                _ => realm
                    .system()
                    .catalog()
                    .effects()
                    .get(*effect)
                    .map_or("?", |it| it.display_name())
                    .into(),
            },
            ModifierOrigin::Host { label, .. } => label.to_string(),
            _ => "other attributes".into(),
        }
    }

    fn effect(&self, actor: Entity, handle: EffectHandle) -> Option<Page> {
        let (actor, theme) = (self.screen.realm.actor(actor).ok()?, self.theme);
        let effect = actor.effect(handle)?;
        let key = format!("effects.{}", actor.catalog().effects().name(effect.effect()));
        let mut page = Page::titled(effect.definition().display_name(), theme.accent);
        self.add_description(
            &mut page,
            (&key, effect.definition().description()),
            effect.source_object(),
        );
        if effect.stacks() > 1 {
            page.line(format!("{} stacks", effect.stacks()), theme.text);
        }
        if !effect.is_in_force() {
            page.line("Suppressed", theme.bad);
        }
        Some(page)
    }

    fn ability(&self, actor: Entity, ability: AbilityId) -> Option<Page> {
        let actor = self.screen.realm.actor(actor).ok()?;
        let spec = actor.specs_of(ability).next()?;
        let key = format!("abilities.{}", actor.catalog().abilities().name(ability));
        let mut page = Page::titled(spec.definition().display_name(), self.theme.accent);
        self.add_description(
            &mut page,
            (&key, spec.definition().description()),
            spec.source_object(),
        );
        Some(page)
    }

    /// A definition's own words, with the numbers of the item that it comes from, and that item's name.
    fn add_description(
        &self,
        page: &mut Page,
        (key, written): (&str, Option<&str>),
        source: Option<&SourceObject>,
    ) {
        let realm = &self.screen.realm;
        let pile = match source.map(GearSource::of) {
            Some(GearSource::Item(item)) => realm.inventory().item(item),
            _ => None,
        };
        let mut lines =
            pile.and_then(|it| realm.describe(it.id()).ok()).into_iter().flat_map(|it| it.lines);
        let filled =
            lines.find(|line| matches!(&line.fact, Fact::Description { of, .. } if of == key));
        if let Some(text) = filled.map(|line| line.text).or(written.map(Into::into)) {
            page.line(text, self.theme.muted);
        }
        if let Some(pile) = pile {
            page.line(format!("From {}", pile.display_name()), self.theme.text);
        }
    }
}

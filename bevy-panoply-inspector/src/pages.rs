//! What is shown of the actor that is picked.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use bevy_panoply::panoply::{
    ActorView, ContainerView, GearSource, Remaining, SourceObject, owner_of,
};
use bevy_panoply::prelude::*;
use panoply_cli::scenario::Console;

use crate::history::Pace;
use crate::{Desk, History, Inspector, actors};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Page {
    #[default]
    Attributes,
    Effects,
    Tags,
    Abilities,
    Items,
    Events(Pace),
}

const TABS: [(Page, &str); 7] = [
    (Page::Attributes, "Attributes"),
    (Page::Effects, "Effects"),
    (Page::Tags, "Tags"),
    (Page::Abilities, "Abilities"),
    (Page::Items, "Items"),
    (Page::Events(Pace::Rare), "Events"),
    (Page::Events(Pace::Frequent), "All events"),
];

pub(crate) fn show(ui: &mut Ui, world: &World, desk: &mut Desk) {
    let (realm, picked) = (world.resource::<GameRealm>(), world.resource::<Inspector>().actor);
    let Some((entity, actor)) = picked.and_then(|it| Some((it, realm.actor(it).ok()?))) else {
        ui.label("There is no actor.");
        return;
    };
    ui.heading(actors::title(world, entity, actor));
    ui.horizontal_wrapped(|ui| {
        TABS.into_iter()
            .for_each(|(page, name)| _ = ui.selectable_value(&mut desk.page, page, name));
    });
    ui.separator();

    let mut sheet = Sheet { realm, actor, console: &mut desk.prompt.console };
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| match desk.page {
        Page::Attributes => sheet.attributes(ui),
        Page::Effects => {
            table(ui, ["Effect", "Stacks", "Level", "Left", "From", ""], sheet.effects())
        }
        Page::Tags => {
            let name = |tag| actor.catalog().tags().name(tag).into();
            table(
                ui,
                ["Tag", "Count"],
                actor.tags().map(|(tag, count)| [name(tag), count.to_string()]),
            );
        }
        Page::Abilities => {
            table(ui, ["Ability", "Level", "Charges", "Cooldown", "From", ""], sheet.abilities());
        }
        Page::Items => {
            for container in realm.inventory().containers(owner_of(actor.id())) {
                let (piles, room) = (container.pile_count(), container.free());
                ui.strong(format!(
                    "{}: {piles} piles, {room} free",
                    container.name().unwrap_or_default()
                ));
                sheet.items(ui, container);
            }
        }
        Page::Events(fastest) => {
            let rows = world.resource::<History>().of(entity, fastest).into_iter().map(|entry| {
                let (kind, fields) = entry.words(realm.content());
                [format!("{:.2}", entry.time.as_secs_f64()), kind, fields]
            });
            table(ui, ["Time", "Event", ""], rows);
        }
    });
}

struct Sheet<'a> {
    realm: &'a GameRealm,
    actor: ActorView<'a>,
    console: &'a mut Console,
}

impl Sheet<'_> {
    /// Each opens to what `explain` says.
    fn attributes(&self, ui: &mut Ui) {
        for (id, value) in self.actor.attributes() {
            let attribute = &self.actor.catalog().attributes()[id];
            if !attribute.is_meta() {
                let title = format!("{:<24}{}", attribute.name(), (value * 1e4).round() / 1e4);
                fold(ui, id, title, |ui| {
                    _ = ui
                        .monospace(self.console.explain(self.realm, self.actor.id(), id).trim_end())
                });
            }
        }
    }

    /// Each opens to what `why` says, and to what it holds.
    fn items(&mut self, ui: &mut Ui, container: ContainerView<'_>) {
        for pile in container.items() {
            let name = self.console.item_name(self.realm, pile.id());
            let state = self.realm.inventory().catalog().state_name(pile.state());
            fold(ui, pile.id(), format!("{name:<24}x{:<5}{state}", pile.units()), |ui| {
                ui.monospace(self.console.why(self.realm, pile.id()).trim_end());
                pile.contents().into_iter().for_each(|contents| self.items(ui, contents));
            });
        }
    }

    fn effects(&self) -> impl Iterator<Item = [String; 6]> {
        self.actor.effects().map(|effect| {
            let (definition, key) =
                (effect.definition(), self.actor.catalog().effects().name(effect.effect()));
            [
                if definition.is_unnamed() { definition.display_name() } else { key }.into(),
                effect.stacks().to_string(),
                effect.spec().level().to_string(),
                time(effect.remaining()),
                self.source(effect.source_object()),
                if effect.is_in_force() { "in force" } else { "suppressed" }.into(),
            ]
        })
    }

    fn abilities(&self) -> impl Iterator<Item = [String; 6]> {
        self.actor.abilities().map(|spec| {
            let (actor, ability) = (self.actor, spec.ability());
            let standing =
                match self.realm.can_activate(actor.id(), Activation::by_spec(spec.handle())) {
                    _ if spec.is_running() => "running".into(),
                    Ok(_) => "ready".into(),
                    Err(refusal) => format!("{}: {refusal}", refusal.reason()),
                };
            [
                actor.catalog().abilities().name(ability).into(),
                spec.level().to_string(),
                format!(
                    "{} of {}",
                    actor.charges(ability).unwrap_or(0),
                    spec.definition().charges()
                ),
                actor.running_cooldown(ability).map(|it| time(it.remaining)).unwrap_or_default(),
                self.source(spec.source_object()),
                standing,
            ]
        })
    }

    fn source(&self, object: Option<&SourceObject>) -> String {
        match object.map(GearSource::of) {
            Some(GearSource::Item(item)) => self.console.item_name(self.realm, item),
            Some(GearSource::ItemSet(set)) => set.into(),
            _ => String::new(),
        }
    }
}

fn fold(
    ui: &mut Ui,
    id: impl std::hash::Hash + std::fmt::Debug,
    title: String,
    body: impl FnOnce(&mut Ui),
) {
    egui::CollapsingHeader::new(RichText::new(title).monospace()).id_salt(id).show(ui, body);
}

fn table<const N: usize>(ui: &mut Ui, heads: [&str; N], rows: impl Iterator<Item = [String; N]>) {
    egui::Grid::new(heads[0]).striped(true).show(ui, |ui| {
        heads.into_iter().for_each(|head| _ = ui.strong(head));
        ui.end_row();
        for row in rows {
            row.into_iter().for_each(|cell| _ = ui.label(cell));
            ui.end_row();
        }
    });
}

fn time(remaining: Remaining) -> String {
    match remaining {
        Remaining::Finite(time) => format!("{:.1} s", time.as_secs_f64()),
        Remaining::Events(events) => format!("{events} events"),
        _ => String::new(),
    }
}

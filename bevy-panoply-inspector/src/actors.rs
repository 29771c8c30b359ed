//! The list to pick an actor from.

use bevy::prelude::*;
use bevy_egui::egui;
use bevy_panoply::panoply::ActorView;
use bevy_panoply::prelude::*;

use crate::Inspector;

/// Its entity's `Name` or else its archetype, and what the prompt calls it: `Hero  actor[0]`.
pub(crate) fn title(world: &World, entity: Entity, actor: ActorView<'_>) -> String {
    let archetype = actor.archetype().map(|it| actor.catalog().archetypes().name(it));
    let name = world.get::<Name>(entity).map(Name::as_str).or(archetype).unwrap_or_default();
    format!("{name}  actor[{}]", u64::from(actor.id()))
}

pub(crate) fn show(ui: &mut egui::Ui, world: &mut World, filter: &mut String) {
    ui.add(egui::TextEdit::singleline(filter).hint_text("Find an actor"));
    let (realm, wanted) = (world.resource::<GameRealm>(), filter.to_lowercase());
    let mut actors =
        Vec::from_iter(realm.system().actors().filter_map(|it| Some((realm.entity(it.id())?, it))));
    actors.retain(|&(entity, actor)| {
        wanted.is_empty() || title(world, entity, actor).to_lowercase().contains(&wanted)
    });

    let before = world.resource::<Inspector>().actor;
    let mut picked = before.filter(|&it| realm.actor(it).is_ok()).or(actors.first().map(|it| it.0));
    // Only the rows in view are drawn, so each must be one line.
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let height = ui.spacing().interact_size.y;
    egui::ScrollArea::both().auto_shrink(false).show_rows(ui, height, actors.len(), |ui, rows| {
        for &(entity, actor) in &actors[rows] {
            ui.selectable_value(&mut picked, Some(entity), title(world, entity, actor));
        }
    });
    if picked != before {
        world.resource_mut::<Inspector>().actor = picked;
    }
}

//! The line that takes scenario commands, and what they have printed.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText};
use bevy_panoply::prelude::*;
use panoply_cli::scenario::{Console, Reply};

use crate::Inspector;

/// How many lines are kept, with their answers.
const KEPT: usize = 100;

#[derive(Default)]
pub(crate) struct Prompt {
    pub(crate) console: Console,
    line: String,
    /// Oldest first.
    answered: VecDeque<(String, Result<String, String>)>,
    /// How many lines back the arrow keys have gone.
    recalled: usize,
}

impl Prompt {
    pub(crate) fn show(&mut self, ui: &mut egui::Ui, world: &mut World) {
        egui::Panel::bottom("line").show(ui, |ui| self.show_line(ui, world));
        egui::ScrollArea::both().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            for (line, answer) in &self.answered {
                ui.label(RichText::new(format!("> {line}")).monospace().strong());
                match answer {
                    Ok(text) if text.is_empty() => {}
                    Ok(text) => _ = ui.monospace(text.trim_end()),
                    Err(error) => _ = ui.colored_label(ui.visuals().error_fg_color, error),
                }
            }
        });
    }

    fn show_line(&mut self, ui: &mut egui::Ui, world: &mut World) {
        let field = egui::TextEdit::singleline(&mut self.line).font(egui::TextStyle::Monospace);
        let hint = "A scenario command. `it` is the picked actor: apply it damage Damage=10";
        let field = ui.add(field.hint_text(hint).desired_width(f32::INFINITY));
        let is_struck = |key| ui.input(|input| input.key_pressed(key));
        if field.lost_focus() && is_struck(Key::Enter) {
            let line = std::mem::take(&mut self.line);
            let answer = self.answer(world, &line);
            self.answered.push_back((line, answer));
            self.answered.drain(..self.answered.len().saturating_sub(KEPT));
            self.recalled = 0;
            field.request_focus();
        } else if field.has_focus() && is_struck(Key::ArrowUp) {
            self.recall((self.recalled + 1).min(self.answered.len()));
        } else if field.has_focus() && is_struck(Key::ArrowDown) {
            self.recall(self.recalled.saturating_sub(1));
        }
    }

    fn recall(&mut self, lines_back: usize) {
        self.recalled = lines_back;
        let earlier = self.answered.get(self.answered.len() - lines_back);
        self.line = earlier.map(|it| it.0.clone()).unwrap_or_default();
    }

    fn answer(&mut self, world: &mut World, line: &str) -> Result<String, String> {
        let picked = world.resource::<Inspector>().actor;
        let mut realm = world.resource_mut::<GameRealm>();
        if let Some(actor) = picked.and_then(|it| realm.id(it).ok()) {
            self.console.label("it", actor);
        }
        if let Ok(realm) = realm.authority() {
            return self.console.run(realm, line).map_err(|failure| failure.to_string());
        }
        match self.console.ask(&realm, line).map_err(|failure| failure.to_string())? {
            Reply::Command(command) => {
                let asker = picked.ok_or("pick an actor, to hear of a refusal")?;
                realm.run(asker, *command).map_err(|error| error.to_string())?;
                Ok("sent to the server".into())
            }
            Reply::Text(text) => Ok(text),
            _ => Ok(String::new()),
        }
    }
}

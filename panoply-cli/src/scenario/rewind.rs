//! What a prompt needs beyond a file's commands: going back, and the names that it has printed.

use panoply::{ActorId, Content, ItemId};

use super::parse::{Parser, Phrase};
use super::saves::SavesInMemory;
use super::session::Session;
use super::world::World;

/// A session as it once was. Files that it has written are no part of that.
#[derive(Clone)]
pub(crate) struct Moment {
    world: World,
    earlier_content: Vec<Content>,
    transaction: Option<Vec<Phrase>>,
    saves: SavesInMemory,
    parser: Parser,
}

impl Session {
    /// There is none once a client has connected, since a client cannot forget what it was sent.
    pub(crate) fn moment(&self, parser: &Parser) -> Option<Moment> {
        self.network.is_none().then(|| Moment {
            world: self.world.clone(),
            earlier_content: self.earlier_content.clone(),
            transaction: self.transaction.clone(),
            saves: self.saves.clone(),
            parser: parser.clone(),
        })
    }

    /// Does a line again that was typed at the prompt. What it printed or failed with has been told.
    pub(crate) fn replay(&mut self, parser: &mut Parser, line: &str) {
        self.admit_printed_names(parser, line);
        if let Ok(Some(step)) = parser.line(line) {
            _ = self.execute(&step.statement);
        }
        self.world.take_warnings();
    }

    pub(crate) fn rewind(&mut self, parser: &mut Parser, to: Moment) {
        (self.world, self.earlier_content) = (to.world, to.earlier_content);
        (self.transaction, self.saves, self.network) = (to.transaction, to.saves, None);
        *parser = to.parser;
    }

    /// Lets a line call a pile or an actor what it is printed as when it has no label.
    pub(crate) fn admit_printed_names(&mut self, parser: &mut Parser, line: &str) {
        let World { realm, labels, .. } = &mut self.world;
        for id in line.split('[').skip(1).filter_map(|it| it.split_once(']')?.0.parse().ok()) {
            if let Some(pile) = realm.inventory().item(ItemId::new(id)) {
                let name =
                    format!("{}[{id}]", realm.inventory().catalog().items().name(pile.kind()));
                parser.scope.items.insert(&name, ());
                labels.printed_items.insert(id, name);
            }
            if realm.actor(ActorId::from(id)).is_ok() {
                parser.scope.actors.insert(&format!("actor[{id}]"), ());
            }
        }
    }
}

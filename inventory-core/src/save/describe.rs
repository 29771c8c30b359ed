//! Saved containers in words, with no content needed.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use definition_kit::saved::{NameTable, Whole};

use super::{SavedContainer, SavedHolder, SavedInventory, SavedItem};
use crate::{MAX_NESTING, OwnerId, state};

impl SavedInventory {
    /// For each owner, lines that list its containers and their piles.
    pub fn describe(&self, names: &NameTable) -> BTreeMap<OwnerId, String> {
        let held = self.containers.iter().filter_map(|container| match container.of {
            SavedHolder::Item(host) => Some((host, container)),
            SavedHolder::Owner(..) => None,
        });
        let mut describer = Describer { names, held: held.collect() };
        let mut owners = BTreeMap::<_, String>::new();
        for container in &self.containers {
            if let SavedHolder::Owner(owner, name) = &container.of {
                // Writing to a string cannot fail.
                let _ = describer.container(
                    owners.entry(OwnerId::new(owner.0)).or_default(),
                    &names.printed(name),
                    container,
                    0,
                );
            }
        }
        owners
    }
}

struct Describer<'a> {
    names: &'a NameTable,
    held: BTreeMap<Whole, &'a SavedContainer>,
}

impl Describer<'_> {
    fn container(
        &mut self,
        out: &mut String,
        name: &str,
        container: &SavedContainer,
        depth: usize,
    ) -> fmt::Result {
        let indent = "    ".repeat(depth);
        writeln!(out, "{indent}{name} ({})", self.names.printed(&container.layout))?;
        for item in &container.items {
            write!(out, "{indent}  ")?;
            self.item(out, item)?;
            let is_selected = container.selected.as_ref() == Some(&item.slot);
            writeln!(out, "{}", if is_selected { ", selected" } else { "" })?;
            if let Some(contents) = self.held.remove(&item.id).filter(|_| depth < MAX_NESTING) {
                self.container(out, "contents", contents, depth + 1)?;
            }
        }
        Ok(())
    }

    fn item(&self, out: &mut String, item: &SavedItem) -> fmt::Result {
        let names = self.names;
        match (&item.slot.tag, item.slot.cell()) {
            (Some(tag), _) => write!(out, "{}: ", names.printed(tag))?,
            (None, Some(cell)) => write!(out, "{cell}: ")?,
            (None, None) => write!(out, "{}: ", item.slot.number)?,
        }
        write!(out, "{} x{}, {}", names.printed(&item.item), item.units, item.id())?;
        item.counters.iter().try_for_each(|(name, Whole(value))| {
            write!(out, ", {}={value}", names.printed(name))
        })?;
        item.rarity.iter().try_for_each(|rarity| write!(out, ", {}", names.printed(rarity)))?;
        for affix in &item.affixes {
            write!(out, ", +{}", names.printed(&affix.affix))?;
            for (name, Whole(value)) in &affix.rolls {
                write!(out, " {}={value}", names.printed(name))?;
            }
        }
        item.tags.iter().try_for_each(|tag| write!(out, ", {}", names.printed(tag)))?;
        item.state
            .iter()
            .try_for_each(|own| write!(out, ", {}", state::short_name(&names.printed(own))))?;
        item.instance.iter().try_for_each(|instance| write!(out, ", {:?}", instance.0))
    }
}

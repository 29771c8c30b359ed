//! Saved actors in words, with no content needed.

use std::fmt::{self, Write};
use std::time::Duration;

use definition_kit::saved::{NameTable, Whole};
use gameplay_tags::__private::printable;

use super::{
    ActorRecord, HeritageRecord, HolderRecord, SavedActor, SavedSystem, SourceKeyRecord,
    TermsRecord,
};
use crate::ActorId;

impl SavedSystem {
    /// How much time had been ticked.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.elapsed.0)
    }

    /// For each actor, lines that list what it has.
    pub fn describe<'a>(
        &'a self,
        names: &'a NameTable,
    ) -> impl Iterator<Item = (ActorId, String)> + 'a {
        self.actors.iter().map(|actor| (actor.id(), actor.describe(names, &self.heritages)))
    }
}

impl SavedActor {
    /// Lines that list what it has.
    pub fn describe(&self, names: &NameTable) -> String {
        self.actor.describe(names, &self.heritages)
    }
}

fn seconds(nanos: Whole) -> f64 {
    Duration::from_nanos(nanos.0).as_secs_f64()
}

impl ActorRecord {
    fn describe(&self, names: &NameTable, heritages: &[HeritageRecord]) -> String {
        let heritage = self.heritage.and_then(|at| heritages.get(at as usize));
        let archetype = heritage.map(|it| format!("archetype {}\n", names.printed(&it.archetype)));
        let mut out = archetype.unwrap_or_default();
        // Writing to a string cannot fail.
        let _ = self.write(&mut out, names);
        out
    }

    fn write(&self, out: &mut String, names: &NameTable) -> fmt::Result {
        if !self.ability_system {
            writeln!(out, "no ability system")?;
        }
        if !self.in_play {
            writeln!(out, "out of play")?;
        }
        for (name, base) in &self.bases {
            writeln!(out, "base {} = {}", names.printed(name), base.0)?;
        }
        for tag in &self.tags {
            writeln!(out, "tag {} x{}", names.printed(&tag.tag), tag.count)?;
        }
        for effect in &self.effects {
            write!(out, "effect {}", names.printed(&effect.effect))?;
            self.write_terms(out, names, &effect.terms)?;
            if effect.stacks > 1 {
                write!(out, ", {} stacks", effect.stacks)?;
            }
            effect
                .time
                .iter()
                .try_for_each(|time| write!(out, ", {} s left", seconds(time.left)))?;
            effect
                .next_period
                .iter()
                .try_for_each(|&at| write!(out, ", next period in {} s", seconds(at)))?;
            let meters = effect.meters.as_deref().cloned().unwrap_or_default();
            meters
                .events_to_end
                .iter()
                .try_for_each(|it| write!(out, ", {} events left", it.left.0))?;
            meters.pool.iter().try_for_each(|pool| write!(out, ", absorbs {}", pool.0))?;
            writeln!(out, "{}", if effect.grant.is_some() { ", granted" } else { "" })?;
        }
        for spec in &self.abilities {
            write!(out, "ability {}", names.printed(&spec.ability))?;
            self.write_terms(out, names, &spec.terms)?;
            spec.variables
                .iter()
                .try_for_each(|(name, data)| write!(out, ", {}: {:?}", printable(name), data.0))?;
            writeln!(
                out,
                "{}",
                if spec.held_by == HolderRecord::Learned { "" } else { ", granted" }
            )?;
        }
        for run in &self.running {
            write!(out, "running {}", names.printed(&run.ability))?;
            run.cast_time.iter().try_for_each(|_| write!(out, ", being cast"))?;
            run.left.iter().try_for_each(|&left| write!(out, ", {} s left", seconds(left)))?;
            writeln!(out)?;
        }
        Ok(())
    }

    fn write_terms(&self, out: &mut String, names: &NameTable, terms: &TermsRecord) -> fmt::Result {
        write!(out, ", level {}", terms.level.0)?;
        terms
            .source
            .iter()
            .filter(|&&source| source != self.id)
            .try_for_each(|source| write!(out, ", from {}", source.get::<ActorId>()))?;
        match terms.source_object.as_ref().map(|object| &object.key) {
            Some(SourceKeyRecord::Number(Whole(number))) => write!(out, ", of item {number}")?,
            Some(SourceKeyRecord::Name(name)) => write!(out, ", of {}", printable(name))?,
            _ => {}
        }
        terms
            .values
            .iter()
            .try_for_each(|(name, value)| write!(out, ", {}={}", names.printed(name), value.0))
    }
}

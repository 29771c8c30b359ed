//! The commonest change: a constant modifier on a cell that stands alone.
//!
//! It needs nothing but the cell. Each function here goes through an effect's modifiers for as long
//! as they are of that kind, and says how many it has done. The step does the others, in their turn.

use super::Attributes;
use super::cell::{Cell, Current, Move};
use super::fold::{execute, fold};
use crate::catalog::{Magnitude, Modifier};
use crate::id::Serial;
use crate::{ActorId, EffectDefinition};

impl Attributes {
    /// Adds lasting modifiers to cells that have no other.
    #[inline(always)]
    pub(crate) fn add_alone(
        &mut self,
        actor: ActorId,
        def: &EffectDefinition,
        (serial, stacks): (Serial, u32),
        moves: &mut Vec<Move>,
    ) -> usize {
        self.while_alone(actor, def.lasting_modifiers(), moves, |cell, modifier| {
            (cell.entries.is_empty() && cell.entries.capacity() > 0).then(|| {
                cell.entries.push(modifier.entry);
                cell.entries[0].assign(serial, stacks);
                execute(cell.base, modifier.op, modifier.entry.value, stacks)
            })
        })
    }

    /// Removes lasting modifiers from cells that have no other.
    #[inline(always)]
    pub(crate) fn remove_alone(
        &mut self,
        actor: ActorId,
        def: &EffectDefinition,
        moves: &mut Vec<Move>,
    ) -> usize {
        self.while_alone(actor, def.lasting_modifiers(), moves, |cell, _| {
            (cell.entries.len() == 1).then(|| {
                cell.entries.pop();
                cell.base
            })
        })
    }

    /// Executes modifiers.
    #[inline(always)]
    pub(crate) fn execute_alone(
        &mut self,
        actor: ActorId,
        def: &EffectDefinition,
        stacks: u32,
        moves: &mut Vec<Move>,
    ) -> usize {
        self.while_alone(actor, &def.modifiers, moves, |cell, modifier| {
            cell.base = execute(cell.base, modifier.op, modifier.entry.value, stacks);
            Some(fold(cell.base, &cell.entries))
        })
    }

    /// `change` gives the cell's new current value, or else changes nothing.
    #[inline(always)]
    fn while_alone(
        &mut self,
        actor: ActorId,
        modifiers: &[Modifier],
        moves: &mut Vec<Move>,
        change: impl Fn(&mut Cell, &Modifier) -> Option<f64>,
    ) -> usize {
        // Most effects have one, and that is quicker without a loop.
        if let [only] = modifiers {
            return self.if_alone(actor, only, moves, &change).into();
        }
        for (done, modifier) in modifiers.iter().enumerate() {
            if !self.if_alone(actor, modifier, moves, &change) {
                return done;
            }
        }
        modifiers.len()
    }

    #[inline(always)]
    fn if_alone(
        &mut self,
        actor: ActorId,
        modifier: &Modifier,
        moves: &mut Vec<Move>,
        change: &impl Fn(&mut Cell, &Modifier) -> Option<f64>,
    ) -> bool {
        if let Magnitude::Constant(_) = modifier.magnitude
            && let Some(cell) = self.cell_mut(modifier.attribute)
            && cell.stands_alone
            && let Some(value) = change(cell, modifier)
        {
            cell.set_current(actor, modifier.attribute, Current::of(value), moves);
            return true;
        }
        false
    }
}

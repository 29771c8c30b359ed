//! Giving an actor a set of attributes, and taking it away.

use super::cell::Presence;
use super::store::HeldSet;
use super::{Entry, Following, Node, Origin, add_entry, edit_cell, outdate, remove_entry};
use crate::catalog::Stage;
use crate::effect::Way;
use crate::step::Step;
use crate::{ActorId, AttributeId, AttributeSetId};

/// Changes the reasons for which an actor has a set. It has the set while it has any.
pub(crate) fn hold_set(
    step: &mut Step<'_>,
    actor: ActorId,
    set: AttributeSetId,
    edit: impl FnOnce(&mut HeldSet),
) {
    let sets = &mut step.system.actors[actor].attributes.sets;
    let before = sets.iter().position(|held| held.set == set).map(|at| sets.remove(at));
    let mut held = before.unwrap_or(HeldSet { set, innate: false, grants: 0 });
    edit(&mut held);
    let is_held = held.innate || held.grants > 0;
    sets.extend(is_held.then_some(held));
    if is_held != before.is_some() {
        let presence = if is_held { Presence::Here } else { Presence::Away };
        let members = &step.catalog.attribute_sets()[set].attributes;
        step.system.actors[actor].attributes.make_room_for(members.iter().copied(), step.catalog);
        for &attribute in members {
            if step.system.actors[actor].role.knows(&step.catalog.attributes()[attribute]) {
                edit_cell(step, actor, attribute, |cell| cell.presence = presence);
                follow(step, if is_held { Way::In } else { Way::Out }, actor, attribute);
            }
        }
    }
}

/// Sets up or takes down the modifier that an attribute's `follows` stands for.
fn follow(step: &mut Step<'_>, way: Way, actor: ActorId, attribute: AttributeId) {
    let def = &step.catalog.attributes()[attribute];
    let Some(formula) = def.follows_by else { return };
    if way == Way::In {
        let following = Following::Actor(formula);
        add_entry(step, actor, attribute, || Entry {
            following,
            ..Entry::adding(0.0, Origin::FOLLOWS)
        });
    } else {
        remove_entry(step, actor, attribute, Origin::FOLLOWS);
    }
    let reader = Node::new(def.rank(Stage::Channel(0)), actor);
    for read in def.followed() {
        way.edit(&mut step.system.actors[actor].attributes.readers, (read.attribute, reader));
    }
    outdate(step, reader);
}

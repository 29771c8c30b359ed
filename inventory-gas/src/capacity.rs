//! Where the inventory asks about attributes: capacities, and what may be equipped.

use ability_system::{AbilityCatalog, AbilitySystem, ActorView};
use capacity_registry::{BindError, CapacityProvider, CapacityQuery, CapacitySource, Context};
use inventory_core::{OwnerId, RuleQuery};

use crate::{GearCatalog, Links};

fn linked_actor(context: Context<'_>, owner: OwnerId) -> Option<ActorView<'_>> {
    context.get::<AbilitySystem>()?.actor(context.get::<Links>()?.actor(owner)?).ok()
}

/// `slots = { attribute = "BagSlots" }`: the current value on the actor that the owner is linked
/// to.
pub(crate) struct AttributeProvider(pub(crate) AbilityCatalog);

impl CapacityProvider for AttributeProvider {
    fn bind(&self, name: &str) -> Result<Box<dyn CapacitySource>, BindError> {
        let found = self.0.attributes().find(name);
        let (attribute, _) = found.map_err(|error| BindError::new(error.to_string()))?;
        Ok(Box::new(move |query: &CapacityQuery| {
            linked_actor(query.context(), OwnerId::new(query.owner()))?.attribute(attribute)
        }))
    }
}

/// Grants follow a transaction only once it is over, so this reads attributes from before it.
pub(crate) fn check_equip_if(query: &RuleQuery) -> Result<(), &'static str> {
    let Some(catalog) = query.context().get::<GearCatalog>() else { return Ok(()) };
    let condition = catalog.rules(query.kind()).and_then(|rules| rules.equip_if.as_ref());
    let Some(condition) = condition.filter(|_| equips(query, catalog)) else { return Ok(()) };
    let holds = catalog.sheet(query).holds(
        &condition.formula,
        None,
        linked_actor(query.context(), query.owner()),
    );
    if holds { Ok(()) } else { Err("requirements") }
}

/// Whether units enter a tagged slot, or come from outside to a container that puts them to use.
fn equips(query: &RuleQuery, catalog: &GearCatalog) -> bool {
    let layout = query.container().layout().into_iter();
    let mut states = layout.flat_map(|it| [it.state(), it.selected_state()]).flatten();
    query.slot_tag().is_some()
        || query.origin() != Some(query.container().id())
            && states.any(|state| !catalog.is_stored(state))
}

//! Makes the plugin's types known to inspectors, scenes and Bevy's remote protocol.

use bevy_app::App;
use panoply::net::RequestId;
use panoply::{
    AffixId, ArchetypeId, AttributeSetId, ContainerId, ContainerName, EffectHandle, InputId,
    ItemKind, ItemSetId, LayoutId, LootId, OwnerId, RarityId, RecipeId, RunHandle, SpecHandle,
    ValueName,
};

use crate::net::{FromClient, FromServer, NetMessage, ToClient, ToServer};
use crate::{
    Actor, ActorArrived, ActorAttributes, ActorBuffs, ActorCooldowns, ActorCues, ActorDespawned,
    ActorDied, ActorMessage, ActorSpawned, ActorTags, AttributeGauge, EquipmentVisuals,
    InventoryMessage, ItemVisual, PackLoaded, PackRejected, Refused,
};

/// A tuple brings its members with it, and each of those the types of its fields.
pub(crate) fn register(app: &mut App) {
    app.register_type::<(Actor, EquipmentVisuals, ItemVisual, AttributeGauge)>()
        .register_type::<(ActorAttributes, ActorTags, ActorCues, ActorBuffs, ActorCooldowns)>()
        .register_type::<(ActorSpawned, ActorArrived, ActorDied, ActorDespawned)>()
        .register_type::<(ActorMessage, InventoryMessage, Refused, PackLoaded, PackRejected)>()
        .register_type::<(FromClient, FromServer, ToClient, ToServer, NetMessage, RequestId)>()
        .register_type::<(OwnerId, ContainerId, EffectHandle, SpecHandle, RunHandle)>()
        .register_type::<(ItemKind, LayoutId, ContainerName, AffixId, RarityId, ValueName)>()
        .register_type::<(AttributeSetId, ArchetypeId, InputId, ItemSetId, LootId, RecipeId)>();
}

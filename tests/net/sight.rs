//! What a client should see of a realm, worked out from the rules and the public queries alone.

use std::collections::BTreeSet;

use panoply::{
    ActorId, ActorView, ContainerView, Realm, Remaining, ReplicationMode, Tag, Visibility, owner_of,
};

/// Whose eyes it is seen with. A replica is read with `None`, which hides nothing.
pub(crate) type Viewer<'a> = Option<&'a [ActorId]>;

/// Loose tags are left out, since no query says which of them are marked to replicate.
pub(crate) fn sight(realm: &Realm, viewer: Viewer<'_>) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for actor in realm.system().actors() {
        let id = actor.id();
        let sees = |visibility| match (viewer, visibility) {
            (None, _) | (_, Visibility::All) => true,
            (Some(owned), Visibility::Owner) => owned.contains(&id),
            _ => false,
        };
        let mut note = |line: String| _ = lines.insert(format!("{id}: {line}"));
        state(realm, actor, &sees, &mut note);
        realm
            .inventory()
            .containers(owner_of(id))
            .for_each(|it| container(realm, it, &sees, &mut note));
    }
    lines
}

fn state(
    realm: &Realm,
    actor: ActorView<'_>,
    sees: &dyn Fn(Visibility) -> bool,
    note: &mut dyn FnMut(String),
) {
    let catalog = actor.catalog();
    note(format!("{:?}", (actor.has_ability_system(), actor.is_in_play(), actor.replication())));
    for (id, value) in actor.attributes().filter(|it| sees(catalog.attributes()[it.0].visibility()))
    {
        note(format!("{} = {value:?} over {:?}", catalog.attributes().name(id), actor.base(id)));
    }
    let effects_reach = match actor.replication() {
        ReplicationMode::Full => Visibility::All,
        ReplicationMode::Mixed => Visibility::Owner,
        _ => Visibility::None,
    };
    for effect in actor.effects().filter(|_| sees(effects_reach)) {
        let ends = if let Remaining::Finite(left) = effect.remaining() {
            Some(realm.system().elapsed() + left)
        } else {
            None
        };
        let source = effect.source_object().map(|object| object.key());
        let facts = (
            effect.handle(),
            effect.spec().level(),
            effect.stacks(),
            effect.is_in_force(),
            ends,
            source,
        );
        note(format!("{} {facts:?}", catalog.effects().name(effect.effect())));
    }
    for spec in actor.abilities().filter(|_| sees(Visibility::Owner)) {
        let facts = (
            spec.handle(),
            spec.level(),
            spec.is_running(),
            spec.source_object().map(|object| object.key()),
        );
        note(format!("{} {facts:?}", catalog.abilities().name(spec.ability())));
    }
    for (run, ability) in actor.runs().filter(|_| sees(Visibility::Owner)) {
        note(format!("{} {run:?}", catalog.abilities().name(ability)));
    }
}

/// How often effects in force give each tag. Everyone must see at least these.
pub(crate) fn tags_of_effects(actor: ActorView<'_>) -> Vec<(String, u64)> {
    let given: Vec<Tag> = actor
        .effects()
        .filter(|it| it.is_in_force())
        .flat_map(|it| it.definition().granted_tags().iter())
        .collect();
    let count = |tag| given.iter().filter(|&&other| other == tag).count() as u64;
    given.iter().map(|&tag| (actor.catalog().tags().name(tag).into(), count(tag))).collect()
}

fn container(
    realm: &Realm,
    view: ContainerView<'_>,
    sees: &dyn Fn(Visibility) -> bool,
    note: &mut dyn FnMut(String),
) {
    if !sees(view.layout().unwrap().visibility()) {
        return;
    }
    let catalog = realm.inventory().catalog();
    let (tags, values) = (catalog.tags(), catalog.value_names());
    let name = view.name().map_or_else(|| view.id().to_string(), String::from);
    note(format!(
        "{name} {:?}",
        (view.capacity(), view.overflow(), view.max_weight(), view.selected())
    ));
    for item in view.items() {
        let counters: BTreeSet<_> =
            item.counters().iter().map(|&(name, value)| (values.name(name), value)).collect();
        let facts = (
            item.units(),
            tags.name(item.state()),
            counters,
            item.dynamic_tags().names(tags),
            item.instance(),
        );
        note(format!(
            "{name}:{} {} {} {facts:?}",
            item.slot(),
            item.id(),
            catalog.items().name(item.kind())
        ));
        item.contents().into_iter().for_each(|contents| container(realm, contents, sees, note));
    }
}

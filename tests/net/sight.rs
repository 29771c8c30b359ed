//! What a client should see of a realm, worked out from the rules and the public queries alone.

use std::collections::{BTreeMap, BTreeSet};

use panoply::{
    ActorId, ActorView, ContainerView, GearSource, ItemView, Realm, Remaining, ReplicationMode,
    SourceKey, SourceObject, Visibility, actor_of, owner_of,
};

use crate::common::{TAGGED_READS, rolled};

/// Whose eyes it is seen with. A replica is read with `None`, which hides nothing.
pub(crate) type Viewer<'a> = Option<&'a [ActorId]>;

/// No query says whom a loose tag reaches, so those are left out, apart from the ones below `Kind`,
/// which random play always gives to all.
pub(crate) fn sight(realm: &Realm, viewer: Viewer<'_>) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for actor in realm.system().actors() {
        let id = actor.id();
        let sees = |visibility| reaches(viewer, id, visibility);
        let mut note = |line: String| _ = lines.insert(format!("{id}: {line}"));
        state(realm, actor, viewer, &sees, &mut note);
        realm
            .inventory()
            .containers(owner_of(id))
            .for_each(|it| container(realm, it, &sees, &mut note));
    }
    lines
}

fn reaches(viewer: Viewer<'_>, actor: ActorId, visibility: Visibility) -> bool {
    match (viewer, visibility) {
        (None, _) | (_, Visibility::All) => true,
        (Some(owned), Visibility::Owner) => owned.contains(&actor),
        _ => false,
    }
}

/// Who sees a pile, if they see its container.
fn visibility_of(item: ItemView<'_>) -> Visibility {
    let container = item.container();
    let is_put_away = container.layout().unwrap().shows_only_selected()
        && container.selected() != Some(item.slot());
    if is_put_away { Visibility::Owner } else { Visibility::All }
}

/// The key of a source object, unless it is an item that the viewer cannot see.
fn key(realm: &Realm, viewer: Viewer<'_>, object: Option<&SourceObject>) -> Option<SourceKey> {
    let is_seen = |item| {
        realm.inventory().item(item).is_some_and(|item| {
            std::iter::successors(Some(item), |it| it.container().host())
                .flat_map(|it| [visibility_of(it), it.container().layout().unwrap().visibility()])
                .all(|visibility| reaches(viewer, actor_of(item.owner()), visibility))
        })
    };
    let object = object?;
    (viewer.is_none() || GearSource::of(object).item().is_none_or(is_seen))
        .then(|| object.key().clone())
}

fn state(
    realm: &Realm,
    actor: ActorView<'_>,
    viewer: Viewer<'_>,
    sees: &dyn Fn(Visibility) -> bool,
    note: &mut dyn FnMut(String),
) {
    let catalog = actor.catalog();
    note(format!("{:?}", (actor.has_ability_system(), actor.is_in_play(), actor.replication())));
    note(format!("is {:?}", actor.archetype().map(|it| catalog.archetypes().name(it))));
    let tags = actor.tags().map(|(tag, count)| (catalog.tags().name(tag), count));
    tags.filter(|it| it.0.starts_with("Kind.")).for_each(|it| note(format!("{it:?}")));
    for (id, value) in actor.attributes().filter(|it| sees(catalog.attributes()[it.0].visibility()))
    {
        note(format!("{} = {value:?} over {:?}", catalog.attributes().name(id), actor.base(id)));
    }
    let effects_reach = effects_reach(actor);
    for effect in
        actor.effects().filter(|it| sees(effects_reach) && sees(it.definition().visibility()))
    {
        let ends = match effect.remaining() {
            Remaining::Finite(left) => Remaining::Finite(realm.system().elapsed() + left),
            other => other,
        };
        let instigator = effect.spec().context().source();
        let source = (
            instigator.filter(|&it| viewer.is_none() || realm.actor(it).is_ok()),
            key(realm, viewer, effect.source_object()),
        );
        let facts = (
            effect.handle(),
            effect.spec().level(),
            effect.stacks(),
            effect.is_in_force(),
            (ends, effect.duration(), effect.absorb()),
            source,
        );
        note(format!("{} {facts:?}", catalog.effects().name(effect.effect())));
    }
    for spec in actor.abilities().filter(|_| sees(Visibility::Owner)) {
        let facts = (
            spec.handle(),
            spec.level(),
            spec.is_running(),
            key(realm, viewer, spec.source_object()),
        );
        note(format!("{} {facts:?}", catalog.abilities().name(spec.ability())));
    }
    for (run, ability) in actor.runs().filter(|_| sees(Visibility::Owner)) {
        note(format!("{} {run:?}", catalog.abilities().name(ability)));
    }
    for cast in actor.casts().filter(|_| sees(Visibility::Owner)) {
        let ends = realm.system().elapsed() + cast.remaining;
        note(format!("casts {:?}", (cast.run, ends, cast.duration)));
    }
}

fn effects_reach(actor: ActorView<'_>) -> Visibility {
    match actor.replication() {
        ReplicationMode::Full => Visibility::All,
        ReplicationMode::Mixed => Visibility::Owner,
        _ => Visibility::None,
    }
}

/// The charges and tagged reads of `actor`, which is the actor `truth` or a replica's copy of it. A
/// replica works these out from the effects, so they count only if the client is sent those. A tagged
/// read may also rest on any attribute or counter, so it counts only if the client [knows](knows_gear)
/// them all.
pub(crate) fn reckoned(
    actor: ActorView<'_>,
    truth: ActorView<'_>,
    owned: &[ActorId],
    knows_all: bool,
) -> Vec<String> {
    let (catalog, mut lines) = (truth.catalog(), Vec::new());
    if !reaches(Some(owned), truth.id(), effects_reach(truth)) {
        return lines;
    }
    for name in truth.abilities().map(|it| catalog.abilities().name(it.ability())) {
        let facts = (actor.charges(name), actor.next_charge(name).is_some());
        lines.push(format!("{name} {facts:?}"));
    }
    for (id, _) in truth.attributes().filter(|_| knows_all) {
        let name = catalog.attributes().name(id);
        let read = |tags: &&[&str]| actor.attribute_for(name, tags.iter().copied());
        lines.push(format!("{name} {:.6?}", Vec::from_iter(TAGGED_READS.iter().map(read))));
    }
    lines
}

/// Whether a client works an actor's grants out from the items. Any other is sent the granted effects
/// without their items' numbers, whatever the pack shows.
pub(crate) fn knows_gear(realm: &Realm, actor: ActorView<'_>, owned: &[ActorId]) -> bool {
    let mut feeders = realm.links().iter().filter(|link| link.1 == actor.id());
    owned.contains(&actor.id()) && feeders.all(|link| owned.contains(&actor_of(link.0)))
        || actor.effects().all(|effect| !effect.is_granted())
}

/// Each tag that effects in force give, and how many of its counts the viewer should see.
pub(crate) fn tags_of_effects<'a>(
    actor: ActorView<'a>,
    viewer: Viewer<'_>,
) -> BTreeMap<&'a str, u64> {
    let mut counts = BTreeMap::new();
    for definition in actor.effects().filter(|it| it.is_in_force()).map(|it| it.definition()) {
        for tag in definition.granted_tags().iter().map(|tag| actor.catalog().tags().name(tag)) {
            if tag.strip_prefix("Cooldown.").is_some_and(|it| actor.charges(it) > Some(0)) {
                continue;
            }
            // No cooldown in a random pack names an effect.
            let is_private =
                tag.starts_with("Cooldown.") && actor.replication() != ReplicationMode::Full;
            let reach = if is_private { Visibility::Owner } else { definition.visibility() };
            *counts.entry(tag).or_default() += u64::from(reaches(viewer, actor.id(), reach));
        }
    }
    counts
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
    for item in view.items().filter(|&item| sees(visibility_of(item))) {
        let counters: BTreeSet<_> =
            item.counters().iter().map(|&(name, value)| (values.name(name), value)).collect();
        let facts = (
            item.units(),
            tags.name(item.state()),
            counters,
            item.dynamic_tags().names(tags),
            item.instance(),
            rolled(realm, item),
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

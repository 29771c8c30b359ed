//! Opens a sample, and writes down what it holds and how it plays on.
//!
//! The text is spelled out here, so that it changes with behaviour and not with `Debug` output.

use std::fmt::Debug;
use std::time::Duration;

use ability_system::AbilitySave;
use inventory_core::InventorySave;
use inventory_gas::GearSave;
use panoply::save::{ActorSave, RealmSave, Report, SpecSave};
use panoply::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::game::{BEATS, BeyondJson, NOTES, content, modded_content};
use crate::scenes::cast;

/// The transcript of the sample with this file name.
pub(crate) fn of(name: &str, bytes: &[u8]) -> String {
    let (catalog, mut lines) = (content().catalog().clone(), Vec::new());
    match name.split('-').next().unwrap() {
        "realm" => {
            let (realm, report) = RealmSave::from_bytes(bytes).unwrap().load(content()).unwrap();
            assert!(report.is_empty(), "{report}");
            lines = play_realm(realm);
        }
        "inert" => {
            let save = RealmSave::from_bytes(bytes).unwrap();
            lines.extend(notes(&save.load(content()).unwrap().1));
            lines.push("# with its mod again".into());
            let (realm, report) = save.load(modded_content()).unwrap();
            lines.extend(notes(&report));
            lines.extend(play_realm(realm));
        }
        "spec" => {
            // Its source is not in this realm, so it lands with what it has captured.
            let (mut realm, [hero, ..]) = cast();
            let spec = realm.load_spec(&decode::<SpecSave>(name, bytes)).unwrap();
            realm.actor_mut(hero).unwrap().apply_spec(&spec).unwrap();
            realm.drain_events().for_each(drop);
            lines = play_realm(realm);
        }
        "pile" => {
            let (mut realm, [hero, ..]) = cast();
            let pile: ExtractedItem = decode(name, bytes);
            let worn = realm.container(hero, "worn").unwrap();
            realm.commit(&Transaction::new().insert(&pile, worn)).unwrap();
            realm.drain_events().for_each(drop);
            lines = play_realm(realm);
        }
        "actor" => {
            let save = ActorSave::from_bytes(bytes).unwrap();
            let mut restored = Vec::new();
            for bring_back in [ActorSave::restore, ActorSave::import] {
                // The hero has things that the save's filter may protect.
                let (mut realm, [hero, ..]) = cast();
                let mut actor = realm.actor_mut(hero).unwrap();
                actor.apply("blessed").unwrap();
                actor.apply(Application::new("poison").value("Venom", 1.0)).unwrap();
                actor.add_tag("Mood.Merry").unwrap();
                actor.learn("kick").unwrap();
                actor.set_base("Might", 3.0).unwrap();
                let outcome = bring_back(&save, &mut realm, hero).unwrap();
                lines.extend(notes(&outcome.report));
                realm.drain_events().for_each(drop);
                if restored.is_empty() {
                    restored = realm_state(&realm);
                    lines.extend(play_realm(realm));
                } else {
                    lines.push("# imported instead".into());
                    lines.extend(changes(&restored, &realm_state(&realm)));
                }
            }
        }
        "gear" => {
            let save: GearSave = decode(name, bytes);
            let (mut system, mut items, _) = save.load(catalog).unwrap();
            lines.extend(inventory_state(items.inventory()));
            lines.extend(play_system(&mut system, &mut items));
        }
        "abilities" => {
            let save: AbilitySave = decode(name, bytes);
            lines = play_system(&mut save.load(catalog.abilities().clone()).unwrap().0, &mut ());
        }
        _ => {
            let save: InventorySave = decode(name, bytes);
            let (mut inventory, _) =
                save.load(catalog.inventory().clone(), Context::EMPTY).unwrap();
            lines = inventory_state(&inventory);
            let bag = inventory.add_container(OwnerId::new(9), "bag", "pouch", Context::EMPTY);
            let receipt = inventory.commit(&Transaction::new().give(bag.unwrap(), "gem")).unwrap();
            lines.push(format!("next item {}", receipt.item(0).unwrap().get()));
        }
    }
    lines.join("\n") + "\n"
}

fn notes(report: &Report) -> Vec<String> {
    report.iter().map(|it| format!("{:?} {}", it.kind, it.name)).collect()
}

fn decode<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> T {
    if name.ends_with(".json") {
        serde_json::from_slice(bytes).unwrap()
    } else {
        postcard::from_bytes(bytes).unwrap()
    }
}

fn play_realm(mut realm: Realm) -> Vec<String> {
    let before = realm_state(&realm);
    let mut lines = before.clone();
    let actors: Vec<_> = realm.system().actors().map(ActorView::id).collect();
    let mut then = |title: &str, realm: &mut Realm, act: &dyn Fn(&mut Realm)| {
        act(realm);
        lines.push(format!("# {title}"));
        for event in realm.drain_events().collect::<Vec<_>>() {
            lines.extend(match event {
                Event::Actor(event) => actor_event(realm.system().catalog(), &event),
                Event::Inventory(event) => Some(item_event(&event)),
                _ => None,
            });
        }
    };
    let tick = |seconds| move |it: &mut Realm| it.tick(Duration::from_secs(seconds)).unwrap();
    if before.iter().any(|line| line.starts_with("trade")) {
        then("every actor accepts", &mut realm, &|realm| {
            actors.iter().for_each(|&actor| _ = realm.deal(Deal::accept(actor)));
        });
    }
    if realm.grounds().next().is_some() {
        then("the dead come back", &mut realm, &|realm| {
            actors.iter().for_each(|&it| _ = realm.actor_mut(it).unwrap().set_base("Health", 9.0));
        });
    }
    then("one second", &mut realm, &tick(1));
    then("every actor rolls and plays", &mut realm, &|realm| {
        for &actor in &actors {
            let mut actor = realm.actor_mut(actor).unwrap();
            actor.begin_play();
            _ = actor.apply("luck");
            _ = actor.activate(Activation::by_input("Use"));
            actor.release_input("Fire");
            _ = actor.send_event("Event.Stop");
        }
    });
    then("the first slot of each belt", &mut realm, &|realm| {
        for &actor in &actors {
            if let Ok(belt) = realm.container(actor, "belt") {
                realm.commit(&Transaction::new().select(belt.slot(0))).unwrap();
            }
        }
    });
    then("six seconds", &mut realm, &tick(6));
    then("new actors and items", &mut realm, &|realm| {
        for _ in 0..3 {
            let account = realm.spawn("account").unwrap();
            realm.give(realm.container(account, "bag").unwrap(), "gem", 1).unwrap();
        }
    });
    lines.push("# in the end".into());
    lines.extend(changes(&before, &realm_state(&realm)));
    lines
}

fn play_system(system: &mut AbilitySystem, host: &mut dyn Host) -> Vec<String> {
    let mut lines = system_state(system);
    system.tick(Duration::from_secs(2), host).unwrap();
    let ghost = system.spawn("ghost", host).unwrap();
    system.actor_mut(ghost, host).unwrap().apply("luck").unwrap();
    lines.push("# two seconds, and a new actor rolls".into());
    let events: Vec<_> = system.drain_events().collect();
    lines.extend(events.iter().filter_map(|event| actor_event(system.catalog(), event)));
    lines
}

/// The lines that are new. Events have said what has gone.
fn changes(before: &[String], after: &[String]) -> Vec<String> {
    after.iter().filter(|line| !before.contains(line)).cloned().collect()
}

fn realm_state(realm: &Realm) -> Vec<String> {
    let links = realm.links().iter().map(|(owner, to)| format!("{}>{}", owner.get(), id(to)));
    let links = format!("links {}", Vec::from_iter(links).join(" "));
    let sides = realm.system().actors().filter_map(|actor| realm.trade(actor.id()));
    let trades = Vec::from_iter(sides.map(trade_state));
    let grounds = Vec::from_iter(realm.grounds().map(|ground| ground_state(realm, ground)));
    let (system, inventory) = (system_state(realm.system()), inventory_state(realm.inventory()));
    [system, inventory, vec![links], trades, grounds].concat()
}

fn ground_state(realm: &Realm, ground: &Ground) -> String {
    let takers = realm.system().actors().map(ActorView::id).filter(|&it| ground.is_open_to(it));
    let (at, by) = (part("at", ground.location()), part("by", ground.dropped_by().map(id)));
    format!(
        "ground {}{at}{by} for {}",
        id(ground.actor()),
        Vec::from_iter(takers.map(id)).join(" ")
    )
}

fn trade_state(side: TradeView<'_>) -> String {
    let offers = side.offers().map(|(item, units)| format!(" item {} x{units}", item.get()));
    let (own, other) = (id(side.actor()), id(side.partner().actor()));
    let accepted = part("accepted", side.has_accepted().then_some(true));
    format!("trade {own}>{other}{}{accepted}", String::from_iter(offers))
}

fn id(actor: ActorId) -> String {
    let number = u64::from(actor);
    format!("{}v{}", number as u32, number >> 32)
}

/// A handle shows its age only as the last number of its `Debug` output.
fn age(handle: impl Debug) -> String {
    let text = format!("{handle:?}");
    text.split(|c: char| !c.is_ascii_digit()).rfind(|digits| !digits.is_empty()).unwrap().into()
}

/// A label and its value, or nothing.
fn part(label: &str, value: Option<impl Debug>) -> String {
    value.map(|value| format!(" {label}={value:?}")).unwrap_or_default()
}

/// Floats are spelled here, since versions of `serde_json` print them differently.
fn json(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => format!("{:?}", number.as_f64().unwrap()),
        Value::Array(list) => format!("[{}]", Vec::from_iter(list.iter().map(json)).join(",")),
        Value::Object(map) => {
            let entries = map.iter().map(|(key, value)| format!("{key}:{}", json(value)));
            format!("{{{}}}", Vec::from_iter(entries).join(","))
        }
        other => other.to_string(),
    }
}

fn data(label: &str, data: Option<&Data>) -> String {
    let Some(data) = data else { return String::new() };
    if serde_json::to_value(data).unwrap().get("$ron").is_some() {
        return part(label, Some(data.get::<BeyondJson>().unwrap()));
    }
    format!(" {label}={}", json(&data.get().unwrap()))
}

fn time(remaining: Remaining) -> Option<Duration> {
    if let Remaining::Finite(time) = remaining { Some(time) } else { None }
}

fn events(remaining: Remaining) -> Option<u64> {
    if let Remaining::Events(count) = remaining { Some(count) } else { None }
}

fn source_object(object: Option<&SourceObject>) -> String {
    part("of", object.map(SourceObject::key)) + &data("data", object.and_then(SourceObject::data))
}

fn system_state(system: &AbilitySystem) -> Vec<String> {
    let catalog = system.catalog();
    let mut lines = vec![format!("elapsed {:?}", system.elapsed())];
    for actor in system.actors() {
        let mut say = |text: String| lines.push(format!("{} {text}", id(actor.id())));
        let facts = (actor.has_ability_system(), actor.is_in_play(), actor.replication());
        say(format!("system, in play, replication {facts:?}"));
        let mut values = Vec::from_iter(actor.attributes().map(|(attribute, value)| {
            let name = catalog.attributes().name(attribute).rsplit('.').next().unwrap();
            format!(
                "{name}={value:?}{}",
                part("over", actor.base(attribute).filter(|&it| it != value))
            )
        }));
        values.extend(actor.tags().map(|(tag, n)| format!("{}x{n}", catalog.tags().name(tag))));
        values.sort();
        say(values.join(" "));
        for effect in actor.effects() {
            let (spec, context) = (effect.spec(), effect.spec().context());
            let mut tags = spec.source_tags().names(catalog.tags());
            tags.sort();
            say([
                format!(
                    "effect {} {}",
                    age(effect.handle()),
                    catalog.effects().name(effect.effect())
                ),
                format!(" level={:?} x{}", spec.level(), effect.stacks()),
                part("left", time(effect.remaining()).zip(time(effect.duration()))),
                part("events", events(effect.remaining()).zip(events(effect.duration()))),
                part("absorbs", effect.absorb()),
                part("granted", effect.is_granted().then_some(true)),
                part("suppressed", effect.suppression().map(|_| true)),
                part("from", context.source().map(id)),
                part("tags", (!tags.is_empty()).then_some(tags)),
                source_object(context.source_object()),
                part("causer", context.causer().map(id)),
                part("at", context.location()),
                data("payload", context.payload()),
            ]
            .concat());
        }
        for spec in actor.abilities() {
            say([
                format!(
                    "ability {} {}",
                    age(spec.handle()),
                    catalog.abilities().name(spec.ability())
                ),
                format!(" level={:?} granted={}", spec.level(), spec.is_granted()),
                part("input", spec.input().map(|input| catalog.inputs().name(input))),
                part("cooldown", actor.cooldown(spec.ability()).and_then(time)),
                source_object(spec.source_object()),
                format!(" {} {}", spec.variable(BEATS), json(&spec.variable(NOTES))),
            ]
            .concat());
        }
        for (run, ability) in actor.runs() {
            say(format!("running {} {}", age(run), catalog.abilities().name(ability)));
        }
    }
    lines
}

fn place(container: ContainerView<'_>) -> String {
    match container.host() {
        Some(host) => format!("in item {}", host.id().get()),
        None => format!("{}.{}", container.owner().get(), container.name().unwrap()),
    }
}

fn inventory_state(inventory: &Inventory) -> Vec<String> {
    let catalog = inventory.catalog();
    let mut containers = Vec::from_iter(inventory.owners().flat_map(|it| inventory.containers(it)));
    let mut lines = Vec::new();
    while let Some(container) = containers.pop() {
        let layout = catalog.layouts().name(container.layout_id());
        let facts = (container.capacity(), container.overflow(), container.weight());
        let selected = part("selected", container.selected());
        lines.push(format!("{} {layout} {facts:?}{selected}", place(container)));
        for item in container.items() {
            let name = |&(name, value)| format!(" {}={value}", catalog.value_names().name(name));
            let mut notes = Vec::from_iter(item.counters().iter().map(name));
            notes.extend(
                item.dynamic_tags().iter().map(|it| format!(" {}", catalog.tags().name(it))),
            );
            notes.sort();
            notes.extend(item.rarity().map(|it| format!(" {}", catalog.rarities().name(it))));
            for affix in item.affixes() {
                let mut rolls = Vec::from_iter(affix.rolls().iter().map(name));
                rolls.sort();
                notes.push(format!(" [{}{}]", catalog.affixes().name(affix.id()), rolls.concat()));
            }
            lines.push(
                [
                    format!("{}:{} item {}", place(container), item.slot(), item.id().get()),
                    format!(" {} x{}", catalog.items().name(item.kind()), item.units()),
                    format!(" {}", catalog.tags().name(item.state())),
                    item.cell().map(|cell| format!(" at {cell}")).unwrap_or_default(),
                    part("overflow", item.is_overflow().then_some(true)),
                    notes.concat(),
                    data("instance", item.instance()),
                ]
                .concat(),
            );
            containers.extend(item.contents());
        }
    }
    lines
}

fn actor_event(catalog: &AbilityCatalog, event: &ActorEvent) -> Option<String> {
    use ActorEvent::*;

    let (tags, abilities) = (catalog.tags(), catalog.abilities());
    let effect = |it: &EffectEvent| {
        format!("{} {}", catalog.effects().name(it.effect), it.handle.map(age).unwrap_or_default())
    };
    let details = match event {
        // `EffectAdded` or `EffectExecuted` says the same.
        EffectApplied(_) => return None,
        EffectAdded(it) | EffectExecuted(it) | EffectSuppressed(it) | EffectResumed(it) => {
            effect(it)
        }
        EffectRemoved { effect: it, .. } | ModifierSkipped { effect: it, .. } => effect(it),
        AttributeChanged { attribute, new, .. } => {
            format!("{}{}", catalog.attributes().name(*attribute), part("to", *new))
        }
        TagChanged { tag, new, .. } => format!("{} x{new}", tags.name(*tag)),
        Cue { cue, phase, .. } => format!("{} {phase:?}", tags.name(*cue)),
        AbilityGranted(it) | AbilityRevoked(it) => abilities.name(it.ability).into(),
        AbilityActivated(it) | AbilityEnded(it) | AbilityCancelled(it) => {
            format!("{} {}", abilities.name(it.ability), age(it.run))
        }
        Gameplay { event, .. } => format!("{} {:?}", tags.name(event.tag), event.magnitude),
        DamageReceived { context, .. } => {
            part("from", context.source().map(id)) + &part("at", context.location())
        }
        _ => String::new(),
    };
    Some(format!("{} {:?} {}", id(event.actor()), event.kind(), details.trim()).trim().into())
}

fn item_event(event: &InventoryEvent) -> String {
    match event {
        InventoryEvent::Added { item, at, .. } => {
            format!("item {} added to {}", item.get(), id(actor_of(at.owner())))
        }
        InventoryEvent::Selected { owner, slot, .. } => {
            format!("{} selected {slot:?}", owner.get())
        }
        InventoryEvent::OverflowChanged { owner, piles, .. } => {
            format!("{} overflows by {piles}", owner.get())
        }
        _ => "an item changed".into(),
    }
}

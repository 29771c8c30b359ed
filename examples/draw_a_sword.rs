//! Drawing a sword moves its mesh and changes its buff. Nothing wires the two together: the grant
//! and the observer read the same placement.

use std::collections::HashMap;

use panoply::{Content, ItemId, ItemView, Observer, ObserverHandler, Realm, Transaction, owner_of};
use serde::Deserialize;

const PACK: &str = r#"
attribute_sets.Combat = { Attack = 10 }
effects.keen = { duration = "infinite", modifiers = [{ attribute = "Attack", value = 8 }] }
containers.belt = { type = "Container.Equipment", state = "Equipped", selected_state = "Held", slots = 2 }
actors.duelist = { attribute_sets = ["Combat"], containers = { belt = "belt" } }

[items.katana]
fragments.mesh = "katana.glb"
grants = [{ effect = "keen", states = ["Held"] }]
"#;

#[derive(Deserialize)]
struct Mesh(String);

/// Stands for the engine: which mesh hangs on which bone.
struct Rig {
    held: panoply::Tag,
    attached: HashMap<ItemId, String>,
}

impl ObserverHandler for Rig {
    fn entered(&mut self, item: ItemView<'_>) {
        let Some(Mesh(mesh)) = item.definition().and_then(|it| it.fragments().get()) else {
            return;
        };
        let bone = if item.state() == self.held { "hand" } else { "hip" };
        self.attached.insert(item.id(), format!("{mesh} on the {bone}"));
    }

    fn changed(&mut self, item: ItemView<'_>) {
        self.entered(item);
    }

    fn left(&mut self, item: ItemId) {
        self.attached.remove(&item);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut realm =
        Realm::new(Content::builder().fragment::<Mesh>("mesh").toml("pack", PACK).build()?);
    let hero = realm.spawn("duelist")?;
    let belt = realm.container(hero, "belt")?;
    let katana = realm.give(belt, "katana", 1)?;

    let mut rig =
        Rig { held: realm.inventory().catalog().state_tag("Held")?, attached: HashMap::new() };
    let mut observer = Observer::new(owner_of(hero));

    let (draw, sheathe) =
        (Transaction::new().select(belt.slot(0)), Transaction::new().select(belt));
    for (action, mesh, attack) in
        [(draw, "katana.glb on the hand", 18.0), (sheathe, "katana.glb on the hip", 10.0)]
    {
        realm.commit(&action)?;
        // A game calls this in every frame. It costs nothing while nothing has changed.
        observer.sync(realm.inventory(), &mut rig);
        assert_eq!(
            (&*rig.attached[&katana], realm.attribute(hero, "Attack")),
            (mesh, Some(attack))
        );
        println!("{mesh}, Attack {attack}");
    }
    Ok(())
}

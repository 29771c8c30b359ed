//! Affixes, rolls and requirements, beside content of other sizes.

use std::fmt::Write;

use criterion::{BenchmarkId, Criterion};
use panoply::{ActorId, ContainerId, Content, ItemId, Realm, Transaction};

const PACK: &str = r#"
attribute_sets.Body = { Strength = 20, Armor = 0, Luck = 0 }
containers.pack = { type = "Container.Bag", slots = 20 }
containers.doll = { type = "Container.Equipment", state = "Equipped", slots = 12 }
actors.hero = { attribute_sets = ["Body"], containers = { bag = "pack", worn = "doll" } }
effects.lucky = { duration = "infinite", modifiers = [{ attribute = "Luck", value = 1 }] }
rarities.rare = { affixes = { any = 6 } }
"#;

struct Hero {
    realm: Realm,
    actor: ActorId,
    bag: ContainerId,
    worn: ContainerId,
}

impl Hero {
    fn new(more: &str) -> Self {
        let mut realm = Realm::new(Content::from_toml(&format!("{PACK}{more}")).unwrap());
        let actor = realm.spawn("hero").unwrap();
        let [bag, worn] = ["bag", "worn"].map(|name| realm.container(actor, name).unwrap());
        Self { realm, actor, bag, worn }
    }

    /// With a rare helm in the bag. Every affix could be on a helm.
    fn among_affixes(defined: usize) -> (Self, ItemId, Transaction) {
        let mut pack = String::from("items.helm = { tags = ['Item.Helm'] }\n");
        for n in 0..defined {
            let (weight, group) = (1 + n % 7, n / 5);
            writeln!(
                pack,
                "affixes.a{n} = {{ pool = 'any', group = 'g{group}', weight = {weight}, on.any = ['Item.Helm'], \
                 rolls.Power = [1, 9], bonuses.Armor = 'roll.Power' }}"
            )
            .unwrap();
        }
        let mut hero = Self::new(&pack);
        let helm = hero.realm.give(hero.bag, "helm", 1).unwrap();
        let rare = hero.realm.inventory().catalog().rarities().id("rare").unwrap();
        let roll = Transaction::new().roll(helm, rare, 1);
        hero.realm.commit(&roll).unwrap();
        assert_eq!(hero.realm.inventory().item(helm).unwrap().affixes().len(), 6);
        (hero, helm, roll)
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for defined in [50, 5_000] {
        let (Hero { mut realm, bag, worn, .. }, helm, roll) = Hero::among_affixes(defined);
        let mut places = [worn, bag].into_iter().cycle();
        criterion.bench_function(&format!("equip_or_unequip_among/{defined}"), |bencher| {
            bencher.iter(|| {
                realm.equip(helm, places.next().unwrap()).unwrap();
                realm.drain_events_with(|_| {});
            });
        });
        _ = realm.equip(helm, bag);
        criterion.bench_function(&format!("roll_among/{defined}"), |bencher| {
            bencher.iter(|| {
                realm.commit(&roll).unwrap();
                realm.drain_events_with(|_| {});
            });
        });
    }

    let mut group = criterion.benchmark_group("unread_buff");
    for (name, requires) in [("plain", ""), ("requires", ", requires = 'target.Strength >= 10'")] {
        let plate = format!("items.plate = {{ bonuses.Armor = 5{requires} }}");
        let Hero { mut realm, actor, worn, .. } = Hero::new(&plate);
        realm.give(worn, "plate", 12).unwrap();
        let lucky = realm.system().catalog().effects().id("lucky").unwrap();
        group.bench_function(BenchmarkId::from_parameter(name), |bencher| {
            bencher.iter(|| {
                let mut hero = realm.actor_mut(actor).unwrap();
                let buff = hero.apply(lucky).unwrap().unwrap();
                hero.remove(buff).unwrap();
                realm.drain_events_with(|_| {});
            });
        });
    }
    group.finish();
    criterion.final_summary();
}

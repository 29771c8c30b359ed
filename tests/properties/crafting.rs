//! Whether a recipe can be paid for, beside a search of every way to pay.

use panoply::{Content, Craft, NewItem, Realm, Transaction};

use crate::common::{Dice, config};

const KINDS: usize = 5;

/// Whether each wanted unit can have one of its own. Each is the kinds that will do for it.
fn can_pay(wanted: &[Vec<usize>], held: &mut [u32; KINDS]) -> bool {
    let Some((first, rest)) = wanted.split_first() else { return true };
    first.iter().any(|&kind| {
        held[kind] > 0 && {
            held[kind] -= 1;
            let is_paid = can_pay(rest, held);
            held[kind] += 1;
            is_paid
        }
    })
}

#[test]
fn a_recipe_is_paid_for_whenever_there_is_a_way_and_craftable_says_how_often() {
    let mut answers = [0; 3];
    for case in 0..config(150).cases {
        let dice = &mut Dice::new(case.into());
        let tags: [usize; KINDS] = std::array::from_fn(|kind| 1 << (kind % 3) | dice.below(8));
        let suiting =
            |tag: usize| Vec::from_iter((0..KINDS).filter(|&it| tags[it] >> tag & 1 == 1));
        let takes =
            Vec::from_iter((0..1 + dice.below(3)).map(|_| (dice.below(3), 1 + dice.below(2))));
        let (tool, cost) = (dice.one_in(2).then(|| dice.below(3)), dice.pick(&[1, 1, 40]));

        let mut pack = format!(
            "containers.pack = {{ type = 'Container.Bag', slots = 30 }}
            actors.smith = {{ attribute_sets = ['Stamina'], containers = {{ bag = 'pack' }} }}
            items.ware = {{ max_stack = 99 }}
            recipes.ware = {{ takes = [{}], tools = [{}], cost = {{ Stamina = {cost} }}, gives = ['ware'] }}\n",
            String::from_iter(takes.iter().map(|it| format!("{{ tag = 'T{}', units = {} }},", it.0, it.1))),
            tool.map_or(String::new(), |tag| format!("{{ tag = 'T{tag}' }}")),
        );
        for (kind, bits) in tags.iter().enumerate() {
            let own =
                Vec::from_iter((0..3).filter(|it| bits >> it & 1 == 1).map(|it| format!("T{it}")));
            pack += &format!("items.it{kind} = {{ max_stack = 2, tags = {own:?} }}\n");
        }
        let mut realm = Realm::new(Content::from_toml(&pack).unwrap());
        let smith = realm.spawn("smith").unwrap();
        let (bag, mut held) = (realm.container(smith, "bag").unwrap(), [0; KINDS]);
        for _ in 0..dice.below(10) {
            let kind = dice.below(KINDS);
            held[kind] += 1;
            realm
                .commit(&Transaction::new().give(bag, NewItem::new(&*format!("it{kind}"))))
                .unwrap();
        }

        let craftable = realm.workbench(bag).unwrap().craftable("ware").unwrap();
        answers[craftable.min(2) as usize] += 1;
        for times in 1..=craftable as usize + 1 {
            let each = takes.iter().flat_map(|&(tag, units)| vec![suiting(tag); units * times]);
            let wanted = Vec::from_iter(each.chain(tool.map(suiting)));
            let expected = match can_pay(&wanted, &mut held) {
                false => Err("missing_items"),
                true if cost * times > 100 => Err("cost"),
                true => Ok(()),
            };
            let mut copy = realm.clone();
            let done = copy.deal(Craft::new(bag, "ware").times(times as u64));
            assert_eq!(
                done.map(drop).map_err(|it| it.reason()),
                expected,
                "{pack}{held:?} x{times}"
            );
            assert_eq!(expected.is_ok(), times <= craftable as usize, "{pack}{held:?} x{times}");
            if expected.is_ok() {
                let left =
                    |kind| copy.inventory().container(bag).unwrap().count(&*format!("it{kind}"));
                let mut spent = std::array::from_fn(|kind| held[kind] - left(kind) as u32);
                let ingredients = &wanted[..wanted.len() - tool.iter().len()];
                assert_eq!(spent.iter().sum::<u32>() as usize, ingredients.len());
                assert!(can_pay(ingredients, &mut spent), "{pack}{held:?} x{times}");
            }
        }
    }
    assert!(answers.iter().all(|&count| count > 5), "{answers:?}");
}

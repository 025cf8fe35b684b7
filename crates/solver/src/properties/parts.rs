//! Records, slices and comprehensions with several `for`s.

use proptest::prelude::*;

use super::programs::{PRELUDE, fill, number};
use super::{agrees_with_enumeration, check_all};

const UNITS: &str = "fn hurt(unit, by) { {ac: unit.ac, hp: unit.hp - by} }
fn duel(x, y) { var left = x; repeat 2 { left.hp -= d2 > y.ac }; left }
let kinds = [{hp: 1, ac: 0}, {hp: 2, ac: 1}]
var hero = {hp: 2, ac: 1}; var party = [hero, kinds[0]]; var bag = {coins: [1, 2], owner: hero}
";

pub fn programs() -> impl Strategy<Value = String> {
    let changes = &[
        "hero.hp -= $",
        "party[d2 - 1].hp += $",
        "party[$ > $] = hurt(hero, a)",
        "hero = if $ > 1 { party[1] } else { {ac: $, hp: b} }",
        "hero = duel(hero, party[$ > 0])",
        "for unit in party { if unit.hp > $ { hero.ac += unit.ac } }",
        "party = [hurt(unit, $) for unit in party]",
        "party = [unit for unit in party if unit.hp > $] + [hero, hero]",
        "party = sorted(party + kinds)[..1]; a += party[0].hp",
        "hero[d{\"hp\", \"ac\"}] += $",
        "bag.coins[$ > $] += 1; bag.owner.hp = bag.coins[0]",
        "bag.coins = bag.coins[(0 + ($ > 1))..] + [$, 1]",
        "bag = {owner: party[0], coins: [$, bag.owner.ac]}",
        "hero = pick(kinds); party[0] = pick(party, [1, abs($)])",
        "repeat 2 { party = [party[1], hurt(party[0], d2)] }",
        "if $ > 1 { hero = {hp: 1, ac: 1, mana: $} }",
        "c += sum([x * y.hp + d2 for x in 1..2 if x > $ for y in party[..0]])",
        "row = [x + y for x in row for y in [$, 1] if y != 2] + [0, 0]",
        "row = [[x, y][-1] for x in 1..2 for y in x..2 for z in 1..d2][-2..]",
    ];
    let outputs = &[
        "output hero",
        "output party[0].hp + 2 * party[1].ac",
        "output [party[$ > $].hp, bag.coins[-1..]]",
        "output hero == party[0]; output bag",
        "output hero in party; output c + sum(row)",
        "output hero.mana",
        "output count(party, kinds[0]) + max(party).ac",
    ];
    let part = |templates| fill(templates, vec![number(), number()]);
    fill(&["$\n$\n$"], vec![part(changes), part(changes), part(outputs)])
        .prop_map(|text| format!("{PRELUDE}{UNITS}{text}"))
}

#[test]
fn records_and_slices_agree_with_enumeration() {
    check_all(400, 300, programs(), agrees_with_enumeration);
}

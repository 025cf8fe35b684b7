//! Whole questions through the public library: `cargo bench --bench questions [FILTER]`.

use oddsmith::{Report, Request};

/// The allocator of the binary, so that the times are those that users see.
#[cfg(feature = "cli")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    divan::main();
}

macro_rules! model {
    ($name:literal) => {
        Request::program(include_str!(concat!("../tests/acceptance/models/", $name, ".odds")))
    };
}

fn answer(request: Request) -> Report {
    request.run().expect("a refusal is not worth timing")
}

#[divan::bench_group(max_time = 2)]
mod founding {
    use super::*;

    #[divan::bench]
    fn death_saves() -> Report {
        answer(model!("death_saves"))
    }

    #[divan::bench(args = ["tiger", "dragon"])]
    fn monk(stance: &str) -> Report {
        answer(model!("monk").set("stance", stance))
    }

    #[divan::bench]
    fn ladder_after_570_games() -> Report {
        answer(model!("ladder_after").set("games", "570").float())
    }

    #[divan::bench]
    fn ladder_mean_games() -> Report {
        answer(model!("ladder").float().mean_only())
    }
}

#[divan::bench_group(max_time = 2)]
mod dice {
    use super::*;

    #[divan::bench(args = ["4d6kh3", "1000d6", "100d20kh50", "10d10!!kh5 >= 50", "max(d8!, d6!)"])]
    fn term(text: &str) -> Report {
        answer(Request::program(text).exact())
    }

    #[divan::bench]
    fn opposed_pools() -> Report {
        answer(model!("opposed").set("dice", "25").exact())
    }
}

#[divan::bench_group(max_time = 2)]
mod chains {
    use super::*;

    #[divan::bench]
    fn duel_float() -> Report {
        answer(model!("duel").set("hp", "300").float())
    }

    #[divan::bench]
    fn risk_exact() -> Report {
        answer(model!("risk").set("armies", "100").exact())
    }

    #[divan::bench]
    fn grid_float() -> Report {
        answer(model!("grid").set("size", "100").float().mean_only())
    }

    #[divan::bench]
    fn chutes_exact() -> Report {
        answer(model!("chutes").exact().mean_only())
    }
}

//! Sizes, times and counts as users type them.

use std::time::Duration;

use oddsmith::Budget;
use sysinfo::{MemoryRefreshKind, System};

/// The usual limit, or half of what the machine or the container has if that is less.
pub fn default_memory() -> usize {
    let usual = Budget::default().max_memory();
    let Ok(mut system) = System::new() else { return usual };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // Where the machine's memory is unknown it is given as 0, and the container's cannot be asked for.
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    let container = machine.and_then(|_| system.cgroup_limits()).map(|limits| limits.total_memory);
    let halves = machine.into_iter().chain(container).filter_map(|bytes| usize::try_from(bytes / 2).ok());
    halves.fold(usual, usize::min)
}

pub fn size(text: &str) -> Result<usize, &'static str> {
    // A bare number is more likely meant as megabytes or gigabytes than as bytes.
    let has_unit = text.trim_end().ends_with(char::is_alphabetic);
    match text.trim().parse::<bytesize::ByteSize>().map(|size| size.as_u64()) {
        Ok(bytes @ 1..) if has_unit => Ok(usize::try_from(bytes).unwrap_or(usize::MAX)),
        _ => Err("write a size with its unit, such as `500MB` or `4GB`"),
    }
}

/// A bare number is seconds.
pub fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a time above zero, such as `500ms`, `60s` or `5m`")
}

pub fn runs(text: &str) -> Result<u64, &'static str> {
    let text = text.replace('_', "");
    let (digits, zeros) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let runs = || digits.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros.parse().ok()?)?);
    runs().filter(|&runs| runs > 0).ok_or("write a whole number of runs, such as `10000` or `1e6`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_need_a_unit() {
        assert_eq!(size("200MB"), Ok(200_000_000));
        assert_eq!(size("1.5 gb"), Ok(1_500_000_000));
        assert_eq!(size("1GiB"), Ok(1 << 30));
        assert!(["4", "0MB", "-1GB", "lots", ""].iter().all(|text| size(text).is_err()));
    }

    #[test]
    fn times_default_to_seconds() {
        assert_eq!(time("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(time("2m"), Ok(Duration::from_secs(120)));
        assert!(["0", "-1", "nan", "1e400", "soon"].iter().all(|text| time(text).is_err()));
    }

    #[test]
    fn runs_may_have_a_power_of_ten() {
        assert_eq!((runs("1e6"), runs("10_000")), (Ok(1_000_000), Ok(10_000)));
        assert!(["0", "1e30", "2.5", "-3"].iter().all(|text| runs(text).is_err()));
    }
}

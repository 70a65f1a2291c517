#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| isokex_fuzz::targets::group::run(data));

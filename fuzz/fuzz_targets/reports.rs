#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| isokex_fuzz::targets::reports::run(data));

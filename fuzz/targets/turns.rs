#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| neutron::fuzz::turns(bytes));
